//! Fog that fills the world.

use glam::{DVec3, Vec3};
use serde::{Deserialize, Serialize};

use self::FogMode::{Exp, Exp2, Height, Linear};
use super::limits::MAGNITUDE;
use super::medium::{ANISOTROPIES, is_grey};
use super::{Color, Medium, Noise, Precise};

named_values! {
    /// How `T`, the share of light that reaches the eye, falls with the distance `d`.
    #[derive(Default)]
    pub enum FogMode {
        /// `T = (end - d) / (end - start)`, clamped.
        #[default]
        Linear = "linear",
        /// `T = exp(-density · d)`.
        Exp = "exp",
        /// `T = exp(-(density · d)²)`.
        Exp2 = "exp2",
        /// Exponential fog that thins with height.
        Height = "height",
        /// No fog but the scene's volumes.
        None = "none",
    }
}

named_values! {
    /// How the distance to a surface is measured.
    #[derive(Default)]
    pub enum FogDistance {
        /// From the eye, so fog stays put as the camera turns.
        #[default]
        Range = "range",
        /// Along the view axis.
        Depth = "depth",
    }
}

named_values! {
    /// Where fog is computed.
    #[derive(Default)]
    pub enum FogStage {
        /// For each fragment.
        #[default]
        Pixel = "pixel",
        /// For each vertex; interpolated, and applied after texturing.
        Vertex = "vertex",
        /// Mixed into each vertex's colour before texturing: an old shortcut that textures break.
        VertexColor = "vertex-color",
    }
}

keys! {
    /// Fog that fills the world.
    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
    #[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
    #[serde(default, deny_unknown_fields)]
    pub struct Fog {
        #[serde(skip)]
        pub(crate) precise_height: Precise = Precise::default(),
    }
    keys by FogMode {
        /// How the fog thickens with distance. Default linear.
        mode: FogMode = FogMode::Linear => with_mode(FogMode);
        /// The colour that far things take. Default 0.5 grey.
        color: Color = Color::grey(0.5) => with_color(impl Into<Color>), used_by(&[Linear, Exp, Exp2, Height]);
        /// Linear fog: the distance where it begins. Above `end`, it reverses the ramp. Default 0.
        start: f32 = 0.0 => with_start(f32), unit(Length), slider(0.0, 1.0), used_by(&[Linear]);
        /// Linear fog: the distance where it is full. Default 100.
        end: f32 = 100.0 => with_end(f32), unit(Length), slider(0.0, 1.0), used_by(&[Linear]);
        /// Exp, exp2 and height fog: thickness per unit of length, 0 or more. Default 0.1.
        density: f32 = 0.1 => with_density(f32),
            range(NotNegative), unit(PerLength), log_slider(100.0), used_by(&[Exp, Exp2, Height]);
        /// Exp and height fog: if above 0, the distance at which 5% of the contrast is left. The density is then 3 over it.
        /// Default 0.
        #[serde(skip_serializing_if = "super::keys::is_default")]
        visibility: f32 = 0.0 => with_visibility(f32), range(NotNegative), unit(Length), log_slider(10.0), used_by(&[Exp, Height]);
        /// Exp, exp2 and height fog: multiplies the density in each channel. Default `[1, 1, 1]`.
        #[serde(skip_serializing_if = "is_grey")]
        extinction: [f32; 3] = [1.0; 3] => with_extinction(impl Into<[f32; 3]>), range(NotNegative), used_by(&[Exp, Exp2, Height]);
        /// Height fog: the level at which the density is `density`. Default 0.
        height: f32 = 0.0 => with_height(f32), unit(Length), slider(-0.25, 0.25), used_by(&[Height]);
        /// Height fog: the density falls by a factor of e for each `1 / falloff` of height. Default 1.
        falloff: f32 = 1.0 => with_falloff(f32), unit(PerLength), log_slider(200.0), used_by(&[Height]);
        /// Range measures distance from the eye, and depth measures it along the view axis. Default range.
        distance: FogDistance = FogDistance::Range => with_distance(FogDistance),
            used_by(&[Linear, Exp, Exp2, Height]);
        /// Fog is computed for each pixel, for each vertex, or mixed into the vertex colour before texturing.
        /// Default pixel.
        stage: FogStage = FogStage::Pixel => with_stage(FogStage), used_by(&[Linear, Exp, Exp2, Height]);
        /// How strongly the lights and the environment light the fog, 0 or more. It needs exp or height fog, or
        /// a volume. Default 0.
        scatter: f32 = 0.0 => with_scatter(f32), range(NotNegative), log_slider(5.0);
        /// Exp and height fog: the fraction of the stopped light that is scattered. Default: 4 times `scatter`.
        #[serde(skip_serializing_if = "Option::is_none")]
        albedo: Option<[f32; 3]> = None => with_albedo(impl Into<[f32; 3]>), range(NotNegative), used_by(&[Exp, Height]);
        /// Above 0, lit fog glows toward a light; below 0, away from it. It is Henyey-Greenstein's g, between
        /// -1 and 1. Default 0.
        anisotropy: f32 = 0.0 => with_anisotropy(f32),
            range(ANISOTROPIES), slider(-0.95, 0.95);
        /// Whether volumes and height fog dim the light on its way to surfaces and to other fog. Default false.
        #[serde(skip_serializing_if = "super::keys::is_default")]
        self_shadow: bool = false => with_self_shadow(bool);
        /// Light scatters any number of times, and lights the surfaces in the fog. It implies `self_shadow`. Default false.
        #[serde(skip_serializing_if = "super::keys::is_default")]
        multiple_scattering: bool = false => with_multiple_scattering(bool), label("scatter again");
        /// Exp and height fog: breaks it into wisps. Default: none.
        #[serde(skip_serializing_if = "Option::is_none")]
        noise: Option<Noise> = None => with_noise(Noise), used_by(&[Exp, Height]);
    }
}

impl Fog {
    /// Whether the mode defines a density at each point, which volumes, lighting and noise need.
    pub(crate) fn is_medium(&self) -> bool {
        matches!(self.mode, FogMode::Exp | FogMode::Height)
    }

    /// `density`, or what `visibility` puts in its place. The 3 is Koschmieder's, for a contrast threshold of 5%.
    pub(crate) fn density_in_effect(&self) -> f32 {
        if self.visibility > 0.0 && self.is_medium() {
            (3.0 / self.visibility).min(MAGNITUDE)
        } else {
            self.density
        }
    }

    pub(crate) fn medium(&self) -> Medium {
        Medium {
            extinction: if matches!(self.mode, Exp | Exp2 | Height) {
                self.extinction.into()
            } else {
                Vec3::ONE
            },
            albedo: self.albedo.map_or(Vec3::splat(4.0 * self.scatter), Vec3::from),
            anisotropy: self.anisotropy,
        }
    }

    /// `noise`, if that does anything.
    pub(crate) fn active_noise(&self) -> Option<Noise> {
        self.noise.filter(|noise| noise.amount > 0.0 && self.is_medium())
    }

    /// `height` in double precision.
    pub(crate) fn level(&self) -> f64 {
        self.precise_height.of([0.0, self.height, 0.0]).y
    }

    pub(crate) fn with_level(mut self, level: f64) -> Self {
        ([_, self.height, _], self.precise_height) = Precise::split(DVec3::new(0.0, level, 0.0));
        self
    }
}
