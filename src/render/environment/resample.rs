//! Changes a panorama's size and keeps its energy.

use std::f32::consts::PI;

use glam::Vec3;
use rayon::prelude::*;

use crate::scene::Panorama;

/// The share of the sphere between two heights of a panorama, which count from 0 to 1.
pub fn band_area(top: f32, bottom: f32) -> f32 {
    (0.5 * PI * (top + bottom)).sin() * (0.5 * PI * (bottom - top)).sin()
}

/// Each new texel is the mean of the part of the sphere that it covers.
pub fn resampled(source: &Panorama, size: [u32; 2]) -> Panorama {
    let columns = overlaps(source.size[0], size[0], |left, right| right - left);
    let rows = overlaps(source.size[1], size[1], band_area);
    let mut texels = vec![Vec3::ZERO; size[0] as usize * size[1] as usize];
    texels.par_chunks_mut(size[0] as usize).zip(rows).for_each(|(row, sources)| {
        for (y, row_share) in sources {
            let source = &source.texels[y * source.size[0] as usize..];
            for (texel, sources) in row.iter_mut().zip(&columns) {
                *texel += row_share * sources.iter().map(|&(x, share)| share * source[x]).sum::<Vec3>();
            }
        }
    });
    Panorama { size, texels }
}

/// For each of `new` cells, the `old` ones that it overlaps, with their shares of it.
fn overlaps(old: u32, new: u32, measure: impl Fn(f32, f32) -> f32) -> Vec<Vec<(usize, f32)>> {
    // Count in units of 1 / (old * new), so that every cell boundary is an integer.
    let at = |steps: u32| steps as f32 / (old * new) as f32;
    let of_cell = |cell: u32| {
        let (start, end) = (cell * old, (cell + 1) * old);
        let part = |other: u32| measure(at(start.max(other * new)), at(end.min((other + 1) * new)));
        let others = start / new..end.div_ceil(new);
        let total: f32 = others.clone().map(part).sum();
        others.map(|other| (other as usize, part(other) / total)).collect()
    };
    (0..new).map(of_cell).collect()
}
