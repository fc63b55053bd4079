//! KTX2 files of Basis Universal, ETC1S or UASTC. They are decoded on the host, so every device shows the same texels.

use basisu::{DecodeFlags, TargetFormat, Transcoder};
use image::RgbaImage;

use super::{Decoded, texels};
use crate::{Error, Result};

pub(super) const SIGNATURE: &[u8] = b"\xabKTX 20\xbb\r\n\x1a\n";
/// As far as [`size`] reads.
pub(super) const HEADER_BYTES: u64 = 40;

/// From the `start` of a file.
pub(super) fn size(start: &[u8]) -> Result<[u32; 2]> {
    let words = start.as_chunks().0.first_chunk().ok_or_else(|| in_plain_words(basisu::Error::Truncated))?;
    let [_, _, _, format, _, width, height, depth, layers, faces] = words.map(u32::from_le_bytes);
    match (format, depth.max(layers).max(faces)) {
        (0, ..=1) => Ok([width, height]),
        (0, _) => Err(Error::input(
            "the KTX2 file holds a cube map, an array or a volume; only one picture is read",
        )),
        _ => Err(Error::input(format!(
            "the KTX2 image has the VkFormat {format}; encode it as ETC1S or UASTC, or save it as PNG"
        ))),
    }
}

pub(super) fn decode(bytes: &[u8]) -> Result<Decoded> {
    let transcoder = Transcoder::new(bytes).map_err(in_plain_words)?;
    let (width, height) = transcoder.base_dimensions();
    // The transcoder reserves whatever a level says that it will inflate to.
    let (level_index, most) = (
        bytes.get(80..).unwrap_or_default().as_chunks::<24>().0,
        16 * texels([width, height].map(|side| side.div_ceil(4))),
    );
    let inflated = |entry: &[u8; 24]| u64::from_le_bytes(entry.as_chunks().0[2]);
    if level_index.iter().take(transcoder.level_count().max(1) as usize).any(|entry| inflated(entry) > most) {
        return Err(in_plain_words(basisu::Error::InvalidData));
    }
    let level = |level: u32| {
        let rgba =
            transcoder.transcode(level, TargetFormat::Rgba32, DecodeFlags::NONE).map_err(in_plain_words)?;
        RgbaImage::from_raw((width >> level).max(1), (height >> level).max(1), rgba)
            .ok_or_else(|| in_plain_words(basisu::Error::InvalidData))
    };
    let levels = transcoder.level_count().min(width.max(height).ilog2() + 1);
    let smaller = (1..levels).map(|index| level(index).map(RgbaImage::into_raw)).collect::<Result<_>>()?;
    Ok(Decoded { image: level(0)?, smaller, lacks_blue: false })
}

fn in_plain_words(error: basisu::Error) -> Error {
    Error::input(match error {
        basisu::Error::Unsupported { .. } | basisu::Error::VideoRequiresState => {
            "the KTX2 image is HDR or video; encode it as plain ETC1S or UASTC"
        }
        _ => "the KTX2 image is truncated or damaged",
    })
}
