//! Everything that decides what the picture shows.

use std::time::Duration;

use crate::render::Request;
use crate::{Layer, Scene};

/// The longest that a frame may take while the user drags. The window needs the rest of a fifteenth of a second.
pub(super) const DRAG_FRAME: Duration = Duration::from_millis(48);
/// The same while the scene plays, when detail matters more.
pub(super) const PLAY_FRAME: Duration = Duration::from_millis(110);

#[derive(Clone, PartialEq)]
pub(in crate::viewer) struct View {
    pub scene: Scene,
    /// The size of the picture in pixels, and that of the window.
    pub size: [u32; 2],
    pub window_size: [u32; 2],
    pub time: f64,
    /// The layer that is shown in place of the picture.
    pub layer: Option<Layer>,
    /// The scene on the right of a split view, and the share of the width that the left side has.
    pub other: Option<(Scene, f32)>,
}

impl View {
    pub(super) fn request<'a>(&self, scene: &'a Scene) -> Request<'a> {
        Request { full_size: self.window_size, ..Request::new(scene, self.size, self.time) }
    }

    pub(super) fn is_inspected(&self) -> bool {
        self.layer.is_some() || self.other.is_some()
    }
}
