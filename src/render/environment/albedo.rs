//! The lookup table of directional albedo, by roughness and view angle.

use std::f32::consts::{PI, TAU};
use std::sync::OnceLock;

use glam::{Vec2, Vec3};
use rayon::prelude::*;

use super::hammersley::hammersley_point;
use crate::render::pipeline::constants::TABLE_SIDE;
use crate::scene::Panorama;

const SAMPLES: u32 = 128;

/// What `directional_albedo` in the shaders reads: the cosine grows to the right, and the roughness down.
pub fn table() -> &'static Panorama {
    static TABLE: OnceLock<Panorama> = OnceLock::new();
    TABLE.get().unwrap_or_else(|| {
        let entry = |index: u32| {
            let [cosine, roughness] =
                [index % TABLE_SIDE, index / TABLE_SIDE].map(|it| it as f32 / (TABLE_SIDE - 1) as f32);
            let cosine = cosine.max(0.005);
            let (view, alpha) =
                (Vec3::new((1.0 - cosine * cosine).sqrt(), 0.0, cosine), roughness * roughness);
            ggx(view, alpha).extend(sheen(view, alpha.max(0.01)).min(1.0))
        };
        // Compute outside the lock: a rayon thread that waits may steal work that needs the lock too.
        let texels = (0..TABLE_SIDE * TABLE_SIDE).into_par_iter().map(entry).collect();
        TABLE.get_or_init(|| Panorama { size: [TABLE_SIDE; 2], texels })
    })
}

fn on_sphere(turn: f32, z: f32) -> Vec3 {
    (Vec2::from_angle(TAU * turn) * (1.0 - z * z).max(0.0).sqrt()).extend(z)
}

/// The split-sum factors of f0 and f90, by visible-normal sampling (Dupuy and Benyoub 2023) with Smith's
/// height-correlated masking.
fn ggx(view: Vec3, alpha: f32) -> Vec2 {
    let stretch = Vec3::new(alpha, alpha, 1.0);
    let (stretched, lambda) =
        ((view * stretch).normalize(), |way: Vec3| 0.5 * ((way * stretch).length() / way.z - 1.0));
    let samples = (0..SAMPLES).map(|index| {
        let point = hammersley_point(index, SAMPLES);
        let half =
            ((on_sphere(point.y, 1.0 - point.x * (1.0 + stretched.z)) + stretched) * stretch).normalize();
        let light = (-view).reflect(half);
        let unshadowed =
            if light.z > 0.0 { (1.0 + lambda(view)) / (1.0 + lambda(view) + lambda(light)) } else { 0.0 };
        let fresnel = (1.0 - view.dot(half)).powi(5);
        unshadowed * Vec2::new(1.0 - fresnel, fresnel)
    });
    samples.sum::<Vec2>() / SAMPLES as f32
}

/// The directional albedo of `sheen_lobe` in `shaders/lib/layers.glsl`.
fn sheen(view: Vec3, alpha: f32) -> f32 {
    let t = (1.0 - alpha).powi(2);
    let [a, b, c, d, e] = [
        (21.5473, 25.3245),
        (3.82987, 3.32435),
        (0.19823, 0.16801),
        (-1.9776, -1.27393),
        (-4.32054, -4.85967),
    ]
    .map(|(rough, smooth): (f32, f32)| rough + t * (smooth - rough));
    let fit = |x: f32| a / (1.0 + b * x.powf(c)) + d * x + e;
    let middle = fit(0.5);
    let lambda =
        |cosine: f32| if cosine < 0.5 { fit(cosine) } else { 2.0 * middle - fit(1.0 - cosine) }.exp();
    let masking = 1.0 + lambda(view.z);
    let samples = (0..SAMPLES).map(|index| {
        // The lobe is symmetric about the plane of the view direction and the normal, so only one half is sampled.
        let point = hammersley_point(index, SAMPLES);
        let light = on_sphere(0.5 * point.y, point.x);
        let fibres = (2.0 + 1.0 / alpha) / TAU
            * (1.0 - (view + light).normalize().z.powi(2)).max(0.0).powf(0.5 / alpha);
        fibres * (1.0 / ((masking + lambda(light.z)) * 4.0 * view.z * light.z)).min(1.0) * light.z
    });
    samples.sum::<f32>() * 2.0 * PI / SAMPLES as f32
}
