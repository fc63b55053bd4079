//! Fog that fills the world, and bodies of fog.

use glam::{Affine3A, DVec3};
use serde::{Deserialize, Serialize};

use super::{Color, DensityMap, Noise, Precise, space};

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

named_values! {
    /// The shape of a fog volume.
    #[derive(Default)]
    pub enum VolumeShape {
        /// Of diameter 1.
        #[default]
        Sphere = "sphere",
        /// Of side 1.
        Box = "box",
    }
}

/// Fog that fills the world.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Fog {
    /// The law of the fog. Default linear.
    pub mode: FogMode,
    /// The colour that far things take. Default 0.5 grey.
    pub color: Color,
    /// Linear fog: the distance where it begins. Above `end`, it reverses the ramp. Default 0.
    pub start: f32,
    /// Linear fog: the distance where it is full. Default 100.
    pub end: f32,
    /// Exp, exp2 and height fog: thickness per unit of length, 0 or more. Default 0.1.
    pub density: f32,
    /// Height fog: the level at which the density is `density`. Default 0.
    pub height: f32,
    /// Height fog: the density falls by a factor of e for each `1 / falloff` of height. Default 1.
    pub falloff: f32,
    /// How distance is measured. Default range.
    pub distance: FogDistance,
    /// Where the fog is computed. Default pixel.
    pub stage: FogStage,
    /// Exp and height fog, and volumes: how strongly the lights and the environment light the fog, 0 or more. Default 0.
    pub scatter: f32,
    /// Henyey-Greenstein g, between -1 and 1. Above 0, fog glows around lights. Default 0.
    pub anisotropy: f32,
    /// Whether volumes and height fog dim the light on its way to surfaces and to other fog. Default false.
    #[serde(skip_serializing_if = "super::is_default")]
    pub self_shadow: bool,
    /// Exp and height fog: breaks it into wisps. Default: none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub noise: Option<Noise>,
    #[serde(skip)]
    pub(crate) precise_height: Precise,
}

impl Default for Fog {
    fn default() -> Self {
        Self {
            mode: FogMode::Linear,
            color: Color::grey(0.5),
            start: 0.0,
            end: 100.0,
            density: 0.1,
            height: 0.0,
            falloff: 1.0,
            distance: FogDistance::Range,
            stage: FogStage::Pixel,
            scatter: 0.0,
            anisotropy: 0.0,
            self_shadow: false,
            noise: None,
            precise_height: Precise::default(),
        }
    }
}

setters!(Fog {
    with_mode => mode: (FogMode),
    with_color => color: into(Color),
    with_start => start: (f32),
    with_end => end: (f32),
    with_density => density: (f32),
    with_height => height: (f32),
    with_falloff => falloff: (f32),
    with_distance => distance: (FogDistance),
    with_stage => stage: (FogStage),
    with_scatter => scatter: (f32),
    with_anisotropy => anisotropy: (f32),
    with_self_shadow => self_shadow: (bool),
    with_noise => noise: some(Noise),
});

impl Fog {
    /// Whether its law has a density, which volumes, light and noise can work with.
    pub(crate) fn is_medium(&self) -> bool {
        matches!(self.mode, FogMode::Exp | FogMode::Height)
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

/// A body of fog, in the world's fog or alone.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct FogVolume {
    /// Default sphere.
    pub shape: VolumeShape,
    /// Thickness per unit of length, 0 or more. Default 1.
    pub density: f32,
    /// Default 0.5 grey.
    pub color: Color,
    /// The centre. Default `[0, 0, 0]`.
    pub position: [f32; 3],
    /// Degrees about the fixed X, then Y, then Z axis. Default `[0, 0, 0]`.
    pub rotation: [f32; 3],
    /// The size along each axis. Default `[1, 1, 1]`.
    #[serde(deserialize_with = "Scale::read")]
    #[cfg_attr(feature = "schema", schemars(with = "Scale"))]
    pub scale: [f32; 3],
    /// The share of the way in from its edge over which the density rises, 0 to 1. Default 0.
    #[serde(skip_serializing_if = "super::is_default")]
    pub softness: f32,
    /// Breaks it into wisps. Default: none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub noise: Option<Noise>,
    /// Multiplies the density. Default: none.
    #[serde(skip)]
    pub density_map: Option<DensityMap>,
    /// A grid that multiplies the density and fills the volume's box: a .npy file of floats, indexed
    /// z, y, x; a .vdb file; or "builtin:cloud". Default: none.
    #[serde(rename = "density_map", skip_serializing_if = "Option::is_none")]
    pub(crate) name_of_map: Option<String>,
    #[serde(skip)]
    pub(crate) precise_position: Precise,
}

impl Default for FogVolume {
    fn default() -> Self {
        Self {
            shape: VolumeShape::Sphere,
            density: 1.0,
            color: Color::grey(0.5),
            position: [0.0; 3],
            rotation: [0.0; 3],
            scale: [1.0; 3],
            softness: 0.0,
            noise: None,
            density_map: None,
            name_of_map: None,
            precise_position: Precise::default(),
        }
    }
}

setters!(FogVolume {
    with_shape => shape: (VolumeShape),
    with_density => density: (f32),
    with_color => color: into(Color),
    with_position => position: into([f32; 3]),
    with_rotation => rotation: into([f32; 3]),
    with_scale => scale: into([f32; 3]),
    with_softness => softness: (f32),
    with_noise => noise: some(Noise),
    with_density_map => density_map: some(DensityMap),
});

impl FogVolume {
    /// `noise`, if that does anything.
    pub(crate) fn active_noise(&self) -> Option<Noise> {
        self.noise.filter(|noise| noise.amount > 0.0)
    }

    /// Whether its density varies.
    pub(crate) fn is_shaped(&self) -> bool {
        self.softness > 0.0 || self.active_noise().is_some() || self.density_map.is_some()
    }

    /// `position` in double precision.
    pub(crate) fn place(&self) -> DVec3 {
        self.precise_position.of(self.position)
    }

    pub(crate) fn move_to(&mut self, place: DVec3) {
        (self.position, self.precise_position) = Precise::split(place);
    }

    /// To offsets from the world's point `origin`.
    pub(crate) fn offset_from_volume(&self, origin: DVec3) -> Affine3A {
        let matrix3 = space::rotation(self.rotation.into()) * glam::Mat3A::from_diagonal(self.scale.into());
        Affine3A { matrix3, translation: (self.place() - origin).as_vec3a() }
    }
}

/// One number for all three axes, or one for each.
#[derive(Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(untagged, expecting = "expected a number or [x, y, z]")]
pub(crate) enum Scale {
    Even(f32),
    Uneven([f32; 3]),
}

impl Scale {
    pub fn read<'de, D: serde::Deserializer<'de>>(source: D) -> Result<[f32; 3], D::Error> {
        Ok(match Self::deserialize(source)? {
            Self::Even(scale) => [scale; 3],
            Self::Uneven(scale) => scale,
        })
    }
}
