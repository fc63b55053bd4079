//! Decodes the GPU formats that DDS and KTX2 files have in common, one mip level of one face at a time.

use std::cmp::Ordering;
use std::io::Read;

use dds::{ColorFormat, DecodeOptions, Format, ImageViewMut, PixelInfo, Size};
use image::{Rgb32FImage, RgbaImage};

use super::cost::blank_image;
use crate::{Error, Result};

/// The bytes that an image of this size takes in the file.
pub(super) fn byte_length(format: Format, [width, height]: [u32; 2]) -> u64 {
    PixelInfo::from(format).surface_bytes(Size::new(width, height)).unwrap_or(u64::MAX)
}

pub(super) fn has_two_channels(format: Format) -> bool {
    use Format::*;
    matches!(format, BC5_UNORM | BC5_SNORM | R8G8_UNORM | R8G8_SNORM | R16G16_UNORM | R16G16_SNORM)
}

/// Reads the next image from `source`, at 8 bits a channel.
pub(super) fn decode(source: &mut dyn Read, format: Format, size: [u32; 2]) -> Result<RgbaImage> {
    let mut image = blank_image(size)?;
    if matches!(format, Format::BC3_UNORM | Format::BC3_UNORM_RXGB | Format::BC3_UNORM_NORMAL) {
        let mut blocks = Vec::new();
        source.take(byte_length(format, size)).read_to_end(&mut blocks).map_err(Error::input)?;
        blocks.as_chunks_mut().0.iter_mut().for_each(put_larger_color_first);
        decode_into(&mut image, ColorFormat::RGBA_U8, &mut &blocks[..], format, size)?;
    } else {
        decode_into(&mut image, ColorFormat::RGBA_U8, source, format, size)?;
    }
    Ok(image)
}

/// Reads the next image from `source`, and keeps its full range and precision.
pub(super) fn decode_floats(source: &mut dyn Read, format: Format, size: [u32; 2]) -> Result<Rgb32FImage> {
    let mut image = Rgb32FImage::new(size[0], size[1]);
    decode_into(bytemuck::cast_slice_mut(&mut image), ColorFormat::RGB_F32, source, format, size)?;
    Ok(image)
}

fn decode_into(
    target: &mut [u8],
    color: ColorFormat,
    source: &mut dyn Read,
    format: Format,
    [width, height]: [u32; 2],
) -> Result<()> {
    let view = ImageViewMut::new(target, Size::new(width, height), color).expect("it has that size");
    dds::decode(source, view, format, &DecodeOptions::default())
        .map_err(|error| Error::input(format!("the image is truncated or damaged ({error})")))
}

/// A DXT5 block always has four colours. The decoder gives it three and black, as DXT1 does, unless
/// the first of its two ends is the larger. This keeps its texels, and makes it so.
fn put_larger_color_first(block: &mut [u8; 16]) {
    let (ends, indices) = block[8..].split_at_mut(4);
    match [ends[1], ends[0]].cmp(&[ends[3], ends[2]]) {
        Ordering::Greater => {}
        Ordering::Equal => indices.fill(0),
        Ordering::Less => {
            ends.rotate_left(2);
            indices.iter_mut().for_each(|four| *four ^= 0b0101_0101);
        }
    }
}
