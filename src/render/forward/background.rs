//! Prepares the draws that have no mesh: the background, the backdrop or the caller's scene, and the ground.

use super::fullscreen::FullscreenDraw;
use crate::Result;
use crate::gpu::{BlendState, Descriptor, GraphicsState, RasterState};
use crate::render::pipeline::constants::*;
use crate::render::pipeline::{LayoutKey, OVER, PipelineKey, Program, SetKind, Specialization, shaders};
use crate::render::snapshot::ExternalImages;
use crate::render::view::{FrameContext, ViewPipelines, fullscreen};

/// The pass that a fullscreen draw belongs to.
#[derive(Clone, Copy, PartialEq)]
pub enum DrawnFor {
    Scene,
    Layers,
    Explain,
}

pub fn fullscreen_draw(
    frame: &mut FrameContext,
    key: &PipelineKey,
    raster: RasterState,
) -> Result<FullscreenDraw> {
    let backdrop = match (key.layout.draw, frame.scene.external) {
        (SetKind::Backdrop, _) => Some(frame.resources.backdrop_set()?),
        (SetKind::ExternalScene, Some(ExternalImages { color, depth: Some(depth), .. })) => {
            let sampler = frame.resources.samplers.fetch.clone();
            let images = [color, &depth.image].map(|image| Descriptor::Sampled(image, &sampler));
            Some(frame.resources.set(key.layout.draw, &images)?)
        }
        _ => None,
    };
    Ok(FullscreenDraw { backdrop, pipeline: frame.resources.pipelines.get(key)?, raster })
}

impl ViewPipelines<'_> {
    /// The background's pipeline in the scene pass, or `None` if the clear colour is enough.
    pub fn background(&self) -> Option<PipelineKey> {
        if let Some(external) =
            self.scene.external.filter(|external| self.config.shows_backdrop && external.depth.is_some())
        {
            return Some(self.external_scene(external));
        }
        let is_shaded = (self.config.atmosphere && !self.config.is_beside_paths)
            || self.config.shows_environment
            || self.config.shows_backdrop;
        is_shaded.then(|| self.background_for(DrawnFor::Scene, self.specialization, self.scene_attachments()))
    }

    fn external_scene(&self, external: &ExternalImages) -> PipelineKey {
        let switches = [("MSAA", external.samples() > 1)];
        PipelineKey {
            program: fullscreen(shaders::EXTERNAL_SCENE_FRAG.with(&switches), self.scene_attachments()),
            specialization: Specialization { external_color: external.encoding, ..self.specialization },
            layout: LayoutKey { draw: SetKind::ExternalScene, ..self.layout() },
        }
    }

    pub fn background_for(&self, pass: DrawnFor, view: Specialization, state: GraphicsState) -> PipelineKey {
        let is_backdrop = self.config.shows_backdrop;
        let fragment = shaders::BACKGROUND_FRAG.with(&[
            ("BACKDROP", is_backdrop),
            ("LAYERS", pass == DrawnFor::Layers),
            ("EXPLAIN", pass == DrawnFor::Explain),
        ]);
        // Plain distance fog leaves the background alone. A backdrop is fogged like any surface.
        let is_medium = self.config.atmosphere && matches!(view.fog_mode, FOG_EXP | FOG_HEIGHT);
        PipelineKey {
            program: fullscreen(fragment, state),
            specialization: Specialization {
                fog_mode: if is_medium || is_backdrop { view.fog_mode } else { FOG_NONE },
                skybox: self.config.shows_environment.into(),
                lit_backdrop: (is_backdrop
                    && pass != DrawnFor::Layers
                    && self.scene.lit_backdrop().is_some())
                .into(),
                untoned_backdrop: (pass == DrawnFor::Scene && self.config.untoned_backdrop).into(),
                ..view
            },
            layout: LayoutKey {
                draw: if is_backdrop { SetKind::Backdrop } else { SetKind::Unused },
                ..self.layout_for(pass)
            },
        }
    }

    /// The ground's pipeline in the scene pass.
    pub fn ground(&self) -> Option<PipelineKey> {
        let blend = Some(BlendState { color: OVER, alpha: OVER });
        self.ground_for(DrawnFor::Scene, GraphicsState { blend, ..self.scene_attachments() })
    }

    pub fn ground_for(&self, pass: DrawnFor, state: GraphicsState) -> Option<PipelineKey> {
        let switches = [("EXPLAIN", pass == DrawnFor::Explain)];
        let (vertex, fragment) = (shaders::GROUND_VERT.with(&[]), Some(shaders::GROUND_FRAG.with(&switches)));
        self.config.has_ground.then(|| PipelineKey {
            program: Program::Graphics { vertex, fragment, state },
            specialization: self.specialization,
            layout: self.layout_for(pass),
        })
    }

    fn layout_for(&self, pass: DrawnFor) -> LayoutKey {
        LayoutKey {
            pass: if pass == DrawnFor::Explain { SetKind::Records } else { SetKind::Unused },
            ..self.layout()
        }
    }
}
