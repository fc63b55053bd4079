//! The cheapest set of passes that gives a view's picture.

use glam::{Vec3, Vec4};

use super::{Batches, Inventory, Kind, Lane};
use crate::gpu::{Capabilities, choose};
use crate::render::constants::{LAYERS_ANY, LAYERS_NONE, LAYERS_OVER, LAYERS_WEIGHTED};
use crate::scene::{
    Blend, Camera, ColorSpace, Scene, Target, ToneMap, Transparency, decode_srgb, encode_srgb,
};

/// What one view is asked for: the picture, or a target.
pub struct Subject {
    pub name: String,
    pub size: [u32; 2],
    pub camera: Camera,
    /// Straight alpha.
    pub background: Vec4,
    pub samples: u32,
    pub is_target: bool,
}

impl Subject {
    pub fn picture(inventory: &Inventory, size: [u32; 2]) -> Self {
        let scene = inventory.scene;
        let background = scene.background_or_default().resolve(scene.color_space);
        Self {
            name: "the picture".into(),
            size,
            camera: inventory.camera.clone(),
            background,
            samples: scene.samples,
            is_target: false,
        }
    }

    pub fn name_of(target: &Target) -> String {
        format!("target `{}`", target.name)
    }

    pub fn target(scene: &Scene, index: usize) -> Self {
        let target = &scene.targets[index];
        let framing = || scene.framing_camera(target.size[0] as f32 / target.size[1] as f32);
        Self {
            name: Self::name_of(target),
            size: target.size,
            camera: target.camera.clone().or(scene.camera.clone()).unwrap_or_else(framing),
            background: target.background.unwrap_or(scene.background_or_default()).resolve(scene.color_space),
            samples: target.samples.unwrap_or(scene.samples),
            is_target: true,
        }
    }
}

impl Lane {
    pub fn of(kind: &Kind, transparency: Transparency) -> Self {
        match transparency {
            _ if kind.surface.is_opaque() => Self::Opaque,
            Transparency::Exact => Self::Layered,
            Transparency::Weighted if kind.lies_over() => Self::Layered,
            _ => Self::Ordered,
        }
    }
}

/// What the output pass lays over the scene.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layers {
    None,
    Weighted,
    /// `any_blend` makes each fragment carry its equation.
    Exact {
        any_blend: bool,
    },
}

impl Layers {
    pub fn constant(self) -> u32 {
        match self {
            Self::None => LAYERS_NONE,
            Self::Weighted => LAYERS_WEIGHTED,
            Self::Exact { any_blend: false } => LAYERS_OVER,
            Self::Exact { any_blend: true } => LAYERS_ANY,
        }
    }
}

pub struct Plan {
    pub size: [u32; 2],
    pub samples: u32,
    pub layers: Layers,
    /// What `layers` would be with all of the scene in view.
    pub possible_layers: Layers,
    pub may_blend: bool,
    /// The scene is drawn straight into the picture's bytes, and there is no output pass.
    pub direct: bool,
    /// And its shaders encode sRGB as the output pass would. A CPU driver's sRGB target is slower.
    pub encodes: bool,
    /// The background is seen through fog, so it needs a shader.
    pub atmosphere: bool,
    pub gamma: bool,
    pub tone_map: bool,
    pub dither: bool,
    pub see_through: bool,
    pub is_target: bool,
    /// Premultiplied.
    pub background: Vec4,
    pub fog_color: Vec3,
}

