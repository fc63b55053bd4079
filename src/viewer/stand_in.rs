//! What the window shows while the scene cannot be drawn.

use super::document::Document;
use super::screen::Screen;
use crate::render::Pace;
use crate::{Error, ErrorKind, Result, Scene};

/// Shows the first of these that can be drawn: the scene, the last one that could, or none.
///
/// A failure may take several frames to come out. So what has failed is not tried again until the
/// user has changed something, or the viewer would never rest.
#[derive(Default)]
pub(super) struct StandIn {
    last_good: Option<Scene>,
    showing: Showing,
    has_failed_before: bool,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Showing {
    #[default]
    Scene,
    LastGood,
    Nothing,
}

impl StandIn {
    pub fn try_the_scene_again(&mut self) {
        self.showing = Showing::Scene;
    }

    pub fn is_blank(&self) -> bool {
        self.showing == Showing::Nothing
    }

    /// Returns whether the window is up to date, its error message included.
    pub fn present(&mut self, screen: &mut Screen, document: &mut Document, pace: Pace) -> Result<bool> {
        let (time, was_showing) = (document.clock.time(), self.showing);
        let is_first = self.last_good.is_none() && !self.has_failed_before;
        if self.showing == Showing::Scene {
            match screen.present(&document.scene, time, pace) {
                Ok(false) => return Ok(false),
                Ok(true) => {
                    self.last_good = Some(document.scene.clone());
                    return Ok(document.draw_error.take().is_none());
                }
                // Bad input on the command line ends the viewer, as it ends `render`.
                Err(error) if error.kind() == ErrorKind::Input && is_first => {
                    return Err(error);
                }
                Err(error) if is_survivable(&error) => document.draw_error = Some(error),
                Err(error) => return Err(error),
            }
            // An error from a frame that is still in flight must not be blamed on the next scene.
            finish(screen)?;
            (self.showing, self.has_failed_before) = (Showing::LastGood, true);
        }
        if let Some(last_good) = self.last_good.as_mut().filter(|_| self.showing == Showing::LastGood) {
            last_good.camera = document.scene.camera.clone();
            match screen.present(last_good, time, Pace::Still) {
                // The view or the window's size is to blame. The panel can still be shown.
                Err(error) if is_survivable(&error) => {}
                other => return Ok(other? && self.showing == was_showing),
            }
        }
        self.showing = Showing::Nothing;
        Ok(screen.present(&Scene::default(), time, Pace::Still)? && self.showing == was_showing)
    }
}

/// Waits for the frames in flight. An error in their scene is reported when that is drawn again.
pub(super) fn finish(screen: &mut Screen) -> Result<()> {
    screen.renderer.finish().or_else(|error| if is_survivable(&error) { Ok(()) } else { Err(error) })
}

/// Whether the user can fix the error, and the renderer is still usable.
pub(super) fn is_survivable(error: &Error) -> bool {
    matches!(error.kind(), ErrorKind::Input | ErrorKind::Output | ErrorKind::OutOfMemory)
}
