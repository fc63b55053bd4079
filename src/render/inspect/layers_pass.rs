//! Writes the depth, range, transmittance, normal and rank of the nearest surface at each pixel's centre.
//!
//! Shaders: `background.frag`; `mesh.vert` or `sprite.vert`, and `layers.frag`.

use std::sync::Arc;

use bytemuck::Zeroable;

use super::splats::InspectedSplats;
use crate::gpu::{Attachment, DescriptorSet, ImageView, Load, Recorder};
use crate::render::forward::FullscreenDraw;
use crate::render::oit::TileConstants;
use crate::render::resources::LayerImages;
use crate::render::shadows::ShadowPass;
use crate::render::view::DrawList;

/// Where the layers of surfaces come from. The first two give only the depth, and only of plain opaque meshes.
pub enum LayersPass {
    /// The scene pass's own depth buffer, if it has one sample and fog has hidden nothing from it.
    SceneDepth(Arc<ImageView>),
    /// A depth-only pass from the camera.
    Depth(ShadowPass),
    Surfaces(Box<SurfacesPass>),
}

impl LayersPass {
    /// The images that the host reads.
    pub fn images(&self) -> &[Arc<ImageView>] {
        match self {
            Self::SceneDepth(image) => std::slice::from_ref(image),
            Self::Depth(pass) => std::slice::from_ref(&pass.maps[0].image),
            Self::Surfaces(pass) => &pass.images.words,
        }
    }
}

pub struct SurfacesPass {
    pub images: LayerImages,
    pub view_set: Arc<DescriptorSet>,
    pub background: FullscreenDraw,
    /// One list for each render phase.
    pub draws: Vec<DrawList>,
    pub splats: Option<InspectedSplats>,
}

impl SurfacesPass {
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
        self.splats.iter().for_each(|splats| splats.record(recorder, &self.view_set, None));
        recorder.end_rendering();
        recorder.end_pass();
    }
}
