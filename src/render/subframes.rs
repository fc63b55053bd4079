//! Draws a picture's subframes in turn: all at once for an image, and one in each frame for a window.

use std::ops::ControlFlow;

use super::snapshot::Request;
use crate::{Error, ErrorKind, Result, Scene};

/// Is told how many of a picture's subframes are done, and how many it has.
pub type ProgressCallback = Box<dyn FnMut(u32, u32) -> ControlFlow<()> + Send + Sync>;

pub fn report(callback: &mut Option<ProgressCallback>, done: u32, count: u32) -> Result<()> {
    match callback.as_mut().map(|callback| callback(done, count)) {
        Some(ControlFlow::Break(())) => {
            Err(Error::new(ErrorKind::Interrupted, "the picture was interrupted"))
        }
        _ => Ok(()),
    }
}

/// How far a window has come with a picture of several subframes.
#[derive(Default)]
pub struct Refinement {
    /// The scene, the size and the time of the last frame.
    shown: Option<(Scene, [u32; 2], f64)>,
    next: u32,
}

impl Refinement {
    /// The frame that a window draws next for `request`. Anything new first gets a preview of one frame.
    pub fn next_frame<'a>(&mut self, request: Request<'a>) -> Request<'a> {
        let Request { scene, size, time, subframe, .. } = request;
        if self.shown.as_ref().is_some_and(|shown| (&shown.0, shown.1, shown.2) == (scene, size, time)) {
            return request.with_subframe(self.next);
        }
        *self = Self { shown: (subframe.count > 1).then(|| (scene.clone(), size, time)), next: 0 };
        request.in_one_frame()
    }

    /// Call this once `drawn` is complete. Returns whether the whole picture is.
    pub fn advance(&mut self, drawn: Request) -> bool {
        let is_preview = drawn.subframe.count < drawn.scene.subframes_at(drawn.time);
        // The last subframe is drawn again whenever the window needs a frame.
        if !drawn.subframe.is_last() {
            self.next += 1;
        }
        !is_preview && drawn.subframe.is_last()
    }
}
