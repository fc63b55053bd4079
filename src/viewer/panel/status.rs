//! The state of the renderer and the window, as the panel shows it.

use crate::{DeviceInfo, Stats};

/// What the panel shows besides the document.
pub(in crate::viewer) struct Status {
    /// `None` until the scene has been drawn.
    pub stats: Option<Stats>,
    /// Whether the window is blank, because not even an earlier scene can be drawn.
    pub is_blank: bool,
    pub is_draft: bool,
    pub device: DeviceInfo,
    /// The window's size in pixels.
    pub size: [u32; 2],
    /// What the picture is waiting for.
    pub awaited: Option<String>,
}
