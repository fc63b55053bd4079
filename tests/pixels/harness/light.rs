//! Environments to light a scene with, and pixels as linear light.

use fogbank::{Environment, EnvironmentMap, Image, Material, Shading};
use glam::DVec3;

use crate::reference::decode;

pub fn pbr() -> Material {
    Material::default().with_shading(Shading::Pbr)
}

pub fn even_environment(level: f32) -> Environment {
    Environment::default().with_map(EnvironmentMap::new(1, 1, [[level; 3]]).unwrap())
}

pub fn light_at(image: &Image, [x, y]: [u32; 2]) -> DVec3 {
    let [r, g, b, _] = image.pixel(x, y).unwrap();
    DVec3::from([r, g, b].map(|byte| decode(f64::from(byte) / 255.0)))
}

/// To within `share` of it, and half a step of a bright byte.
#[track_caller]
pub fn assert_light(image: &Image, pixel: [u32; 2], expected: DVec3, share: f64, what: &str) {
    let actual = light_at(image, pixel);
    assert!(
        (actual - expected).abs().cmple(share * expected + 0.004).all(),
        "{what}: {actual:.3} at {pixel:?}, not {expected:.3}"
    );
}
