//! `Quirks::skips_output_pass`. A fullscreen pass costs a CPU driver as much as a simple scene does, so where nobody
//! could tell, the scene pass draws straight to the picture's bytes. A GPU never comes here.

use super::config::PassConfig;
use crate::render::pipeline::OitMode;
use crate::render::pipeline::constants::TONE_NONE;
use crate::render::resources::{AttachmentsDesc, ColorTarget};
use crate::render::snapshot::{PreparedScene, Primitive, RenderPhase};
use crate::scene::{Blend, encode_srgb};

impl PassConfig {
    pub(super) fn skip_output_pass(&mut self, scene: &PreparedScene, in_view: &[&Primitive]) {
        if self.needs_output_pass() {
            return;
        }
        if self.attachments.gamma || in_view.iter().all(|it| self.phase(scene, it) != RenderPhase::Blended) {
            self.color_target = ColorTarget::Picture;
        } else if self.blends_well_in_bytes(scene, in_view) {
            self.color_target = ColorTarget::PictureAsSrgb;
        }
    }

    pub fn needs_output_pass(&self) -> bool {
        let AttachmentsDesc { samples, gamma, is_target, .. } = self.attachments;
        let finishes_colors = self.tone_map != TONE_NONE || self.see_through || (self.dither && !gamma);
        samples > 1
            || self.oit != OitMode::None
            || self.splat_tile > 0
            || is_target
            || finishes_colors
            || self.untoned_background.is_some()
            || self.refraction
            || self.has_ground
            || self.has_linear
            || self.film.is_some()
            || self.is_external
    }

    /// Whether the picture is the same with an output pass.
    pub(super) fn output_pass_keeps_bytes(&self) -> bool {
        // Rounding to a half float could change a background that lies halfway between two bytes.
        let is_near_a_byte = |light: f32| ((encode_srgb(light.min(1.0)) * 255.0).fract() - 0.5).abs() > 0.15;
        match self.color_target {
            ColorTarget::Intermediate => true,
            ColorTarget::Picture if self.attachments.gamma => !self.dither,
            ColorTarget::Picture => {
                !(self.atmosphere || self.shows_environment || self.shows_backdrop)
                    && self.background.truncate().to_array().into_iter().all(is_near_a_byte)
            }
            ColorTarget::PictureAsSrgb => false,
        }
    }

    /// An sRGB target clamps and rounds after each blend, where linear colour should do neither.
    /// That cannot show if nothing exceeds white, and each layer covers enough to fade the
    /// rounding errors of those beneath it.
    fn blends_well_in_bytes(&self, scene: &PreparedScene, in_view: &[&Primitive]) -> bool {
        let covers = |Primitive { surface, part, max_tint, .. }: &Primitive| {
            let even_alpha = surface.texture.is_none()
                && part.geometry.vertices.colors.is_empty()
                && max_tint.is_none()
                && surface.soft == 0.0;
            surface.is_opaque()
                || (surface.blend == Blend::Alpha
                    && !surface.transmits
                    && even_alpha
                    && surface.color.alpha() >= 0.25)
        };
        let within_white = |primitive: &Primitive| {
            primitive.peak(scene.source, &scene.lights).is_some_and(|peak| peak <= 1.001)
        };
        let background_within_white = !self.atmosphere
            && !self.shows_environment
            && !self.shows_backdrop
            && self.background.max_element().max(self.fog_color.max_element()) <= 1.0;
        background_within_white
            && in_view.iter().all(|primitive| covers(primitive) && within_white(primitive))
    }
}
