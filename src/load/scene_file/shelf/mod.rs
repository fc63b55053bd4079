//! Keeps models and textures from one load of a scene to the next.

#[cfg(test)]
mod tests;

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;

use crate::Result;
use crate::load::FileStamps;

/// Models or textures, by their paths.
#[derive(Clone)]
pub struct Shelf<T> {
    items: HashMap<PathBuf, Arc<Item<T>>>,
    /// Those that the current load has asked for.
    wanted: HashSet<PathBuf>,
}

struct Item<T> {
    content: Result<T>,
    files: FileStamps,
}

impl<T> Default for Shelf<T> {
    fn default() -> Self {
        Self { items: HashMap::new(), wanted: HashSet::new() }
    }
}

impl<T: Clone + Send + Sync> Shelf<T> {
    /// Reads, side by side, those of `paths` that are new, have changed or failed last time.
    pub fn stock(&mut self, paths: Vec<PathBuf>, read: impl Fn(&Path, &mut FileStamps) -> Result<T> + Sync) {
        self.wanted = paths.into_iter().collect();
        let is_current = |path: &PathBuf| self.items.get(path).is_some_and(|item| item.is_current());
        let stale: Vec<_> = self.wanted.iter().filter(|path| !is_current(path)).collect();
        let load = |path: &PathBuf| {
            let mut files = FileStamps::default();
            let content = read(path, &mut files);
            (path.clone(), Arc::new(Item { content, files }))
        };
        // Starting the thread pool would be most of the time that a small scene takes.
        if stale.len() < 2 {
            self.items.extend(stale.into_iter().map(load));
        } else {
            self.items.par_extend(stale.into_par_iter().map(load));
        }
    }

    /// `None` unless the current load has asked for it.
    pub fn get(&self, path: &Path) -> Option<Result<T>> {
        self.wanted.contains(path).then(|| self.items[path].content.clone())
    }

    /// Ends a load, and adds what it used to `files`. One that failed may not have come to its
    /// models, so only one that succeeded clears out the others.
    pub fn finish(&mut self, succeeded: bool, files: &mut FileStamps) {
        let wanted = std::mem::take(&mut self.wanted);
        wanted.iter().for_each(|path| files.extend(&self.items[path].files));
        self.items.retain(|path, _| !succeeded || wanted.contains(path));
    }
}

impl<T> Item<T> {
    fn is_current(&self) -> bool {
        self.content.is_ok() && !self.files.have_changed() && !self.files.have_a_new_namesake()
    }
}
