//! Finds the files that a model names.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use percent_encoding::percent_decode_str;

use super::FileStamps;
use crate::{Error, Result};

/// The files that one model has asked for.
pub(super) struct References {
    /// As the user gave it, for messages.
    name: PathBuf,
    folder: PathBuf,
    files: FileStamps,
}

impl References {
    pub fn new(name: &Path, absolute: &Path) -> Self {
        let folder = absolute.parent().unwrap_or(absolute).to_owned();
        let mut files = FileStamps::default();
        files.insert(absolute.to_owned());
        Self { name: name.to_owned(), folder, files }
    }

    /// The folder that holds the model.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// The file that `name` means in a file of `folder`.
    ///
    /// Models travel from other systems, so `name` may have backslashes, `%20`, the wrong letter
    /// case, or folders that only its author has; the last are tried as `folder` itself.
    pub fn find(&mut self, folder: &Path, name: &str) -> Result<PathBuf> {
        let decoded = percent_decode_str(name).decode_utf8_lossy();
        let names = [&decoded, name].map(|name| name.replace('\\', "/"));
        if names[0].contains("://") {
            return Err(Error::input("only local files are read"));
        }
        // Two slashes are Blender's mark of a relative path. Windows would look for another computer.
        let whole =
            names.iter().map(|name| if name.starts_with("//") { name.trim_start_matches('/') } else { name });
        let whole = whole.map(Path::new);
        let bare = whole.clone().filter_map(Path::file_name).map(Path::new);
        for candidate in whole.chain(bare) {
            let path = folder.join(candidate);
            self.files.insert(path.clone());
            if let Some(found) = if path.exists() { Some(path) } else { in_any_case(folder, candidate) } {
                self.files.insert(found.clone());
                return Ok(found);
            }
        }
        Err(Error::input("no such file"))
    }

    pub fn warn(&self, message: impl Display) {
        log::warn!("{}: {message}", self.name.display());
    }

    /// Every file that was read or looked for.
    pub fn into_files(self) -> FileStamps {
        self.files
    }
}

fn in_any_case(folder: &Path, name: &Path) -> Option<PathBuf> {
    name.iter().try_fold(folder.to_owned(), |folder, step| {
        if folder.join(step).exists() {
            return Some(folder.join(step));
        }
        let entries = folder.read_dir().ok()?.flatten();
        entries.filter(|entry| entry.file_name().eq_ignore_ascii_case(step)).map(|entry| entry.path()).min()
    })
}
