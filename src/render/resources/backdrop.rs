//! The scene's backdrop as an image of the picture's size.

use std::sync::Arc;

use ash::vk::{Format, ImageUsageFlags as Use};

use super::Uploader;
use crate::gpu::{Device, ImageDescription, ImageView};
use crate::scene::Serial;
use crate::{Backdrop, Result};

pub struct DeviceBackdrop {
    pub image: Arc<ImageView>,
    made_for: (Serial, f32, bool, [u32; 2]),
}

impl DeviceBackdrop {
    /// Uploads the backdrop, or returns `last` if that is still valid.
    pub fn of(
        backdrop: &Backdrop,
        size: [u32; 2],
        last: Option<Self>,
        device: &Arc<Device>,
        uploads: &mut Uploader,
    ) -> Result<Self> {
        let made_for = (backdrop.photograph.serial, backdrop.depth_scale, backdrop.fill, size);
        if let Some(last) = last.filter(|last| last.made_for == made_for) {
            return Ok(last);
        }
        // The shader decodes the bytes itself: a device's sRGB textures need not be exact.
        let colors = backdrop.colors_at(size);
        let texels = colors.as_chunks().0.iter().zip(backdrop.depths_at(size));
        let texels: Vec<_> =
            texels.map(|(&color, depth)| [u32::from_le_bytes(color), depth.to_bits()]).collect();
        let description = ImageDescription::new(size, Format::R32G32_UINT, Use::SAMPLED | Use::TRANSFER_DST);
        let image =
            uploads.texture(device, "the backdrop", description, &[bytemuck::cast_slice(&texels)], false)?;
        Ok(Self { image, made_for })
    }
}
