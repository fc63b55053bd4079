//! The images that a view's fog passes write.

use std::sync::Arc;

use ash::vk::ImageUsageFlags as Use;

use crate::Result;
use crate::gpu::{Device, ImageDescription, ImageView, choose};
use crate::render::resources::{FLOAT16_FORMAT, WORDS_FORMAT};
use crate::render::view::{FrameContext, View};

/// A grid of view rays to march.
#[derive(Clone)]
pub struct Columns {
    pub fog: Arc<ImageView>,
    /// The depth of the opaque surface at which each ray ends.
    pub depths: Arc<ImageView>,
}

#[derive(Clone, Default)]
pub struct FogImages {
    /// A coarse grid of cells that fills the view's frustum, for light shafts or marched fog.
    pub froxels: Option<Columns>,
    /// The same for each pixel's opaque surface, where the froxels are too coarse.
    pub fine: Option<Columns>,
    /// An earlier subframe of the same picture has written them.
    pub are_current: bool,
}

impl FogImages {
    /// Keeps the images that still suit the view, and makes the others that it needs.
    pub fn update(&mut self, frame: &FrameContext, view: &View) -> Result<()> {
        let (scene, device, size) = (frame.scene, &frame.resources.device, view.desc.size);
        let (columns, slices) = scene.volumetrics.froxels(&device.capabilities, size, view.config.scatter);
        let usage = Use::STORAGE | Use::SAMPLED;
        let froxels = ImageDescription {
            slices: Some(slices * scene.volumetrics.sets_of_slices()),
            ..ImageDescription::new(columns, FLOAT16_FORMAT, usage)
        };
        let fine = ImageDescription::new(size, WORDS_FORMAT, usage);
        let has_froxels = view.desc.behind.is_none() && view.pipelines.march(false).is_some();
        let has_fine = has_froxels && view.uniforms.fine_fog_steps > 0.0;

        // A render target may come into view in any subframe, so it is always marched.
        self.are_current = scene.repeats_view() && !view.desc.is_target;
        for (kept, is_needed, part, description) in [
            (&mut self.froxels, has_froxels, "froxels", froxels),
            (&mut self.fine, has_fine, "fine fog", fine),
        ] {
            kept.take_if(|old| !is_needed || old.fog.image.description != description);
            if is_needed && kept.is_none() {
                *kept = Some(Columns::new(device, &format!("{}: {part}", view.desc.name), description)?);
                self.are_current = false;
            }
        }
        Ok(())
    }

    /// The depth images that the shadow pass must draw from the camera.
    pub fn eye_depths(&self, view: &View) -> Vec<Arc<ImageView>> {
        let needed = self.froxels.iter().filter(|_| view.pipelines.has_shafts()).chain(&self.fine);
        needed.filter(|_| !self.are_current).map(|columns| columns.depths.clone()).collect()
    }
}

impl Columns {
    fn new(device: &Arc<Device>, name: &str, description: ImageDescription) -> Result<Self> {
        let format = choose::sampled_depth_format(&device.capabilities);
        let depths =
            ImageDescription::new(description.size, format, Use::DEPTH_STENCIL_ATTACHMENT | Use::SAMPLED);
        Ok(Self {
            fog: ImageView::of_new_image(device, name, description)?,
            depths: ImageView::of_new_image(device, &format!("{name}: depths"), depths)?,
        })
    }
}
