//! The folders that a model, or a scene file from an input folder, may read from.
//!
//! Such a file may come from a stranger, and whatever it reads can end up in a picture that is published.

use std::path::{Path, PathBuf};

use crate::{Error, Result};

/// A set of folders, each with everything below it. Symbolic links are resolved before paths are compared.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct ReadAccess {
    folders: Vec<PathBuf>,
}

impl ReadAccess {
    /// Adds `folders`. One that does not exist holds no files, so it is left out.
    pub fn with(mut self, folders: impl IntoIterator<Item = impl AsRef<Path>>) -> Self {
        for folder in folders {
            let resolved = Path::new(".").join(folder).canonicalize().ok();
            self.folders.extend(resolved.filter(|folder| !self.folders.contains(folder)));
        }
        self
    }

    pub fn folders(&self) -> &[PathBuf] {
        &self.folders
    }

    /// Fails if `path` leads to a file outside the folders. A missing file passes, and fails when it is opened.
    pub fn check(&self, path: &Path) -> Result<()> {
        match path.canonicalize() {
            Ok(file) if !self.folders.iter().any(|folder| file.starts_with(folder)) => {
                Err(Error::input(format!(
                    "{} lies outside the folders that may be read; if you trust the file that asks for it, add \
                     `--allow-read {}`",
                    file.display(),
                    file.parent().unwrap_or(&file).display()
                )))
            }
            _ => Ok(()),
        }
    }
}
