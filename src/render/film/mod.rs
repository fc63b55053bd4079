//! The film: it averages a picture's subframes, adds bloom, and develops the result into the picture's bytes.

mod images;
mod pass;
mod prepare;

pub use images::{Film, SubframeImages};
#[cfg(test)]
pub use pass::FilmConstants;
pub use pass::{FilmPass, FilmPasses};
pub use prepare::prepare;
