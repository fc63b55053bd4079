//! No files of `src` import each other in a circle.
//!
//! A file imports another if it names an item that the other defines, in a `use` or in a path such as
//! `super::fit::camera`. Re-exports are followed to the defining file, so a `mod.rs` that only declares and
//! re-exports is never part of a circle. Unit tests do not count.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

/// The segments of a path. Those of a module count from the crate's root.
type Segments = Vec<String>;

#[derive(Default)]
struct Module {
    /// Every path in the file, as it is written.
    paths: Vec<Segments>,
    /// The names that `use` brings into the file, with their paths.
    used: BTreeMap<String, Segments>,
}

/// Splits Rust source into words, `::` and single punctuation marks. Comments and literals are dropped.
fn tokens(mut text: &str) -> Vec<&str> {
    let is_word = |letter: char| letter.is_alphanumeric() || letter == '_';
    let mut tokens = Vec::new();
    while let Some(first) = text.chars().next() {
        let past =
            |start: usize, end: &str| text[start..].find(end).map_or(text.len(), |at| start + at + end.len());
        let (length, is_kept) = match first {
            '/' if text.starts_with("//") => (past(2, "\n"), false),
            '/' if text.starts_with("/*") => (past(2, "*/"), false),
            'r' if text.starts_with("r\"") => (past(2, "\""), false),
            'r' if text.starts_with("r#\"") => (past(3, "\"#"), false),
            '\'' if text.starts_with("'\\") => (past(3, "'"), false),
            '\'' if text.chars().nth(2) == Some('\'') => (past(1, "'"), false),
            '"' => {
                let mut end = 1;
                while text.as_bytes()[end] != b'"' {
                    end += if text.as_bytes()[end] == b'\\' { 2 } else { 1 };
                }
                (end + 1, false)
            }
            ':' if text.starts_with("::") => (2, true),
            _ if is_word(first) => (text.find(|letter| !is_word(letter)).unwrap_or(text.len()), true),
            _ => (first.len_utf8(), !first.is_whitespace()),
        };
        tokens.extend(is_kept.then_some(&text[..length]));
        text = &text[length..];
    }
    tokens
}

impl Module {
    fn parse(text: &str) -> Self {
        let (tokens, mut module) = (tokens(text), Self::default());
        let mut rest = &tokens[..];
        loop {
            rest = match rest {
                // Unit tests come last in their file.
                [] | ["mod", "tests", "{", ..] => return module,
                // `pub(in path)` sets a visibility, and imports nothing.
                ["pub", "(", "in", after @ ..] => &after[after.iter().position(|it| *it == ")").unwrap()..],
                ["use", after @ ..] => module.parse_path(Vec::new(), after, true),
                [word, "::", ..] if word.starts_with(char::is_alphabetic) => {
                    module.parse_path(Vec::new(), rest, false)
                }
                [_, after @ ..] => after,
            };
        }
    }

