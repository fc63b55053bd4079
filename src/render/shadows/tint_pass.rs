//! Draws the blended surfaces as one light sees them: it peels the depths of their layers, one after
//! another, and then accumulates the transmittance behind each.
//!
//! Shaders: `mesh.vert` or `sprite.vert`, and `tint.frag`.

use std::sync::Arc;

use ash::vk;

use crate::gpu::{Attachment, DescriptorSet, ImageView, Load, Recorder};
use crate::render::splats::SplatPass;
use crate::render::view::{DrawList, GridPass};

pub struct TintPass {
    pub layers: Vec<TintLayer>,
    pub colors: Vec<Arc<ImageView>>,
    /// The descriptor set with the depths of all layers.
    pub set: Arc<DescriptorSet>,
    /// One face that fills the images, or the six faces of a cube.
    pub faces: Vec<TintFace>,
    pub splats: Option<SplatPass>,
    /// Packs the depths and the colours into the light's tint map.
    pub merge: GridPass,
}

pub struct TintLayer {
    pub depth: Arc<ImageView>,
    /// The descriptor set with the depth of the previous layer.
    pub set: Arc<DescriptorSet>,
}

pub struct TintFace {
    pub area: vk::Rect2D,
    pub view_set: Arc<DescriptorSet>,
    /// The same surfaces, with each of the two pipelines.
    pub depth_draws: DrawList,
    pub color_draws: DrawList,
}

impl TintPass {
    pub fn record_layer(&self, recorder: &mut Recorder, index: usize) {
        let TintLayer { depth, set } = &self.layers[index];
        recorder.begin_rendering(depth.area(), &[], Some(Attachment::stored(depth, Load::Clear([0.0; 4]))));
        recorder.push_constants(&(index as u32));
        for face in &self.faces {
            recorder.set_viewport(face.area, face.area);
            face.depth_draws.record(recorder, Some(&face.view_set), Some(set));
        }
        recorder.end_rendering();
    }

    pub fn record_colors(&self, recorder: &mut Recorder) {
        let all_the_light = || Load::Clear([1.0, 1.0, 1.0, 0.0]);
        let colors: Vec<_> =
            self.colors.iter().map(|color| Attachment::stored(color, all_the_light())).collect();
        recorder.begin_rendering(self.colors[0].area(), &colors, None);
        for face in &self.faces {
            recorder.set_viewport(face.area, face.area);
            face.color_draws.record(recorder, Some(&face.view_set), Some(&self.set));
        }
        recorder.end_rendering();
    }
}