impl Plan {
    pub fn new(
        device: &Capabilities,
        inventory: &Inventory,
        subject: &Subject,
        batches: &Batches,
        warnings: &mut Vec<String>,
    ) -> Self {
        let scene = inventory.scene;
        let gamma = scene.color_space == ColorSpace::Gamma;
        let is_layered = |kind: &&Kind| Lane::of(kind, inventory.transparency) == Lane::Layered;
        let mut layered = inventory.kinds.iter().filter(is_layered).peekable();
        let possible_layers = match inventory.transparency {
            _ if layered.peek().is_none() => Layers::None,
            Transparency::Weighted => Layers::Weighted,
            // In gamma, light that is added must be clamped after each fragment.
            _ => Layers::Exact {
                any_blend: layered
                    .any(|kind| !kind.lies_over() || (gamma && kind.surface.blend != Blend::Alpha)),
            },
        };
        let layers = if batches.layered.is_empty() { Layers::None } else { possible_layers };
        let brightest = if gamma { 1.0 } else { 65504.0 };
        let background = subject.background.truncate().min(Vec3::splat(brightest));
        let mut plan = Self {
            size: subject.size,
            samples: samples_on(device, subject.samples, possible_layers, warnings),
            layers,
            possible_layers,
            may_blend: inventory.kinds.iter().any(|kind| !kind.surface.is_opaque()),
            direct: false,
            encodes: false,
            atmosphere: scene.has_atmosphere(),
            gamma,
            tone_map: scene.tone_map == ToneMap::Neutral && !gamma && !subject.is_target,
            dither: scene.dither && !subject.is_target,
            see_through: subject.background.w < 1.0,
            is_target: subject.is_target,
            background: background.extend(1.0) * subject.background.w,
            fog_color: scene
                .fog
                .as_ref()
                .map_or(Vec3::ZERO, |fog| fog.color.resolve(scene.color_space).truncate()),
        };
        let needs_output =
            plan.samples > 1 || layers != Layers::None || plan.see_through || plan.tone_map || plan.is_target;
        plan.direct =
            !needs_output && (gamma || (!plan.dither && plan.blends_well_in_bytes(inventory, batches)));
        plan.encodes = plan.direct && !gamma && batches.ordered.is_empty();
        if gamma || !(plan.tone_map || plan.is_target) {
            plan.keep_background_and_fog_alike();
        }
        plan
    }

    /// What the scene pass clears to.
    pub fn clear_color(&self) -> Vec4 {
        if self.encodes { self.background.min(Vec4::ONE).map(encode_srgb) } else { self.background }
    }

    /// An sRGB target clamps and rounds after each blend, where linear colour should do neither.
    /// That cannot show if nothing exceeds white, and each layer covers enough to fade the
    /// rounding errors of those beneath it.
    fn blends_well_in_bytes(&self, inventory: &Inventory, batches: &Batches) -> bool {
        let kind = |batch: &super::Batch| &inventory.kinds[batch.kind];
        let covers = |kind: &Kind| {
            let even_alpha =
                kind.surface.color_map.is_none() && kind.part.geometry.vertices.colors.is_empty();
            kind.surface.blend == Blend::Alpha
                && !kind.surface.transmits
                && even_alpha
                && kind.surface.color.alpha() >= 0.25
        };
        let within_white =
            |kind: &Kind| kind.peak(inventory.scene, &inventory.lights).is_some_and(|peak| peak <= 1.001);
        let air_within_white =
            !self.atmosphere && self.background.max_element().max(self.fog_color.max_element()) <= 1.0;
        batches.ordered.is_empty()
            || (air_within_white
                && batches.ordered.iter().map(kind).all(covers)
                && batches.all().map(kind).all(within_white))
    }

    /// Clearing and drawing may round a colour halfway between two bytes differently, which
    /// would outline what is lost in the fog. So both get a colour that is a byte already.
    fn keep_background_and_fog_alike(&mut self) {
        if self.background == self.fog_color.extend(1.0)
            && self.fog_color.max_element() <= 1.0
            && !self.dither
        {
            let to_byte = |value: f32| (value * 255.0).round() / 255.0;
            self.fog_color = self.fog_color.map(|value| {
                if self.gamma { to_byte(value) } else { decode_srgb(to_byte(encode_srgb(value))) }
            });
            self.background = self.fog_color.extend(1.0);
        }
    }
}

fn samples_on(device: &Capabilities, wanted: u32, layers: Layers, warnings: &mut Vec<String>) -> u32 {
    let (samples, cause) = match layers {
        Layers::Exact { .. } if !device.sample_rate_shading => {
            (1, "cannot order each sample's fragments (sampleRateShading)")
        }
        _ => (choose::samples(device, wanted), "has no such sample count"),
    };
    if samples < wanted {
        warnings.push(format!("`samples` is lowered from {wanted} to {samples}: {} {cause}", device.name));
    }
    samples
}
