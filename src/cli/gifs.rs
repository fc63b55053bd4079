//! Encodes frames as a GIF.
//!
//! All frames share one palette, and the dither is ordered. A pixel's result therefore depends only on its colour
//! and its position, so whatever stands still in the scene stands still in the GIF.

use std::io::Cursor;

use fogbank::Image;
use image::{ImageFormat, ImageReader};
use quantette::color_map::{IndexedColorMap, NearestNeighborColorMap};
use quantette::deps::palette::Srgb;
use quantette::wu::{BinnerU8x3, WuU8x3};
use quantette::{PaletteBuf, PaletteCounts, PaletteSize};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

/// One more index is kept for clear pixels.
const MAX_COLORS: u8 = 255;
/// Bounds the memory of each thread's cache of dither patterns.
const MAX_PATTERNS: usize = 1 << 19;
const BAYER: [[usize; 4]; 4] = [[0, 8, 2, 10], [12, 4, 14, 6], [3, 11, 1, 9], [15, 7, 13, 5]];

/// The number of opaque pixels of each colour.
type Histogram = FxHashMap<[u8; 3], u64>;

/// A frame that waits for the palette.
pub struct GifFrame {
    /// The picture is kept as a PNG, which takes a fraction of the memory.
    png: Vec<u8>,
    histogram: Histogram,
}

impl GifFrame {
    pub fn new(picture: &Image) -> Self {
        let mut histogram = Histogram::default();
        for run in picture.rgba().as_chunks::<4>().0.chunk_by(|a, b| a == b) {
            if let Some(color) = opaque_color(run[0]) {
                *histogram.entry(color).or_default() += run.len() as u64;
            }
        }
        let mut png = picture.to_png();
        png.shrink_to_fit();
        Self { png, histogram }
    }
}

/// A GIF's pixel is either clear or opaque.
fn opaque_color([r, g, b, a]: [u8; 4]) -> Option<[u8; 3]> {
    (a >= 128).then_some([r, g, b])
}

#[derive(Default)]
pub struct Gif {
    pngs: Vec<Vec<u8>>,
    histogram: Histogram,
}

impl Gif {
    pub fn add(&mut self, frame: GifFrame) {
        self.pngs.push(frame.png);
        frame
            .histogram
            .into_iter()
            .for_each(|(color, count)| *self.histogram.entry(color).or_default() += count);
    }

    /// The file's bytes. There must be a frame.
    pub fn encode(self, fps: f64) -> Result<Vec<u8>, gif::EncodingError> {
        let palette = palette_of(self.histogram);
        let frames: Vec<_> = (self.pngs.into_par_iter())
            .map_init(|| Dither::new(&palette), |dither, png| dither.frame(&png))
            .collect();
        let colors: Vec<_> = palette.into_iter().flatten().chain([255; 3]).collect();
        let mut encoder = gif::Encoder::new(Vec::new(), frames[0].width, frames[0].height, &colors)?;
        encoder.set_repeat(gif::Repeat::Infinite)?;
        for (frame, number) in frames.into_iter().zip(0_u32..) {
            let [start, end] = [number, number + 1].map(|number| (f64::from(number) * 100.0 / fps).round());
            encoder.write_lzw_pre_encoded_frame(&gif::Frame { delay: (end - start) as u16, ..frame })?;
        }
        encoder.into_inner()
    }
}

fn palette_of(histogram: Histogram) -> Vec<[u8; 3]> {
    if histogram.is_empty() {
        return vec![[0; 3]];
    }
    if histogram.len() <= MAX_COLORS.into() {
        return histogram.into_keys().collect();
    }
    // A plain background keeps its exact colour, and so is not dithered.
    let total = histogram.values().sum::<u64>();
    let (common, others): (Vec<_>, Vec<_>) =
        histogram.into_iter().partition(|&(_, count)| count > total / 20);
    // The quantizer adds up the counts in 32 bits.
    let weighed =
        |(color, count): (_, u64)| (Srgb::from(color), count.div_ceil(total.div_ceil(1 << 31)) as u32);
    let (colors, counts) = others.into_iter().map(weighed).unzip();
    let counts: PaletteCounts<Srgb<u8>> = PaletteCounts::new(colors, counts).expect("the sum fits");
    // With the usual bins, a picture of fog fills too few of them for a whole palette.
    let bins = WuU8x3::run_palette_counts(&counts, BinnerU8x3::<64, 64, 64>::new()).expect("it has colours");
    let quantized = bins.palette(PaletteSize::from_u8_clamped(MAX_COLORS - common.len() as u8)).into_vec();
    common.into_iter().map(|(color, _)| color).chain(quantized.into_iter().map(Into::into)).collect()
}

/// Pattern dithering: an ordered dither that suits a palette whose colours are unevenly spaced.
struct Dither<'a> {
    palette: &'a [[u8; 3]],
    nearest: NearestNeighborColorMap<Srgb<u8>, u8, 3>,
    patterns: FxHashMap<[u8; 3], [u8; 16]>,
}

impl<'a> Dither<'a> {
    fn new(palette: &'a [[u8; 3]]) -> Self {
        let colors =
            PaletteBuf::new(palette.iter().copied().map(Srgb::from).collect()).expect("it has 1 to 255");
        Self { palette, nearest: NearestNeighborColorMap::new(colors), patterns: FxHashMap::default() }
    }

    fn frame(&mut self, png: &[u8]) -> gif::Frame<'static> {
        let mut reader = ImageReader::with_format(Cursor::new(png), ImageFormat::Png);
        reader.no_limits();
        let picture = reader.decode().expect("it was encoded here").into_rgba8();
        let clear = self.palette.len() as u8;
        let index = |(x, y, pixel): (u32, u32, &image::Rgba<u8>)| {
            opaque_color(pixel.0)
                .map_or(clear, |color| self.pattern(color)[BAYER[y as usize % 4][x as usize % 4]])
        };
        let indices: Vec<_> = picture.enumerate_pixels().map(index).collect();
        let (width, height) = (picture.width() as u16, picture.height() as u16);
        let transparent = indices.contains(&clear).then_some(clear);
        let mut frame = gif::Frame::from_indexed_pixels(width, height, indices, transparent);
        frame.dispose = gif::DisposalMethod::Background;
        frame.make_lzw_pre_encoded();
        frame
    }

    /// Sixteen palette indices whose colours average to about `color`, from the darkest to the lightest.
    fn pattern(&mut self, color: [u8; 3]) -> &[u8; 16] {
        if self.patterns.len() >= MAX_PATTERNS {
            self.patterns.clear();
        }
        self.patterns.entry(color).or_insert_with(|| {
            let mut error = [0_i32; 3];
            let mut pattern = std::array::from_fn(|_| {
                // Half of the error is enough, and keeps far-off colours out of the pattern.
                let wanted = [0, 1, 2].map(|it| (i32::from(color[it]) + error[it] / 2).clamp(0, 255) as u8);
                let index = self.nearest.palette_index(&wanted.into());
                let chosen = self.palette[usize::from(index)];
                error = [0, 1, 2].map(|it| error[it] + i32::from(color[it]) - i32::from(chosen[it]));
                index
            });
            pattern.sort_by_key(|&index| {
                let [r, g, b] = self.palette[usize::from(index)].map(u32::from);
                3 * r + 6 * g + b
            });
            pattern
        })
    }
}
