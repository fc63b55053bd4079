//! A draw over the whole view, without a mesh: the background, a backdrop, the caller's scene or the ground.

use std::sync::Arc;

use crate::gpu::{DescriptorSet, Pipeline, RasterState, Recorder};
use crate::render::pipeline::constants::{SET_DRAW, SET_PASS, SET_VIEW};

pub struct FullscreenDraw {
    pub pipeline: Arc<Pipeline>,
    /// Holds the backdrop, or the caller's colour and depth.
    pub backdrop: Option<Arc<DescriptorSet>>,
    pub raster: RasterState,
}

impl FullscreenDraw {
    pub fn record(
        &self,
        recorder: &mut Recorder,
        view: &Arc<DescriptorSet>,
        pass: Option<&Arc<DescriptorSet>>,
    ) {
        recorder.bind_pipeline(&self.pipeline);
        recorder.bind_set(SET_VIEW, view);
        pass.inspect(|set| recorder.bind_set(SET_PASS, set));
        self.backdrop.iter().for_each(|set| recorder.bind_set(SET_DRAW, set));
        recorder.set_raster_state(self.raster);
        recorder.draw_fullscreen();
    }
}
