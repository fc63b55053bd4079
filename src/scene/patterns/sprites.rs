//! Textures for particles and decals. Each is clear at its edges, so it needs no clamping.

use glam::{Vec2, Vec3, Vec4};

use super::{fractal, smoothstep};

/// 0 in the middle, and 1 at the middle of each edge.
fn radius(uv: Vec2) -> f32 {
    (2.0 * uv - 1.0).length()
}

pub(super) fn glow(uv: Vec2) -> Vec4 {
    // A tight core in a wide halo, which ends without a rim.
    let r = radius(uv);
    Vec3::ONE.extend((1.0 - r * r).max(0.0).powi(2) / (1.0 + 4.0 * r * r))
}

pub(super) fn smoke(uv: Vec2) -> Vec4 {
    let warped = uv + 0.16 * (Vec2::new(fractal(uv, 4, 1), fractal(uv, 4, 2)) - 0.5);
    let billows = fractal(warped, 4, 3);
    let body =
        smoothstep(0.95, 0.1, radius(warped) + 0.7 * (0.5 - billows)) * smoothstep(0.98, 0.7, radius(uv));
    Vec3::splat(0.72 + 0.36 * billows).extend(body * (0.55 + 0.6 * billows))
}
