//! The film's images, which keep their contents from one subframe to the next.

use std::sync::Arc;

use ash::vk::{Format, ImageUsageFlags as Use};

use crate::Result;
use crate::gpu::{Device, ImageDescription, ImageView};
use crate::render::resources::{FLOAT16_FORMAT, FLOAT32_FORMAT};

/// The coarsest level of the bloom has at least this many texels along the picture's shorter side.
const COARSEST_BLOOM: u32 = 6;

#[derive(Clone, Copy, PartialEq)]
pub struct FilmDesc {
    pub size: [u32; 2],
    /// The picture has several subframes.
    pub averages: bool,
    /// The `color` layer differs from what the picture is developed from, and has images of its own.
    pub has_linear: bool,
    pub has_bloom: bool,
}

/// What the output pass draws one subframe to.
#[derive(Clone)]
pub struct SubframeImages {
    pub color: Arc<ImageView>,
    pub linear: Option<Arc<ImageView>>,
}

/// One level of the bloom's pyramid. Each level has half the size of the one before.
pub struct BloomLevel {
    pub downsampled: Arc<ImageView>,
    /// The glow of this level and all coarser ones.
    pub glow: Arc<ImageView>,
}

pub struct Film {
    pub desc: FilmDesc,
    pub subframe: SubframeImages,
    /// A pair for each of the subframe's images. Subframes read one and write the other in turn, so a subframe
    /// can be drawn again, and no device needs to blend 32-bit floats.
    pub means: Vec<[Arc<ImageView>; 2]>,
    pub bloom: Vec<BloomLevel>,
}

impl SubframeImages {
    pub fn all(&self) -> impl Iterator<Item = &Arc<ImageView>> {
        [&self.color].into_iter().chain(&self.linear)
    }
}

impl Film {
    pub fn new(device: &Arc<Device>, desc: FilmDesc) -> Result<Self> {
        let new = |name: &str, size, format: Format| {
            let description = ImageDescription::new(size, format, Use::COLOR_ATTACHMENT | Use::SAMPLED);
            ImageView::of_new_image(device, &format!("the film: {name}"), description)
        };
        let subframe = SubframeImages {
            color: new("a subframe", desc.size, FLOAT16_FORMAT)?,
            linear: desc
                .has_linear
                .then(|| new("a subframe's light", desc.size, FLOAT32_FORMAT))
                .transpose()?,
        };
        let mean = || new("a mean of subframes", desc.size, FLOAT32_FORMAT);
        let means = subframe.all().filter(|_| desc.averages).map(|_| Ok([mean()?, mean()?]));
        let means = means.collect::<Result<_>>()?;

        let levels = (desc.size[0].min(desc.size[1]) / COARSEST_BLOOM).max(2).ilog2();
        let bloom = (1..=levels).filter(|_| desc.has_bloom).map(|level| {
            let size = desc.size.map(|side| side.div_ceil(1 << level));
            Ok(BloomLevel {
                downsampled: new("downsampled", size, FLOAT16_FORMAT)?,
                glow: new("glow", size, FLOAT16_FORMAT)?,
            })
        });
        Ok(Self { desc, subframe, means, bloom: bloom.collect::<Result<_>>()? })
    }
}
