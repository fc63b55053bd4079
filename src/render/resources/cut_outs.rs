//! Repairs the mip levels of a texture with holes: no dark fringes, and no thinning with distance.

use glam::{UVec4, Vec2};

use super::mips::Level;

/// Filtering mixes in the colour of clear texels, which is mostly black. So each takes the colour
/// of the texels around it, or else that of the next smaller level.
pub fn colour_clear_texels(levels: &mut [Level]) {
    for index in (1..levels.len()).rev() {
        let [level, smaller] = levels.get_disjoint_mut([index - 1, index]).expect("two levels");
        let ([width, height], [smaller_width, smaller_height]) =
            (level.size.map(|side| side as usize), smaller.size.map(|side| side as usize));
        let around = |place: usize, side: usize| {
            [
                if place == 0 { side - 1 } else { place - 1 },
                place,
                if place + 1 == side { 0 } else { place + 1 },
            ]
        };
        for (y, x) in (0..height).flat_map(|y| (0..width).map(move |x| (y, x))) {
            if level.texels[y * width + x][3] > 0 {
                continue;
            }
            let mut sum = UVec4::ZERO;
            for row in around(y, height) {
                for column in around(x, width) {
                    let [r, g, b, a] = level.texels[row * width + column].map(u32::from);
                    sum += UVec4::new(r, g, b, 1) * a;
                }
            }
            let [r, g, b, _] = match sum.w {
                0 => {
                    smaller.texels
                        [(y / 2).min(smaller_height - 1) * smaller_width + (x / 2).min(smaller_width - 1)]
                }
                weight => ((sum + weight / 2) / weight).to_array().map(|value| value as u8),
            };
            level.texels.to_mut()[y * width + x] = [r, g, b, 0];
        }
    }
}

/// Averaging pulls alpha under `threshold`. This lets the same share of texels pass at each level.
pub fn keep_coverage(levels: &mut Vec<Level>, threshold: u8) {
    // Fewer texels than this cannot hold a share.
    levels.truncate(levels.partition_point(|level| level.texels.len() >= 64).max(1));
    let passing = levels[0].texels.iter().filter(|texel| texel[3] >= threshold).count();
    let coverage = passing as f64 / levels[0].texels.len() as f64;
    if coverage == 0.0 || coverage == 1.0 {
        return;
    }
    for level in &mut levels[1..] {
        let wanted = (coverage * level.texels.len() as f64).round() as usize;
        let_pass(level, wanted, threshold.into());
    }
}

/// Bends the alphas so that the `wanted` highest reach `threshold`.
fn let_pass(level: &mut Level, wanted: usize, threshold: f32) {
    let mut counts = [0; 256];
    level.texels.iter().for_each(|texel| counts[usize::from(texel[3])] += 1);
    let (mut pivot, mut above) = (255, 0);
    while pivot > 0 && above + counts[pivot] < wanted {
        above += counts[pivot];
        pivot -= 1;
    }
    // A fine pattern averages to one alpha everywhere, so ties are settled by an even scatter.
    let share_of_ties = (wanted - above) as f32 / counts[pivot].max(1) as f32;
    let (width, pivot) = (level.size[0] as usize, pivot as f32);
    for (index, texel) in level.texels.to_mut().iter_mut().enumerate() {
        let alpha = f32::from(texel[3]);
        let bent = if alpha > pivot {
            threshold + (255.0 - threshold) * (alpha - pivot) / (255.0 - pivot)
        } else if alpha < pivot {
            (threshold - 1.0) * alpha / pivot
        } else {
            let scatter = Vec2::new((index % width) as f32, (index / width) as f32)
                .dot(Vec2::new(0.754_877_7, 0.569_840_3))
                .fract();

            threshold + if scatter < share_of_ties { 8.0 } else { -8.0 }
        };
        texel[3] = bent.round() as u8;
    }
}
