//! What keys and the mouse mean outside the panel.
//!
//! These events come from winit, not through egui, which sees one state of the mouse a frame and
//! would lose a quick drag on a slow device.

use std::time::Instant;

use glam::{Vec2, Vec3};
use winit::event::{KeyEvent, MouseButton, MouseScrollDelta};
use winit::keyboard::{Key, KeyCode, ModifiersState, NamedKey, PhysicalKey};

use super::action::Action;
use super::navigation::Motion;

/// The help window's table. `docs/viewer.md` has the same one.
pub(super) const CONTROLS: &[(&str, &str)] = &[
    ("Click", "Explain the pixel"),
    ("Drag", "Orbit"),
    ("Right, middle or Shift drag", "Pan"),
    ("Ctrl drag", "Look around"),
    ("Wheel", "Zoom"),
    ("W A S D, Q E", "Fly; down and up. Shift is faster"),
    ("F", "Frame the whole scene"),
    ("R", "Return to the scene's own camera"),
    ("K", "Set a keyframe for the camera"),
    ("Space", "Pause or play"),
    ("Home", "Rewind to time 0"),
    ("Page Up, Page Down", "Previous or next built-in scene"),
    ("Drop a file", "Open a scene file or a model"),
    ("F5", "Reload, undoing the panel's changes"),
    ("F12 or P", "Save a screenshot"),
    ("Ctrl S", "Save the settings as a scene file"),
    ("Tab", "Hide or show the panel"),
    ("F11", "Full screen"),
    ("F1 or H", "Help"),
    ("Escape", "Quit"),
];

/// The keys are identified by their position on the keyboard, whatever its layout.
const FLIGHT_KEYS: [(KeyCode, Vec3); 6] = [
    (KeyCode::KeyW, Vec3::NEG_Z),
    (KeyCode::KeyA, Vec3::NEG_X),
    (KeyCode::KeyS, Vec3::Z),
    (KeyCode::KeyD, Vec3::X),
    (KeyCode::KeyQ, Vec3::NEG_Y),
    (KeyCode::KeyE, Vec3::Y),
];

/// How many pixels the pointer may move during a click before that becomes a drag.
const CLICK_PLAY: f32 = 3.0;
const ZOOM_PER_NOTCH: f32 = 0.88;
const PIXELS_PER_NOTCH: f32 = 50.0;

#[derive(Default)]
pub(super) struct Input {
    pub modifiers: ModifiersState,
    /// The pointer's position in pixels.
    pub pointer: Option<Vec2>,
    /// The button that went down on the picture.
    dragging: Option<MouseButton>,
    /// Where the left button went down, until the pointer has strayed from there.
    click: Option<Vec2>,
    held: [bool; FLIGHT_KEYS.len()],
    /// The keys pressed since the last frame, so that a tap between two frames still counts.
    tapped: [bool; FLIGHT_KEYS.len()],
    last_flight: Option<Instant>,
}

impl Input {
    pub fn key_down(&mut self, event: &KeyEvent) -> Option<Action> {
        let command = self.has_command_key();
        if let Some(index) = flight_key(event).filter(|_| !command) {
            (self.held[index], self.tapped[index]) = (true, true);
            return None;
        }
        if event.repeat || self.modifiers.alt_key() {
            return None;
        }
        Some(match &event.logical_key {
            Key::Named(NamedKey::Escape) => Action::Leave,
            Key::Named(NamedKey::Tab) => Action::TogglePanel,
            Key::Named(NamedKey::Space) => Action::TogglePause,
            Key::Named(NamedKey::Home) => Action::Rewind,
            Key::Named(NamedKey::PageUp) => Action::Browse(-1),
            Key::Named(NamedKey::PageDown) => Action::Browse(1),
            Key::Named(NamedKey::F1) => Action::ToggleHelp,
            Key::Named(NamedKey::F5) => Action::Reload,
            Key::Named(NamedKey::F11) => Action::ToggleFullScreen,
            Key::Named(NamedKey::F12) => Action::SaveScreenshot,
            Key::Character(text) => match (command, text.to_lowercase().as_str()) {
                (true, "s") => Action::SaveScene,
                (false, "f") => Action::FrameScene,
                (false, "r") => Action::ResetCamera,
                (false, "k") => Action::KeyCamera,
                (false, "p") => Action::SaveScreenshot,
                (false, "h" | "?") => Action::ToggleHelp,
                _ => return None,
            },
            _ => return None,
        })
    }

    pub fn key_up(&mut self, event: &KeyEvent) {
        if let Some(index) = flight_key(event) {
            self.held[index] = false;
        }
    }

    /// Releases all keys and buttons. A window that has lost the focus gets no release events.
    pub fn release_all(&mut self) {
        self.held = Default::default();
        (self.dragging, self.click) = (None, None);
    }

    pub fn press_on_picture(&mut self, button: MouseButton) {
        (self.dragging, self.click) = (Some(button), self.pointer.filter(|_| button == MouseButton::Left));
    }

    /// Handles the release of a button. Returns the position in the picture if that ends a click.
    pub fn release(&mut self) -> Option<Vec2> {
        self.dragging = None;
        self.click.take()
    }

    pub fn pointer_moved(&mut self, to: Vec2, picture_height: u32) -> Option<Motion> {
        let last = self.pointer.replace(to)?;
        if self.click.is_some_and(|start| start.distance(to) <= CLICK_PLAY) {
            return None;
        }
        let drag = (to - self.click.take().unwrap_or(last)) / picture_height.max(1) as f32;
        let motion = match self.dragging? {
            MouseButton::Left if self.has_command_key() => Motion::Look(drag),
            MouseButton::Left if !self.modifiers.shift_key() => Motion::Orbit(drag),
            _ => Motion::Pan(drag),
        };
        (drag != Vec2::ZERO).then_some(motion)
    }

    /// Whether the mouse or the keys are moving the camera.
    pub fn is_steering(&self) -> bool {
        self.dragging.is_some() || self.is_flying()
    }

    pub fn is_flying(&self) -> bool {
        self.held.contains(&true) || self.tapped.contains(&true)
    }

    /// The camera's motion from the flight keys since the last frame.
    pub fn flight(&mut self, now: Instant) -> Option<Motion> {
        let tapped = std::mem::take(&mut self.tapped);
        let active = (0..FLIGHT_KEYS.len()).filter(|&index| self.held[index] || tapped[index]);
        let direction: Vec3 = active.map(|index| FLIGHT_KEYS[index].1).sum();
        let last = std::mem::replace(&mut self.last_flight, self.held.contains(&true).then_some(now));
        // The time step is capped, so that a stall does not throw the camera across the scene.
        let seconds = last.map_or(1.0 / 60.0, |last| (now - last).as_secs_f32().min(0.25));
        let speed = if self.modifiers.shift_key() { 3.0 } else { 0.75 };
        Some(Motion::Fly(direction.try_normalize()? * speed * seconds))
    }

    fn has_command_key(&self) -> bool {
        self.modifiers.control_key() || self.modifiers.super_key()
    }
}

pub(super) fn wheel(delta: MouseScrollDelta) -> Option<Motion> {
    let notches = match delta {
        MouseScrollDelta::LineDelta(_, lines) => lines,
        MouseScrollDelta::PixelDelta(pixels) => pixels.y as f32 / PIXELS_PER_NOTCH,
    };
    (notches != 0.0).then(|| Motion::Zoom(ZOOM_PER_NOTCH.powf(notches)))
}

fn flight_key(event: &KeyEvent) -> Option<usize> {
    FLIGHT_KEYS.iter().position(|(code, _)| event.physical_key == PhysicalKey::Code(*code))
}
