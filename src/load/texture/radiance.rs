//! Radiance HDR files. The `image` crate decodes their scanlines, but only in the usual order, so the
//! resolution line is read here.

use std::io::{BufRead, Read};

use image::codecs::hdr::HdrDecoder;
use image::metadata::Orientation;
use image::{DynamicImage, Rgb32FImage};

use super::size::check_size;
use crate::load::orientation::{oriented, swaps_axes};
use crate::{Error, Result};

/// The name of the writing program follows, such as `RADIANCE` or `RGBE`.
pub(super) const SIGNATURE: &[u8] = b"#?";
const MAX_HEADER_BYTES: u64 = 1 << 20;

/// A file whose header has been read.
pub(super) struct Radiance<R> {
    /// At the first scanline.
    source: R,
    /// The length of a scanline, and the number of scanlines.
    stored_size: [u32; 2],
    orientation: Orientation,
}

impl<R: BufRead> Radiance<R> {
    pub fn open(mut source: R) -> Result<Self> {
        for line in source.by_ref().take(MAX_HEADER_BYTES).split(b'\n') {
            let line = line.map_err(Error::input)?;
            let line = String::from_utf8_lossy(&line);
            if line.trim() == "FORMAT=32-bit_rle_xyze" {
                return Err(Error::input(
                    "the HDR image holds CIE XYZ colours; convert it with Radiance: `ra_xyze -r in.hdr out.hdr`",
                ));
            }
            if let Some((stored_size, orientation)) = resolution(&line) {
                check_size(stored_size)?;
                return Ok(Self { source, stored_size, orientation });
            }
        }
        Err(Error::input("the HDR image is truncated or damaged: it has no line such as `-Y 512 +X 1024`"))
    }

    pub fn size(&self) -> [u32; 2] {
        let [length, count] = self.stored_size;
        if swaps_axes(self.orientation) { [count, length] } else { [length, count] }
    }

    pub fn decode(self) -> Result<Rgb32FImage> {
        let [length, count] = self.stored_size;
        let header = format!("\n-Y {count} +X {length}\n");
        let image = HdrDecoder::new_nonstrict(header.as_bytes().chain(self.source))
            .and_then(DynamicImage::from_decoder)
            .map_err(|error| Error::input(format!("the HDR image is truncated or damaged ({error})")))?;
        Ok(oriented(image.into_rgb32f(), self.orientation))
    }
}

/// Parses a line such as `-Y 512 +X 1024`. Its first axis counts the scanlines, and Y points up.
fn resolution(line: &str) -> Option<([u32; 2], Orientation)> {
    let mut words = line.split_whitespace();
    let [slow_axis, count, fast_axis, length] = [words.next()?, words.next()?, words.next()?, words.next()?];
    let orientation = match [slow_axis, fast_axis] {
        ["-Y", "+X"] => Orientation::NoTransforms,
        ["-Y", "-X"] => Orientation::FlipHorizontal,
        ["+Y", "+X"] => Orientation::FlipVertical,
        ["+Y", "-X"] => Orientation::Rotate180,
        ["+X", "-Y"] => Orientation::Rotate90FlipH,
        ["-X", "-Y"] => Orientation::Rotate90,
        ["-X", "+Y"] => Orientation::Rotate270FlipH,
        ["+X", "+Y"] => Orientation::Rotate270,
        _ => return None,
    };
    Some(([length.parse().ok()?, count.parse().ok()?], orientation))
}
