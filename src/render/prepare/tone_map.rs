//! The tone maps of `color_space.glsl`, which explains them, for the one colour that no shader sees: the clear colour.

use glam::{Mat3, Vec3};

use crate::render::pipeline::constants::{TONE_ACES, TONE_NEUTRAL, TONE_NONE};

pub fn tone_mapped(color: Vec3, tone_map: u32, exposure: f32) -> Vec3 {
    let exposed = (color * exposure).min(Vec3::splat(1e9));
    match tone_map {
        TONE_NONE => color,
        TONE_NEUTRAL => pbr_neutral(exposed),
        TONE_ACES => aces(exposed),
        _ => exposed,
    }
}

fn pbr_neutral(color: Vec3) -> Vec3 {
    const FRESNEL: f32 = 0.04;
    const KNEE: f32 = 0.8 - FRESNEL;
    const DESATURATION: f32 = 0.15;
    let darkest = color.min_element().min(2.0 * FRESNEL);
    let color = color - (darkest - darkest * darkest / (4.0 * FRESNEL));
    let peak = color.max_element().max(KNEE);
    let new_peak = 1.0 - (1.0 - KNEE).powi(2) / (peak + 1.0 - 2.0 * KNEE);
    Vec3::splat(new_peak).lerp(color * (new_peak / peak), (DESATURATION * (peak - new_peak) + 1.0).recip())
}

fn aces(color: Vec3) -> Vec3 {
    const TO_CURVE: [f32; 9] =
        [0.59719, 0.07600, 0.02840, 0.35458, 0.90834, 0.13383, 0.04823, 0.01566, 0.83777];
    const FROM_CURVE: [f32; 9] =
        [1.60475, -0.10208, -0.00327, -0.53108, 1.10813, -0.07276, -0.07367, -0.00605, 1.07602];
    let x = Mat3::from_cols_array(&TO_CURVE) * (color / 0.6);
    let curve = (x * (x + 0.0245786) - 0.000090537) / (x * (0.983729 * x + 0.432951) + 0.238081);
    (Mat3::from_cols_array(&FROM_CURVE) * curve).clamp(Vec3::ZERO, Vec3::ONE)
}
