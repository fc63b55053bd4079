//! From sRGB into the target's values, and from those to the picture's bytes.

use fogbank::{ColorSpace, Scene, ToneMap};
use glam::{DVec3, DVec4};

pub fn decode(srgb: f64) -> f64 {
    if srgb <= 0.04045 { srgb / 12.92 } else { ((srgb + 0.055) / 1.055).powf(2.4) }
}

pub fn encode(linear: f64) -> f64 {
    if linear <= 0.04045 / 12.92 { linear * 12.92 } else { linear.powf(1.0 / 2.4) * 1.055 - 0.055 }
}

/// An sRGB colour as a scene in `space` computes with it.
pub fn working(srgb: DVec4, space: ColorSpace) -> DVec4 {
    if space == ColorSpace::Linear { srgb.map(decode).with_w(srgb.w) } else { srgb }
}

/// What a screen can show of one sample.
pub fn displayed(target: DVec4, scene: &Scene) -> DVec4 {
    let linear = scene.color_space == ColorSpace::Linear;
    let mut color = target.truncate().max(DVec3::ZERO);
    if linear && scene.tone_map == ToneMap::Neutral {
        color = neutral(color);
    }
    color.extend(target.w.max(0.0)).min(DVec4::ONE)
}

/// From the mean of the displayed samples.
pub fn finish(mean: DVec4, scene: &Scene, see_through: bool) -> DVec4 {
    let (linear, color) = (scene.color_space == ColorSpace::Linear, mean.truncate());
    let alpha = if see_through { mean.w.max(color.max_element()).min(1.0) } else { 1.0 };
    let straight = if alpha > 0.0 { color / alpha } else { DVec3::ZERO };
    (if linear { straight.map(encode) } else { straight }).extend(alpha) * 255.0
}

/// The Khronos PBR Neutral tone mapper, in the letters of its specification.
fn neutral(color: DVec3) -> DVec3 {
    let (f90, kd) = (0.04, 0.15);
    let (ks, x) = (0.8 - f90, color.min_element());
    let shifted = color - if x <= 2.0 * f90 { x - x * x / (4.0 * f90) } else { f90 };
    let p = shifted.max_element();
    if p <= ks {
        return shifted;
    }
    let pn = 1.0 - (1.0 - ks) * (1.0 - ks) / (p + 1.0 - 2.0 * ks);
    let g = 1.0 / (kd * (p - pn) + 1.0);
    shifted * pn / p * g + pn * (1.0 - g)
}
