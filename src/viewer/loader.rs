//! Loads scenes on other threads, so that the window stays alive, and notices when their files
//! are saved.

use std::collections::HashSet;
use std::path::PathBuf;

use notify::{Event, EventKind, RecommendedWatcher, RecursiveMode, Watcher};
use winit::event_loop::EventLoopProxy;

use super::Message;
use super::document::Document;
use crate::{Result, Scene, Source};

pub(super) struct Loader {
    messages: EventLoopProxy<Message>,
    latest_request: u64,
    pending: Option<(Source, Purpose)>,
    watcher: Option<RecommendedWatcher>,
}

#[derive(Clone, Copy, PartialEq)]
enum Purpose {
    Open,
    Reload,
}

pub(super) struct Answer {
    request: u64,
    scene: Result<Scene>,
    /// Those that were read or looked for.
    files: Vec<PathBuf>,
}

impl Loader {
    pub fn new(messages: EventLoopProxy<Message>) -> Self {
        Self { messages, latest_request: 0, pending: None, watcher: None }
    }

    /// What is being loaded.
    pub fn pending(&self) -> Option<&Source> {
        self.pending.as_ref().map(|(source, _)| source)
    }

    pub fn open(&mut self, source: Source) {
        self.request(source, Purpose::Open);
    }

    pub fn reload(&mut self, document: &Document) {
        self.request(document.source.clone(), Purpose::Reload);
    }

    fn request(&mut self, source: Source, purpose: Purpose) {
        self.latest_request += 1;
        self.pending = Some((source.clone(), purpose));
        let (messages, request) = (self.messages.clone(), self.latest_request);
        std::thread::spawn(move || {
            let mut files = Vec::new();
            let scene = source.load_noting_files(&mut files);
            // Sending fails only after the window has closed.
            messages.send_event(Message::Loaded(Box::new(Answer { request, scene, files }))).ok();
        });
    }

    /// Applies `answer`, unless a later request has overtaken it. Returns whether another scene
    /// is now open.
    pub fn receive(&mut self, answer: Answer, document: &mut Document) -> bool {
        let Some((source, purpose)) = self.pending.take_if(|_| answer.request == self.latest_request) else {
            return false;
        };
        let opened = purpose == Purpose::Open && answer.scene.is_ok();
        // After a failed reload too: the mend may be a texture that was missing.
        if opened || purpose == Purpose::Reload {
            self.watch(answer.files);
        }
        match answer.scene {
            Ok(scene) if opened => {
                let paused = document.clock.paused;
                *document = Document::new(source, scene);
                document.clock.paused = paused;
            }
            Ok(scene) => document.replace_scene(scene),
            Err(error) => {
                log::error!("{error}");
                document.file_error = Some(error);
            }
        }
        opened
    }

    /// Watches these absolute paths instead of the earlier ones.
    pub fn watch(&mut self, files: Vec<PathBuf>) {
        let messages = self.messages.clone();
        let watcher = watch(files, move || _ = messages.send_event(Message::FileChanged));
        self.watcher =
            watcher.inspect_err(|error| log::warn!("files will not reload when saved: {error}")).ok();
    }
}

/// Calls `changed`, on another thread, whenever one of `files` is written, replaced, made or
/// removed, until the result is dropped.
///
/// It watches the folders. Many editors save by renaming a new file over the old one, which would
/// end a watch on the file itself.
fn watch(files: Vec<PathBuf>, changed: impl Fn() + Send + 'static) -> notify::Result<RecommendedWatcher> {
    let files: HashSet<PathBuf> = files.into_iter().flat_map(real_paths).flatten().collect();
    let folders: HashSet<PathBuf> = files.iter().filter_map(|file| Some(file.parent()?.to_owned())).collect();
    let mut watcher = notify::recommended_watcher(move |event: notify::Result<Event>| {
        let Ok(event) = event else { return };
        let writes = !matches!(event.kind, EventKind::Access(_));
        if event.need_rescan() || (writes && event.paths.iter().any(|path| files.contains(path))) {
            changed();
        }
    })?;
    for folder in folders {
        if let Err(error) = watcher.watch(&folder, RecursiveMode::NonRecursive) {
            log::warn!("changes in {} will go unnoticed: {error}", folder.display());
        }
    }
    Ok(watcher)
}

/// The name in its real folder, which serves for a file that is missing, and what a link leads to.
fn real_paths(file: PathBuf) -> [Option<PathBuf>; 2] {
    let in_real_folder = || Some(file.parent()?.canonicalize().ok()?.join(file.file_name()?));
    [in_real_folder(), file.canonicalize().ok()]
}
