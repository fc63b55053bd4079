//! The noise and step functions that textures are painted with.

use glam::Vec2;

/// GLSL's `smoothstep`: 0 at `from` and 1 at `to`, with zero slope at both.
pub fn smoothstep(from: f32, to: f32, value: f32) -> f32 {
    let t = ((value - from) / (to - from)).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

/// Smooth value noise from 0 to 1.
pub(super) fn noise(x: f32, y: f32) -> f32 {
    repeating_noise(Vec2::new(x, y), i32::MAX, 0)
}

/// Value noise that repeats after `period` along each axis.
fn repeating_noise(Vec2 { x, y }: Vec2, period: i32, seed: u32) -> f32 {
    let corner = |right: i32, down: i32| {
        let [i, j] = [x.floor() as i32 + right, y.floor() as i32 + down].map(|n| (n % period) as u32);
        let seed = i.wrapping_mul(0x9e37_79b1) ^ j.wrapping_mul(0x85eb_ca6b) ^ seed.wrapping_mul(0xc2b2_ae35);
        ((seed ^ seed >> 15).wrapping_mul(0x2c1b_3c6d) >> 16) as f32 / 65535.0
    };
    let mix = |a: f32, b: f32, t: f32| a + (b - a) * t * t * (3.0 - 2.0 * t);
    let (s, t) = (x - x.floor(), y - y.floor());
    mix(mix(corner(0, 0), corner(1, 0), s), mix(corner(0, 1), corner(1, 1), s), t)
}

/// Fractal noise (fBm) from 0 to 1 that tiles the unit square, with `cells` largest features across it.
pub(super) fn fractal(uv: Vec2, cells: i32, seed: u32) -> f32 {
    let uv = uv.fract_gl();
    let octave = |octave: u32| {
        repeating_noise(uv * (cells << octave) as f32, cells << octave, 8 * seed + octave)
            / (2 << octave) as f32
    };
    (0..5).map(octave).sum::<f32>() * 32.0 / 31.0
}
