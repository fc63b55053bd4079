//! The built-in fire: tongues of flame, and the smoke that rises from them.

use glam::{UVec3, Vec3};
use rayon::prelude::*;

use super::patterns::smoothstep;

/// Both grids have these cells, which suit a box of 2 by 4 by 2.
const SIZE: UVec3 = UVec3::new(96, 192, 96);

/// Temperatures, as fractions of the greatest.
pub fn flames() -> ([u32; 3], Vec<f32>) {
    grid(|point| {
        if point.y > 2.3 {
            return 0.0;
        }
        // Rising gas is drawn out upward, and swirls the more the higher it has come.
        let stretched = point * Vec3::new(3.4, 1.5, 3.4);
        let swirled = point + (0.06 + 0.2 * point.y) * vector_noise(stretched, 3);
        let radius = swirled.with_y(0.0).length() / (0.6 - 0.2 * swirled.y).max(0.05);
        let fuel = 1.0 - radius * radius - 0.42 * swirled.y
            + 0.55 * fractal_noise(swirled * Vec3::new(5.0, 1.7, 5.0), 3);
        // Fuel burns where it meets the air, so a flame is a thin sheet around a cooler core.
        let sheet = (-((fuel - 0.3) / 0.1).powi(2)).exp();
        let heat = smoothstep(-0.1, 0.3, fuel) * (0.8 + 0.2 * sheet);
        heat * (1.0 - 0.07 * point.y) * smoothstep(-0.25, 0.1, point.y)
    })
}

/// Densities from 0 to 1.
pub fn smoke() -> ([u32; 3], Vec<f32>) {
    grid(|point| {
        if point.y < 0.7 {
            return 0.0;
        }
        let swirled = point + 0.3 * vector_noise(point * 1.5 + 7.0, 2);
        let radius = swirled.with_y(0.0).length() / (0.2 + 0.13 * point.y);
        let billows = 1.0 - radius + 0.75 * fractal_noise(swirled * 3.2, 4);
        let inside = smoothstep(1.0, 0.8, point.with_y(0.0).abs().max_element());
        inside
            * smoothstep(0.05, 0.4, billows)
            * smoothstep(0.7, 2.0, point.y)
            * smoothstep(4.0, 3.0, point.y)
    })
}

/// `value` is given each cell's centre, from the middle of the box's bottom.
fn grid(value: impl Fn(Vec3) -> f32 + Sync) -> ([u32; 3], Vec<f32>) {
    let cell = |index: u32| UVec3::new(index, index / SIZE.x, index / (SIZE.x * SIZE.y)) % SIZE;
    let centre = |index| (cell(index).as_vec3() + 0.5) * 2.0 / SIZE.x as f32 - Vec3::new(1.0, 0.0, 1.0);
    (SIZE.into(), (0..SIZE.element_product()).into_par_iter().map(|index| value(centre(index))).collect())
}

fn vector_noise(point: Vec3, octaves: u32) -> Vec3 {
    [0.0, 17.3, 41.9].map(|shift| fractal_noise(point + shift, octaves)).into()
}

/// Value noise of about -1 to 1.
fn fractal_noise(point: Vec3, octaves: u32) -> f32 {
    let octave = |point: Vec3| {
        let (first, along) =
            (point.floor().as_ivec3().as_uvec3(), point.fract_gl().map(|it| smoothstep(0.0, 1.0, it)));
        let corner = |x, y, z| {
            let key = first.wrapping_add(UVec3::new(x, y, z)).wrapping_mul(UVec3::new(
                0x9e37_79b1,
                0x85eb_ca6b,
                0xc2b2_ae35,
            ));
            let key = key.x ^ key.y ^ key.z;
            (key ^ key >> 15).wrapping_mul(0x2c1b_3c6d).cast_signed() as f32 / 2_147_483_648.0
        };
        let mix = |from: f32, to: f32, along: f32| from + (to - from) * along;
        let in_row = |y, z| mix(corner(0, y, z), corner(1, y, z), along.x);
        let in_slice = |z| mix(in_row(0, z), in_row(1, z), along.y);
        mix(in_slice(0), in_slice(1), along.z)
    };
    (0..octaves)
        .map(|index| (1 << index) as f32)
        .map(|scale| octave(point * scale + 3.7 * scale) / scale)
        .sum::<f32>()
        * 0.7
}
