//! What other threads tell the event loop.

use crate::load::{Caches, FileStamps};
use crate::{Error, ErrorKind, Explanation, Image, Result, Scene, Stats};

pub(super) enum Message {
    FileChanged,
    Loaded(Box<Answer>),
    Drawn(Box<Drawn>),
    /// The explanation of a pixel in the view with this number.
    Explained(u64, Box<Explanation>),
    /// A layer, a comparison or an explanation has failed, though the scene can be drawn.
    NotInspected(Error),
    /// What to tell the user of a screenshot.
    Saved(Result<String>),
    /// A drawing thread has ended.
    Failed(std::thread::ThreadId, Error),
}

/// What a load has given.
pub(super) struct Answer {
    pub request: u64,
    pub scene: Result<Scene>,
    pub caches: Caches,
    pub files: FileStamps,
}

/// One frame from a drawing thread.
pub(super) struct Drawn {
    /// The number of the view.
    pub view: u64,
    pub is_draft: bool,
    /// Whether no better frame of this view follows from this thread.
    pub is_last: bool,
    /// How many of the picture's subframes are done, and how many it has.
    pub progress: [u32; 2],
    /// Whether the scene takes too long to follow the mouse without drafts.
    pub is_slow: bool,
    /// With an `error`, this shows the last good scene, if even that can be drawn.
    pub image: Option<Image>,
    pub error: Option<Error>,
    /// What the colours of a layer stand for.
    pub legend: String,
    pub stats: Stats,
}

/// Whether the user can fix the error, and the renderer is still usable.
pub(super) fn is_survivable(error: &Error) -> bool {
    matches!(error.kind(), ErrorKind::Input | ErrorKind::Output | ErrorKind::OutOfMemory)
}
