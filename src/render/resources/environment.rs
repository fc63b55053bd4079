//! The scene's environment as an image: filtered and uploaded once.

use std::sync::Arc;

use ash::vk::ImageUsageFlags as Use;
use half::f16;
use rustc_hash::FxHashMap;

use super::{FLOAT16_FORMAT, Uploader};
use crate::gpu::{Device, ImageDescription, ImageView};
use crate::render::environment::{Atlas, AtlasScales, scattered};
use crate::scene::{Panorama, Serial};
use crate::{ColorSpace, Result, Scene};

/// The atlas's largest side, border included, for a visible map and for one that only lights the scene.
const WIDEST_SEEN: u32 = 8192 + 2;
const WIDEST_UNSEEN: u32 = 2048 + 2;

pub struct DeviceEnvironment {
    pub atlas: Arc<ImageView>,
    pub scales: AtlasScales,
    pub made_for: MadeFor,
    /// The map at the resolution that fog needs.
    pub coarse: Option<Panorama>,
    /// The map convolved with the fog's phase functions, and the anisotropies that were used.
    scattered: Option<(Vec<f32>, Arc<ImageView>)>,
}

/// The cache key: the map, the atlas's largest side, and the colour space.
pub type MadeFor = Option<(Serial, u32, ColorSpace)>;

impl DeviceEnvironment {
    /// Prefilters and uploads the scene's environment, or returns `last` if that is still valid.
    pub fn of(
        scene: &Scene,
        last: Option<Self>,
        device: &Arc<Device>,
        uploads: &mut Uploader,
    ) -> Result<Self> {
        let map = scene.environment.as_ref().map(|environment| {
            let widest = if environment.visible { WIDEST_SEEN } else { WIDEST_UNSEEN };
            // A map within both limits is the same whether it is seen or not.
            let needed = (environment.map.panorama().size[0] + 2).max(WIDEST_UNSEEN);
            (&environment.map, widest.min(needed).min(device.capabilities.max_image_side))
        });
        let made_for = map.map(|(map, max_side)| (map.0.serial, max_side, scene.color_space));
        if let Some(last) = last.filter(|last| last.made_for == made_for) {
            return Ok(last);
        }
        let start = std::time::Instant::now();
        let gamma = scene.color_space == ColorSpace::Gamma;
        let Atlas { size, texels, scales, coarse } = map
            .map_or_else(Atlas::without_map, |(map, max_side)| Atlas::new(map.panorama(), max_side, gamma));
        log::debug!("the environment was filtered in {:.0?}", start.elapsed());
        let description = ImageDescription::new(size, FLOAT16_FORMAT, Use::SAMPLED | Use::TRANSFER_DST);
        let atlas = uploads.texture(
            device,
            "the environment",
            description,
            &[bytemuck::cast_slice(&texels)],
            false,
        )?;
        Ok(Self { atlas, scales, made_for, coarse, scattered: None })
    }

    /// The map convolved with each phase function, one below the other, and scaled as the atlas is. `None` without a map.
    pub fn scattered(
        &mut self,
        anisotropies: Vec<f32>,
        device: &Arc<Device>,
        uploads: &mut Uploader,
    ) -> Result<Option<Arc<ImageView>>> {
        self.scattered.take_if(|(made_for, _)| *made_for != anisotropies);
        if let Some(map) = self.coarse.as_ref().filter(|_| self.scattered.is_none()) {
            let mut known = FxHashMap::default();
            anisotropies
                .iter()
                .for_each(|g| _ = known.entry(g.to_bits()).or_insert_with(|| scattered(map, *g)));
            let panoramas = Vec::from_iter(anisotropies.iter().map(|g| &known[&g.to_bits()]));
            let size = [panoramas[0].size[0], panoramas.iter().map(|it| it.size[1]).sum()];
            let texels = panoramas
                .iter()
                .flat_map(|it| &it.texels)
                .map(|&light| (light / self.scales.scale).extend(1.0).to_array().map(f16::from_f32));
            let description = ImageDescription::new(size, FLOAT16_FORMAT, Use::SAMPLED | Use::TRANSFER_DST);
            let texels: Vec<_> = texels.collect();
            let image = uploads.texture(
                device,
                "the environment in fog",
                description,
                &[bytemuck::cast_slice(&texels)],
                false,
            )?;
            self.scattered = Some((anisotropies, image));
        }
        Ok(self.scattered.as_ref().map(|(_, image)| image.clone()))
    }
}
