//! Tells whether the files that a load used have changed since.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// Every file that was read or looked for, by its absolute path, as it was just before.
#[derive(Clone, Default)]
pub(crate) struct FileStamps(BTreeSet<(PathBuf, Option<Stamp>)>);

impl FileStamps {
    /// Must come before the file is read, so that a change during the reading shows.
    pub fn insert(&mut self, path: PathBuf) {
        let path = std::path::absolute(&path).unwrap_or(path);
        let stamp = Stamp::of(&path);
        self.0.insert((path, stamp));
    }

    pub fn extend(&mut self, other: &Self) {
        self.0.extend(other.0.iter().cloned());
    }

    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.0.iter().map(|(path, _)| path.as_path())
    }

    pub fn have_changed(&self) -> bool {
        self.0.iter().any(|(path, stamp)| Stamp::of(path) != *stamp)
    }

    /// Whether a file that was missing is now there in another letter case, which serves a model.
    pub fn have_a_new_namesake(&self) -> bool {
        let missing = || self.0.iter().filter(|(_, stamp)| stamp.is_none()).map(|(path, _)| path);
        let names: BTreeSet<_> = missing().map(|path| path.as_os_str().to_ascii_lowercase()).collect();
        let folders: BTreeSet<_> = missing().filter_map(|path| path.parent()).collect();
        let known: BTreeSet<_> = self.paths().collect();
        let entries = folders.into_iter().flat_map(Path::read_dir).flatten().flatten();
        entries
            .map(|entry| entry.path())
            .any(|path| names.contains(&path.as_os_str().to_ascii_lowercase()) && !known.contains(&*path))
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Stamp {
    length: u64,
    modified: Option<SystemTime>,
    /// With the time of its last change, which `cp -p` and `touch` cannot set back.
    #[cfg(unix)]
    inode: (u64, i64, i64),
}

impl Stamp {
    /// `None` for anything but a regular file.
    fn of(path: &Path) -> Option<Self> {
        #[cfg(unix)]
        use std::os::unix::fs::MetadataExt;
        let file = path.metadata().ok().filter(|metadata| metadata.is_file())?;
        Some(Self {
            length: file.len(),
            modified: file.modified().ok(),
            #[cfg(unix)]
            inode: (file.ino(), file.ctime(), file.ctime_nsec()),
        })
    }
}
