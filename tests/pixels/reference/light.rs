//! The light that reaches a point, by the rules of `KHR_lights_punctual` or of Direct3D 9.

use fogbank::{ColorSpace, Light, LightKind};
use glam::DVec3;

use super::{color, vector};

pub struct Lamp {
    light: Light,
    color: DVec3,
    specular: DVec3,
}

pub struct Beam {
    /// The unit vector toward the lamp.
    pub toward: DVec3,
    pub length: f64,
    pub color: DVec3,
    pub specular: DVec3,
}

impl Lamp {
    pub fn new(light: &Light, space: ColorSpace) -> Self {
        let scaled = |given| color(given, space).truncate() * f64::from(light.intensity);
        let specular = scaled(light.specular.unwrap_or(light.color));
        Self { light: light.clone(), color: scaled(light.color), specular }
    }

    pub fn casts_shadows(&self) -> bool {
        self.light.shadows
    }

    pub fn beam_at(&self, point: DVec3) -> Beam {
        let Self { light, color, specular } = self;
        let backward = -vector(light.direction).normalize();
        if light.kind == LightKind::Directional {
            return Beam { toward: backward, length: f64::INFINITY, color: *color, specular: *specular };
        }
        let (toward, length) = (vector(light.position) - point).normalize_and_length();
        let window = light.range.map_or(1.0, |range| (1.0 - (length / f64::from(range)).powi(4)).max(0.0));
        let mut strength = match light.attenuation.map(vector) {
            Some(_) if light.range.is_some_and(|range| length > range.into()) => 0.0,
            Some(terms) => 1.0 / (terms.x + terms.y * length + terms.z * length * length),
            None => window / (length * length),
        };
        if light.kind == LightKind::Spot {
            let [inner, outer] =
                [light.inner_angle, light.outer_angle].map(|a| f64::from(a).to_radians().cos());
            let inside = ((toward.dot(backward) - outer) / (inner - outer).max(1e-12)).clamp(0.0, 1.0);
            strength *= if inside > 0.0 { inside.powf(light.falloff.map_or(2.0, f64::from)) } else { 0.0 };
        }
        Beam { toward, length, color: color * strength, specular: specular * strength }
    }
}
