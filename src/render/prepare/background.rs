//! Prepares the draws that have no mesh: the background or the backdrop, and the ground.

use super::Preparer;
use super::draw_state::{ViewPipelines, fullscreen};
use crate::Result;
use crate::gpu::{BlendState, Descriptor, GraphicsState, RasterState};
use crate::render::passes::FullscreenDraw;
use crate::render::pipeline::constants::*;
use crate::render::pipeline::{LayoutKey, OVER, PipelineKey, Program, SetKind, Specialization, shaders};

/// The pass that draws.
#[derive(Clone, Copy, PartialEq)]
pub enum DrawnFor {
    Scene,
    Layers,
    Explain,
}

impl Preparer {
    pub(super) fn fullscreen_draw(
        &mut self,
        key: &PipelineKey,
        raster: RasterState,
    ) -> Result<FullscreenDraw> {
        let resources = &mut self.resources;
        let sampler = resources.samplers.fetch.clone();
        let image = resources.backdrop.as_ref().map(|backdrop| backdrop.image.clone());
        let backdrop = image
            .filter(|_| key.layout.draw == SetKind::Backdrop)
            .map(|image| resources.set(SetKind::Backdrop, &[Descriptor::Sampled(&image, &sampler)]));
        Ok(FullscreenDraw {
            backdrop: backdrop.transpose()?,
            pipeline: resources.pipelines.get(key)?,
            raster,
        })
    }
}

impl ViewPipelines<'_> {
    /// For the scene pass. `None` where the clear colour serves.
    pub fn background(&self) -> Option<PipelineKey> {
        let is_shaded = self.config.atmosphere || self.config.shows_environment || self.config.shows_backdrop;
        is_shaded.then(|| self.background_for(DrawnFor::Scene, self.specialization, self.scene_attachments()))
    }

    pub(super) fn background_for(
        &self,
        pass: DrawnFor,
        view: Specialization,
        state: GraphicsState,
    ) -> PipelineKey {
        let is_backdrop = self.config.shows_backdrop;
        let fragment = shaders::BACKGROUND_FRAG.with(&[
            ("SHADOWS", view.marched != 0 || (view.scatter != 0 && view.shadow_count > 0)),
            ("SKYBOX", self.config.shows_environment && pass != DrawnFor::Layers),
            ("BACKDROP", is_backdrop),
            ("LAYERS", pass == DrawnFor::Layers),
            ("EXPLAIN", pass == DrawnFor::Explain),
        ]);
        // Fog that only goes by distance leaves the background alone. A backdrop is a surface.
        let is_medium = self.config.atmosphere && matches!(view.fog_mode, FOG_EXP | FOG_HEIGHT);
        PipelineKey {
            program: fullscreen(fragment, state),
            specialization: Specialization {
                fog_mode: if is_medium || is_backdrop { view.fog_mode } else { FOG_NONE },
                ..view
            },
            layout: LayoutKey {
                draw: if is_backdrop { SetKind::Backdrop } else { SetKind::Unused },
                ..self.layout_for(pass)
            },
        }
    }

    /// For the scene pass.
    pub fn ground(&self) -> Option<PipelineKey> {
        let blend = Some(BlendState { color: OVER, alpha: OVER });
        self.ground_for(DrawnFor::Scene, GraphicsState { blend, ..self.scene_attachments() })
    }

    pub(super) fn ground_for(&self, pass: DrawnFor, state: GraphicsState) -> Option<PipelineKey> {
        let switches =
            [("SHADOWS", self.specialization.reads_light_maps()), ("EXPLAIN", pass == DrawnFor::Explain)];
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
