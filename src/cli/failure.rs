//! Why a command stopped, and the exit status that says so.

use fogbank::ErrorKind;

use super::args::DEFAULT_SIZE;

pub type Outcome<T = ()> = Result<T, Failure>;

#[derive(Debug, thiserror::Error)]
pub enum Failure {
    #[error(transparent)]
    Library(#[from] fogbank::Error),
    #[error("{0}")]
    Arguments(String),
    #[error("{0}")]
    Other(String),
    /// The reader closed the pipe, as in `fogbank schema | head`. That is not an error.
    #[error("standard output was closed")]
    ReaderLeft,
    /// `diff` found a difference, which its report has already said.
    #[error("the pictures differ")]
    PicturesDiffer,
}

impl Failure {
    /// Adds advice to a failure to draw at `size`. The library does not know which flag asked for that size.
    pub fn at_size(self, [width, height]: [u32; 2]) -> Self {
        let is_large = width * height > DEFAULT_SIZE[0] * DEFAULT_SIZE[1];
        match self {
            Self::Library(error) if is_large && error.kind() == ErrorKind::OutOfMemory => {
                Self::Other(format!("{error}; a smaller picture than --size {width}x{height} needs less"))
            }
            other => other,
        }
    }

    pub fn status(&self) -> i32 {
        match self {
            Self::Library(error) if error.kind() == ErrorKind::Input => 2,
            Self::Arguments(_) => 2,
            Self::Library(_) | Self::Other(_) | Self::PicturesDiffer => 1,
            Self::ReaderLeft => 0,
        }
    }
}
