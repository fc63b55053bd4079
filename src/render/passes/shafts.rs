//! Reads the shadow maps and writes the froxels: how much of the fog's in-scattered light is in shadow.
//!
//! Shader: `shafts.comp`.

use std::sync::Arc;

use crate::gpu::{DescriptorSet, ImageView, Pipeline, Recorder};
use crate::render::pipeline::constants::{FROXEL_GROUP, SET_PASS, SET_VIEW};

pub struct ShaftPass {
    pub pipeline: Arc<Pipeline>,
    pub view_set: Arc<DescriptorSet>,
    /// Holds `froxels` as a storage image, and the depth at which each of their columns ends.
    pub set: Arc<DescriptorSet>,
    pub froxels: Arc<ImageView>,
}

impl ShaftPass {
    pub fn record(&self, recorder: &mut Recorder) {
        recorder.begin_pass("shafts");
        recorder.bind_pipeline(&self.pipeline);
        recorder.bind_set(SET_VIEW, &self.view_set);
        recorder.bind_set(SET_PASS, &self.set);
        recorder.dispatch(self.froxels.size().map(|side| side.div_ceil(FROXEL_GROUP)));
        recorder.end_pass();
    }
}
