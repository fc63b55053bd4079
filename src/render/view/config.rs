//! Which passes a view needs, and what they draw to.

use glam::{Vec3, Vec4};

use super::desc::ViewDesc;
use crate::gpu::{Capabilities, choose};
use crate::render::pipeline::OitMode;
use crate::render::pipeline::constants::{EXTERNAL_FLOAT, TONE_ACES, TONE_EXPOSURE, TONE_NEUTRAL, TONE_NONE};
use crate::render::resources::{AttachmentsDesc, ColorTarget};
use crate::render::snapshot::{LinearColor, PreparedScene, Primitive, RenderPhase};
use crate::scene::{Blend, ColorSpace, LightKind, ToneMap, Transparency, decode_srgb, encode_srgb};

/// What the film averages, in a picture with `quality` or `bloom`.
#[derive(Clone, Copy, PartialEq)]
pub enum FilmContent {
    /// Linear colours after the tone map. The edges of very bright surfaces are then antialiased too.
    ToneMapped,
    /// The light itself. A highlight that the lens or the shutter spreads out must keep its energy.
    Radiance,
}

#[derive(Clone)]
pub struct PassConfig {
    pub attachments: AttachmentsDesc,
    pub color_target: ColorTarget,
    pub oit: OitMode,
    /// What `oit` would be with all of the scene in view.
    pub possible_oit: OitMode,
    pub may_blend: bool,
    /// The side of the tiles for which splats are listed, or 0 if the scene has none.
    pub splat_tile: u32,
    pub orthographic: bool,
    /// Fog is a medium that reaches the background, which then needs a shader.
    pub atmosphere: bool,
    /// The fog scatters the lights.
    pub scatter: bool,
    /// The shaders can read cascaded shadow maps.
    pub cascades: bool,
    pub shows_environment: bool,
    pub shows_backdrop: bool,
    pub has_ground: bool,
    /// The output pass draws to the caller's image.
    pub is_external: bool,
    pub mirrored: bool,
    /// The `color` layer is written too.
    pub has_linear: bool,
    pub film: Option<FilmContent>,
    /// The view's glass refracts. In a refraction view, further glass only tints.
    pub refraction: bool,
    pub is_refraction_view: bool,
    /// It is the refraction view of traced glass, and leaves out all that rays can meet.
    pub is_beside_paths: bool,
    /// One of the `TONE_*` constants.
    pub tone_map: u32,
    pub exposure: f32,
    pub dither: bool,
    pub see_through: bool,
    /// The premultiplied background. With an `untoned_background` its alpha is 0, so a pixel's alpha is its coverage.
    pub background: Vec4,
    /// The background with its own alpha, if the output pass keeps it out of the tone map.
    pub untoned_background: Option<Vec4>,
    pub untoned_backdrop: bool,
    pub fog_color: Vec3,
}

impl PassConfig {
    pub fn new(
        device: &Capabilities,
        scene: &PreparedScene,
        desc: &ViewDesc,
        in_view: &[&Primitive],
        splat_tile: u32,
        warnings: &mut Vec<String>,
    ) -> Self {
        let (source, refraction, is_refraction_view) =
            (scene.source, scene.has_glass && desc.behind.is_none(), desc.behind.is_some());
        let is_beside_paths = is_refraction_view && scene.tracing.glass;
        let background = desc.plain_background();
        let (gamma, possible_oit) =
            (source.color_space == ColorSpace::Gamma, possible_oit(scene, refraction));
        let sees =
            |phase| in_view.iter().any(|primitive| primitive.phase(scene.transparency, refraction) == phase);
        let samples = samples_on(device, desc.samples, possible_oit, warnings);
        let external = scene.external.filter(|_| !desc.is_target);
        let is_float = external.is_some_and(|external| external.encoding == EXTERNAL_FLOAT);
        let (half_size, _) = desc.camera.projection(desc.size, source.pixel_center);
        let brightest = if gamma { 1.0 } else { 65504.0 };
        let mut config = Self {
            attachments: AttachmentsDesc {
                size: desc.size,
                samples,
                gamma,
                blends_in_32_bits: scene.sorts_exactly,
                is_target: desc.is_target,
                has_opaque_depth: is_refraction_view
                    || scene.splats > 0
                    || scene.reads_opaque_depth(scene.primitives.iter()),
            },
            color_target: ColorTarget::Intermediate,
            oit: if sees(RenderPhase::Oit) { possible_oit } else { OitMode::None },
            possible_oit,
            splat_tile: if scene.splats > 0 { splat_tile } else { 0 },
            may_blend: scene.primitives.iter().any(|primitive| !primitive.surface.is_opaque()),
            orthographic: desc.camera.orthographic.is_some(),
            atmosphere: source.has_atmosphere(),
            scatter: scene.scatter() > 0.0,
            cascades: scene.shadowed_lights().iter().any(|light| light.kind == LightKind::Directional),
            shows_environment: desc.shows_environment,
            shows_backdrop: desc.shows_backdrop,
            is_external: external.is_some(),
            mirrored: source.handedness.sign() * half_size.x < 0.0,
            has_linear: desc.extras.linear == LinearColor::Always,
            film: match scene.subframe.count {
                _ if desc.is_target || external.is_some() || desc.extras.explained.is_some() => None,
                _ if source.bloom > 0.0 => Some(FilmContent::Radiance),
                1 => None,
                _ if source.has_lens_blur() => Some(FilmContent::Radiance),
                _ => Some(FilmContent::ToneMapped),
            },
            has_ground: scene.ground_level.is_some() && !is_beside_paths,
            is_beside_paths,
            refraction,
            is_refraction_view,
            tone_map: match source.tone_map {
                _ if desc.is_target => TONE_NONE,
                ToneMap::Neutral if !gamma => TONE_NEUTRAL,
                ToneMap::Aces if !gamma => TONE_ACES,
                _ if source.exposure != 1.0 => TONE_EXPOSURE,
                _ => TONE_NONE,
            },
            exposure: source.exposure,
            dither: source.dither && !desc.is_target && !is_float,
            see_through: background.w < 1.0,
            background: background.truncate().min(Vec3::splat(brightest)).extend(1.0) * background.w,
            untoned_background: None,
            untoned_backdrop: false,
            fog_color: source
                .fog
                .as_ref()
                .map_or(Vec3::ZERO, |fog| fog.color.resolve(source.color_space).truncate()),
        };
        if desc.skips_tone_map {
            config.untoned_background = Some(config.background).filter(|_| !is_refraction_view);
            (config.background.w, config.see_through) = (0.0, config.see_through || is_refraction_view);
        }
        config.untoned_backdrop = config.tone_map != TONE_NONE
            && config.shows_backdrop
            && scene.external_depth().is_none()
            && source.backdrop.as_ref().is_some_and(|backdrop| !backdrop.tone_mapped);
        let fog_color = config.fog_color;
        let is_only_encoded = gamma || (config.tone_map == TONE_NONE && !desc.is_target);
        if is_only_encoded && !config.has_linear && !is_float {
            config.keep_background_and_fog_alike();
        }
        let is_true_to_the_scene = config.fog_color.abs_diff_eq(fog_color, 1e-5);
        if device.quirks.skips_output_pass {
            config.skip_output_pass(scene, in_view);
        }
        if desc.extras.linear == LinearColor::IfFree
            && is_true_to_the_scene
            && config.output_pass_keeps_bytes()
        {
            (config.has_linear, config.color_target) = (true, ColorTarget::Intermediate);
        }
        config
    }

