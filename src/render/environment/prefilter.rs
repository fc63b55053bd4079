//! Prefilters a panorama with the GGX lobe, assuming N = V (Karis 2013).
//!
//! The lobe has a narrow peak and a tail that reaches the horizon. So it is cut into rings, and each
//! ring is summed on the coarsest level of a pyramid that resolves it.

use std::f32::consts::{PI, TAU};

use glam::{Vec3, Vec4};
use rayon::prelude::*;

use super::resample::{band_area, resampled};
use crate::render::pipeline::constants::{NARROWEST_LEVEL, ROUGHNESS_LEVELS, WIDEST_LEVEL};
use crate::scene::Panorama;

/// The outer radius, in texels, of the ring that one level of the pyramid sums.
const REACH: f32 = 5.0;

/// One level of the pyramid, twice as wide as high. A texel holds radiance times area, and the area in `w`.
struct Level {
    width: usize,
    texels: Vec<Vec4>,
}

/// Returns a prefiltered map for each roughness from 1 / `ROUGHNESS_LEVELS` to 1.
pub fn blurred_levels(source: &Panorama) -> Vec<Panorama> {
    let mut pyramid = vec![Level::weighted(&resampled(source, [WIDEST_LEVEL, WIDEST_LEVEL / 2]))];
    while let Some(last) = pyramid.last().filter(|last| last.width > NARROWEST_LEVEL as usize) {
        pyramid.push(last.halved());
    }
    let blurred = |level: u32| {
        let alpha = (level as f32 / ROUGHNESS_LEVELS as f32).powi(2);
        blurred(&pyramid[(level as usize - 1).min(pyramid.len() - 1)..], alpha * alpha)
    };
    (1..=ROUGHNESS_LEVELS).into_par_iter().map(blurred).collect()
}

/// Convolves with one GGX lobe, at the size of the first level of `pyramid`.
fn blurred(pyramid: &[Level], alpha2: f32) -> Panorama {
    let lobe = |cosine: f32| cosine.max(0.0) / (0.5 * (1.0 + cosine) * alpha2 + 0.5 * (1.0 - cosine)).powi(2);
    let reach = |index: usize| {
        if index + 1 == pyramid.len() { PI } else { REACH * TAU / pyramid[index].width as f32 }
    };
    let within = |reach: f32, angle: f32| (2.0 - 2.0 * angle / reach).clamp(0.0, 1.0);
    let mut sums: Option<Level> = None;
    for (index, level) in pyramid.iter().enumerate().rev() {
        let finer = |angle| index.checked_sub(1).map_or(0.0, |finer| within(reach(finer), angle));
        let kernel = |cosine: f32| {
            let angle = cosine.min(1.0).acos();
            lobe(cosine) * (within(reach(index), angle) - finer(angle))
        };
        let mut ring = level.convolved(reach(index).min(0.5 * PI), kernel);
        sums.iter().for_each(|coarser| ring.add_enlarged(coarser));
        sums = Some(ring);
    }
    let Level { width, texels } = sums.expect("a pyramid has levels");
    let texels = texels.iter().map(|sum| sum.truncate() / sum.w).collect();
    Panorama { size: [width as u32, width as u32 / 2], texels }
}

impl Level {
    fn weighted(panorama: &Panorama) -> Self {
        let [width, height] = panorama.size.map(|side| side as usize);
        let rows = panorama.texels.chunks(width).enumerate().flat_map(|(y, row)| {
            let area = band_area(y as f32 / height as f32, (y + 1) as f32 / height as f32) / width as f32;
            row.iter().map(move |light: &Vec3| area * light.extend(1.0))
        });
        Self { width, texels: rows.collect() }
    }

    /// The four texels of a level half this wide that lie around the texel (x, y), with their bilinear weights.
    fn coarse_neighbours(width: usize, x: usize, y: usize) -> [(usize, f32); 4] {
        let (columns, rows) = (width / 2, width / 4);
        let beside = (x / 2 + columns + 2 * (x % 2) - 1) % columns;
        let beyond = (y / 2 + 2 * (y % 2)).saturating_sub(1).min(rows - 1);
        [(x / 2, y / 2, 9.0), (beside, y / 2, 3.0), (x / 2, beyond, 3.0), (beside, beyond, 1.0)]
            .map(|(x, y, sixteenths)| (y * columns + x, sixteenths / 16.0))
    }

    /// Downsamples by splatting each texel bilinearly, so that a sun does not shift.
    fn halved(&self) -> Self {
        let mut texels = vec![Vec4::ZERO; self.texels.len() / 4];
        for (index, texel) in self.texels.iter().enumerate() {
            for (coarse, share) in Self::coarse_neighbours(self.width, index % self.width, index / self.width)
            {
                texels[coarse] += share * texel;
            }
        }
        Self { width: self.width / 2, texels }
    }

    fn add_enlarged(&mut self, coarser: &Self) {
        self.texels.par_chunks_mut(self.width).enumerate().for_each(|(y, row)| {
            for (x, texel) in row.iter_mut().enumerate() {
                for (coarse, share) in Self::coarse_neighbours(self.width, x, y) {
                    *texel += share * coarser.texels[coarse];
                }
            }
        });
    }

    /// `kernel` takes the cosine between two texels, and is 0 beyond the angle `reach`. All the texels
    /// of a row have their neighbours at the same angles, so one weight serves the whole row.
    fn convolved(&self, reach: f32, kernel: impl Fn(f32) -> f32 + Sync) -> Self {
        let (width, step, min_cosine) = (self.width, TAU / self.width as f32, reach.cos());
        let latitude = |y: usize| ((y as f32 + 0.5) * step).sin_cos();
        let shift_cosines: Vec<_> = (0..=width / 2).map(|shift| (shift as f32 * step).cos()).collect();
        let twice: Vec<_> = self.texels.chunks(width).map(|row| row.repeat(2)).collect();
        let mut texels = vec![Vec4::ZERO; self.texels.len()];
        texels.par_chunks_mut(width).enumerate().for_each(|(y, sums)| {
            let (ring, height) = latitude(y);
            for (other, row) in twice.iter().enumerate() {
                let (other_ring, other_height) = latitude(other);
                let cosines =
                    shift_cosines.iter().map(|cosine| height * other_height + ring * other_ring * cosine);
                for (shift, cosine) in cosines.take_while(|&cosine| cosine > min_cosine).enumerate() {
                    // At 0 and 180 degrees, the left and right neighbours are the same texel.
                    let weight = kernel(cosine) * if shift % (width / 2) == 0 { 0.5 } else { 1.0 };
                    for ((sum, left), right) in sums.iter_mut().zip(&row[width - shift..]).zip(&row[shift..])
                    {
                        *sum += weight * (left + right);
                    }
                }
            }
        });
        Self { width, texels }
    }
}
