//! Finds how much of the environment's light reaches each pixel's surface, by tracing rays.
//!
//! Shaders: `mesh.vert` and `surfaces.frag`; `occlusion.comp`; `occlusion_filter.comp`.

use std::sync::Arc;

use crate::gpu::{Attachment, DescriptorSet, Load, Pipeline, Recorder};
use crate::render::pipeline::constants::{SET_PASS, SET_VIEW, TRACE_GROUP};
use crate::render::resources::OcclusionImages;
use crate::render::view::{DrawList, bands};

/// The side of the interleaved sampling pattern, in pixels. Matches `tracing.glsl`.
const PATTERN: u32 = 4;
/// A pixel traces up to nine rays in a round, and `MAX_BOXES_PER_PIXEL` bounds their work. A slow integrated GPU
/// traces a few million a second, and a system resets a GPU that spends two seconds on one submission.
const PIXELS_PER_SUBMISSION: u32 = 1 << 17;

pub struct OcclusionPass {
    pub images: OcclusionImages,
    pub view_set: Arc<DescriptorSet>,
    /// The draw calls that fill the G-buffer. `None` if an earlier frame filled it, and these rounds add to its sums.
    pub surfaces: Option<DrawList>,
    /// See `Quirks::bind_before_clear`.
    pub bind_before_clear: Option<Arc<Pipeline>>,
    pub trace: Arc<Pipeline>,
    pub filter: Arc<Pipeline>,
    /// A descriptor set for each round. There is at least one.
    pub rounds: Vec<Arc<DescriptorSet>>,
}

impl OcclusionPass {
    pub fn record_surfaces(&self, recorder: &mut Recorder, draws: &DrawList) {
        let OcclusionImages { surfaces, depth, .. } = &self.images;
        recorder.begin_pass("surfaces");
        self.bind_before_clear.iter().for_each(|pipeline| recorder.bind_pipeline(pipeline));
        let depth = Attachment { view: depth, load: Load::Clear([0.0; 4]), store: false };
        recorder.begin_rendering(
            surfaces.area(),
            &[Attachment::stored(surfaces, Load::Clear([0.0; 4]))],
            Some(depth),
        );
        draws.record(recorder, Some(&self.view_set), None);
        recorder.end_rendering();
        recorder.end_pass();
    }

    /// Each band of the picture goes in a submission of its own.
    pub fn record_round(&self, recorder: &mut Recorder, round: &Arc<DescriptorSet>) {
        let [columns, rows] =
            self.images.result.size().map(|side| side.div_ceil(PATTERN * TRACE_GROUP) * PATTERN);
        recorder.begin_pass("occlusion");
        for band in bands(rows, PIXELS_PER_SUBMISSION / (columns * TRACE_GROUP * TRACE_GROUP)) {
            recorder.start_submission();
            self.bind(recorder, &self.trace, round);
            recorder.dispatch_rows(columns, band);
        }
        recorder.end_pass();
    }

    pub fn record_filter(&self, recorder: &mut Recorder) {
        recorder.begin_pass("occlusion");
        self.bind(recorder, &self.filter, &self.rounds[0]);
        recorder.dispatch(self.images.result.size().map(|side| side.div_ceil(TRACE_GROUP)));
        recorder.end_pass();
    }

    fn bind(&self, recorder: &mut Recorder, pipeline: &Arc<Pipeline>, set: &Arc<DescriptorSet>) {
        recorder.bind_pipeline(pipeline);
        recorder.bind_set(SET_VIEW, &self.view_set);
        recorder.bind_set(SET_PASS, set);
    }
}
