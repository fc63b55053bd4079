//! Lights.

use std::ops::Bound::{Excluded, Included};

use glam::{Affine3A, DVec3, Vec3, Vec3A};
use serde::{Deserialize, Serialize};

use self::LightKind::{Directional, Point, Spot};
use super::{Color, ColorSpace, Precise};

named_values! {
    /// The shape of a light's beam.
    #[derive(Default)]
    pub enum LightKind {
        /// Parallel rays from far away, like the sun's.
        #[default]
        Directional = "directional",
        /// Shines all around and falls with the square of the distance.
        Point = "point",
        /// A point light confined to a cone.
        Spot = "spot",
    }
}

keys! {
    /// A light. Point and spot lights fall off as in `KHR_lights_punctual`, or with
    /// `attenuation` as in Direct3D.
    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
    #[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
    #[serde(default, deny_unknown_fields)]
    pub struct Light {
        #[serde(skip)]
        pub(crate) precise_position: Precise = Precise::default(),
    }
    keys by LightKind {
        /// The shape of the beam. Default directional.
        kind: LightKind = Directional => with_kind(LightKind);
        /// Directional and spot: the way the light travels; not zero. Default `[0, -1, 0]`.
        direction: [f32; 3] = [0.0, -1.0, 0.0] => with_direction(impl Into<[f32; 3]>),
            used_by(&[Directional, Spot]);
        /// Point and spot: where the light is. Default `[0, 0, 0]`.
        position: [f32; 3] = [0.0; 3] => with_position(impl Into<[f32; 3]>),
            unit(Length), used_by(&[Point, Spot]);
        /// Point and spot: the distance at which the light has faded out, above 0. Default: endless.
        #[serde(skip_serializing_if = "Option::is_none")]
        range: Option<f32> = None => with_range(f32), range(Positive), unit(Length), used_by(&[Point, Spot]);
        /// Point and spot: `[a, b, c]` makes the light fall off as 1 / (a + b·d + c·d²) up to `range`, and
        /// end there. Each is 0 or more, and not all are 0. Default: the inverse square.
        #[serde(skip_serializing_if = "Option::is_none")]
        attenuation: Option<[f32; 3]> = None => with_attenuation(impl Into<[f32; 3]>),
            range(NotNegative), used_by(&[Point, Spot]);
        /// Spot: degrees from the axis where the light starts to fade, 0 to `outer_angle`. Default 0.
        inner_angle: f32 = 0.0 => with_inner_angle(f32), unit(Degrees), used_by(&[Spot]);
        /// Spot: degrees from the axis where the light ends, above 0 and up to 90. Default 45.
        outer_angle: f32 = 45.0 => with_outer_angle(f32),
            range(Between(Excluded(0.0), Included(90.0), "above 0 and at most 90 degrees from the axis")),
            unit(Degrees), used_by(&[Spot]);
        /// Spot: the exponent of the fade between the two angles, 0 or more. Default 2.
        #[serde(skip_serializing_if = "Option::is_none")]
        falloff: Option<f32> = None => with_falloff(f32), range(NotNegative), used_by(&[Spot]);
        /// The colour of the light. Default white.
        color: Color = Color::WHITE => with_color(impl Into<Color>);
        /// Scales `color` and `specular`; 0 or more. At 1, a white surface that faces the light (from
        /// 1 unit away, for point and spot lights) is white. Default 1.
        intensity: f32 = 1.0 => with_intensity(f32), range(NotNegative);
        /// The colour of the highlights. Default: `color`.
        #[serde(skip_serializing_if = "Option::is_none")]
        specular: Option<Color> = None => with_specular(impl Into<Color>);
        /// Whether opaque surfaces block the light. Default false.
        shadows: bool = false => with_shadows(bool);
        /// Whether blended surfaces, glass and particles dim and colour the light. Default false.
        #[serde(skip_serializing_if = "super::keys::is_default")]
        tinted_shadows: bool = false => with_tinted_shadows(bool);
        /// Softens its shadows: a lamp's radius, or half the sun's angle in degrees, up to 45. Default 0.
        #[serde(skip_serializing_if = "super::keys::is_default")]
        radius: f32 = 0.0 => with_radius(f32), range(NotNegative);
    }
}

impl Light {
    pub(crate) fn casts_shadows(&self) -> bool {
        self.shadows || self.tinted_shadows
    }

    /// `position` in double precision.
    pub(crate) fn place(&self) -> DVec3 {
        self.precise_position.of(self.position)
    }

    pub(crate) fn move_to(&mut self, place: DVec3) {
        (self.position, self.precise_position) = Precise::split(place);
    }

    /// `position` as an offset from the world's point `origin`.
    pub(crate) fn offset_from(&self, origin: DVec3) -> Vec3A {
        (self.place() - origin).as_vec3a()
    }

    /// `direction` as a unit vector.
    pub(crate) fn forward(&self) -> Vec3A {
        Vec3::from(self.direction).as_dvec3().normalize_or(DVec3::NEG_Y).as_vec3a()
    }

    pub(crate) fn diffuse(&self, space: ColorSpace) -> Vec3 {
        self.color.resolve(space).truncate() * self.intensity
    }

    pub(crate) fn highlight(&self, space: ColorSpace) -> Vec3 {
        self.specular.unwrap_or(self.color).resolve(space).truncate() * self.intensity
    }

    /// A model's own light, carried along with the model. It is scaled with the model too, so
    /// that the model looks the same at any size.
    pub(crate) fn carried(&self, offset_from_model: &Affine3A, origin: DVec3) -> Self {
        let scale = offset_from_model.matrix3.as_dmat3().determinant().abs().cbrt() as f32;
        let direction = offset_from_model.transform_vector3(self.direction.into());
        let gain = if self.kind == LightKind::Directional { 1.0 } else { scale * scale };
        let offset = offset_from_model.transform_point3(self.position.into());
        let (position, precise_position) = Precise::split(origin + offset.as_dvec3());
        Self {
            position,
            precise_position,
            direction: direction.normalize_or(Vec3::NEG_Y).into(),
            range: self.range.map(|range| range * scale),
            intensity: self.intensity * gain,
            ..self.clone()
        }
    }
}
