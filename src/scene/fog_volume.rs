//! Bodies of fog.

use glam::{Affine3A, DVec3, Vec3};
use serde::{Deserialize, Serialize};

use super::keys::is_default;
use super::medium::{ANISOTROPIES, is_grey};
use super::{Bounds, Color, ColorMap, DensityMap, Fog, Medium, Noise, Precise, space};

const USUAL_FPS: f32 = 24.0;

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

named_values! {
    /// Where a volume's grids lie.
    #[derive(Default)]
    pub enum Placement {
        /// They fill the volume's box.
        #[default]
        Box = "box",
        /// They keep their own transform and size, and the volume's transform is applied after that.
        File = "file",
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
        /// A grid that multiplies the density: a .npy or .npz file, indexed z, y, x; a .vdb file; or "builtin:" and cloud,
        /// cumulus, smoke or flames. %04d in a file's name stands for the frame's number. Default: none.
        #[serde(rename = "density_map", skip_serializing_if = "Option::is_none")]
        pub(crate) name_of_map: Option<String> = None,
        /// The name of that grid, in a .vdb or .npz file that has several. Default "density".
        #[serde(skip_serializing_if = "Option::is_none")]
        pub(crate) density_grid: Option<String> = None,
        /// A grid of temperatures, which glows as a black body does. Default: none.
        #[serde(skip)]
        pub temperature_map: Option<DensityMap> = None => with_temperature_map(DensityMap),
        /// A grid of temperatures, which glows as a black body does. It is named as `density_map` is. Default: none.
        #[serde(rename = "temperature_map", skip_serializing_if = "Option::is_none")]
        pub(crate) name_of_temperatures: Option<String> = None,
        /// The name of that grid, in a .vdb or .npz file that has several. Default "temperature".
        #[serde(skip_serializing_if = "Option::is_none")]
        pub(crate) temperature_grid: Option<String> = None,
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
        /// Multiplies the density in each channel. Default `[1, 1, 1]`.
        #[serde(skip_serializing_if = "is_grey")]
        extinction: [f32; 3] = [1.0; 3] => with_extinction(impl Into<[f32; 3]>), range(NotNegative);
        /// The fraction of the stopped light that is scattered. Default: 4 times `fog.scatter`.
        #[serde(skip_serializing_if = "Option::is_none")]
        albedo: Option<[f32; 3]> = None => with_albedo(impl Into<[f32; 3]>), range(NotNegative);
        /// Henyey-Greenstein's g, between -1 and 1. Default: `fog.anisotropy`.
        #[serde(skip_serializing_if = "Option::is_none")]
        anisotropy: Option<f32> = None => with_anisotropy(f32), range(ANISOTROPIES), slider(-0.95, 0.95);
        /// The volume's centre. Default `[0, 0, 0]`.
        position: [f32; 3] = [0.0; 3] => with_position(impl Into<[f32; 3]>), unit(Length);
        /// Degrees about the fixed X, then Y, then Z axis. Default `[0, 0, 0]`.
        rotation: [f32; 3] = [0.0; 3] => with_rotation(impl Into<[f32; 3]>), unit(Degrees);
        /// The size along each axis. Default `[1, 1, 1]`.
        #[serde(deserialize_with = "Scale::read")]
        #[cfg_attr(feature = "schema", schemars(with = "Scale"))]
        scale: [f32; 3] = [1.0; 3] => with_scale(impl Into<[f32; 3]>), unit(Length);
        /// The share of the way in from its edge over which the density rises, 0 to 1. Default 0.
        #[serde(skip_serializing_if = "is_default")]
        softness: f32 = 0.0 => with_softness(f32), range(Fraction);
        /// Breaks it into wisps. Default: none.
        #[serde(skip_serializing_if = "Option::is_none")]
        noise: Option<Noise> = None => with_noise(Noise);
        /// Whether the grids fill the volume's box, or keep their own transform and size. Default box.
        #[serde(skip_serializing_if = "is_default")]
        placement: Placement = Placement::Box => with_placement(Placement);
        /// The frames a second of a numbered sequence of grids. Default 24.
        #[serde(skip_serializing_if = "is_usual_fps")]
        fps: f32 = USUAL_FPS => with_fps(f32), range(NotNegative), slider(0.0, 60.0);
        /// Turns each value of `density_map` into a colour and a share of the density. It is a palette's name, or rows of
        /// value, r, g, b and share. Default: none.
        #[serde(skip_serializing_if = "Option::is_none")]
        color_map: Option<ColorMap> = None => with_color_map(impl Into<ColorMap>);
        /// The lights shade the colours of `color_map`, as if each level of the grid were a surface. Default false.
        #[serde(skip_serializing_if = "is_default")]
        shaded: bool = false => with_shaded(bool);
        /// The kelvins of the hottest cell of `temperature_map`. Default: that cell's value if it is above 500, and else 2200.
        #[serde(skip_serializing_if = "Option::is_none")]
        temperature: Option<f32> = None => with_temperature(f32), range(Positive), slider(1000.0, 8000.0);
        /// How bright the fire is. At 1, its hottest gas is as bright as white over a hundredth of the volume's longest side.
        /// Default 1.
        #[serde(skip_serializing_if = "is_one")]
        glow: f32 = 1.0 => with_glow(f32), range(NotNegative), log_slider(100.0);
    }
}

fn is_usual_fps(fps: &f32) -> bool {
    *fps == USUAL_FPS
}

fn is_one(number: &f32) -> bool {
    *number == 1.0
}

impl FogVolume {
    /// `fog` gives the defaults.
    pub(crate) fn medium(&self, fog: Option<&Fog>) -> Medium {
        let (scatter, anisotropy) = fog.map_or((0.0, 0.0), |fog| (fog.scatter, fog.anisotropy));
        Medium {
            extinction: self.extinction.into(),
            albedo: self.albedo.map_or(Vec3::splat(4.0 * scatter), Vec3::from),
            anisotropy: self.anisotropy.unwrap_or(anisotropy),
        }
    }

    pub(crate) fn maps(&self) -> impl Iterator<Item = &DensityMap> {
        self.density_map.iter().chain(&self.temperature_map)
    }

    /// `temperature`, or its default.
    pub(crate) fn hottest(&self) -> f32 {
        let in_kelvins = self.temperature_map.as_ref().map(|map| map.0.range[1]).filter(|&peak| peak > 500.0);
        self.temperature.or(in_kelvins).unwrap_or(2200.0)
    }

    /// The box that holds the volume in every frame, in its own space.
    pub(crate) fn own_bounds(&self) -> Bounds {
        let of_files =
            self.maps().filter(|_| self.placement == Placement::File).map(|map| map.0.lasting_bounds);
        of_files.reduce(Bounds::union).filter(|bounds| !bounds.is_empty()).unwrap_or(Bounds::UNIT)
    }

    /// The same in the world's axes, relative to `origin`.
    pub(crate) fn lasting_bounds(&self, origin: DVec3) -> Bounds {
        self.own_bounds().transformed(&self.offset_from_volume(origin))
    }

    /// `noise`, if that does anything.
    pub(crate) fn active_noise(&self) -> Option<Noise> {
        self.noise.filter(|noise| noise.amount > 0.0)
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
