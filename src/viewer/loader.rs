//! Loads scenes on other threads, so that the window stays alive, and again when their files change.

use std::path::{Path, PathBuf};

use winit::event_loop::EventLoopProxy;

use super::document::Document;
use super::message::{Answer, Message};
use super::watch::Watch;
use crate::Source;
use crate::load::{Caches, FileStamps};

pub(super) struct Loader {
    pub folder: WorkingFolder,
    messages: EventLoopProxy<Message>,
    latest_request: u64,
    pending: Option<(Source, Purpose)>,
    // The cached assets of the scene that is open.
    caches: Caches,
    files: FileStamps,
    watch: Option<Watch>,
}

/// The folder that the viewer started in, or the folder that has replaced it at the same path.
pub(super) struct WorkingFolder(Option<PathBuf>);

impl WorkingFolder {
    pub fn current() -> Self {
        Self(std::env::current_dir().ok())
    }

    /// This is empty while the process is still in the folder, so that messages name files as the user did.
    pub fn path(&self) -> &Path {
        self.0.as_deref().filter(|_| Self::current().0 != self.0).unwrap_or(Path::new(""))
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Purpose {
    Open,
    Reload,
}

impl Loader {
    /// Takes over from the first load.
    pub fn new(
        messages: EventLoopProxy<Message>,
        folder: WorkingFolder,
        caches: Caches,
        files: FileStamps,
    ) -> Self {
        let mut loader =
            Self { folder, messages, latest_request: 0, pending: None, caches, files, watch: None };
        loader.watch_files();
        loader
    }

    /// What is being loaded.
    pub fn pending(&self) -> Option<&Source> {
        self.pending.as_ref().map(|(source, _)| source)
    }

    pub fn open(&mut self, source: Source) {
        self.request(source, Purpose::Open, Caches::default());
    }

    /// Reads every file again.
    pub fn reload(&mut self, document: &Document) {
        self.request(document.source.clone(), Purpose::Reload, Caches::default());
    }

    /// Handles [`Message::FileChanged`] by reading the changed files again, if there are any.
    pub fn catch_up(&mut self, document: &Document) {
        if self.files.have_changed() {
            self.request(document.source.clone(), Purpose::Reload, self.caches.clone());
        } else {
            // A folder on the way to the files has come or gone.
            self.watch_files();
        }
    }

    fn request(&mut self, source: Source, purpose: Purpose, mut caches: Caches) {
        self.latest_request += 1;
        self.pending = Some((source.clone(), purpose));
        let (messages, request) = (self.messages.clone(), self.latest_request);
        let folder = self.folder.path().to_owned();
        std::thread::spawn(move || {
            let (scene, files) = source.load_reusing(&folder, &mut caches);
            // Sending fails only after the window has closed.
            messages.send_event(Message::Loaded(Box::new(Answer { request, scene, caches, files }))).ok();
        });
    }

    /// Applies `answer`, unless a later request has replaced it. Returns its purpose if the document now has a
    /// new scene.
    pub fn receive(&mut self, answer: Answer, document: &mut Document) -> Option<Purpose> {
        let (source, purpose) = self.pending.take_if(|_| answer.request == self.latest_request)?;
        // The files are watched after a failed reload too, because the fix may be to add a missing texture.
        if answer.scene.is_ok() || purpose == Purpose::Reload {
            (self.caches, self.files) = (answer.caches, answer.files);
        }
        self.watch_files();
        match (answer.scene, purpose) {
            (Ok(scene), Purpose::Open) => {
                let paused = document.clock.paused;
                *document = Document::new(source, scene);
                document.clock.paused = paused;
            }
            (Ok(scene), Purpose::Reload) => document.replace_scene(scene),
            (Err(error), _) => {
                if document.file_error.as_ref().is_none_or(|shown| shown.to_string() != error.to_string()) {
                    log::error!("{error}");
                }
                document.file_error = Some(error);
                return None;
            }
        }
        Some(purpose)
    }

    fn watch_files(&mut self) {
        let messages = self.messages.clone();
        self.watch = Watch::start(&self.files, move || _ = messages.send_event(Message::FileChanged));
    }
}
