//! Finds the files that a model names, and warns in the model's name.

use std::ffi::OsString;
use std::fmt::Display;
use std::path::{Path, PathBuf};

use percent_encoding::percent_decode;
use rustc_hash::{FxHashMap, FxHashSet};
use unicode_normalization::UnicodeNormalization;

use super::FileStamps;
use super::access::ReadAccess;
use crate::{Error, Result};

/// The files that one model has asked for.
pub(super) struct References {
    /// As the user gave it, for messages.
    name: PathBuf,
    folder: PathBuf,
    access: ReadAccess,
    files: FileStamps,
    listings: FxHashMap<PathBuf, Listing>,
    warnings: FxHashSet<String>,
}

/// The entries of a folder, by their [`folded`] names.
#[derive(Default)]
struct Listing {
    entries: FxHashMap<Vec<u8>, OsString>,
    is_all_unicode: bool,
}

impl References {
    /// The model may read from its own folder, and from those of `access`.
    pub fn new(name: &Path, absolute: &Path, access: &ReadAccess) -> Self {
        let folder = absolute.parent().unwrap_or(absolute);
        let mut files = FileStamps::default();
        files.insert(absolute.to_owned());
        Self {
            name: name.to_owned(),
            folder: folder.to_owned(),
            access: ReadAccess::default().with([folder]).with(access.folders()),
            files,
            listings: FxHashMap::default(),
            warnings: FxHashSet::default(),
        }
    }

    /// The folder that holds the model.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// The file that `name` means in a file of `folder`. The outer error is for a file that the model may
    /// not read, and ends the load. The inner one is for a file that is missing, which a model may do without.
    ///
    /// Models travel from other systems, so `name` may have backslashes, `%20`, the wrong letter
    /// case, or accents composed another way. If it has folders that only its author has, the file is
    /// looked for by its bare name, in `folder` and then in each folder that the model may read.
    pub fn find(&mut self, folder: &Path, name: &[u8]) -> Result<Result<PathBuf>> {
        let slashed =
            |name: &[u8]| name.iter().map(|&byte| if byte == b'\\' { b'/' } else { byte }).collect();
        let decoded: Vec<u8> = percent_decode(name).collect();
        let mut names: Vec<Vec<u8>> = vec![slashed(&decoded), slashed(name)];
        if names[0].windows(3).any(|three| three == b"://") {
            return Ok(Err(Error::input("only local files are read; save it beside the model")));
        }
        let is_unicode = str::from_utf8(name).is_ok();
        // In Shift JIS, GBK and Big5, the byte of a backslash may be half of a letter.
        names.extend((!is_unicode).then(|| name.to_vec()));
        names.dedup();
        // Two slashes are Blender's mark of a relative path. Windows would look for another computer.
        let relative = |name: &Vec<u8>| {
            let slashes = name.iter().take_while(|&&byte| byte == b'/').count();
            path_of(&name[if slashes > 1 { slashes } else { 0 }..])
        };
        let whole: Vec<PathBuf> = names.iter().map(relative).collect();
        let readable = if names[0].contains(&b'/') { self.access.folders().to_vec() } else { Vec::new() };
        let folders = [folder].into_iter().chain(readable.iter().map(PathBuf::as_path));
        let bare = folders.flat_map(|folder| {
            whole.iter().filter_map(move |path| Some((folder, Path::new(path.file_name()?))))
        });
        let (mut is_all_unicode, mut refusal) = (true, None);
        for (folder, candidate) in whole.iter().map(|path| (folder, path.as_path())).chain(bare) {
            let path = folder.join(candidate);
            self.files.insert(path.clone());
            let found = if path.exists() {
                Some(path)
            } else {
                self.spelled_like(folder, candidate, &mut is_all_unicode)
            };
            let Some(found) = found else { continue };
            self.files.insert(found.clone());
            match self.access.check(&found) {
                Ok(()) => return Ok(Ok(found)),
                // On its author's own machine, a model must find the copy beside it as it does elsewhere.
                Err(error) if candidate.is_absolute() => refusal = Some(error),
                Err(error) => return Err(error),
            }
        }
        refusal.map_or(Ok(()), Err)?;
        Ok(Err(Error::input(if !is_unicode {
            "the name's encoding is not UTF-8, and differs from that of the files' names; \
             save the file that names it as UTF-8"
        } else if !is_all_unicode && !decoded.is_ascii() {
            "its folder has names whose encoding differs from UTF-8; rename the file"
        } else {
            "no such file; put it beside the file that names it"
        })))
    }

    /// Adds the file that `name` means to those of the model, without reading it.
    pub fn list(&mut self, folder: &Path, name: &[u8]) {
        let _found = self.find(folder, name);
    }

    /// Clears `is_all_unicode` if a folder on the way has a name that is not.
    fn spelled_like(&mut self, folder: &Path, name: &Path, is_all_unicode: &mut bool) -> Option<PathBuf> {
        name.iter().try_fold(folder.to_owned(), |folder, step| {
            if folder.join(step).exists() {
                return Some(folder.join(step));
            }
            let listing = self.listings.entry(folder.clone()).or_insert_with(|| Listing::of(&folder));
            *is_all_unicode &= listing.is_all_unicode;
            Some(folder.join(listing.entries.get(&folded(step.as_encoded_bytes()))?))
        })
    }

    /// Says nothing twice.
    pub fn warn(&mut self, message: impl Display) {
        if self.warnings.insert(message.to_string()) {
            log::warn!("{}: {message}", self.name.display());
        }
    }

    /// Every file that was read or looked for.
    pub fn into_files(self) -> FileStamps {
        self.files
    }
}

impl Listing {
    fn of(folder: &Path) -> Self {
        let entries = folder.read_dir().into_iter().flatten().flatten();
        let mut names: Vec<OsString> = entries.map(|entry| entry.file_name()).collect();
        names.sort_unstable();
        Self {
            is_all_unicode: names.iter().all(|name| name.to_str().is_some()),
            entries: names.into_iter().rev().map(|name| (folded(name.as_encoded_bytes()), name)).collect(),
        }
    }
}

/// The same for names that differ only in letter case or in how their accents are composed.
pub(super) fn folded(name: &[u8]) -> Vec<u8> {
    match str::from_utf8(name) {
        Ok(name) if !name.is_ascii() => name.to_lowercase().nfc().collect::<String>().into_bytes(),
        _ => name.to_ascii_lowercase(),
    }
}

/// The first few of `names`, for a message.
pub(super) fn listed<T: Display>(names: impl IntoIterator<Item = T>) -> String {
    let mut names = names.into_iter();
    let few: Vec<String> = names.by_ref().take(8).map(|name| format!("`{name}`")).collect();
    match names.count() {
        0 => few.join(", "),
        more => format!("{} and {more} more", few.join(", ")),
    }
}

#[cfg(unix)]
fn path_of(name: &[u8]) -> PathBuf {
    <std::ffi::OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(name).into()
}

#[cfg(not(unix))]
fn path_of(name: &[u8]) -> PathBuf {
    String::from_utf8_lossy(name).into_owned().into()
}
