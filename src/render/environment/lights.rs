//! Importance-samples an environment map by luminance, to give directions for occlusion rays.

use std::f32::consts::PI;

use glam::{Vec2, Vec3};
use rayon::prelude::*;

use super::resample::band_area;
use crate::render::pipeline::constants::TABLE_SIDE;
use crate::scene::{Panorama, luminance};

/// The table of directions, and the luminance of `map` summed over the sphere.
pub fn table(map: &Panorama) -> (Panorama, f32) {
    let [width, height] = map.size.map(|side| side as usize);
    let row = |y: usize| map.texels[y * width..][..width].iter().map(|&light| f64::from(luminance(light)));
    let area = |y: usize| {
        4.0 * PI * band_area(y as f32 / height as f32, (y + 1) as f32 / height as f32) / width as f32
    };
    let rows: Vec<_> =
        (0..height).into_par_iter().map(|y| row(y).sum::<f64>() * f64::from(area(y))).collect();
    let direction = |index: u32| {
        // Roberts's R2 sequence, any run of which is evenly distributed.
        let point = [3_242_174_889_u32, 2_447_445_413]
            .map(|stride| index.wrapping_mul(stride) as f64 / 2_f64.powi(32));
        let y = where_sum_reaches(rows.iter().copied(), point[0]);
        let x = where_sum_reaches(row((y as usize).min(height - 1)), point[1]);
        // Within a row, even steps of height are even steps of area.
        let [top, bottom] = [y.floor(), y.floor() + 1.0].map(|edge| (PI * edge / height as f32).cos());
        Panorama::direction(Vec2::new(
            x / width as f32,
            (top + y.fract() * (bottom - top)).clamp(-1.0, 1.0).acos() / PI,
        ))
    };
    let texels: Vec<Vec3> = (1..=TABLE_SIDE * TABLE_SIDE).into_par_iter().map(direction).collect();
    (Panorama { size: [TABLE_SIDE; 2], texels }, rows.iter().sum::<f64>() as f32)
}

/// Inverts the CDF of `weights`: returns the fractional index at which their sum reaches `share` of the total.
fn where_sum_reaches(weights: impl Iterator<Item = f64> + Clone, share: f64) -> f32 {
    let mut left = share * weights.clone().sum::<f64>();
    for (index, weight) in weights.enumerate() {
        if left < weight {
            return index as f32 + (left / weight) as f32;
        }
        left -= weight;
    }
    0.5
}
