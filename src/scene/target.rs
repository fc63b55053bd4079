//! Render targets: the scene drawn to a texture.

use super::{Camera, Color};

/// The scene drawn to a texture, which [`Texture::target`](crate::Texture::target) shows.
///
/// It has a depth image of its own size. Objects that show it are left out of it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Target {
    /// The target's name, which must be unique in the scene.
    pub name: String,
    /// Width and height in pixels, 1 to 8192. Default `[256, 256]`.
    pub size: [u32; 2],
    /// Default: the scene's.
    pub camera: Option<Camera>,
    /// Default: the scene's.
    pub background: Option<Color>,
    /// MSAA: 1, 2, 4 or 8. Default: the scene's.
    pub samples: Option<u32>,
}

setters!(Target {
    with_size => size: into([u32; 2]),
    with_camera => camera: some(Camera),
    with_background => background: some into(Color),
    with_samples => samples: some(u32),
});

impl Target {
    /// A target of 256 by 256 that sees what the scene's camera sees.
    pub fn new(name: impl Into<String>) -> Self {
        Self { name: name.into(), size: [256; 2], camera: None, background: None, samples: None }
    }
}
