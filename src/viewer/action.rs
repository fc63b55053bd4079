//! The commands that a user can give the viewer.

use crate::Source;

/// What a key, a button or a dropped file asks for.
#[derive(Clone, Debug)]
pub(super) enum Action {
    Open(Source),
    /// Moves this many steps along the list of built-in scenes.
    Browse(isize),
    Reload,
    SaveScreenshot,
    SaveScene,
    FrameScene,
    ResetCamera,
    /// Sets a keyframe for the camera at the present time.
    KeyCamera,
    TogglePause,
    Rewind,
    TogglePanel,
    ToggleHelp,
    ToggleFullScreen,
    /// Closes the help or an explanation if one is open, else the window.
    Leave,
}
