//! Generates mip levels on the host. A blit could neither weight by alpha nor preserve alpha-test coverage.

use std::sync::LazyLock;

use glam::Vec4;

use super::texels::{Alpha, Level, TextureUsage};
use super::{cut_outs, normal_maps};
use crate::scene::{Pixels, decode_srgb, encode_srgb};

/// Builds the mip chain, largest level first, without levels whose side exceeds `limit`. Mip levels from the
/// file are kept.
pub fn chain(
    pixels: &Pixels,
    TextureUsage { srgb, alpha, mipmaps }: TextureUsage,
    limit: u32,
) -> Vec<Level<'_>> {
    let given = [&pixels.rgba].into_iter().chain(&pixels.smaller).zip(0..);
    let size = |halvings: u32| pixels.size.map(|side| (side >> halvings).max(1));
    let mut levels: Vec<_> = given
        .map(|(rgba, halvings)| Level { size: size(halvings), texels: rgba.as_chunks().0.into() })
        .collect();
    let weighs = matches!(alpha, Alpha::Coverage | Alpha::CutOut(_))
        && levels[0].texels.iter().any(|texel| texel[3] < 255);
    let is_too_large = |level: &Level| level.size.iter().any(|&side| side > limit);
    let needs_next = |last: &&Level| last.size != [1, 1] && (mipmaps || weighs || is_too_large(last));
    let codec = Codec::new(srgb);
    while let Some(last) = levels.last().filter(needs_next) {
        levels.push(if weighs { halved::<true>(last, codec) } else { halved::<false>(last, codec) });
    }
    if weighs {
        cut_outs::colour_clear_texels(&mut levels);
        if let (Alpha::CutOut(threshold), true) = (alpha, pixels.smaller.is_empty()) {
            cut_outs::keep_coverage(&mut levels, threshold);
        }
    }
    if alpha == Alpha::NormalDeviation {
        normal_maps::store_deviations(&mut levels);
    }
    levels.drain(..levels.partition_point(is_too_large));
    levels.truncate(if mipmaps { levels.len() } else { 1 });
    levels
}

/// Lookup tables between bytes and linear values.
struct Codec {
    values: [f32; 256],
    bytes: Vec<u8>,
}

impl Codec {
    /// The encoding table's resolution, which gives several entries to each of sRGB's darkest steps.
    const STEPS: f32 = 16_320.0;

    fn new(srgb: bool) -> &'static Self {
        static SRGB: LazyLock<Codec> = LazyLock::new(|| Codec::tabulate(decode_srgb, encode_srgb));
        static PLAIN: LazyLock<Codec> = LazyLock::new(|| Codec::tabulate(|value| value, |value| value));
        if srgb { &SRGB } else { &PLAIN }
    }

    fn tabulate(decode: fn(f32) -> f32, encode: fn(f32) -> f32) -> Self {
        let bytes =
            (0..=Self::STEPS as u32).map(|step| (encode(step as f32 / Self::STEPS) * 255.0).round() as u8);
        Self { values: std::array::from_fn(|byte| decode(byte as f32 / 255.0)), bytes: bytes.collect() }
    }

    #[inline]
    fn decode<const WEIGHS: bool>(&self, [r, g, b, a]: [u8; 4]) -> Vec4 {
        let [r, g, b] = [r, g, b].map(|byte| self.values[usize::from(byte)]);
        if WEIGHS { Vec4::new(r, g, b, 1.0) * f32::from(a) } else { Vec4::new(r, g, b, a.into()) }
    }

    #[inline]
    fn encode<const WEIGHS: bool>(&self, sum: Vec4) -> [u8; 4] {
        let color = if WEIGHS { sum / sum.w.max(1e-9) } else { sum };
        let [r, g, b, _] = (color.min(Vec4::ONE) * Self::STEPS + 0.5).to_array().map(|step| step as usize);
        [self.bytes[r], self.bytes[g], self.bytes[b], (sum.w + 0.5) as u8]
    }
}

