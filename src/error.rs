//! The one error type of the library.

use std::fmt::Display;

/// The result of any call that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What went wrong, as a [kind](Self::kind) for programs and a message for people.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    kind: ErrorKind,
    message: String,
    key: Option<String>,
}

/// The classes of failure that a caller may want to tell apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A scene, a file that it names or an argument is wrong, missing or past a limit.
    Input,
    /// A file could not be written.
    Output,
    /// There is no Vulkan driver, no fit device, or no validation layer where one was asked for.
    Unavailable,
    /// The host or the device ran out of memory. The renderer stays usable.
    OutOfMemory,
    /// The device stopped working. Make a new renderer.
    DeviceLost,
    /// The window could not be made, or can no longer be drawn to.
    Window,
    /// The validation layer reported an error or a warning.
    Validation,
    /// Any other failure of the driver.
    Driver,
    /// The function given to [`Renderer::on_progress`](crate::Renderer::on_progress) stopped the picture.
    Interrupted,
}

impl Error {
    pub(crate) fn new(kind: ErrorKind, message: impl Display) -> Self {
        Self { kind, message: message.to_string(), key: None }
    }

    pub(crate) fn input(message: impl Display) -> Self {
        Self::new(ErrorKind::Input, message)
    }

    /// A wrong value of the scene key `key`, such as `object[2].scale`.
    pub(crate) fn at_key(key: impl Into<String>, problem: impl Display) -> Self {
        let key = key.into();
        let message = format!("`{key}` {problem}");
        Self { kind: ErrorKind::Input, message, key: Some(key) }
    }

    /// Says where the error happened, such as in which file.
    pub(crate) fn within(mut self, place: impl Display) -> Self {
        self.message = format!("{place}: {}", self.message);
        self
    }

    pub(crate) fn followed_by(mut self, more: impl Display) -> Self {
        self.message = format!("{}{more}", self.message);
        self
    }

    /// The scene key at fault, from which a reader finds the line.
    pub(crate) fn key(&self) -> Option<&str> {
        self.key.as_deref()
    }

    /// The class of the failure.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }
}
