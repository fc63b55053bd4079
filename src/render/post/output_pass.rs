//! Reads the scene's colour and any sums or lists, and writes the picture's bytes or a target's texels.
//!
//! Shaders: `fullscreen.vert` and `output.frag`.

use std::sync::Arc;

use ash::vk;
use bytemuck::Zeroable;

use crate::gpu::{Attachment, DescriptorSet, ImageView, Load, Pipeline, RasterState, Recorder};
use crate::render::oit::TileConstants;
use crate::render::pipeline::constants::{SET_DRAW, SET_PASS, SET_SPLATS};

pub struct OutputPass {
    pub pipeline: Arc<Pipeline>,
    /// The descriptor set with the pass's inputs.
    pub set: Arc<DescriptorSet>,
    pub splats: Option<Arc<DescriptorSet>>,
    /// The photograph, if it skips the tone map.
    pub backdrop: Option<Arc<DescriptorSet>>,
    pub image: Arc<ImageView>,
    /// `image` is the caller's, and the scene pass has read it.
    pub draws_over: bool,
    /// Gets the colour before the tone map, for the `color` layer.
    pub linear: Option<Arc<ImageView>>,
    pub exposure: f32,
    /// Premultiplied. Only read if the background skips the tone map.
    pub untoned_background: [f32; 4],
}

impl OutputPass {
    pub fn images(&self) -> impl Iterator<Item = &Arc<ImageView>> {
        [&self.image].into_iter().chain(&self.linear)
    }

    /// Without a `tile`, it draws the whole image.
    pub fn record(&self, recorder: &mut Recorder, tile: Option<(vk::Rect2D, TileConstants)>) {
        recorder.begin_pass("output");
        let area = tile.map_or(self.image.area(), |(area, _)| area);
        let load = if self.draws_over { Load::Keep } else { Load::Nothing };
        let images: Vec<_> = self.images().map(|image| Attachment::stored(image, load)).collect();
        recorder.begin_rendering(area, &images, None);
        recorder.bind_pipeline(&self.pipeline);
        recorder.bind_set(SET_PASS, &self.set);
        self.splats.iter().for_each(|set| recorder.bind_set(SET_SPLATS, set));
        self.backdrop.iter().for_each(|set| recorder.bind_set(SET_DRAW, set));
        let constants = tile.map_or_else(TileConstants::zeroed, |(_, constants)| constants);
        recorder.push_constants(&TileConstants {
            exposure: self.exposure,
            untoned_background: self.untoned_background,
            ..constants
        });
        recorder.set_raster_state(RasterState::default());
        recorder.draw_fullscreen();
        recorder.end_rendering();
        recorder.end_pass();
    }
}
