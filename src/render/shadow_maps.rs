//! The images behind shadows and light shafts. The views of a frame take turns with the maps.

use std::sync::Arc;

use ash::vk::ImageUsageFlags as Use;

use super::canvas::FLOAT_FORMAT;
use super::constants::MAX_SHADOWS;
use super::kit::Kit;
use super::view::View;
use crate::Result;
use crate::gpu::{Descriptor, DescriptorSet, ImageDescription, ImageView, choose};

const SHAFT_SLICES: u32 = 64;

#[derive(Default)]
pub struct ShadowMaps {
    /// A depth image for each light with shadows.
    pub maps: Vec<Arc<ImageView>>,
    /// The latest view's shaft volume comes last; those of the other views wait for their turn.
    volumes: Vec<Arc<ImageView>>,
}

impl ShadowMaps {
    /// Makes the images that `view` needs, and returns the set that holds them.
    pub fn fit(&mut self, kit: &mut Kit, view: &View) -> Result<Option<Arc<DescriptorSet>>> {
        if view.casters.is_empty() {
            *self = Self::default();
            return Ok(None);
        }
        let device = &kit.device;
        self.maps.truncate(view.casters.len());
        for light in self.maps.len()..view.casters.len() {
            let format = choose::shadow_format(&device.capabilities);
            let description = ImageDescription::new(
                [view.shadow_side; 2],
                format,
                Use::DEPTH_STENCIL_ATTACHMENT | Use::SAMPLED,
            );
            self.maps.push(ImageView::of_new_image(device, &format!("shadow map {light}"), description)?);
        }

        // Shaders name the volume even where nothing scatters.
        let columns = if device.capabilities.is_cpu() { 160 } else { 256 };
        let longer = view.plan.size[0].max(view.plan.size[1]);
        let size = view.plan.size.map(|side| (side * columns).div_ceil(longer).min(side));
        let (size, slices) = if view.variant.scatter == 0 { ([1; 2], 1) } else { (size, SHAFT_SLICES) };
        let description = ImageDescription {
            slices: Some(slices),
            ..ImageDescription::new(size, FLOAT_FORMAT, Use::STORAGE | Use::SAMPLED)
        };
        let known = self.volumes.extract_if(.., |volume| volume.image.description == description).next();
        let volume =
            known.map_or_else(|| ImageView::of_new_image(device, "the shaft volume", description), Ok)?;
        let views = view.stage.inventory.scene.targets.len() + 1;
        self.volumes.drain(..(self.volumes.len() + 1).saturating_sub(views));
        self.volumes.push(volume);

        let maps = self
            .maps
            .iter()
            .cycle()
            .take(MAX_SHADOWS as usize)
            .map(|map| Descriptor::Sampled(map, &kit.shadow_sampler));
        let shafts = self.shafts().into_iter().flat_map(|shafts| {
            [Descriptor::Sampled(shafts, &kit.plain_sampler), Descriptor::StorageImage(shafts)]
        });
        kit.sets.get(&kit.layouts.shadows, &maps.chain(shafts).collect::<Vec<_>>()).map(Some)
    }

    /// The volume of the view that was fitted last.
    pub fn shafts(&self) -> Option<&Arc<ImageView>> {
        self.volumes.last()
    }
}
