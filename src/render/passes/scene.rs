//! Writes colour and depth: opaque surfaces, the background, the ground, refracting glass, then what
//! blends in a fixed order.
//!
//! Shaders: `mesh.vert` or `sprite.vert`, and `scene.frag`; `background.frag`; `ground.vert` and `ground.frag`.

use std::sync::Arc;

use super::DrawList;
use crate::gpu::{Attachment, DescriptorSet, ImageView, Load, Pipeline, RasterState, Recorder};
use crate::render::pipeline::constants::SET_VIEW;

pub struct ScenePass {
    pub color: Arc<ImageView>,
    pub clear_color: [f32; 4],
    pub depth: Arc<ImageView>,
    /// A later pass tests against it.
    pub stores_depth: bool,
    /// Gets a copy of the depth after the opaque surfaces, for the shaders that read it.
    pub opaque_depth: Option<Arc<ImageView>>,
    pub view_set: Arc<DescriptorSet>,
    pub opaque: DrawList,
    pub background: Background,
    pub ground: Option<Arc<Pipeline>>,
    pub refracting: DrawList,
    pub blended: DrawList,
    /// See `Quirks::bind_before_clear`.
    pub bind_before_clear: Option<Arc<Pipeline>>,
}

/// An environment, or a background that is seen through fog, needs a shader.
pub enum Background {
    ClearColor,
    BeforeOpaque(Arc<Pipeline>),
    /// It is then shaded only where nothing is in front. Every opaque draw must write depth.
    AfterOpaque(Arc<Pipeline>),
}

impl ScenePass {
    /// All of the pass; or with `opaque_depth`, all that comes before [`record_blended`](Self::record_blended).
    pub fn record(&self, recorder: &mut Recorder) {
        recorder.begin_pass("scene");
        self.bind_before_clear.iter().for_each(|pipeline| recorder.bind_pipeline(pipeline));
        let color = Attachment::stored(&self.color, Load::Clear(self.clear_color));
        // With reversed-Z, the far plane is 0.
        let depth = Attachment {
            view: &self.depth,
            load: Load::Clear([0.0; 4]),
            store: self.stores_depth || self.opaque_depth.is_some(),
        };
        recorder.begin_rendering(self.color.area(), &[color], Some(depth));

        if let Background::BeforeOpaque(pipeline) = &self.background {
            self.draw_fullscreen(recorder, "background", pipeline);
        }
        self.draw(recorder, "opaque", &self.opaque);
        if let Background::AfterOpaque(pipeline) = &self.background {
            self.draw_fullscreen(recorder, "background", pipeline);
        }
        self.ground.iter().for_each(|pipeline| self.draw_fullscreen(recorder, "ground", pipeline));
        if self.opaque_depth.is_none() {
            self.draw(recorder, "refracting", &self.refracting);
            self.draw(recorder, "blended", &self.blended);
        }

        recorder.end_rendering();
        recorder.end_pass();
    }

    pub fn record_blended(&self, recorder: &mut Recorder) {
        let depth = Attachment { view: &self.depth, load: Load::Keep, store: self.stores_depth };
        recorder.begin_rendering(
            self.color.area(),
            &[Attachment::stored(&self.color, Load::Keep)],
            Some(depth),
        );
        self.refracting.record(recorder, Some(&self.view_set), None);
        self.blended.record(recorder, Some(&self.view_set), None);
        recorder.end_rendering();
    }

    fn draw(&self, recorder: &mut Recorder, label: &str, list: &DrawList) {
        recorder.begin_label(label);
        list.record(recorder, Some(&self.view_set), None);
        recorder.end_label();
    }

    fn draw_fullscreen(&self, recorder: &mut Recorder, label: &str, pipeline: &Arc<Pipeline>) {
        recorder.begin_label(label);
        recorder.bind_pipeline(pipeline);
        recorder.bind_set(SET_VIEW, &self.view_set);
        recorder.set_raster_state(RasterState { depth_test: true, ..RasterState::default() });
        recorder.draw_fullscreen();
        recorder.end_label();
    }
}
