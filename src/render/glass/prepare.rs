//! Prepares refraction. Glass shows a refraction view: a view from the same camera, of all that lies behind the
//! nearest glass. That view may have refracting glass and a refraction view of its own.

use glam::Vec2;

use super::pass::GlassDepthPass;
use crate::Result;
use crate::gpu::{Descriptor, choose};
use crate::render::culling::VisibleSet;
use crate::render::pipeline::{Program, SetKind, shaders};
use crate::render::resources::{Attachments, GLASS_DEPTH_FORMAT, Placeholder};
use crate::render::snapshot::{PreparedScene, Primitive, RenderPhase};
use crate::render::view::{
    BehindGlass, DrawState, FrameContext, View, ViewDesc, ViewPipelines, bind_before_clear, cull, draw_list,
};

/// This many instances are assumed to overlap, without a test.
const MAX_OVERLAP_TESTS: usize = 256;

/// How many layers may refract in the view's refraction view, or `None` if it needs none.
pub fn layers_behind(scene: &PreparedScene, desc: &ViewDesc, visible: &VisibleSet) -> Option<u32> {
    let rectangles = visible.batches.of(RenderPhase::Refracting).iter().flat_map(|batch| {
        batch.instances.clone().map(move |number| {
            let bounds = visible.instance_list.bounds(scene, batch.primitive, number);
            visible.frustum.rectangle_around(bounds, visible.instance_list.offset_from_mesh(number))
        })
    });
    let rectangles: Vec<_> = rectangles.take(MAX_OVERLAP_TESTS).collect();
    let overlap = |[a, b]: [[Vec2; 2]; 2]| a[0].max(b[0]).cmplt(a[1].min(b[1])).all();
    let any_overlap = rectangles.len() == MAX_OVERLAP_TESTS
        || rectangles
            .iter()
            .enumerate()
            .any(|(index, &a)| rectangles[..index].iter().any(|&b| overlap([a, b])));
    (!rectangles.is_empty()).then(|| if any_overlap { desc.glass_layers - 1 } else { 0 })
}

/// Prepares the pass that finds the depth at which a refraction view begins.
pub fn prepare(
    frame: &mut FrameContext,
    view: &View,
    behind: &BehindGlass,
    attachments: &mut Attachments,
) -> Result<GlassDepthPass> {
    let glass = cull(frame, view.viewpoint, view.seen, |primitive| {
        primitive.refracts().then_some(RenderPhase::Opaque)
    })?;
    let state = |primitive: &Primitive| view.pipelines.glass_depth(primitive, behind.glass_depth.is_some());
    let draws = draw_list(frame, &glass, RenderPhase::Opaque, state)?;
    let before = frame.resources.or_placeholder(behind.glass_depth.as_ref(), Placeholder::Floats)?;
    let sampler = frame.resources.samplers.fetch.clone();
    Ok(GlassDepthPass {
        image: attachments.glass_depth()?,
        depth: attachments.depth.clone(),
        clip_from_offset: view.uniforms.clip_from_offset,
        set: frame.resources.set(PREVIOUS_LAYER, &[Descriptor::Sampled(&before, &sampler)])?,
        bind_before_clear: bind_before_clear(frame, [&draws]),
        draws,
    })
}

const PREVIOUS_LAYER: SetKind = SetKind::Pass { inputs: 1, lists: false };

impl ViewPipelines<'_> {
    /// Draws like a shadow caster, with the depth-peeling fragment shader.
    fn glass_depth(&self, primitive: &Primitive, has_previous_layer: bool) -> DrawState {
        let mut draw = self.occluder(primitive);
        let key = &mut draw.pipelines[0];
        if let Program::Graphics { fragment, state, .. } = &mut key.program {
            let switches = [("MASKED", fragment.is_some())];
            *fragment = Some(shaders::PEEL_FRAG.with(&switches));
            state.colors = vec![GLASS_DEPTH_FORMAT];
        }
        key.layout.pass = PREVIOUS_LAYER;
        key.specialization.peeled = has_previous_layer.into();
        key.specialization.tie_sub_pixels = choose::tie_sub_pixels(self.device);
        (draw.raster.depth_write, draw.raster.slope_bias) = (true, 0.0);
        draw
    }
}
