//! Notices when a scene's files may have changed.
//!
//! A watch on a file or a folder ends when that is deleted or replaced, as editors and
//! `git checkout` do. So this watches every folder on the way to each file, for the next name.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use notify::{Config, Event, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};

use crate::load::FileStamps;

/// Watches files until it is dropped. It does not follow into new folders, so start another after a change.
pub(super) struct Watch {
    _watcher: RecommendedWatcher,
}

impl Watch {
    /// Calls `changed`, on any thread, when one of `files` or a folder or link that leads to it is
    /// written, replaced, made or removed. Also if a file has changed already.
    pub fn start(files: &FileStamps, changed: impl Fn() + Clone + Send + 'static) -> Option<Self> {
        files.paths().next()?;
        let steps = steps_to(files);
        let (wanted, tell) = (steps.clone(), changed.clone());
        let on_event = move |event: notify::Result<Event>| {
            let Ok(event) = event else { return };
            if event.need_rescan() || event.paths.iter().any(|path| wanted.contains(path)) {
                tell();
            }
        };
        let mut watcher =
            RecommendedWatcher::new(on_event, Config::default().with_event_kinds(EventKindMask::CORE))
                .inspect_err(|error| log::warn!("cannot watch files for changes: {error}; {REMEDY}"))
                .ok()?;

        // Folders are watched from the root down, so that a parent reports it if its child is replaced meanwhile.
        let folders: BTreeSet<_> = steps.iter().filter_map(|step| step.parent()).collect();
        for folder in folders {
            let holds_a_file = || steps.iter().any(|step| step.parent() == Some(folder) && step.is_file());
            if let Err(error) = watcher.watch(folder, RecursiveMode::NonRecursive)
                && holds_a_file()
            {
                log::warn!(
                    "cannot watch {} for changes: {}; {REMEDY}",
                    folder.display(),
                    error.set_paths(vec![])
                );
            }
        }
        if steps_to(files) != steps || files.have_changed() {
            changed();
        }
        Some(Self { _watcher: watcher })
    }
}

const REMEDY: &str = "press F5 after saving";

/// The real path of every folder, link and file on the way to `files`, up to the first missing one.
fn steps_to(files: &FileStamps) -> HashSet<PathBuf> {
    let (mut steps, mut seen) = (HashSet::new(), HashSet::new());
    let mut paths: Vec<_> = files.paths().map(Path::to_owned).collect();
    while let Some(path) = paths.pop() {
        for step in path.ancestors().take_while(|&step| seen.insert(step.to_owned())) {
            let folder = step.parent().and_then(|folder| folder.canonicalize().ok());
            let Some((folder, name)) = folder.zip(step.file_name()) else { continue };
            if steps.insert(folder.join(name)) {
                paths.extend(step.read_link().map(|target| folder.join(target)));
            }
        }
    }
    steps
}
