//! Keeps models and textures from one load of a scene to the next.

#[cfg(test)]
mod tests;

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;

use crate::Result;
use crate::load::FileStamps;
use crate::scene::Footprint;

/// A cache of loaded assets of one kind, by their paths.
#[derive(Clone)]
pub struct FileCache<T> {
    items: HashMap<PathBuf, Arc<Item<T>>>,
    /// The paths that the current load has asked for.
    wanted: HashSet<PathBuf>,
    /// The paths that earlier loads have asked for, the latest first.
    recent: Vec<PathBuf>,
}

/// Which entries stay in the cache although the current load has not asked for them.
#[derive(Clone, Copy, PartialEq)]
pub enum KeepUnused {
    None,
    /// As many as [`MAX_UNUSED`] and [`MAX_UNUSED_BYTES`] allow.
    Recent,
    All,
}

const MAX_UNUSED: usize = 64;
/// This limits the decoded size in memory. A file's size says little, since an image may be compressed a thousandfold.
const MAX_UNUSED_BYTES: u64 = 32 << 20;

struct Item<T> {
    content: Result<T>,
    files: FileStamps,
    /// If this is false, the asset's textures are placeholders.
    has_pixels: bool,
}

/// Files that have been parsed, but whose images have not been decoded yet.
pub struct Opened<D>(Vec<(PathBuf, FileStamps, Result<D>)>);

impl<D> Opened<D> {
    /// The parsed form of each file, or `None` for one that failed.
    pub fn drafts(&self) -> impl Iterator<Item = Option<&D>> {
        self.0.iter().map(|(_, _, draft)| draft.as_ref().ok())
    }
}

impl<T> Default for FileCache<T> {
    fn default() -> Self {
        Self { items: HashMap::new(), wanted: HashSet::new(), recent: Vec::new() }
    }
}

impl<T: Clone + Send + Sync + Footprint> FileCache<T> {
    /// Reads in parallel those of `paths` that are new, have changed or failed last time.
    /// [`insert`](Self::insert) must follow.
    pub fn open<D: Send>(
        &mut self,
        paths: Vec<PathBuf>,
        read: impl Fn(&Path, &mut FileStamps) -> Result<D> + Sync,
    ) -> Opened<D> {
        self.wanted = paths.into_iter().collect();
        let is_current = |path: &PathBuf| self.items.get(path).is_some_and(|item| item.is_current());
        let stale: Vec<_> = self.wanted.iter().filter(|path| !is_current(path)).collect();
        Opened(map_in_parallel(stale, |path| {
            let mut files = FileStamps::default();
            let draft = read(path, &mut files);
            (path.clone(), files, draft)
        }))
    }

    /// Completes the opened files and caches them. `finish` is told whether to decode the pixels.
    pub fn insert<D: Send>(&mut self, opened: Opened<D>, finish: fn(D, bool) -> Result<T>, has_pixels: bool) {
        self.items.extend(map_in_parallel(opened.0, |(path, files, draft)| {
            let content = draft.and_then(|draft| finish(draft, has_pixels));
            (path, Arc::new(Item { content, files, has_pixels }))
        }));
    }

    /// Does `open` and `insert` at once, for assets that have one file each.
    pub fn load(&mut self, paths: Vec<PathBuf>, read: impl Fn(&Path) -> Result<T> + Sync) {
        let opened = self.open(paths, |path, files| {
            files.insert(path.to_owned());
            read(path)
        });
        self.insert(opened, |item, _| Ok(item), true);
    }

    /// Evicts every entry for which `is_wanted` is false.
    pub fn retain(&mut self, is_wanted: impl Fn(&T) -> bool) {
        self.items.retain(|_, item| item.content.as_ref().is_ok_and(&is_wanted));
    }

    /// The asset at `path`, or `None` unless the current load has asked for it.
    pub fn get(&self, path: &Path) -> Option<Result<T>> {
        self.wanted.contains(path).then(|| self.items[path].content.clone())
    }

    /// Ends a load, and adds what it used to `files`.
    pub fn finish(&mut self, keep: KeepUnused, files: &mut FileStamps) {
        let mut wanted = std::mem::take(&mut self.wanted);
        wanted.iter().for_each(|path| files.extend(&self.items[path].files));
        if keep == KeepUnused::Recent {
            let mut bytes = 0;
            let older = self
                .recent
                .iter()
                .filter(|path| !wanted.contains(*path))
                .filter_map(|path| self.items.get_key_value(path));
            let fitting = older.take(MAX_UNUSED).take_while(|(_, item)| {
                bytes += item.content.as_ref().map_or(0, Footprint::bytes) as u64;
                bytes <= MAX_UNUSED_BYTES
            });
            self.recent = wanted.iter().chain(fitting.map(|(path, _)| path)).cloned().collect();
            wanted.extend(self.recent.iter().cloned());
        }
        self.items.retain(|path, _| keep == KeepUnused::All || wanted.contains(path));
    }
}

impl<T> Item<T> {
    fn is_current(&self) -> bool {
        self.content.is_ok()
            && self.has_pixels
            && !self.files.have_changed()
            && !self.files.have_a_new_namesake()
    }
}

fn map_in_parallel<T: Send, U: Send>(items: Vec<T>, change: impl Fn(T) -> U + Sync) -> Vec<U> {
    // Starting the thread pool would be most of the time that a small scene takes.
    if items.len() < 2 {
        items.into_iter().map(change).collect()
    } else {
        items.into_par_iter().map(&change).collect()
    }
}
