//! Writes colour and depth: opaque surfaces, the background, the ground, refracting glass, then what
//! blends in a fixed order.
//!
//! Shaders: `mesh.vert` or `sprite.vert`, and `scene.frag`; `background.frag` or `external_scene.frag`;
//! `ground.vert` and `ground.frag`.

use std::sync::Arc;

use super::fullscreen::FullscreenDraw;
use crate::gpu::{Attachment, DescriptorSet, ImageView, Load, Pipeline, Recorder};
use crate::render::view::DrawList;

pub struct ScenePass {
    pub color: Arc<ImageView>,
    pub clear_color: [f32; 4],
    pub depth: Arc<ImageView>,
    /// Whether a later pass tests against the depth, which must then be stored.
    pub stores_depth: bool,
    /// Gets a copy of the depth after the opaque surfaces, for the shaders that read it.
    pub opaque_depth: Option<Arc<ImageView>>,
    pub view_set: Arc<DescriptorSet>,
    /// A depth-only pass of the refracting glass, so that the surfaces behind it are never shaded. In the
    /// refraction view of traced glass, it has the opaque surfaces instead.
    pub depth_prepass: DrawList,
    pub opaque: DrawList,
    pub background: Background,
    pub ground: Option<FullscreenDraw>,
    pub refracting: DrawList,
    pub blended: DrawList,
    /// See `Quirks::bind_before_clear`.
    pub bind_before_clear: Option<Arc<Pipeline>>,
}

/// An environment, a backdrop, or a background that is seen through fog, needs a shader.
pub enum Background {
    ClearColor,
    BeforeOpaque(FullscreenDraw),
    /// The background is shaded only where it is visible. This needs every opaque draw to write depth.
    AfterOpaque(FullscreenDraw),
}

impl ScenePass {
    /// Records the pass. With `opaque_depth`, it leaves the rest to [`record_blended`](Self::record_blended).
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

        self.draw(recorder, "depth prepass", &self.depth_prepass);
        if let Background::BeforeOpaque(draw) = &self.background {
            self.draw_fullscreen(recorder, "background", draw);
        }
        self.draw(recorder, "opaque", &self.opaque);
        if let Background::AfterOpaque(draw) = &self.background {
            self.draw_fullscreen(recorder, "background", draw);
        }
        self.ground.iter().for_each(|draw| self.draw_fullscreen(recorder, "ground", draw));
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

    fn draw_fullscreen(&self, recorder: &mut Recorder, label: &str, draw: &FullscreenDraw) {
        recorder.begin_label(label);
        draw.record(recorder, &self.view_set, None);
        recorder.end_label();
    }
}
