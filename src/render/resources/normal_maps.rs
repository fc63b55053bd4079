//! Keeps the roughness that a normal map's smaller mip levels would lose.

use glam::Vec2;

use super::texels::Level;

/// Replaces each texel's alpha with 1 minus the standard deviation, along one axis, of the normals that it averages.
/// Toksvig (2005) reads that from the length of their mean, for which 8 bits are too few.
pub fn store_deviations(levels: &mut [Level]) {
    if levels[0].texels.iter().any(|texel| texel[3] != 255) {
        levels[0].texels.to_mut().iter_mut().for_each(|texel| texel[3] = 255);
    }
    for index in 1..levels.len() {
        let (finer, level) = (&levels[index - 1], &levels[index]);
        let [width, height] = finer.size.map(|side| side as usize);
        levels[index] = Level::by_rows(level.size, |y, row| {
            row.copy_from_slice(&level.texels[y * row.len()..][..row.len()]);
            for (x, texel) in row.iter_mut().enumerate() {
                let child = |[dx, dy]: [usize; 2]| {
                    finer.texels[(2 * y + dy).min(height - 1) * width + (2 * x + dx).min(width - 1)]
                };
                texel[3] = 255 - deviation([[0, 0], [1, 0], [0, 1], [1, 1]].map(child)).round() as u8;
            }
        });
    }
}

/// The variance within four texels and that between them add up. The result is in 255ths.
fn deviation(texels: [[u8; 4]; 4]) -> f32 {
    let tilts = texels.map(|[x, y, ..]| 2.0 * Vec2::new(x.into(), y.into()));
    let mean = tilts.iter().sum::<Vec2>() / 4.0;
    let between: f32 = tilts.iter().map(|tilt| tilt.distance_squared(mean) / 2.0).sum();
    let within: f32 = texels.iter().map(|texel| f32::from(255 - texel[3]).powi(2)).sum();
    ((between + within) / 4.0).sqrt()
}