    pub fn phase(&self, scene: &PreparedScene, primitive: &Primitive) -> RenderPhase {
        primitive.phase(scene.transparency, self.refraction)
    }

    /// Whether a later pass reads the depth. If not, the scene pass need not store it, which saves bandwidth.
    pub fn reads_depth_later(&self) -> bool {
        self.oit != OitMode::None || self.splat_tile > 0
    }

    pub fn shaders_encode_srgb(&self) -> bool {
        self.color_target == ColorTarget::Picture && !self.attachments.gamma
    }

    pub fn clear_color(&self) -> Vec4 {
        if self.shaders_encode_srgb() {
            self.background.truncate().min(Vec3::ONE).map(encode_srgb).extend(1.0)
        } else if self.attachments.blends_in_32_bits {
            // Round as scene.frag rounds a surface, so that a fully fogged surface leaves no outline.
            self.background.map(|light| f32::from_bits((light.to_bits() + 0x1000) & !0x1fff))
        } else {
            self.background
        }
    }

    /// Clearing and drawing may round a colour halfway between two bytes differently, which would outline
    /// fully fogged surfaces. So the background and the fog are both quantised to 8 bits first.
    fn keep_background_and_fog_alike(&mut self) {
        if self.background == self.fog_color.extend(1.0)
            && self.fog_color.max_element() <= 1.0
            && !self.dither
        {
            let to_byte = |value: f32| (value * 255.0).round() / 255.0;
            self.fog_color = self.fog_color.map(|value| {
                if self.attachments.gamma { to_byte(value) } else { decode_srgb(to_byte(encode_srgb(value))) }
            });
            self.background = self.fog_color.extend(1.0);
        }
    }
}

fn possible_oit(scene: &PreparedScene, refraction: bool) -> OitMode {
    let is_oit = |primitive: &&Primitive| primitive.phase(scene.transparency, refraction) == RenderPhase::Oit;
    let mut primitives = scene.primitives.iter().filter(is_oit).peekable();
    // In gamma space, additive blending must clamp after each fragment.
    let gamma = scene.source.color_space == ColorSpace::Gamma;
    let needs_equation = |primitive: &Primitive| {
        !primitive.is_over_operator() || (gamma && primitive.surface.blend != Blend::Alpha)
    };
    match scene.transparency {
        _ if primitives.peek().is_none() => OitMode::None,
        Transparency::Weighted => OitMode::Weighted,
        _ => OitMode::Exact { any_blend: primitives.any(needs_equation) },
    }
}

fn samples_on(device: &Capabilities, wanted: u32, oit: OitMode, warnings: &mut Vec<String>) -> u32 {
    let (samples, cause) = match oit {
        OitMode::Exact { .. } if !device.sample_rate_shading => {
            (1, "cannot order each sample's fragments (sampleRateShading)")
        }
        _ => (choose::samples(device, wanted), "has no such sample count"),
    };
    if samples < wanted {
        warnings.push(format!("`samples` is lowered from {wanted} to {samples}: {} {cause}", device.name));
    }
    samples
}
