//! Writes a file whole or not at all.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::{Error, ErrorKind, Result};

/// Writes beside `path`, then renames, so that no failure leaves a part of the file or harms the
/// one that was there. A device or a pipe is written to directly.
pub(crate) fn write_whole(path: &Path, bytes: &[u8]) -> Result<()> {
    let written = match file_behind(path) {
        Some(file) => replace(&file, bytes),
        None => File::options().append(true).open(path).and_then(|mut stream| stream.write_all(bytes)),
    };
    written
        .map_err(|error| Error::new(ErrorKind::Output, format!("cannot write {}: {error}", path.display())))
}

/// The regular file, old or new, that `path` leads to through any symbolic links.
fn file_behind(path: &Path) -> Option<PathBuf> {
    const MOST_LINKS: usize = 40;
    if fs::metadata(path).is_ok_and(|metadata| !metadata.is_file()) {
        return None;
    }
    let mut path = std::path::absolute(path).ok()?;
    for _ in 0..MOST_LINKS {
        // `/dev/stdout` stands for a file that is open already, and must stay the same file.
        if path.starts_with("/proc") || path.starts_with("/dev/fd") {
            return None;
        }
        match fs::read_link(&path) {
            Ok(link) => path = path.parent()?.join(link),
            Err(_) => return Some(path),
        }
    }
    None
}

fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    // Renaming alone would ignore that the old file is read-only.
    let old = path.exists().then(|| File::options().write(true).open(path)?.metadata()).transpose()?;
    let mut draft = tempfile::Builder::new()
        .prefix(".fogbank-")
        .make_in(path.parent().unwrap_or(path), |name| File::create_new(name))?;
    draft.as_file_mut().write_all(bytes)?;
    if let Some(old) = old {
        draft.as_file().set_permissions(old.permissions())?;
    }
    draft.persist(path)?;
    Ok(())
}
