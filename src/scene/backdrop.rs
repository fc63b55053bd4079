//! A photograph with a depth map, to put fog and objects into.

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use image::imageops::{FilterType, resize};

use super::holes::Filled;
use super::{Serial, Texture, limits};
use crate::{Error, Result};

/// A photograph or an earlier render, as an opaque unlit surface that fills the picture.
///
/// Without fog, and in a picture of its own size, it comes back byte for byte. Clones share the pixels.
///
/// ```
/// let two_pixels = fogbank::Backdrop::new([2, 1], [255, 0, 0, 255, 0, 0, 255, 255], [3.0, f32::INFINITY])?;
/// let scene = fogbank::Scene::default().with_backdrop(two_pixels);
/// # Ok::<(), fogbank::Error>(())
/// ```
#[derive(Clone)]
#[non_exhaustive]
pub struct Backdrop {
    /// Multiplies the depths, to bring them to the scene's unit; above 0. Default 1.
    pub depth_scale: f32,
    /// Holes in the depth map take the depth of their farther neighbour. Default false.
    pub fill: bool,
    /// The scene's lights add to the photograph, which stands for its surfaces' colour. It casts their shadows too. Default
    /// false.
    pub lit: bool,
    /// If false, the photograph's own pixels pass the exposure and the tone map unchanged. Default true.
    pub tone_mapped: bool,
    pub(crate) photograph: Arc<Photograph>,
}

pub(crate) struct Photograph {
    pub image: Texture,
    /// The depth of each pixel. It is 0 where it is unknown, and may be infinite.
    depths: Vec<f32>,
    filled: OnceLock<Filled>,
    /// The median and the largest of the depths that are above 0.
    median_and_deepest: Option<[f32; 2]>,
    /// The absolute paths of the image and the depth map.
    files: Option<[PathBuf; 2]>,
    pub serial: Serial,
}

setters!(Backdrop {
    with_depth_scale => depth_scale: (f32),
    with_fill => fill: (bool),
    with_lit => lit: (bool),
    with_tone_mapped => tone_mapped: (bool),
});

impl Backdrop {
    /// Takes pixels as [`Texture::new`] does, whose alpha is ignored, and a depth along the view axis for each.
    /// One that is not above 0, or not finite, stands for the camera's `far`.
    ///
    /// Fails as that does, and unless there is one depth for each pixel.
    pub fn new(size: [u32; 2], rgba: impl Into<Vec<u8>>, depths: impl Into<Vec<f32>>) -> Result<Self> {
        let (image, depths) = (Texture::new(size, rgba)?, depths.into());
        if depths.len() != size[0] as usize * size[1] as usize {
            return Err(Error::input(format!(
                "a backdrop of {}x{} cannot have {} depths",
                size[0],
                size[1],
                depths.len()
            )));
        }
        Ok(Self::of(image, depths, None))
    }

    /// Its width and height in pixels.
    pub fn size(&self) -> [u32; 2] {
        self.pixels().size
    }

    /// The image and the depth map, if it was read from files.
    pub fn files(&self) -> Option<[&Path; 2]> {
        self.photograph.files.as_ref().map(|files| files.each_ref().map(PathBuf::as_path))
    }

    pub(crate) fn of(image: Texture, mut depths: Vec<f32>, files: Option<[PathBuf; 2]>) -> Self {
        depths.iter_mut().for_each(|depth| *depth = depth.max(0.0));
        let mut known: Vec<_> =
            depths.iter().copied().filter(|&depth| depth > 0.0 && depth.is_finite()).collect();
        let (middle, deepest) = (known.len() / 2, known.iter().copied().reduce(f32::max));
        let median_and_deepest =
            deepest.map(|deepest| [*known.select_nth_unstable_by(middle, f32::total_cmp).1, deepest]);
        Self {
            depth_scale: 1.0,
            fill: false,
            lit: false,
            tone_mapped: true,
            photograph: Photograph {
                image,
                depths,
                filled: OnceLock::new(),
                median_and_deepest,
                files,
                serial: Serial::next(),
            }
            .into(),
        }
    }

    fn pixels(&self) -> &super::Pixels {
        self.photograph.image.pixels().expect("it is no target")
    }

    /// The result is 0 for what lies at the camera's `far`.
    fn scaled(&self, depth: f32) -> f32 {
        if depth.is_finite() { (depth * self.depth_scale).min(limits::MAGNITUDE) } else { 0.0 }
    }

    pub(super) fn filled(&self) -> &Filled {
        self.photograph.filled.get_or_init(|| Filled::new(&self.photograph.depths, self.size()[0] as usize))
    }

    /// The median of the depths, or `None` if no pixel has one.
    pub(super) fn median_depth(&self) -> Option<f32> {
        self.photograph.median_and_deepest.map(|[median, _]| self.scaled(median))
    }

    /// The largest depth that any pixel has, or 0.
    pub(crate) fn deepest(&self) -> f32 {
        self.photograph.median_and_deepest.map_or(0.0, |[_, deepest]| self.scaled(deepest))
    }

    pub(crate) fn colors_at(&self, size: [u32; 2]) -> Cow<'_, [u8]> {
        let ([width, height], rgba) = (self.size(), &self.pixels().rgba[..]);
        if size == self.size() {
            return rgba.into();
        }
        let image = image::ImageBuffer::<image::Rgba<u8>, _>::from_raw(width, height, rgba)
            .expect("it has every pixel");
        resize(&image, size[0], size[1], FilterType::Triangle).into_raw().into()
    }

    /// Resamples the depths with a nearest-neighbour filter. Averaging across an edge would give a depth at
    /// which nothing lies.
    pub(crate) fn depths_at(&self, size: [u32; 2]) -> impl Iterator<Item = f32> {
        let ([across, down], [width, height]) =
            (size.map(|side| side as usize), self.size().map(|side| side as usize));
        let depths = if self.fill { &self.filled().depths } else { &self.photograph.depths };
        (0..down).flat_map(move |y| {
            let row = &depths[(2 * y + 1) * height / (2 * down) * width..];
            (0..across).map(move |x| self.scaled(row[(2 * x + 1) * width / (2 * across)]))
        })
    }
}

impl PartialEq for Backdrop {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.photograph, &other.photograph)
            && (self.depth_scale, self.fill, self.lit, self.tone_mapped)
                == (other.depth_scale, other.fill, other.lit, other.tone_mapped)
    }
}

impl std::fmt::Debug for Backdrop {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "Backdrop({:?}, {:?}, {})", self.size(), self.files(), self.depth_scale)
    }
}
