//! Fog that fills the world, and bodies of fog.

use std::ops::Bound::Excluded;

use glam::{Affine3A, DVec3};
use serde::{Deserialize, Serialize};

use self::FogMode::{Exp, Exp2, Height, Linear};
use super::limits::MAGNITUDE;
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
        /// Above 0, lit fog glows toward a light; below 0, away from it. It is Henyey-Greenstein's g, between
        /// -1 and 1. Default 0.
        anisotropy: f32 = 0.0 => with_anisotropy(f32),
            range(Between(Excluded(-1.0), Excluded(1.0), "above -1 and below 1")), slider(-0.95, 0.95);
        /// Whether volumes and height fog dim the light on its way to surfaces and to other fog. Default false.
        #[serde(skip_serializing_if = "super::keys::is_default")]
        self_shadow: bool = false => with_self_shadow(bool);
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

keys! {
    /// A body of fog, in the world's fog or alone.
    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
    #[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
    #[serde(default, deny_unknown_fields)]
    pub struct FogVolume {
        /// A grid that multiplies the density. Default: none.
        #[serde(skip)]
        pub density_map: Option<DensityMap> = None => with_density_map(DensityMap),
        /// A grid that multiplies the density and fills the volume's box: a .npy file of floats, indexed
        /// z, y, x; a .vdb file; "builtin:cloud"; or "builtin:cumulus". Default: none.
        #[serde(rename = "density_map", skip_serializing_if = "Option::is_none")]
        pub(crate) name_of_map: Option<String> = None,
        #[serde(skip)]
        pub(crate) precise_position: Precise = Precise::default(),
    }
    keys {
        /// The shape, which is as large as the mesh of that name. Default sphere.
        shape: VolumeShape = VolumeShape::Sphere => with_shape(VolumeShape);
        /// Thickness per unit of length, 0 or more. Default 1.
        density: f32 = 1.0 => with_density(f32), range(NotNegative), unit(PerLength), log_slider(400.0);
        /// The colour of this body of fog. Default 0.5 grey.
        color: Color = Color::grey(0.5) => with_color(impl Into<Color>);
        /// The volume's centre. Default `[0, 0, 0]`.
        position: [f32; 3] = [0.0; 3] => with_position(impl Into<[f32; 3]>), unit(Length);
        /// Degrees about the fixed X, then Y, then Z axis. Default `[0, 0, 0]`.
        rotation: [f32; 3] = [0.0; 3] => with_rotation(impl Into<[f32; 3]>), unit(Degrees);
        /// The size along each axis. Default `[1, 1, 1]`.
        #[serde(deserialize_with = "Scale::read")]
        #[cfg_attr(feature = "schema", schemars(with = "Scale"))]
        scale: [f32; 3] = [1.0; 3] => with_scale(impl Into<[f32; 3]>), unit(Length);
        /// The share of the way in from its edge over which the density rises, 0 to 1. Default 0.
        #[serde(skip_serializing_if = "super::keys::is_default")]
        softness: f32 = 0.0 => with_softness(f32), range(Fraction);
        /// Breaks it into wisps. Default: none.
        #[serde(skip_serializing_if = "Option::is_none")]
        noise: Option<Noise> = None => with_noise(Noise);
    }
}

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

    /// The transform from the volume's own space to world space, relative to `origin`.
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
