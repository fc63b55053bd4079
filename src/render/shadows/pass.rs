//! Writes each light's shadow map: the depth of the casters nearest to it. For marched fog, maps are
//! also drawn from the camera, with a texel for each column of froxels and for each pixel.
//!
//! Shaders: `caster.vert`, and `caster.frag` for cut-outs.

use std::sync::Arc;

use ash::vk;
use glam::Mat4;

use super::backdrop::BackdropCaster;
use crate::gpu::{Attachment, ImageView, Load, Pipeline, Recorder};
use crate::render::view::DrawList;

pub struct ShadowPass {
    pub maps: Vec<ShadowMap>,
    /// See `Quirks::bind_before_clear`.
    pub bind_before_clear: Option<Arc<Pipeline>>,
}

pub struct ShadowMap {
    pub image: Arc<ImageView>,
    /// One cascade that fills the image, four in a 2x2 atlas, or the six faces of a cube.
    pub cascades: Vec<Cascade>,
    pub backdrop: Option<BackdropCaster>,
}

pub struct Cascade {
    pub area: vk::Rect2D,
    pub map_from_offset: Mat4,
    pub casters: DrawList,
}

impl ShadowPass {
    /// A pass that draws only the depth that the camera sees.
    pub fn from_camera(image: Arc<ImageView>, clip_from_offset: Mat4, casters: DrawList) -> Self {
        let cascades = vec![Cascade { area: image.area(), map_from_offset: clip_from_offset, casters }];
        Self { maps: vec![ShadowMap { image, cascades, backdrop: None }], bind_before_clear: None }
    }

    pub fn record(&self, recorder: &mut Recorder) {
        recorder.begin_pass("shadows");
        self.bind_before_clear.iter().for_each(|pipeline| recorder.bind_pipeline(pipeline));
        for ShadowMap { image, cascades, backdrop } in &self.maps {
            recorder.begin_rendering(
                image.area(),
                &[],
                Some(Attachment::stored(image, Load::Clear([0.0; 4]))),
            );
            for cascade in cascades {
                recorder.set_viewport(cascade.area, cascade.area);
                recorder.push_constants(&cascade.map_from_offset);
                cascade.casters.record(recorder, None, None);
                backdrop.iter().for_each(|it| it.record(recorder, cascade.map_from_offset));
            }
            recorder.end_rendering();
        }
        recorder.end_pass();
    }
}
