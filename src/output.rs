//! Writes files whole or not at all, as [`Image::save`](crate::Image::save) does.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{PoisonError, RwLock};

use crate::{Error, ErrorKind, Result};

/// Held for reading while a draft exists.
static DRAFTS: RwLock<()> = RwLock::new(());

/// Writes beside `path`, then renames, so that no failure leaves a part of the file or harms the
/// one that was there. A symbolic link is followed, and a device or a pipe is written to directly.
pub fn write_whole(path: impl AsRef<Path>, bytes: &[u8]) -> Result<()> {
    let path = path.as_ref();
    let written = match file_behind(path) {
        Some(file) => replace(&file, bytes),
        None => File::options().append(true).open(path).and_then(|mut stream| stream.write_all(bytes)),
    };
    written.map_err(|error| failure(path, &error))
}

/// Fails as [`write_whole`] would, as far as that can be known beforehand. Changes nothing.
pub fn check_writable(path: impl AsRef<Path>) -> Result<()> {
    let path = path.as_ref();
    let trial = || match (fs::metadata(path), file_behind(path)) {
        _ if names_a_folder(path) => Err(io::ErrorKind::IsADirectory.into()),
        (Err(error), _) if error.kind() != io::ErrorKind::NotFound => Err(error),
        (_, Some(file)) => {
            old_file(&file)?;
            let _draft = DRAFTS.read();
            tempfile::tempfile_in(folder_of(&file)).map(drop)
        }
        // Opening a pipe would wait for its reader, and closing it would send the reader away.
        (found, None) => found.map(drop),
    };
    trial().map_err(|error| failure(path, &error))
}

/// Waits for the files that this library is writing. Any later write waits for ever.
///
/// Call it before a signal ends the process, so that no hidden draft is left behind: on a thread
/// that waits for the signal, never in a handler. It does not wait for a write to a pipe.
pub fn stop_writing() {
    static STOPPED: std::sync::Once = std::sync::Once::new();
    STOPPED.call_once(|| std::mem::forget(DRAFTS.write().unwrap_or_else(PoisonError::into_inner)));
}

/// The regular file, old or new, that `path` leads to through any symbolic links.
fn file_behind(path: &Path) -> Option<PathBuf> {
    const MAX_LINKS: usize = 40;
    if fs::metadata(path).is_ok_and(|metadata| !metadata.is_file()) {
        return None;
    }
    let mut path = path.to_owned();
    for _ in 0..MAX_LINKS {
        // `/dev/stdout` stands for a file that is open already, and must stay the same file.
        if std::path::absolute(&path)
            .is_ok_and(|path| path.starts_with("/proc") || path.starts_with("/dev/fd"))
        {
            return None;
        }
        match fs::read_link(&path) {
            Ok(link) => path = path.parent()?.join(link),
            Err(_) => return Some(path),
        }
    }
    None
}

fn folder_of(file: &Path) -> &Path {
    file.parent().filter(|folder| *folder != "").unwrap_or(Path::new("."))
}

fn names_a_folder(path: &Path) -> bool {
    path.is_dir() || path.to_string_lossy().ends_with(std::path::is_separator)
}

/// Fails for one that is read-only, which renaming alone would ignore.
fn old_file(path: &Path) -> io::Result<Option<fs::Metadata>> {
    path.exists().then(|| File::options().write(true).open(path)?.metadata()).transpose()
}

fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let old = old_file(path)?;
    let _draft = DRAFTS.read();
    let mut draft = tempfile::Builder::new()
        .prefix(".fogbank-")
        .make_in(folder_of(path), |name| File::create_new(name))?;
    draft.as_file_mut().write_all(bytes)?;
    if let Some(old) = old {
        draft.as_file().set_permissions(old.permissions())?;
    }
    draft.persist(path)?;
    Ok(())
}

/// The system's own words mislead here: they blame the file for its folder, and name the draft.
fn failure(path: &Path, error: &io::Error) -> Error {
    let file = file_behind(path);
    let folder = file.as_deref().map(folder_of);
    let in_the_way = path.ancestors().skip(1).find(|step| step.exists()).filter(|step| !step.is_dir());
    let cause = match (error.kind(), folder, in_the_way) {
        _ if names_a_folder(path) => {
            format!("that names a folder; add a file's name, as in {}", path.join("a.png").display())
        }
        (_, _, Some(step)) => format!("{} is not a folder", step.display()),
        (io::ErrorKind::NotFound, Some(folder), _) if folder == "." => {
            "the working folder has been deleted".into()
        }
        (io::ErrorKind::NotFound, Some(folder), _) if !folder.exists() => {
            format!("the folder {} does not exist", folder.display())
        }
        (io::ErrorKind::PermissionDenied, Some(folder), _) if old_file(path).is_ok() => {
            let folder = std::path::absolute(folder).unwrap_or(folder.to_owned());
            format!("no permission to make files in the folder {}", folder.display())
        }
        (io::ErrorKind::PermissionDenied, Some(_), _) => {
            "no permission to change the file that is there".into()
        }
        (io::ErrorKind::FileTooLarge, ..) => {
            "the file is too large for `ulimit -f` or for the file system".into()
        }
        _ if error.raw_os_error().is_some() => error.to_string(),
        (kind, ..) => kind.to_string(),
    };
    Error::new(ErrorKind::Output, format!("cannot write {}: {cause}", path.display()))
}
