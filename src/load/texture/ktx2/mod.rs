//! KTX2 files. They are decoded on the host, so every device shows the same texels.

#[cfg(feature = "basis")]
mod basis;
mod container;
mod levels;
mod swizzle;
mod vk_format;

use std::ops::Range;

use image::metadata::Orientation;
use image::{Rgb, Rgb32FImage, RgbaImage};
use ktx2::{Header, KeyValueDataIterator, TransferFunction};

use self::container::{Descriptor, damaged, face_size, section};
use self::levels::Levels;
use self::swizzle::Swizzle;
use self::vk_format::VkFormat;
use super::decoded::light_of;
use super::size::{check_size, full_mip_count};
use super::{Decoded, cube};
use crate::load::orientation::oriented;
use crate::{Error, Result};

pub(super) const SIGNATURE: &[u8] = &ktx2::MAGIC;
/// As far as [`size`] reads.
pub(super) const HEADER_BYTES: u64 = Header::LENGTH as u64;

/// The size of the texture, from the `start` of a file.
pub(super) fn size(start: &[u8]) -> Result<[u32; 2]> {
    let header = read_header(start)?;
    Ok(cube::texture_size(face_size(&header), header.face_count))
}

/// Fails unless the header is that of one picture or one cube map, in a format that can be decoded.
fn read_header(start: &[u8]) -> Result<Header> {
    let header = Header::from_bytes(start.first_chunk().ok_or_else(damaged)?).map_err(|_| damaged())?;
    let [width, height] = face_size(&header);
    let found = match header.face_count {
        _ if header.pixel_depth > 1 => "a volume",
        _ if header.layer_count > 1 => "an array of textures",
        6 if width != height => "a cube map whose faces are not square",
        1 | 6 => {
            check_size(cube::texture_size([width, height], header.face_count))?;
            header.format.map(VkFormat::new).transpose()?;
            return Ok(header);
        }
        _ => "a cube map that does not have six faces",
    };
    Err(Error::input(format!("the KTX2 file holds {found}; only one picture or one whole cube map is read")))
}

/// A file whose metadata has been read.
///
/// `ktx2::Reader` is not used, because it panics on some damaged data format descriptors.
pub(super) struct Ktx2<'a> {
    levels: Levels<'a>,
    /// `None` for Basis Universal.
    format: Option<VkFormat>,
    is_linear: bool,
    swizzle: Swizzle,
    orientation: Orientation,
}

impl<'a> Ktx2<'a> {
    pub fn open(file: &'a [u8]) -> Result<Self> {
        let header = read_header(file)?;
        let (index, format) = (header.index, header.format.map(VkFormat::new).transpose()?);
        let descriptor = section(file, index.dfd_byte_offset.into(), index.dfd_byte_length.into())?;
        let descriptor = Descriptor::read(descriptor)?;
        let metadata = section(file, index.kvd_byte_offset.into(), index.kvd_byte_length.into())?;
        let value_of = |wanted| {
            let value = KeyValueDataIterator::new(metadata).find(|(key, _)| *key == wanted)?.1;
            value.split(|&byte| byte == 0).next()
        };
        let orientation = match value_of("KTXorientation").unwrap_or_default() {
            [b'l', b'u', ..] => Orientation::Rotate180,
            [b'l', ..] => Orientation::FlipHorizontal,
            [_, b'u', ..] => Orientation::FlipVertical,
            _ => Orientation::NoTransforms,
        };
        let stored = format.map_or_else(|| Swizzle::of_basis(&descriptor), VkFormat::swizzle);
        Ok(Self {
            levels: Levels::new(file, header)?,
            format,
            is_linear: descriptor.transfer == Some(TransferFunction::Linear),
            swizzle: value_of("KTXswizzle").map_or(Ok(stored), |text| stored.followed_by(text))?,
            orientation,
        })
    }

    pub fn decode(self) -> Result<Decoded> {
        let header = &self.levels.header;
        let faces = self.faces(0..header.level_count.clamp(1, full_mip_count(face_size(header))))?;
        Ok(Decoded {
            is_linear: self.is_linear,
            lacks_blue: self.swizzle.lacks_blue(),
            ..Decoded::of_faces(faces)?
        })
    }

    /// Its picture, or the six of a cube, as linear light.
    pub fn decode_light(self) -> Result<Vec<Rgb32FImage>> {
        let Some(format) = self.format.filter(|format| format.is_precise() && self.is_linear) else {
            return Ok(self.faces(0..1)?.iter().map(|levels| light_of(&levels[0], self.is_linear)).collect());
        };
        let arranged = |mut face: Rgb32FImage| {
            for pixel in face.pixels_mut() {
                let [r, g, b, _] = self.swizzle.apply([pixel[0], pixel[1], pixel[2], 1.0], 1.0);
                *pixel = Rgb([r, g, b]);
            }
            oriented(face, self.orientation)
        };
        Ok(format.decode_floats(&self.levels)?.into_iter().map(arranged).collect())
    }

    /// These mip `levels` of each face.
    fn faces(&self, levels: Range<u32>) -> Result<Vec<Vec<RgbaImage>>> {
        let by_level: Vec<Vec<RgbaImage>> = match self.format {
            Some(format) => levels.map(|level| format.decode(&self.levels, level)).collect::<Result<_>>()?,
            #[cfg(feature = "basis")]
            None => basis::decode(&self.levels, levels)?,
            #[cfg(not(feature = "basis"))]
            None => return Err(crate::load::missing_feature::error("Basis Universal textures", "basis")),
        };
        let mut faces = vec![Vec::new(); self.levels.header.face_count as usize];
        for (face, mut image) in by_level.into_iter().flat_map(|level| level.into_iter().enumerate()) {
            if self.swizzle != Swizzle::IDENTITY {
                image.pixels_mut().for_each(|pixel| pixel.0 = self.swizzle.apply(pixel.0, 255));
            }
            faces[face].push(oriented(image, self.orientation));
        }
        Ok(faces)
    }
}