    /// Reads what follows `path`, which in a `use` may be a tree of paths. Returns the tokens after it.
    fn parse_path<'t>(&mut self, mut path: Segments, mut rest: &'t [&'t str], is_use: bool) -> &'t [&'t str] {
        while let [segment, "::", after @ ..] = rest {
            path.push(segment.to_string());
            rest = after;
        }
        if rest[0] == "{" {
            rest = &rest[1..];
            while rest[0] != "}" {
                rest = if rest[0] == "," { &rest[1..] } else { self.parse_path(path.clone(), rest, is_use) };
            }
            return &rest[1..];
        }
        path.extend((rest[0] != "self").then(|| rest[0].to_owned()));
        let (name, rest) = match rest {
            [_, "as", alias, after @ ..] => (alias.to_string(), after),
            _ => (path[path.len() - 1].clone(), &rest[1..]),
        };
        self.used.extend(is_use.then(|| (name, path.clone())));
        self.paths.push(path);
        rest
    }
}

struct Crate(BTreeMap<Segments, Module>);

impl Crate {
    /// Takes each file's path below `src`, and its text.
    fn parse<'a>(files: impl IntoIterator<Item = (&'a Path, String)>) -> Self {
        let modules = files.into_iter().map(|(path, text)| {
            let path = path.with_extension("");
            let segments = path.iter().map(|segment| segment.to_str().unwrap().to_owned());
            (segments.filter(|segment| segment != "mod" && segment != "lib").collect(), Module::parse(&text))
        });
        Self(modules.collect())
    }

    /// The module that defines what `path` names in `module`. For another crate's item, that is `module` itself.
    fn definer(&self, mut module: Segments, path: &[String]) -> Segments {
        for (index, segment) in path.iter().enumerate() {
            let child = [&module[..], std::slice::from_ref(segment)].concat();
            match segment.as_str() {
                "crate" => module.clear(),
                "super" => _ = module.pop(),
                "self" => {}
                _ if self.0.contains_key(&child) => module = child,
                _ => {
                    let source = self.0[&module].used.get(segment).filter(|source| source[0] != *segment);
                    let Some(source) = source else { break };
                    return self.definer(module, &[source, &path[index + 1..]].concat());
                }
            }
        }
        module
    }

    /// For each module, the other modules that it imports, each with one of the paths that does so.
    fn imports(&self) -> BTreeMap<&Segments, BTreeMap<Segments, &Segments>> {
        let imports = self.0.iter().map(|(name, module)| {
            let imported = module.paths.iter().map(|path| (self.definer(name.clone(), path), path));
            (name, imported.filter(|(other, _)| other != name).collect())
        });
        imports.collect()
    }

    /// Describes every import that is part of a circle.
    fn circular_imports(&self) -> Vec<String> {
        let imports = self.imports();
        let leads_to = |start: &Segments, goal: &Segments| {
            let (mut seen, mut pending) = (BTreeSet::new(), vec![start]);
            while let Some(module) = pending.pop() {
                pending.extend(imports[module].keys().filter(|next| seen.insert(*next)));
            }
            seen.contains(goal)
        };
        let mut found = Vec::new();
        for (name, imported) in &imports {
            for (other, path) in imported.iter().filter(|(other, _)| leads_to(other, name)) {
                found.push(format!("{} imports {} ({})", name.join("/"), other.join("/"), path.join("::")));
            }
        }
        found
    }
}

#[test]
fn no_files_import_each_other_in_a_circle() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let entries = walkdir::WalkDir::new(&root).into_iter().map(|entry| entry.unwrap().into_path());
    let paths: Vec<_> =
        entries.filter(|path| path.extension().is_some_and(|ending| ending == "rs")).collect();
    let files =
        paths.iter().map(|path| (path.strip_prefix(&root).unwrap(), std::fs::read_to_string(path).unwrap()));
    let found = Crate::parse(files).circular_imports();
    assert!(found.is_empty(), "these imports form circles:\n{}", found.join("\n"));
}

#[test]
fn a_circle_is_found_through_re_exports_and_inline_paths() {
    let circles = |second: &str| {
        let files = [
            ("lib.rs", "mod shapes; pub use shapes::{Ball as Sphere, Cube};"),
            ("shapes/mod.rs", "mod ball; mod cube; pub use {ball::Ball, cube::Cube};"),
            ("shapes/cube.rs", "use crate::{Sphere}; pub struct Cube(Sphere);"),
            ("shapes/ball.rs", second),
        ];
        Crate::parse(files.map(|(path, text)| (Path::new(path), text.to_owned()))).circular_imports().len()
    };
    assert_eq!(circles("pub struct Ball(Box<super::Cube>);"), 2);
    assert_eq!(circles("use super::cube::{self}; pub struct Ball;"), 2);
    assert_eq!(circles("/// Not a [`super::Cube`].\npub struct Ball; mod tests { use crate::Cube; }"), 0);
}
