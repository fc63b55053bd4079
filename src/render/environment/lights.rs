//! Importance-samples an environment map by luminance, to give directions for occlusion rays.

use std::f32::consts::PI;

use glam::{Vec2, Vec3};
use rayon::prelude::*;

use super::resample::band_area;
use crate::render::pipeline::constants::LIGHT_TABLE_SIDE;
use crate::scene::{Panorama, luminance};

/// The table of directions, and the luminance of `map` summed over the sphere. Each texel of the table stands for
/// an equal share of the light, and neighbouring texels hold neighbouring directions.
pub fn table(map: &Panorama) -> (Panorama, f32) {
    let [width, height] = map.size.map(|side| side as usize);
    let area = |y: usize| {
        4.0 * PI * band_area(y as f32 / height as f32, (y + 1) as f32 / height as f32) / width as f32
    };
    // The cumulative distributions (CDFs) within each row, and over the rows.
    let in_rows: Vec<_> = map
        .texels
        .par_chunks(width)
        .map(|row| running_sums(row.iter().map(|&light| luminance(light))))
        .collect();
    let of_rows = running_sums(in_rows.iter().enumerate().map(|(y, sums)| sums[width - 1] * area(y)));
    let direction = |index: u32| {
        // Roberts's R2 sequence places a point in each texel, so that the directions do not line up.
        let jitter = [3_242_174_889_u32, 2_447_445_413]
            .map(|stride| index.wrapping_mul(stride) as f32 / 2_f32.powi(32));
        let texel = Vec2::new((index % LIGHT_TABLE_SIDE) as f32, (index / LIGHT_TABLE_SIDE) as f32);
        let point = (texel + Vec2::from(jitter)) / LIGHT_TABLE_SIDE as f32;
        let y = where_sum_reaches(&of_rows, point.x);
        let x = where_sum_reaches(&in_rows[(y as usize).min(height - 1)], point.y);
        // Within a row, even steps of height are even steps of area.
        let [top, bottom] = [y.floor(), y.floor() + 1.0].map(|edge| (PI * edge / height as f32).cos());
        Panorama::direction(Vec2::new(
            x / width as f32,
            (top + y.fract() * (bottom - top)).clamp(-1.0, 1.0).acos() / PI,
        ))
    };
    let texels: Vec<Vec3> = (0..LIGHT_TABLE_SIDE.pow(2)).into_par_iter().map(direction).collect();
    (Panorama { size: [LIGHT_TABLE_SIDE; 2], texels }, of_rows[height - 1])
}

fn running_sums(weights: impl Iterator<Item = f32>) -> Vec<f32> {
    let mut sum = 0.0;
    let add = |weight| {
        sum += f64::from(weight);
        sum as f32
    };
    weights.map(add).collect()
}

/// Inverts a CDF: returns the fractional index at which `sums` reaches `share` of its total.
fn where_sum_reaches(sums: &[f32], share: f32) -> f32 {
    let wanted = share.min(0.999_999) * sums[sums.len() - 1];
    let index = sums.partition_point(|&sum| sum <= wanted);
    let before = index.checked_sub(1).map_or(0.0, |index| sums[index]);
    sums.get(index).map_or(0.5, |after| index as f32 + (wanted - before) / (after - before))
}
