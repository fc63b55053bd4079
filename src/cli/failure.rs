//! Why a command stopped, and the exit status that says so.

use fogbank::ErrorKind;

pub type Outcome<T = ()> = Result<T, Failure>;

#[derive(Debug, thiserror::Error)]
pub enum Failure {
    #[error(transparent)]
    Library(#[from] fogbank::Error),
    #[error("{0}")]
    Arguments(String),
    #[error("{0}")]
    Other(String),
    /// As in `fogbank schema | head`, which is no fault.
    #[error("standard output was closed")]
    ReaderLeft,
}

impl Failure {
    pub fn status(&self) -> i32 {
        match self {
            Self::Library(error) if error.kind() == ErrorKind::Input => 2,
            Self::Arguments(_) => 2,
            Self::Library(_) | Self::Other(_) => 1,
            Self::ReaderLeft => 0,
        }
    }
}
