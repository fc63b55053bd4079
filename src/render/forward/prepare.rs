//! Prepares the scene pass.

use std::sync::Arc;

use super::background::fullscreen_draw;
use super::pass::{Background, ScenePass};
use crate::Result;
use crate::gpu::DescriptorSet;
use crate::gpu::{GraphicsState, RasterState};
use crate::render::glass;
use crate::render::pipeline::{Program, shaders};
use crate::render::resources::Attachments;
use crate::render::snapshot::{Primitive, RenderPhase};
use crate::render::view::{
    DrawList, DrawState, FrameContext, View, ViewPipelines, bind_before_clear, draw_list,
};

pub fn prepare(
    frame: &mut FrameContext,
    view: &View,
    view_set: &Arc<DescriptorSet>,
    attachments: &mut Attachments,
) -> Result<ScenePass> {
    let (scene, pipelines) = (frame.scene, view.pipelines);
    let mut draws = |phase| draw_list(frame, view.visible, phase, |primitive| pipelines.scene(primitive));
    let (opaque, refracting, blended) =
        (draws(RenderPhase::Opaque)?, draws(RenderPhase::Refracting)?, draws(RenderPhase::Blended)?);
    let tested = RasterState { depth_test: true, ..RasterState::default() };
    let ground = pipelines.ground().map(|key| fullscreen_draw(frame, &key, tested)).transpose()?;
    let background = match pipelines.background() {
        None => Background::ClearColor,
        Some(key) if view.config.shows_backdrop => Background::BeforeOpaque(fullscreen_draw(
            frame,
            &key,
            RasterState { depth_write: true, ..tested },
        )?),
        Some(key) if opaque.draws.iter().all(|draw| draw.raster.depth_write) => {
            Background::AfterOpaque(fullscreen_draw(frame, &key, tested)?)
        }
        Some(key) => Background::BeforeOpaque(fullscreen_draw(frame, &key, tested)?),
    };
    // The inspection passes also draw what fog hides, so they may read the depth when nothing visible does.
    let is_inspected = scene.extras.surfaces || scene.extras.explained.is_some();
    let reads_opaque_depth = view.config.is_refraction_view
        || is_inspected
        || scene.splats > 0
        || scene.reads_opaque_depth(view.visible.primitives(scene));
    let opaque_depth = attachments.opaque_depth.clone().filter(|_| reads_opaque_depth);
    Ok(ScenePass {
        color: attachments.color(view.config.color_target)?,
        clear_color: view.config.clear_color().into(),
        depth: attachments.depth.clone(),
        stores_depth: view.config.reads_depth_later(),
        view_set: view_set.clone(),
        bind_before_clear: bind_before_clear(frame, [&opaque, &refracting, &blended]),
        depth_prepass: match opaque_depth {
            _ if view.config.is_beside_paths => glass::occluders_beside_paths(frame, view)?,
            Some(_) => DrawList::default(),
            None => glass_prepass(frame, view)?,
        },
        opaque_depth,
        opaque,
        background,
        ground,
        refracting,
        blended,
    })
}

/// The depth of the refracting glass, drawn first so that what it covers is not shaded. It is empty unless the
/// depth test alone decides what the glass covers.
fn glass_prepass(frame: &mut FrameContext, view: &View) -> Result<DrawList> {
    let is_plain = |it: &Primitive| match view.config.phase(frame.scene, it) {
        RenderPhase::Opaque => it.uses_depth_as_usual(),
        RenderPhase::Refracting => it.surface.alpha_cutoff.is_none(),
        RenderPhase::Blended | RenderPhase::Oit | RenderPhase::Splats => true,
    };
    if !view.visible.primitives(frame.scene).all(is_plain) {
        return Ok(DrawList::default());
    }
    draw_list(frame, view.visible, RenderPhase::Refracting, |it| view.pipelines.depth_prepass(it))
}

impl ViewPipelines<'_> {
    /// How the scene pass draws a primitive: opaque, or with fixed-function blending.
    pub fn scene(&self, primitive: &Primitive) -> DrawState {
        let surface = &primitive.surface;
        let alpha_to_coverage =
            surface.alpha_cutoff.is_some() && surface.is_opaque() && self.specialization.samples > 1;
        let refracts = self.config.phase(self.scene, primitive) == RenderPhase::Refracting;
        let blending = if refracts { primitive.blending.refracted() } else { primitive.blending };
        // No shader variant has both a depth bias and dual-source output, so that case takes a draw per channel.
        let draws = blending.draws(self.device.dual_source_blending && surface.depth_bias == 0.0);
        let chosen = self.surface_shaders(primitive).full_if(alpha_to_coverage || draws[0].dual_source);
        let pipelines = draws.into_iter().map(|draw| {
            let switches = [
                ("FRAG_DEPTH", surface.depth_bias != 0.0),
                ("DUAL_SOURCE", draw.dual_source),
                ("COVERAGE", alpha_to_coverage),
            ];
            let state =
                GraphicsState { blend: draw.state, channels: draw.channels, ..self.scene_attachments() };
            let mut key = chosen.key(&shaders::SCENE_FRAG, &switches, false, state);
            (key.specialization.channel, key.specialization.form) = (draw.channel, blending.form);
            key
        });
        DrawState {
            pipelines: pipelines.collect(),
            attributes: chosen.attributes(),
            raster: RasterState {
                depth_write: surface.depth_write || refracts,
                ..self.raster_state(primitive)
            },
            back_faces_first: primitive
                .draws_back_faces_first(self.scene.transparency, self.config.refraction),
        }
    }

    /// The depth prepass uses the scene pass's vertex shader, so that the depths match exactly.
    pub fn depth_prepass(&self, primitive: &Primitive) -> DrawState {
        let mut draw = self.scene(primitive);
        if let Program::Graphics { fragment, state, .. } = &mut draw.pipelines[0].program {
            (*fragment, state.channels) = (None, Default::default());
        }
        draw
    }
}
