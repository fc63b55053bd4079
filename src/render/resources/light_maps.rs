//! The shadow maps, tint maps and fog shadows. All views of a frame reuse the same images.

use std::sync::Arc;

use ash::vk::{Format, ImageUsageFlags as Use};

use super::FLOAT16_FORMAT;
use crate::Result;
use crate::gpu::{Device, ImageDescription, ImageView, choose};
use crate::render::pipeline::constants::{TINT_LAYERS, TINT_SLICES};

#[derive(Clone, Default)]
pub struct LightMaps {
    /// A depth image for each light with shadows.
    pub shadows: Vec<Arc<ImageView>>,
    /// A 3D image with `TINT_SLICES` slices for each light with tinted shadows.
    pub tints: Option<Arc<ImageView>>,
    /// The tint pass's attachments, reused for each light: the layers' depths and their transmittances.
    pub tint_depths: Vec<Arc<ImageView>>,
    pub tint_colors: Vec<Arc<ImageView>>,
    pub fog_shadows: Option<Arc<ImageView>>,
}

impl LightMaps {
    /// Creates and frees images to suit the given numbers of shadow maps and tint maps.
    pub fn update(
        &mut self,
        device: &Arc<Device>,
        shadows: u32,
        tints: u32,
        fog_shadows: Option<([u32; 2], u32)>,
    ) -> Result<()> {
        let depth_format = choose::sampled_depth_format(&device.capabilities);
        let depth = |side| {
            ImageDescription::new([side; 2], depth_format, Use::DEPTH_STENCIL_ATTACHMENT | Use::SAMPLED)
        };
        let (side, layers) = (choose::tint_map_side(&device.capabilities), TINT_LAYERS * tints.min(1));
        let color = ImageDescription::new([side; 2], FLOAT16_FORMAT, Use::COLOR_ATTACHMENT | Use::SAMPLED);
        for (images, name, count, description) in [
            (&mut self.shadows, "shadow map", shadows, depth(choose::shadow_map_side(&device.capabilities))),
            (&mut self.tint_depths, "tint depth", layers, depth(side)),
            (&mut self.tint_colors, "tint colour", layers, color),
        ] {
            images.truncate(count as usize);
            for index in images.len()..count as usize {
                images.push(ImageView::of_new_image(device, &format!("{name} {index}"), description)?);
            }
        }

        let grid = |size, slices, format| ImageDescription {
            slices: Some(slices),
            ..ImageDescription::new(size, format, Use::STORAGE | Use::SAMPLED)
        };
        for (image, name, description) in [
            (
                &mut self.tints,
                "tint maps",
                (tints > 0).then(|| grid([side; 2], TINT_SLICES * tints, Format::R32G32B32A32_SFLOAT)),
            ),
            (
                &mut self.fog_shadows,
                "the fog's shadows",
                fog_shadows.map(|(size, slices)| grid(size, slices, FLOAT16_FORMAT)),
            ),
        ] {
            image.take_if(|old| Some(old.image.description) != description);
            if let Some(description) = description.filter(|_| image.is_none()) {
                *image = Some(ImageView::of_new_image(device, name, description)?);
            }
        }
        Ok(())
    }
}