/// The texels along one axis that go into texel `index` of the next level, with their shares.
/// Where `side` is odd, neighbours share the texel between them.
fn taps(index: usize, side: usize) -> impl Iterator<Item = (usize, f32)> {
    let shares =
        [side / 2 - index.min(side / 2), side / 2, index + 1].map(|share| share as f32 / side as f32);
    let (shares, count) = match side {
        1 => ([1.0; 3], 1),
        _ if side.is_multiple_of(2) => ([0.5; 3], 2),
        _ => (shares, 3),
    };
    (2 * index..).zip(shares).take(count)
}

fn halved<const WEIGHS: bool>(level: &Level, codec: &Codec) -> Level<'static> {
    let [width, height] = level.size.map(|side| side as usize);
    Level::by_rows(level.size.map(|side| (side / 2).max(1)), |y, texels| {
        let mut row = vec![Vec4::ZERO; width];
        for (source, share) in taps(y, height) {
            for (sum, &texel) in row.iter_mut().zip(&level.texels[source * width..]) {
                *sum += share * codec.decode::<WEIGHS>(texel);
            }
        }
        if let (pairs, []) = row.as_chunks() {
            for (texel, &[left, right]) in texels.iter_mut().zip(pairs) {
                *texel = codec.encode::<WEIGHS>(0.5 * (left + right));
            }
        } else {
            for (x, texel) in texels.iter_mut().enumerate() {
                *texel =
                    codec.encode::<WEIGHS>(taps(x, width).map(|(source, share)| share * row[source]).sum());
            }
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scene::Origin;

    fn painted(size: [u32; 2], mut paint: impl FnMut(u32, u32) -> [u8; 4]) -> Pixels {
        let rgba = (0..size[0] * size[1]).flat_map(|i| paint(i % size[0], i / size[0])).collect();
        Pixels::new(size, rgba, Origin::Code)
    }

    fn chain(pixels: &Pixels, srgb: bool, alpha: Alpha) -> Vec<Level<'_>> {
        super::chain(pixels, TextureUsage { srgb, alpha, mipmaps: true }, u32::MAX)
    }

    #[test]
    fn an_even_colour_stays_at_any_size() {
        for (byte, srgb) in (0..=255).flat_map(|byte| [(byte, true), (byte, false)]) {
            let pixels = painted([13, 6], |_, _| [byte; 4]);
            let levels = chain(&pixels, srgb, Alpha::Plain);
            assert_eq!(
                levels.iter().map(|level| level.size).collect::<Vec<_>>(),
                [[13, 6], [6, 3], [3, 1], [1, 1]]
            );
            assert!(
                levels.iter().flat_map(|level| level.texels.iter()).all(|texel| *texel == [byte; 4]),
                "{byte}"
            );
        }
    }

    #[test]
    fn black_and_white_average_to_half_the_light() {
        let stripes = painted([2, 2], |x, _| if x == 0 { [0, 0, 0, 255] } else { [255; 4] });
        assert_eq!(chain(&stripes, true, Alpha::Plain)[1].texels[0], [188, 188, 188, 255]);
        assert_eq!(chain(&stripes, false, Alpha::Plain)[1].texels[0], [128, 128, 128, 255]);
    }

    #[test]
    fn clear_texels_darken_no_level() {
        let speck = painted([33, 20], |x, y| if (4..12).contains(&x) && y < 9 { [255; 4] } else { [0; 4] });
        for level in chain(&speck, true, Alpha::Coverage) {
            assert!(level.texels.iter().all(|texel| texel[..3] == [255; 3]), "{:?}", level.size);
        }
    }

    #[test]
    fn thin_cut_outs_keep_their_coverage() {
        let mut random = fastrand::Rng::with_seed(3);
        let specks = painted([256, 256], |_, _| [9, 9, 9, if random.f32() < 0.2 { 255 } else { 0 }]);
        let wires = painted([256, 256], |x, _| [9, 9, 9, if x % 4 == 0 { 255 } else { 0 }]);
        for (pixels, expected) in [(specks, 0.2), (wires, 0.25)] {
            for level in chain(&pixels, true, Alpha::CutOut(128)).iter().filter(|level| level.size[0] >= 16) {
                let coverage = level.texels.iter().filter(|texel| texel[3] >= 128).count() as f32
                    / level.texels.len() as f32;
                assert!((coverage - expected).abs() < 0.02, "{coverage} at {:?}", level.size);
            }
        }
    }
}
