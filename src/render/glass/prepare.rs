//! Decides whether a view needs a refraction view and what that shows, and prepares the passes that only it has.

use ash::vk::ColorComponentFlags;

use super::pass::GlassDepthPass;
use crate::Result;
use crate::gpu::{GraphicsState, choose};
use crate::render::culling::VisibleSet;
use crate::render::pipeline::{Program, shaders};
use crate::render::resources::{Attachments, GLASS_DEPTH_FORMAT};
use crate::render::snapshot::{PreparedScene, Primitive, RenderPhase};
use crate::render::view::{
    DrawList, DrawState, FrameContext, View, ViewDesc, ViewPipelines, bind_before_clear, cull, draw_list,
};

pub fn needs_refraction_view(scene: &PreparedScene, desc: &ViewDesc, visible: &VisibleSet) -> bool {
    let has_content =
        || desc.shows_backdrop || visible.primitives(scene).any(|it| is_seen_behind_glass(scene, it));
    !visible.batches.of(RenderPhase::Refracting).is_empty() && (!scene.tracing.glass || has_content())
}

/// Whether a refraction view draws the primitive.
pub fn is_seen_behind_glass(scene: &PreparedScene, primitive: &Primitive) -> bool {
    // A blended surface without a depth test is drawn over the glass, wherever it lies.
    let is_over_glass = !primitive.surface.is_opaque() && !primitive.surface.depth_test;
    !(is_over_glass || (scene.tracing.glass && primitive.is_traceable()))
}

/// Prepares the pass that finds the depth at which a refraction view begins.
pub fn prepare(
    frame: &mut FrameContext,
    view: &View,
    attachments: &mut Attachments,
) -> Result<GlassDepthPass> {
    let glass = cull(frame, view.viewpoint, view.seen, |primitive| {
        primitive.refracts().then_some(RenderPhase::Opaque)
    })?;
    let draws =
        draw_list(frame, &glass, RenderPhase::Opaque, |primitive| view.pipelines.glass_depth(primitive))?;
    Ok(GlassDepthPass {
        image: attachments.glass_depth()?,
        depth: attachments.depth.clone(),
        clip_from_offset: view.uniforms.clip_from_offset,
        bind_before_clear: bind_before_clear(frame, [&draws]),
        draws,
    })
}

/// The depth of the opaque surfaces that paths meet, which hides the sprites behind them. A backdrop stays whole, since
/// a path may reach the part that such a surface hides from the camera.
pub fn occluders_beside_paths(frame: &mut FrameContext, view: &View) -> Result<DrawList> {
    let occludes =
        |it: &Primitive| it.is_traceable() && it.surface.is_opaque() && !view.config.shows_backdrop;
    let occluders = cull(frame, view.viewpoint, view.seen, |it| occludes(it).then_some(RenderPhase::Opaque))?;
    draw_list(frame, &occluders, RenderPhase::Opaque, |primitive| view.pipelines.peeled_depth(primitive))
}

impl ViewPipelines<'_> {
    /// Draws like a shadow caster, with the fragment shader that stores the depth.
    fn glass_depth(&self, primitive: &Primitive) -> DrawState {
        let mut draw = self.occluder(primitive);
        let key = &mut draw.pipelines[0];
        if let Program::Graphics { fragment, state, .. } = &mut key.program {
            let switches = [("MASKED", fragment.is_some())];
            *fragment = Some(shaders::PEEL_FRAG.with(&switches));
            state.colors = vec![GLASS_DEPTH_FORMAT];
        }
        key.specialization.tie_sub_pixels = choose::tie_sub_pixels(self.device);
        (draw.raster.depth_write, draw.raster.slope_bias) = (true, 0.0);
        draw
    }

    /// Draws no colour, but still needs the scene pass's fragment shader to discard what lies before the glass.
    fn peeled_depth(&self, primitive: &Primitive) -> DrawState {
        let chosen = self.surface_shaders(primitive).for_layers();
        let state = GraphicsState { channels: ColorComponentFlags::empty(), ..self.scene_attachments() };
        let switches = ["FRAG_DEPTH", "DUAL_SOURCE", "COVERAGE"].map(|switch| (switch, false));
        DrawState {
            pipelines: vec![chosen.key(&shaders::SCENE_FRAG, &switches, false, state)],
            attributes: chosen.attributes(),
            raster: self.raster_state(primitive),
            back_faces_first: false,
        }
    }
}
