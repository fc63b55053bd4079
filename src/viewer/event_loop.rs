//! Connects to the window system, and words its errors.

use std::fmt::Display;

use winit::error::EventLoopError;
use winit::event_loop::EventLoop;

use super::message::Message;
use crate::{Error, ErrorKind, Result};

pub(super) fn event_loop() -> Result<EventLoop<Message>> {
    let mut builder = EventLoop::with_user_event();
    // Without this, winit panics off the main thread. The X11 setting serves Wayland too.
    #[cfg(all(unix, not(any(target_vendor = "apple", target_os = "android"))))]
    winit::platform::x11::EventLoopBuilderExtX11::with_any_thread(&mut builder, true);
    #[cfg(windows)]
    winit::platform::windows::EventLoopBuilderExtWindows::with_any_thread(&mut builder, true);
    builder.build().map_err(|error| match error {
        EventLoopError::RecreationAttempt => {
            window_error("cannot open a second viewer", "a process gets only one event loop")
        }
        error => window_error(&format!("cannot open {}", wanted_display()), error),
    })
}

/// Describes the display that winit tries to open.
fn wanted_display() -> String {
    let set = |name| Some((name, std::env::var(name).ok().filter(|value| !value.is_empty())?));
    let first = ["WAYLAND_DISPLAY", "WAYLAND_SOCKET", "DISPLAY"].into_iter().find_map(set);
    first.map_or("a display".into(), |(name, value)| format!("a display at {name}={value}"))
}

pub(super) fn window_error(what: &str, cause: impl Display) -> Error {
    // winit starts its messages with a place in its own source, which means nothing to a user.
    let cause = cause.to_string();
    let cause = cause
        .strip_prefix("os error at ")
        .and_then(|rest| rest.split_once(": "))
        .map_or(&*cause, |parts| parts.1);
    Error::new(ErrorKind::Window, format!("{what}: {}", cause.trim_end_matches('.')))
}
