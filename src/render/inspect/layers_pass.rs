//! Writes the depth, range, transmittance, normal and rank of the nearest surface at each pixel's centre.
//!
//! Shaders: `background.frag`; `mesh.vert` or `sprite.vert`, and `layers.frag`.

use std::sync::Arc;

use bytemuck::Zeroable;

use crate::gpu::{Attachment, DescriptorSet, Load, Recorder};
use crate::render::forward::FullscreenDraw;
use crate::render::oit::TileConstants;
use crate::render::resources::LayerImages;
use crate::render::view::DrawList;

pub struct LayersPass {
    pub images: LayerImages,
    pub view_set: Arc<DescriptorSet>,
    pub background: FullscreenDraw,
    /// One list for each render phase.
    pub draws: Vec<DrawList>,
}

impl LayersPass {
    pub fn record(&self, recorder: &mut Recorder) {
        recorder.begin_pass("layers");
        let LayerImages { words, depth } = &self.images;
        let colors = words.each_ref().map(|image| Attachment::stored(image, Load::Nothing));
        // The background writes every pixel's depth too.
        recorder.begin_rendering(
            depth.area(),
            &colors,
            Some(Attachment { view: depth, load: Load::Nothing, store: false }),
        );
        // With a zero `vertex_rank_mask`, a rank identifies the instance and not the triangle.
        recorder.push_constants(&TileConstants::zeroed());
        self.background.record(recorder, &self.view_set, None);
        self.draws.iter().for_each(|list| list.record(recorder, Some(&self.view_set), None));
        recorder.end_rendering();
        recorder.end_pass();
    }
}
