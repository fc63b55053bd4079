//! The formats of a single picture that only the command writes.

use fogbank::Image;
use image::codecs::jpeg::JpegEncoder;
use image::codecs::webp::WebPEncoder;
use image::{ExtendedColorType, ImageEncoder, ImageResult};

use super::failure::{Failure, Outcome};
use super::terminal;

/// High enough that fog shows no blocks.
const JPEG_QUALITY: u8 = 92;

pub fn jpeg(picture: &Image) -> Outcome<Vec<u8>> {
    let ([width, height], rgb) = (picture.size(), over_white(picture, "JPEG"));
    encoded(|file| {
        JpegEncoder::new_with_quality(file, JPEG_QUALITY).write_image(
            &rgb,
            width,
            height,
            ExtendedColorType::Rgb8,
        )
    })
}

/// Encodes the picture as lossless WebP.
pub fn webp(picture: &Image) -> Outcome<Vec<u8>> {
    let [width, height] = picture.size();
    encoded(|file| {
        WebPEncoder::new_lossless(file).write_image(picture.rgba(), width, height, ExtendedColorType::Rgba8)
    })
}

fn encoded(encode: impl FnOnce(&mut Vec<u8>) -> ImageResult<()>) -> Outcome<Vec<u8>> {
    let mut file = Vec::new();
    encode(&mut file).map(|()| file).map_err(|error| Failure::Other(error.to_string()))
}

pub fn is_see_through(picture: &Image) -> bool {
    picture.rgba().as_chunks().0.iter().any(|&[_, _, _, alpha]| alpha < 255)
}

/// The picture's red, green and blue over white, for a `format` that has no alpha.
pub fn over_white(picture: &Image, format: &str) -> Vec<u8> {
    if is_see_through(picture) {
        terminal::warn(format!("{format} has no alpha, so what is see-through is laid over white"));
    }
    let mix =
        |channel: u8, alpha: u8| 255 - ((u32::from(255 - channel) * u32::from(alpha) + 127) / 255) as u8;
    picture.rgba().as_chunks().0.iter().flat_map(|&[r, g, b, a]| [mix(r, a), mix(g, a), mix(b, a)]).collect()
}
