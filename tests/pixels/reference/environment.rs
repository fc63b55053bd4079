//! Light from an environment map, integrated over the hemisphere at each shaded point.

use std::f64::consts::{PI, TAU};
use std::sync::Mutex;

use fogbank::{Environment, EnvironmentMap};
use glam::{DMat3, DVec2, DVec3, dvec2};

/// The number of directions in each integral. It suits maps without small bright spots.
const SAMPLES: u32 = 128;

/// The radiance that arrives from a direction.
type Radiance = fn(DVec3) -> DVec3;

/// An `EnvironmentMap` does not give its texels back, so the function that painted it is remembered here.
static KNOWN: Mutex<Vec<(EnvironmentMap, Radiance)>> = Mutex::new(Vec::new());

/// An environment that both the library and the reference can draw.
pub fn environment(radiance: Radiance) -> Environment {
    let environment = painted_environment(128, radiance);
    KNOWN.lock().unwrap().push((environment.map.clone(), radiance));
    environment
}

/// `light` is given each texel's direction, by the manual's formula.
pub fn painted_environment(width: u32, light: impl Fn(DVec3) -> DVec3) -> Environment {
    let texels = (0..width * width / 2).map(|index| {
        let [u, v] = [index % width, 2 * (index / width)].map(|place| f64::from(place) / f64::from(width));
        let (longitude, from_top) =
            ((u + 0.5 / f64::from(width) - 0.5) * TAU, (v + 1.0 / f64::from(width)) * PI);
        let direction =
            DVec3::new(longitude.cos() * from_top.sin(), from_top.cos(), longitude.sin() * from_top.sin());
        light(direction).as_vec3().to_array()
    });
    Environment::default()
        .with_map(EnvironmentMap::new(width, width / 2, texels.collect::<Vec<_>>()).unwrap())
}

#[derive(Clone)]
pub struct EnvironmentLight {
    radiance: Radiance,
    map_from_world: DMat3,
    intensity: f64,
    is_visible: bool,
}

impl EnvironmentLight {
    pub fn new(environment: &Environment) -> Self {
        assert!(!environment.occlusion, "the reference has no occlusion");
        let known = KNOWN.lock().unwrap().iter().find(|(map, _)| *map == environment.map).cloned();
        Self {
            radiance: known.expect("make the map with `reference::environment`").1,
            map_from_world: DMat3::from_rotation_y(-f64::from(environment.rotation).to_radians()),
            intensity: environment.intensity.into(),
            is_visible: environment.visible,
        }
    }

    /// The colour of the skybox, which `intensity` does not scale.
    pub fn background(&self, direction: DVec3) -> Option<DVec3> {
        self.is_visible.then(|| (self.radiance)(self.map_from_world * direction.normalize()))
    }

    pub fn radiance(&self, direction: DVec3) -> DVec3 {
        self.intensity * (self.radiance)(self.map_from_world * direction)
    }

    /// The radiance of a white Lambertian surface: the irradiance over pi.
    pub fn diffuse(&self, normal: DVec3) -> DVec3 {
        let frame = tangent_frame(normal);
        mean(|point| self.radiance(frame * direction(point.x.sqrt(), point.y)))
    }

    pub fn mean_radiance(&self) -> DVec3 {
        mean(|point| self.radiance(direction(2.0 * point.x - 1.0, point.y)))
    }
}

/// The mean of `value` over a Fibonacci lattice in the unit square.
pub fn mean(value: impl Fn(DVec2) -> DVec3) -> DVec3 {
    lattice().map(value).sum::<DVec3>() / f64::from(SAMPLES)
}

pub fn lattice() -> impl ExactSizeIterator<Item = DVec2> {
    let golden_ratio = 0.5 * (1.0 + 5.0_f64.sqrt());
    let point = move |index: f64| dvec2((index + 0.5) / f64::from(SAMPLES), (index * golden_ratio).fract());
    (0..SAMPLES).map(f64::from).map(point)
}

/// The unit vector with this `z`, at an azimuth of `turns` about the z axis.
pub fn direction(z: f64, turns: f64) -> DVec3 {
    (DVec2::from_angle(TAU * turns) * (1.0 - z * z).max(0.0).sqrt()).extend(z)
}

/// A rotation that takes the z axis to `normal`.
pub fn tangent_frame(normal: DVec3) -> DMat3 {
    let (tangent, bitangent) = normal.any_orthonormal_pair();
    DMat3::from_cols(tangent, bitangent, normal)
}
