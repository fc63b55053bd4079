//! The film's fullscreen passes. Each samples a few images and draws to another.
//!
//! Shaders: `fullscreen.vert`, with `accumulate.frag`, `downsample.frag`, `upsample.frag` or `develop.frag`.

use std::sync::Arc;

use bytemuck::{Pod, Zeroable};

use super::images::SubframeImages;
use crate::gpu::{Attachment, DescriptorSet, ImageView, Load, Pipeline, RasterState, Recorder};
use crate::render::pipeline::constants::{SET_DRAW, SET_PASS};

pub struct FilmPasses {
    pub subframe: SubframeImages,
    /// The passes that add the subframe to the mean, and then those of the bloom. Later ones sample what each draws.
    pub filters: Vec<FilmPass>,
    /// Draws the picture, and the `color` layer if that is wanted. `None` if nobody looks at this subframe.
    pub develop: Option<FilmPass>,
}

/// Matches `film.glsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct FilmConstants {
    pub untoned_background: [f32; 4],
    pub exposure: f32,
    pub weight: f32,
}

pub struct FilmPass {
    pub name: &'static str,
    pub pipeline: Arc<Pipeline>,
    pub inputs: Arc<DescriptorSet>,
    /// The photograph, if it skips the tone map.
    pub backdrop: Option<Arc<DescriptorSet>>,
    pub constants: FilmConstants,
    pub images: Vec<Arc<ImageView>>,
}

impl FilmPass {
    pub fn record(&self, recorder: &mut Recorder) {
        recorder.begin_pass(self.name);
        let images: Vec<_> =
            self.images.iter().map(|image| Attachment::stored(image, Load::Nothing)).collect();
        recorder.begin_rendering(self.images[0].area(), &images, None);
        recorder.bind_pipeline(&self.pipeline);
        recorder.bind_set(SET_PASS, &self.inputs);
        self.backdrop.iter().for_each(|set| recorder.bind_set(SET_DRAW, set));
        recorder.push_constants(&self.constants);
        recorder.set_raster_state(RasterState::default());
        recorder.draw_fullscreen();
        recorder.end_rendering();
        recorder.end_pass();
    }
}
