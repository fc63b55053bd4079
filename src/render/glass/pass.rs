//! Writes the depth of the nearest refracting glass, at which its refraction view begins.
//!
//! Shaders: `caster.vert` and `peel.frag`.

use std::sync::Arc;

use glam::Mat4;

use crate::gpu::{Attachment, ImageView, Load, Pipeline, Recorder};
use crate::render::view::DrawList;

pub struct GlassDepthPass {
    pub image: Arc<ImageView>,
    /// The depth attachment, which selects the nearest glass.
    pub depth: Arc<ImageView>,
    pub clip_from_offset: Mat4,
    pub draws: DrawList,
    /// See `Quirks::bind_before_clear`.
    pub bind_before_clear: Option<Arc<Pipeline>>,
}

impl GlassDepthPass {
    pub fn record(&self, recorder: &mut Recorder) {
        recorder.begin_pass("glass depth");
        self.bind_before_clear.iter().for_each(|pipeline| recorder.bind_pipeline(pipeline));
        let depth = Attachment { view: &self.depth, load: Load::Clear([0.0; 4]), store: false };
        recorder.begin_rendering(
            self.image.area(),
            &[Attachment::stored(&self.image, Load::Clear([0.0; 4]))],
            Some(depth),
        );
        recorder.push_constants(&self.clip_from_offset);
        self.draws.record(recorder, None, None);
        recorder.end_rendering();
        recorder.end_pass();
    }
}
