//! The caller's images for one frame, and how their formats are interpreted.

use std::sync::Arc;

use ash::vk::Format;
use glam::{DVec4, Vec4};

use crate::gpu::{Capabilities, ImageView, choose};
use crate::render::pipeline::constants::{EXTERNAL_FLOAT, EXTERNAL_SRGB, EXTERNAL_UNORM};
use crate::scene::{Camera, MatrixCamera};
use crate::{Error, Result};

pub struct ExternalImages {
    /// The image that the picture is drawn to.
    pub color: Arc<ImageView>,
    /// One of the `EXTERNAL_*` constants.
    pub encoding: u32,
    /// With a depth image, the picture is drawn over the contents of `color`.
    pub depth: Option<ExternalDepth>,
    /// Overrides the scene's camera.
    pub camera: Option<Camera>,
}

pub struct ExternalDepth {
    pub image: Arc<ImageView>,
    /// Converts the caller's z to fogbank's, in the form that `external_scene.frag` reads.
    pub mapping: Vec4,
}

impl ExternalImages {
    pub fn new(
        device: &Capabilities,
        color: Arc<ImageView>,
        depth: Option<Arc<ImageView>>,
        camera: Option<MatrixCamera>,
    ) -> Result<Self> {
        let (format, samples) = (color.image.description.format, color.image.description.samples);
        if choose::samples(device, samples) != samples {
            return Err(Error::input(format!("{} cannot draw with {samples} samples", device.name)));
        }
        if samples > 1 && !device.sample_rate_shading {
            return Err(Error::input(format!(
                "an image with {samples} samples needs the device feature `sampleRateShading`, which is not enabled"
            )));
        }
        let depth = depth.map(|image| ExternalDepth::new(image, camera.as_ref())).transpose()?;
        Ok(Self { encoding: encoding_of(format)?, color, depth, camera: camera.map(|given| given.camera) })
    }

    pub fn samples(&self) -> u32 {
        self.color.image.description.samples
    }
}

impl ExternalDepth {
    fn new(image: Arc<ImageView>, camera: Option<&MatrixCamera>) -> Result<Self> {
        let Some(&MatrixCamera { z_range: [near_z, far_z], .. }) = camera else {
            return Err(Error::input("`depth` needs the `view` and `projection` that it was drawn with"));
        };
        let is_reversed = near_z > far_z;
        // A few quantisation steps of the depth format.
        let precision = match image.image.description.format {
            Format::D16_UNORM | Format::D16_UNORM_S8_UINT => 0.5_f64.powi(15),
            Format::D32_SFLOAT | Format::D32_SFLOAT_S8_UINT if is_reversed => 0.0,
            Format::D32_SFLOAT
            | Format::D32_SFLOAT_S8_UINT
            | Format::X8_D24_UNORM_PACK32
            | Format::D24_UNORM_S8_UINT => 0.5_f64.powi(22),
            other => {
                return Err(Error::input(format!("`depth` has the format {other:?}, which holds no depth")));
            }
        };
        let cleared_z = if is_reversed { 0.0 } else { 1.0 };
        Ok(Self { image, mapping: DVec4::new(cleared_z, far_z, 1.0 / (near_z - far_z), precision).as_vec4() })
    }
}

fn encoding_of(format: Format) -> Result<u32> {
    match format {
        _ if choose::encodes_srgb(format) => Ok(EXTERNAL_SRGB),
        Format::R8G8B8A8_UNORM
        | Format::B8G8R8A8_UNORM
        | Format::A8B8G8R8_UNORM_PACK32
        | Format::A2B10G10R10_UNORM_PACK32
        | Format::A2R10G10B10_UNORM_PACK32
        | Format::R16G16B16A16_UNORM => Ok(EXTERNAL_UNORM),
        Format::R16G16B16A16_SFLOAT | Format::R32G32B32A32_SFLOAT | Format::B10G11R11_UFLOAT_PACK32 => {
            Ok(EXTERNAL_FLOAT)
        }
        _ => Err(Error::input(format!(
            "`color` has the format {format:?}; give it red, green and blue in an SRGB, UNORM or float format of 8 bits or more"
        ))),
    }
}
