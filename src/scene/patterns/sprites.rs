//! Textures for particles and decals. Each is clear at its edges, so it needs no clamping.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3, Vec4};

use super::functions::{fractal, noise, smoothstep};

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

/// A flipbook of four by four frames that loops: a pale tongue, through which turbulence rises.
pub(super) fn flame(sheet: Vec2) -> Vec4 {
    let (cell, uv) = ((sheet * 4.0).floor(), (sheet * 4.0).fract());
    let (time, height) = ((4.0 * cell.y + cell.x) / 16.0, 1.0 - uv.y);
    let rising = Vec2::new(uv.x, 0.55 * uv.y + time);
    let sway = (fractal(rising, 3, 1) - 0.5) * (0.15 + 0.75 * height);
    let width = 0.36 * (smoothstep(0.0, 0.28, height) * (1.0 - height)).sqrt() + 1e-3;
    let body = 1.0 - (uv.x - 0.5 + sway).abs() / width;
    let heat = body - (0.15 + 1.25 * height) * fractal(rising, 5, 2);
    let within_frame = smoothstep(0.02, 0.22, height) * smoothstep(0.0, 0.1, uv.min(1.0 - uv).min_element());
    let core = smoothstep(0.0, 0.7, heat);
    Vec3::new(1.0, 0.7 + 0.3 * core, 0.5 + 0.5 * core).extend(smoothstep(-0.08, 0.3, heat) * within_frame)
}

/// A conifer that stands on the bottom edge.
pub(super) fn pine(uv: Vec2) -> Vec4 {
    const TIERS: f32 = 15.0;
    let (aside, needles) = ((uv.x - 0.5).abs(), fractal(uv, 32, 1));
    // Boughs droop away from the trunk.
    let down = uv.y - 0.55 * aside + 0.5 * aside * aside + 0.035 * (fractal(uv, 12, 2) - 0.5);
    let tier = down * TIERS + if uv.x < 0.5 { 0.0 } else { 0.4 };
    let length = 0.7 + 0.3 * noise(tier.floor() + 2.0, uv.x.round());
    let reach = (0.012 + 0.56 * down) * length * (0.45 + 0.55 * (1.0 - tier.fract().abs()).sqrt());
    let crown = smoothstep(0.0, 0.006, reach - aside + 0.16 * (needles - 0.55) * down.max(0.0).sqrt());
    let crown = crown * smoothstep(0.76, 0.73, down) * smoothstep(0.01, 0.03, uv.y);
    let trunk = smoothstep(0.0, 0.003, 0.02 * uv.y - aside) * smoothstep(1.0, 0.995, uv.y);
    let green = Vec3::new(0.2, 0.33, 0.22) * (0.5 + 0.7 * needles + 0.3 * (1.0 - tier.fract().abs()));
    Vec3::new(0.3, 0.22, 0.16).lerp(green, crown).extend(crown.max(trunk) * smoothstep(0.5, 0.48, aside))
}

/// A white blot with a ragged rim and splashes.
pub(super) fn stain(uv: Vec2) -> Vec4 {
    let r = radius(uv);
    let blot = smoothstep(0.62, 0.5, r + 0.9 * (fractal(uv, 5, 4) - 0.5));
    let splashes = smoothstep(0.0, 0.03, fractal(uv, 18, 5) - 0.52 - 0.27 * r);
    Vec3::ONE.extend(blot.max(splashes) * (0.7 + 0.3 * fractal(uv, 10, 6)) * smoothstep(0.98, 0.85, r))
}

/// A magic circle in white lines: rings, a band of marks, and a star of seven points.
pub(super) fn rune(uv: Vec2) -> Vec4 {
    let (point, r) = (2.0 * uv - 1.0, radius(uv));
    let rings = [0.92, 0.87, 0.7, 0.26].map(|ring| (r - ring).abs());
    let chords =
        (0..7).map(|side| (point.dot(Vec2::from_angle(side as f32 * TAU / 7.0)) - 0.44).abs().max(r - 0.7));
    let around = (point.to_angle() / TAU + 0.5) * 42.0;
    let slant = 24.0 * (noise(around.floor(), 1.0) - 0.5).clamp(-0.2, 0.2);
    let mark = ((around.fract() - 0.5 + slant * (r - 0.785)).abs() * 0.11).max((r - 0.785).abs() - 0.04);
    let distance = chords.chain(rings).fold(mark, f32::min);
    let halo = 0.22 * (-distance * 40.0).exp();
    Vec3::ONE.extend((smoothstep(0.011, 0.004, distance) + halo) * smoothstep(0.995, 0.95, r))
}
