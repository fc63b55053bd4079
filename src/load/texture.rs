//! Image files into textures.

use std::path::Path;

use crate::{Error, Result, Texture};

impl Texture {
    /// Reads a PNG, JPEG, BMP or TGA file.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        Err(Error::input("images cannot be read yet").within(path.as_ref().display()))
    }
}
