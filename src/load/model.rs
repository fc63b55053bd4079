//! Chooses the reader for a model file.

use std::path::Path;

use crate::{Error, Mesh, Result};

impl Mesh {
    /// Reads a `.gltf`, `.glb` or `.obj` model with its materials, textures and lights.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        Err(Error::input("models cannot be read yet").within(path.as_ref().display()))
    }
}
