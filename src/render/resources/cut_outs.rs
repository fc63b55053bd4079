//! Repairs the mip levels of an alpha-tested texture: no dark fringes, and no thinning with distance.

use glam::{FloatExt, UVec4, Vec2};
use rayon::prelude::*;

use super::texels::Level;

/// The strides of Roberts's R2 sequence, which spreads points evenly over a square.
const SCATTER: Vec2 = Vec2::new(0.754_877_7, 0.569_840_3);

/// Dilates colour into transparent texels, which are mostly black and would bleed in when filtered. Each
/// takes the colour of its neighbours, or else that of the next smaller mip level.
pub fn colour_clear_texels(levels: &mut [Level]) {
    for index in (1..levels.len()).rev() {
        let (level, smaller) = (&levels[index - 1], &levels[index]);
        if level.texels.iter().all(|texel| texel[3] > 0) {
            continue;
        }
        levels[index - 1] = Level::by_rows(level.size, |y, row| {
            row.copy_from_slice(&level.texels[y * row.len()..][..row.len()]);
            for (x, texel) in row.iter_mut().enumerate().filter(|(_, texel)| texel[3] == 0) {
                let [r, g, b, _] = colour_around(level, x, y).unwrap_or_else(|| {
                    let [width, height] = smaller.size.map(|side| side as usize);
                    smaller.texels[(y / 2).min(height - 1) * width + (x / 2).min(width - 1)]
                });
                *texel = [r, g, b, 0];
            }
        });
    }
}

/// The alpha-weighted mean of a 3x3 neighbourhood, or `None` if it is fully transparent.
fn colour_around(level: &Level, x: usize, y: usize) -> Option<[u8; 4]> {
    let [width, height] = level.size.map(|side| side as usize);
    let around = |place: usize, side: usize| {
        [if place == 0 { side - 1 } else { place - 1 }, place, if place + 1 == side { 0 } else { place + 1 }]
    };
    let mut sum = UVec4::ZERO;
    for row in around(y, height) {
        for column in around(x, width) {
            let [r, g, b, a] = level.texels[row * width + column].map(u32::from);
            sum += UVec4::new(r, g, b, 1) * a;
        }
    }
    (sum.w > 0).then(|| ((sum + sum.w / 2) / sum.w).to_array().map(|value| value as u8))
}

/// Preserves alpha-test coverage: the same fraction of texels reaches `threshold` in each mip level.
pub fn keep_coverage(levels: &mut Vec<Level>, threshold: u8) {
    // Smaller mip levels have too few texels to represent the coverage.
    levels.truncate(levels.partition_point(|level| level.texels.len() >= 64).max(1));
    let passing = levels[0].texels.iter().filter(|texel| texel[3] >= threshold).count();
    let coverage = passing as f64 / levels[0].texels.len() as f64;
    if coverage == 0.0 || coverage == 1.0 {
        return;
    }
    for level in &mut levels[1..] {
        let wanted = (coverage * level.texels.len() as f64).round() as usize;
        remap_alpha(level, wanted, threshold.into());
    }
}

/// Remaps the alphas so that the `wanted` highest reach `threshold`.
fn remap_alpha(level: &mut Level, wanted: usize, threshold: f32) {
    let mut counts = [0; 256];
    level.texels.iter().for_each(|texel| counts[usize::from(texel[3])] += 1);
    let (mut pivot, mut above) = (255, 0);
    while pivot > 0 && above + counts[pivot] < wanted {
        above += counts[pivot];
        pivot -= 1;
    }
    // A fine pattern averages to the same alpha everywhere, so ties are broken by dithering.
    let share_of_ties = (wanted - above) as f32 / counts[pivot].max(1) as f32;
    let (width, pivot) = (level.size[0] as usize, pivot as f32);
    for (index, texel) in level.texels.to_mut().iter_mut().enumerate() {
        let alpha = f32::from(texel[3]);
        let bent = if alpha > pivot {
            threshold + (255.0 - threshold) * (alpha - pivot) / (255.0 - pivot)
        } else if alpha < pivot {
            (threshold - 1.0) * alpha / pivot
        } else {
            let scatter = Vec2::new((index % width) as f32, (index / width) as f32).dot(SCATTER).fract();

            threshold + if scatter < share_of_ties { 8.0 } else { -8.0 }
        };
        texel[3] = bent.round() as u8;
    }
}

/// The highest level of detail at which filtering preserves the alpha-test coverage.
pub fn last_filtered_level(levels: &[Level], threshold: u8) -> f32 {
    const PROBES: u32 = 1 << 14;
    let passing = |alpha: &dyn Fn(Vec2) -> f32| {
        let places = (0..PROBES).map(|probe| (SCATTER.as_dvec2() * f64::from(probe)).fract().as_vec2());
        places.filter(|&place| alpha(place) >= f32::from(threshold)).count() as f32 / PROBES as f32
    };
    let coverage = passing(&|place| bilinear_alpha(&levels[0], place));
    let changes_coverage = |pair: &[Level]| {
        let between =
            passing(&|place| bilinear_alpha(&pair[0], place).midpoint(bilinear_alpha(&pair[1], place)));
        let smaller = passing(&|place| bilinear_alpha(&pair[1], place));
        (between - coverage).abs().max((smaller - coverage).abs())
            > 0.08 * coverage.min(1.0 - coverage) + 0.002
    };
    levels.par_windows(2).position_first(changes_coverage).map_or(f32::MAX, |level| level as f32)
}

fn bilinear_alpha(level: &Level, place: Vec2) -> f32 {
    let [width, height] = level.size;
    let place = place * Vec2::new(width as f32, height as f32) + 0.5;
    let alpha = |x: u32, y: u32| {
        let (x, y) = ((place.x as u32 + x + width - 1) % width, (place.y as u32 + y + height - 1) % height);
        f32::from(level.texels[y as usize * width as usize + x as usize][3])
    };
    let row = |y| alpha(0, y).lerp(alpha(1, y), place.x.fract());
    row(0).lerp(row(1), place.y.fract())
}
