//! Pictures on surfaces.

use std::path::PathBuf;
use std::sync::Arc;

use glam::{Affine2, DVec2, Mat2, Vec2};

use super::{Filter, Sampling, Serial, StageOp, Wrap, limits};
use crate::{Error, Result};

/// Where a mesh or a texture came from, so that a saved scene can name it again.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Origin {
    BuiltIn(&'static str),
    /// An absolute path.
    File(PathBuf),
    Code,
}

/// A picture for a [`Material`](crate::Material), and how a surface reads it.
///
/// Clones share the pixels, and a renderer uploads them once and frees them after the last clone
/// is gone. Two textures are equal if they read the same pixels, or one target, in the same way.
///
/// ```
/// use fogbank::{Texture, Wrap};
///
/// let conveyor = Texture::checker().with_scale([4.0, 1.0]).with_scroll([0.5, 0.0]);
/// let decal = Texture::glow().with_wrap(Wrap::Clamp);
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Texture {
    pub(crate) content: Content,
    pub(crate) sampling: Sampling,
    pub(crate) uv_set: u32,
    /// Only the textures of a loaded model can have rotation or shear here.
    pub(crate) uv_transform: Affine2,
    pub(crate) scroll: [f32; 2],
    pub(crate) frames: [u32; 2],
    pub(crate) fps: Option<f32>,
}

#[derive(Clone, Debug)]
pub(crate) enum Content {
    Pixels(Arc<Pixels>),
    Target(Arc<str>),
}

/// The bytes of an image, in rows from the top. They are sRGB or data, with straight alpha.
pub(crate) struct Pixels {
    pub size: [u32; 2],
    pub rgba: Vec<u8>,
    /// The file's own mip levels, each half the size of the one before.
    pub smaller: Vec<Vec<u8>>,
    /// Its file has only red and green, so a normal's Z must be worked out.
    pub lacks_blue: bool,
    /// Its file declares a linear transfer function, so it is not decoded from sRGB even where it is a colour.
    pub is_linear: bool,
    /// Whether the pixels are likely to be replaced in the next frame.
    pub is_streamed: bool,
    pub origin: Origin,
    pub serial: Serial,
}

impl Pixels {
    /// The texels nearest to the centres of a grid of `side` by `side` cells, row by row.
    pub fn on_grid(&self, side: u32) -> impl Iterator<Item = [u8; 4]> {
        let [width, height] = self.size;
        (0..side * side).map(move |index| {
            let (x, y) = (
                (2 * (index % side) + 1) * width / (2 * side),
                (2 * (index / side) + 1) * height / (2 * side),
            );
            self.rgba.as_chunks().0[y as usize * width as usize + x as usize]
        })
    }

    pub fn new(size: [u32; 2], rgba: Vec<u8>, origin: Origin) -> Self {
        Self {
            size,
            rgba,
            smaller: Vec::new(),
            lacks_blue: false,
            is_linear: false,
            is_streamed: false,
            origin,
            serial: Serial::next(),
        }
    }

    fn checked(size: [u32; 2], rgba: Vec<u8>, origin: Origin) -> Result<Self> {
        let ([width, height], max) = (size, limits::TEXTURE_SIDE);
        if size.iter().any(|side| !(1..=max).contains(side)) {
            return Err(Error::input(format!("a texture of {width}x{height}: each side must be 1 to {max}")));
        }
        let (needed, given) = (width as usize * height as usize * 4, rgba.len());
        if given != needed {
            return Err(Error::input(format!(
                "a texture of {width}x{height} needs {needed} bytes, not {given}"
            )));
        }
        Ok(Self::new(size, rgba, origin))
    }
}

impl std::fmt::Debug for Pixels {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "{}x{} from {:?}", self.size[0], self.size[1], self.origin)
    }
}

impl PartialEq for Content {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Pixels(a), Self::Pixels(b)) => Arc::ptr_eq(a, b),
            (Self::Target(a), Self::Target(b)) => a == b,
            _ => false,
        }
    }
}

impl Texture {
    /// Takes rows from the top, four bytes a pixel: sRGB red, green and blue, and straight alpha.
    ///
    /// Fails if a side is 0 or above 16,384, or if `rgba` has another length than the size needs.
    pub fn new(size: [u32; 2], rgba: impl Into<Vec<u8>>) -> Result<Self> {
        Pixels::checked(size, rgba.into(), Origin::Code).map(Self::of_pixels)
    }

    /// Replaces the pixels, given as for [`new`](Self::new), and keeps the way that they are read.
    /// Clones keep the old ones.
    ///
    /// It suits a video or a canvas: called for every frame, it reuses the device's memory and
    /// never makes the renderer wait. It is quickest [without mipmaps](Self::with_mipmaps).
    pub fn set_pixels(&mut self, size: [u32; 2], rgba: impl Into<Vec<u8>>) -> Result<()> {
        self.content = Content::Pixels(
            Pixels { is_streamed: true, ..Pixels::checked(size, rgba.into(), Origin::Code)? }.into(),
        );
        Ok(())
    }

    /// Whatever the scene's [`Target`](crate::Target) of this name sees. It is clamped at its edges.
    pub fn target(name: &str) -> Self {
        Self::of(Content::Target(name.into())).with_wrap(Wrap::Clamp)
    }

