//! Keeps an output from replacing an input or another output. It compares files, not the spelling of paths.

use std::collections::HashMap;
use std::path::{Component, Path, PathBuf};

use file_id::FileId;

use super::failure::{Failure, Outcome};

/// Identifies a file. It is the same for all paths that lead to that file.
#[derive(PartialEq, Eq, Hash)]
enum Identity {
    Existing(FileId),
    /// The path that the file would have, without links or `..`.
    Missing(PathBuf),
}

impl Identity {
    fn of(path: &Path) -> Self {
        file_id::get_file_id(path).map(Self::Existing).unwrap_or_else(|_| {
            let path = resolved(path);
            // `new/../a.png` leads to an existing file as soon as the folder `new` has been made.
            file_id::get_file_id(&path).map_or_else(|_| Self::Missing(folded(path)), Self::Existing)
        })
    }
}

/// As `canonicalize`, for a path whose last components do not exist yet. A dangling link is followed too.
fn resolved(path: &Path) -> PathBuf {
    const MAX_LINKS: usize = 40;
    let mut path = Path::new(".").join(path);
    for _ in 0..MAX_LINKS {
        let mut ancestors = path.ancestors().skip(1);
        let existing = ancestors.find_map(|it| Some((it.canonicalize().ok()?, path.strip_prefix(it).ok()?)));
        let Some((mut resolved, rest)) = existing else { break };
        for component in rest.components() {
            if component == Component::ParentDir { _ = resolved.pop() } else { resolved.push(component) }
        }
        match resolved.read_link() {
            Ok(target) => path = resolved.with_file_name("").join(target),
            Err(_) => return resolved,
        }
    }
    path
}

/// Folds letter case on Windows and macOS, whose usual file systems ignore it.
fn folded(path: PathBuf) -> PathBuf {
    if cfg!(any(windows, target_os = "macos")) { path.to_string_lossy().to_lowercase().into() } else { path }
}

enum Claim {
    /// An input, with a description of it for error messages.
    Input(String),
    /// An output, with the path of the scene that it shows.
    Output(PathBuf),
}

/// The files that a run reads and writes.
#[derive(Default)]
pub struct Claims(HashMap<Identity, Claim>);

impl Claims {
    /// `what` completes the sentence "it is ...".
    pub fn add_input(&mut self, path: &Path, what: impl FnOnce() -> String) {
        self.0.entry(Identity::of(path)).or_insert_with(|| Claim::Input(what()));
    }

    /// Fails if the file is an input or an earlier output.
    pub fn add_output(&mut self, path: &Path, scene: &Path) -> Outcome {
        let identity = self.unclaimed(path, scene)?;
        self.0.insert(identity, Claim::Output(scene.to_owned()));
        Ok(())
    }

    /// Fails as [`add_output`](Self::add_output) does, but does not remember the file.
    pub fn check_output(&self, path: &Path, scene: &Path) -> Outcome {
        self.unclaimed(path, scene).map(drop)
    }

    fn unclaimed(&self, path: &Path, scene: &Path) -> Outcome<Identity> {
        let (identity, name) = (Identity::of(path), path.display());
        Err(Failure::Arguments(match self.0.get(&identity) {
            None => return Ok(identity),
            Some(Claim::Input(what)) => format!("cannot write {name}: it is {what}; choose another name"),
            Some(Claim::Output(other)) if other == scene => {
                format!("two of the outputs would both write {name}")
            }
            Some(Claim::Output(other)) => {
                format!("{} and {} would both write {name}", other.display(), scene.display())
            }
        }))
    }
}
