//! The text of a scene file, and the line in it that an error comes from.

use toml::de::{DeTable, DeValue};

use crate::Error;
use crate::load::scene_file::address::after;
use crate::load::scene_file::tables::LISTS;

pub const BACKSLASHES: &str = "write a path with backslashes in single quotes";

/// The text of a scene file, and what messages call it.
pub struct Document<'a> {
    pub name: &'a str,
    pub text: &'a str,
}

impl Document<'_> {
    pub fn syntax_error(&self, error: &toml::de::Error) -> Error {
        let (error, offset) = self.explain_syntax(error);
        self.at(offset, error)
    }

    /// What is wrong, and at which offset.
    pub fn explain_syntax(&self, error: &toml::de::Error) -> (Error, Option<usize>) {
        let offset = error.span().map(|span| span.start);
        let start = self.text[..self.text.floor_char_boundary(offset.unwrap_or(0))].rfind('\n');
        let line = self.text[start.map_or(0, |start| start + 1)..].lines().next().unwrap_or_default();
        let (message, line) = (error.message().trim_end(), line.trim());
        let hint = match line.trim_matches(['[', ']']) {
            _ if !message.contains("duplicate") => likely_slip(line),
            list if LISTS.contains(&list) => Some(format!("begin each entry with [[{list}]]")),
            _ => Some("it is given further up too; keep one".to_owned()),
        };
        let hint = hint.map(|hint| format!(" ({hint})")).unwrap_or_default();
        let message = message.trim_end_matches(", expected literal string");
        (Error::input(format!("{message}{hint}")), offset)
    }

    /// The offset of the longest prefix of `key` that the text has, and whether that prefix is the whole key.
    pub fn find(&self, key: &str) -> (Option<usize>, bool) {
        let Ok(root) = DeTable::parse(self.text) else { return (None, false) };
        let root = DeValue::Table(root.into_inner());
        let (mut value, mut rest, mut offset) = (&root, key, None);
        while let Some((inner, inner_rest, start)) = step(value, rest) {
            (value, rest, offset) = (inner, inner_rest, Some(start));
        }
        (offset, rest.is_empty())
    }

    pub fn at(&self, offset: Option<usize>, error: Error) -> Error {
        const MAX_SHOWN: usize = 160;
        let Some(offset) = offset else { return error.within(self.name) };
        let before = &self.text[..self.text.floor_char_boundary(offset)];
        let number = before.matches('\n').count() + 1;
        let line = self.text.lines().nth(number - 1).unwrap_or_default().trim();
        let shown = line.chars().take(MAX_SHOWN).map(|letter| if letter.is_control() { ' ' } else { letter });
        let more = if line.chars().count() > MAX_SHOWN { " ..." } else { "" };
        let shown = format!("\n{number:5} | {}{more}", shown.collect::<String>());
        error.within(format_args!("{}:{number}", self.name)).followed_by(shown)
    }
}

/// What the author of a line that is not TOML may have meant.
fn likely_slip(line: &str) -> Option<String> {
    let mut unquoted = line.split('#').next()?.split(['"', '\'']).step_by(2).flat_map(str::chars);
    // Text pasted from a web page has spaces and quotes that only look like the plain ones.
    if let Some(letter) = unquoted.find(|letter| !letter.is_ascii()) {
        return Some(format!("found U+{:04X} outside quotes", u32::from(letter)));
    }
    let value = line.split_once('=').map_or("", |(_, value)| value.trim());
    let slip = match value.chars().next() {
        _ if line.starts_with("```") => "remove the Markdown code fence",
        _ if line.contains('\\') => BACKSLASHES,
        _ if ["true", "false"].contains(&value.to_lowercase().as_str()) => {
            "write true or false in lower case"
        }
        Some('#') => "a colour such as \"#ff8000\" needs its quotes",
        None if !line.contains('=') && line.contains(':') => "write key = value",
        _ if line.contains("//") => "a comment begins with #",
        _ if line.matches('[').count() > line.matches(']').count() => "a [ is not closed on this line",
        Some('(') => "write a list in square brackets",
        _ if value.split([' ', ',']).filter(|part| part.parse::<f64>().is_ok()).count() >= 3 => {
            "write a list in square brackets, with commas"
        }
        Some('0'..='9' | '.' | '-') => "write numbers like 2, 0.5 and 1e-3",
        _ => return None,
    };
    Some(slip.to_owned())
}

/// Follows the first step of `key` into `value`. Returns the value there, the rest of the key, and its offset.
fn step<'v, 'i, 'k>(value: &'v DeValue<'i>, key: &'k str) -> Option<(&'v DeValue<'i>, &'k str, usize)> {
    match value {
        // The name of a material may hold dots, so the longest match counts.
        DeValue::Table(table) if !key.is_empty() => table
            .iter()
            .filter_map(|(name, inner)| {
                let in_other_case = !key.starts_with(name.get_ref().as_ref());
                Some((in_other_case, (inner.get_ref(), after(key, name.get_ref())?, name.span().start)))
            })
            .min_by_key(|(in_other_case, (_, rest, _))| (rest.len(), *in_other_case))
            .map(|(_, found)| found),
        DeValue::Array(list) => {
            let (index, rest) = key.strip_prefix('[')?.split_once(']')?;
            let inner = list.get(index.parse::<usize>().ok()?)?;
            Some((inner.get_ref(), rest.trim_start_matches('.'), inner.span().start))
        }
        _ => None,
    }
}