    /// What lies outside the coordinates 0 to 1: one rule, or one for `u` and one for `v`. Default repeat.
    #[must_use]
    pub fn with_wrap(mut self, wrap: impl Into<[Wrap; 2]>) -> Self {
        self.sampling.wrap = wrap.into();
        self
    }

    /// How texels, and mip levels, are mixed. Default linear.
    #[must_use]
    pub fn with_filter(mut self, filter: Filter) -> Self {
        let mip = self.sampling.mip.and(Some(filter));
        self.sampling = Sampling { magnify: filter, minify: filter, mip, ..self.sampling };
        self
    }

    /// Whether a distant surface reads smaller copies of the picture, and so does not shimmer. Default true.
    #[must_use]
    pub fn with_mipmaps(mut self, mipmaps: bool) -> Self {
        self.sampling.mip = mipmaps.then_some(self.sampling.minify);
        self
    }

    /// How mip levels are mixed, if not as the texels are. Call it after [`with_filter`](Self::with_filter).
    #[must_use]
    pub fn with_mip_filter(mut self, filter: Filter) -> Self {
        self.sampling.mip = self.sampling.mip.and(Some(filter));
        self
    }

    /// Which of a mesh's texture coordinates it goes by: 0 for `uvs`, 1 for `uvs1`. Default 0.
    #[must_use]
    pub fn with_uv(self, uv: u32) -> Self {
        Self { uv_set: uv, ..self }
    }

    /// It is read at `uv · scale + offset + scroll · time`. Default `[1, 1]`.
    #[must_use]
    pub fn with_scale(mut self, scale: impl Into<[f32; 2]>) -> Self {
        self.uv_transform.matrix2 = Mat2::from_diagonal(scale.into().into());
        self
    }

    /// See [`with_scale`](Self::with_scale). Default `[0, 0]`.
    #[must_use]
    pub fn with_offset(mut self, offset: impl Into<[f32; 2]>) -> Self {
        self.uv_transform.translation = offset.into().into();
        self
    }

    /// Added to the offset each second. Default `[0, 0]`.
    #[must_use]
    pub fn with_scroll(self, scroll: impl Into<[f32; 2]>) -> Self {
        Self { scroll: scroll.into(), ..self }
    }

    /// Makes it a flipbook of so many columns and rows, read as a page is. A particle plays it
    /// once in its life, and a [`Sprite`](crate::Sprite) names its frame. Default `[1, 1]`.
    #[must_use]
    pub fn with_frames(self, frames: impl Into<[u32; 2]>) -> Self {
        Self { frames: frames.into(), ..self }
    }

    /// Plays the flipbook in a loop, at so many frames a second; a particle's starts at its birth.
    #[must_use]
    pub fn with_fps(self, fps: f32) -> Self {
        Self { fps: Some(fps), ..self }
    }

    pub(crate) fn of_pixels(pixels: Pixels) -> Self {
        Self::of(Content::Pixels(pixels.into()))
    }

    fn of(content: Content) -> Self {
        Self {
            content,
            sampling: Sampling::default(),
            uv_set: 0,
            uv_transform: Affine2::IDENTITY,
            scroll: [0.0; 2],
            frames: [1; 2],
            fps: None,
        }
    }

    pub(crate) fn pixels(&self) -> Option<&Arc<Pixels>> {
        if let Content::Pixels(pixels) = &self.content { Some(pixels) } else { None }
    }

    pub(crate) fn target_name(&self) -> Option<&str> {
        if let Content::Target(name) = &self.content { Some(name) } else { None }
    }

    pub(crate) fn scale(&self) -> [f32; 2] {
        [self.uv_transform.matrix2.x_axis.x, self.uv_transform.matrix2.y_axis.y]
    }

    /// Whole repeats are taken out in double precision, so that late frames scroll as smoothly as early ones.
    pub(crate) fn scrolled(&self, time: f64) -> Vec2 {
        let moved = Vec2::from(self.scroll).as_dvec2() * time;
        let repeats = self.sampling.wrap.map(|wrap| matches!(wrap, Wrap::Repeat | Wrap::Mirror));
        let max = DVec2::splat(limits::MAGNITUDE.into());
        DVec2::select(repeats.into(), moved % 2.0, moved.clamp(-max, max)).as_vec2()
    }

    pub(crate) fn frame_count(&self) -> u32 {
        self.frames[0].saturating_mul(self.frames[1])
    }

    /// Whether it looks different from one time to the next.
    #[cfg(feature = "viewer")]
    pub(crate) fn moves(&self) -> bool {
        self.scroll != [0.0; 2] || (self.frame_count() > 1 && self.fps.is_some())
    }
}

/// A further texture, such as a light map, as in Direct3D's texture stages. It leaves alpha alone.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct TextureStage {
    /// The stage's texture, with its own coordinates and sampler.
    pub texture: Texture,
    /// How the texel combines with the colour so far. In the gamma colour space, the result is clamped.
    pub op: StageOp,
}

impl TextureStage {
    /// Lays `texture` over the colour so far, by `op`.
    pub fn new(texture: Texture, op: StageOp) -> Self {
        Self { texture, op }
    }
}
