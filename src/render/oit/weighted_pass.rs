//! Reads depth and writes the two sums of weighted blended transparency.
//!
//! Shaders: `mesh.vert` or `sprite.vert`, and `weighted.frag`.

use std::sync::Arc;

use crate::gpu::{Attachment, DescriptorSet, ImageView, Load, Recorder};
use crate::render::view::DrawList;

pub struct WeightedPass {
    pub sums: [Arc<ImageView>; 2],
    pub depth: Arc<ImageView>,
    pub view_set: Arc<DescriptorSet>,
    pub draws: DrawList,
}

impl WeightedPass {
    pub fn record(&self, recorder: &mut Recorder) {
        recorder.begin_pass("weighted");
        let sums = self.sums.each_ref().map(|sum| Attachment::stored(sum, Load::Clear([0.0; 4])));
        let depth = Attachment::stored(&self.depth, Load::Keep);
        recorder.begin_rendering(self.depth.area(), &sums, Some(depth));
        self.draws.record(recorder, Some(&self.view_set), None);
        recorder.end_rendering();
        recorder.end_pass();
    }
}
