//! Transcodes Basis Universal's ETC1S and UASTC. Nothing else uses the `basisu` crate.

use std::borrow::Cow;
use std::ops::Range;

use basisu::{DecodeFlags, TargetFormat, Transcoder};
use image::RgbaImage;
use ktx2::{Header, LevelIndex, SupercompressionScheme};

use super::container::damaged;
use super::levels::Levels;
use crate::load::texture::size::texels;
use crate::{Error, Result};

/// The faces of each of the `wanted` levels.
pub(super) fn decode(levels: &Levels, wanted: Range<u32>) -> Result<Vec<Vec<RgbaImage>>> {
    let faces = levels.header.face_count;
    // The transcoder reserves whatever a level says that it will inflate to.
    let max_length = uastc_bytes(levels.size(0)) * u64::from(faces);
    if levels.index.iter().any(|entry| entry.uncompressed_byte_length > max_length) {
        return Err(damaged());
    }
    let file = without_zlib(levels)?;
    let transcoder = Transcoder::new(&file).map_err(in_plain_words)?;
    let image = |level, face| {
        let [width, height] = levels.size(level);
        let rgba = transcoder.transcode_image(level, 0, face, TargetFormat::Rgba32, DecodeFlags::NONE);
        RgbaImage::from_raw(width, height, rgba.map_err(in_plain_words)?).ok_or_else(damaged)
    };
    wanted.map(|level| (0..faces).map(|face| image(level, face)).collect()).collect()
}

fn uastc_bytes(size: [u32; 2]) -> u64 {
    16 * texels(size.map(|side| side.div_ceil(4)))
}

/// The transcoder inflates only Zstandard. For zlib it gets a copy of the file with the inflated levels appended.
fn without_zlib<'a>(levels: &Levels<'a>) -> Result<Cow<'a, [u8]>> {
    if levels.header.supercompression_scheme != Some(SupercompressionScheme::ZLIB) {
        return Ok(levels.file.into());
    }
    let mut file = levels.file.to_vec();
    let mut start = Header { supercompression_scheme: None, ..levels.header }.as_bytes().to_vec();
    for level in 0..levels.index.len() as u32 {
        let blocks = levels.inflated(level, uastc_bytes(levels.size(level)))?;
        let (byte_offset, byte_length) = (file.len() as u64, blocks.len() as u64);
        start.extend(
            LevelIndex { byte_offset, byte_length, uncompressed_byte_length: byte_length }.as_bytes(),
        );
        file.extend_from_slice(&blocks);
    }
    file[..start.len()].copy_from_slice(&start);
    Ok(file.into())
}

fn in_plain_words(error: basisu::Error) -> Error {
    match error {
        basisu::Error::Unsupported { .. } | basisu::Error::VideoRequiresState => {
            Error::input("the KTX2 image is HDR or video; encode it as plain ETC1S or UASTC")
        }
        _ => damaged(),
    }
}
