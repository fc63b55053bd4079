//! Pictures on surfaces.

use std::path::PathBuf;
use std::sync::{Arc, LazyLock};

use glam::Affine2;

use super::{limits, patterns};
use crate::{Error, Result};

/// Where a mesh or a texture came from, so that a saved scene can name it again.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Origin {
    BuiltIn(&'static str),
    /// An absolute path.
    File(PathBuf),
    Code,
}

/// A picture for a [`Material`](crate::Material).
///
/// Clones share the pixels, and a renderer uploads them once and frees them after the last clone
/// is gone. Two textures are equal if one is a clone of the other, or both show one target.
#[derive(Clone, Debug)]
pub struct Texture(pub(crate) Content);

#[derive(Clone, Debug)]
pub(crate) enum Content {
    Pixels(Arc<Pixels>),
    Target(Arc<str>),
}

/// Rows from the top, of sRGB or data bytes with straight alpha.
pub(crate) struct Pixels {
    pub size: [u32; 2],
    pub rgba: Vec<u8>,
    pub origin: Origin,
}

impl std::fmt::Debug for Pixels {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "{}x{} from {:?}", self.size[0], self.size[1], self.origin)
    }
}

impl PartialEq for Texture {
    fn eq(&self, other: &Self) -> bool {
        match (&self.0, &other.0) {
            (Content::Pixels(a), Content::Pixels(b)) => Arc::ptr_eq(a, b),
            (Content::Target(a), Content::Target(b)) => a == b,
            _ => false,
        }
    }
}

impl Texture {
    /// Takes rows from the top, four bytes a pixel: sRGB red, green and blue, and straight alpha.
    ///
    /// Fails if a side is 0 or above 16,384, or if `rgba` has another length than the size needs.
    pub fn new(size: [u32; 2], rgba: impl Into<Vec<u8>>) -> Result<Self> {
        Self::with_origin(size, rgba.into(), Origin::Code)
    }

    pub(crate) fn with_origin(size: [u32; 2], rgba: Vec<u8>, origin: Origin) -> Result<Self> {
        let ([width, height], most) = (size, limits::TEXTURE_SIDE);
        if size.iter().any(|side| !(1..=most).contains(side)) {
            return Err(Error::input(format!(
                "a texture of {width}x{height}: each side must be 1 to {most}"
            )));
        }
        let (needed, given) = (width as usize * height as usize * 4, rgba.len());
        if given != needed {
            return Err(Error::input(format!(
                "a texture of {width}x{height} needs {needed} bytes, not {given}"
            )));
        }
        Ok(Self(Content::Pixels(Arc::new(Pixels { size, rgba, origin }))))
    }

    /// Eight by eight light and dark squares.
    pub fn checker() -> Self {
        static CHECKER: LazyLock<Texture> = LazyLock::new(|| Texture::painted("checker", patterns::checker));
        CHECKER.clone()
    }

    /// The side of a wooden crate.
    pub fn wooden_crate() -> Self {
        static CRATE: LazyLock<Texture> = LazyLock::new(|| Texture::painted("crate", patterns::wooden_crate));
        CRATE.clone()
    }

    /// Whatever the scene's [`Target`](crate::Target) of this name sees.
    pub fn target(name: &str) -> Self {
        Self(Content::Target(name.into()))
    }

    fn painted(name: &'static str, paint: fn(u32, u32) -> [u8; 4]) -> Self {
        let side = patterns::SIDE;
        let rgba = (0..side * side).flat_map(|i| paint(i % side, i / side)).collect();
        Self(Content::Pixels(Arc::new(Pixels { size: [side; 2], rgba, origin: Origin::BuiltIn(name) })))
    }

    pub(crate) fn target_name(&self) -> Option<&str> {
        match &self.0 {
            Content::Target(name) => Some(name),
            Content::Pixels(_) => None,
        }
    }
}

/// A texture, and how a surface reads it.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Map {
    pub texture: Texture,
    pub sampling: Sampling,
    /// 0 or 1.
    pub uv_set: u8,
    pub uv_transform: Affine2,
}

impl From<Texture> for Map {
    fn from(texture: Texture) -> Self {
        let wrap = if texture.target_name().is_some() { Wrap::Clamp } else { Wrap::Repeat };
        let sampling = Sampling { wrap: [wrap; 2], ..Sampling::default() };
        Self { texture, sampling, uv_set: 0, uv_transform: Affine2::IDENTITY }
    }
}

/// The default repeats and is trilinear.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Sampling {
    pub wrap: [Wrap; 2],
    pub magnify: Filter,
    pub minify: Filter,
    /// Between mip levels. `None` reads the full-size level only.
    pub mip: Option<Filter>,
}

impl Default for Sampling {
    fn default() -> Self {
        Self {
            wrap: [Wrap::Repeat; 2],
            magnify: Filter::Linear,
            minify: Filter::Linear,
            mip: Some(Filter::Linear),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Wrap {
    Repeat,
    Mirror,
    Clamp,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Filter {
    Nearest,
    Linear,
}
