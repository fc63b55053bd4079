//! DirectDraw Surface files. They are decoded on the host, so every device shows the same texels.

use std::io::{Read, Seek};

use dds::header::{
    Caps2, Dx9Header, Dx9PixelFormat, Header, ParseOptions, PixelFormatFlags, RawHeader, ResourceDimension,
};
use dds::{DataLayout, DataRegion, DecodingError, Format, HeaderError, Precision, TextureArrayKind};
use image::{Rgb32FImage, RgbaImage};

use super::decoded::light_of;
use super::size::{full_mip_count, level_size};
use super::{Decoded, cube, gpu_formats};
use crate::{Error, Result};

/// A file whose header has been read.
pub(super) struct Dds<R> {
    /// At the first texel.
    source: R,
    format: Format,
    face_size: [u32; 2],
    faces: u32,
    levels: u32,
    /// Puts right what the decoder gives for a layout that it knows only a relative of.
    repair: Option<fn(&mut [u8; 4])>,
}

impl<R: Read + Seek> Dds<R> {
    pub fn open(mut source: R, length: u64) -> Result<Self> {
        let mut header = read_header(&mut source, length).map_err(|error| in_plain_words(error.into()))?;
        let repair = as_known_layout(&mut header);
        let format = match Format::from_header(&header).map_err(|error| in_plain_words(error.into()))? {
            // DXT2 and DXT4 keep their premultiplied colour, as Direct3D reads it.
            Format::BC2_UNORM_PREMULTIPLIED_ALPHA => Format::BC2_UNORM,
            Format::BC3_UNORM_PREMULTIPLIED_ALPHA => Format::BC3_UNORM,
            format => format,
        };
        let start = source.stream_position().map_err(Error::input)?;
        let layout = DataLayout::from_header_with(&header, format.into())
            .map_err(|error| in_plain_words(error.into()))?;
        let faces = if is_cube(layout)? { 6 } else { 1 };
        let needed = start.saturating_add(layout.data_len());
        if length < needed {
            return Err(Error::input(format!(
                "the DDS image is truncated: it has {length} of the {needed} bytes that its header promises"
            )));
        }
        let dds::Size { width, height } = layout.main_size();
        Ok(Self {
            source,
            format,
            face_size: [width, height],
            faces,
            levels: header.mipmap_count().get(),
            repair,
        })
    }

    pub fn size(&self) -> [u32; 2] {
        cube::texture_size(self.face_size, self.faces)
    }

    /// Its picture, or the six of a cube, as linear light.
    pub fn decode_light(mut self) -> Result<Vec<Rgb32FImage>> {
        let faces = 0..self.faces;
        let face = |_| {
            let light = match self.format.precision() {
                Precision::F32 => gpu_formats::decode_floats(&mut self.source, self.format, self.face_size)?,
                _ => light_of(&self.next_level(0)?, false),
            };
            self.skip_levels_from(1).map(|()| light)
        };
        faces.map(face).collect()
    }

    pub fn decode(mut self) -> Result<Decoded> {
        // Some files repeat their last level.
        let (levels, mut faces) = (self.levels.min(full_mip_count(self.face_size)), Vec::new());
        for _ in 0..self.faces {
            faces.push((0..levels).map(|level| self.next_level(level)).collect::<Result<_>>()?);
            self.skip_levels_from(levels)?;
        }
        let lacks_blue = self.repair.is_none() && gpu_formats::has_two_channels(self.format);
        Ok(Decoded { lacks_blue, ..Decoded::of_faces(faces)? })
    }

    fn next_level(&mut self, level: u32) -> Result<RgbaImage> {
        let mut image =
            gpu_formats::decode(&mut self.source, self.format, level_size(self.face_size, level))?;
        if let Some(repair) = self.repair {
            image.pixels_mut().for_each(|pixel| repair(&mut pixel.0));
        }
        Ok(image)
    }

    /// Moves on to the next face.
    fn skip_levels_from(&mut self, first: u32) -> Result<()> {
        let bytes = |level| gpu_formats::byte_length(self.format, level_size(self.face_size, level)) as i64;
        self.source.seek_relative((first..self.levels).map(bytes).sum()).map_err(Error::input)
    }
}

/// Reads the header as leniently as Direct3D's own loaders do. `length` is that of the file.
fn read_header(source: &mut impl Read, length: u64) -> Result<Header, HeaderError> {
    Header::read_magic(source)?;
    let mut raw = RawHeader::read(source)?;
    // The two structures have fixed sizes, which some writers leave out.
    (raw.size, raw.pixel_format.size) = (124, 32);
    // Writers also leave the dimension unset, or call a single picture a volume.
    if raw.depth <= 1 {
        raw.caps2.remove(Caps2::VOLUME);
    }
    if let Some(dx10) = &mut raw.dx10
        && (raw.depth <= 1 || dx10.resource_dimension != u32::from(ResourceDimension::Texture3D))
    {
        dx10.resource_dimension = ResourceDimension::Texture2D.into();
    }
    let parse = |length| Header::from_raw(&raw, &ParseOptions::new_permissive(length));
    let (declared, header) = (parse(None)?.mipmap_count().get(), parse(Some(length))?);
    // The parser fits the number of mip levels to the file's length. That is right for a file with one level or
    // with all of them, but a file that lacks only its last level is more likely to be truncated.
    let found = header.mipmap_count().get();
    let is_whole = found == 1 || found >= full_mip_count([raw.width, raw.height]);
    Ok(header.with_mipmap_count(if is_whole { found.min(declared) } else { declared }))
}

fn is_cube(layout: DataLayout) -> Result<bool> {
    let found = match layout {
        DataLayout::Texture(_) => return Ok(false),
        DataLayout::TextureArray(array) => match array.kind() {
            TextureArrayKind::Textures if array.len() == 1 => return Ok(false),
            TextureArrayKind::CubeMaps if array.size().width != array.size().height => {
                "a cube map whose faces are not square"
            }
            TextureArrayKind::CubeMaps if array.len() == 6 => return Ok(true),
            TextureArrayKind::PartialCubeMap(_) => "a cube map that lacks faces",
            _ if array.is_empty() => "no image",
            _ => "an array of textures",
        },
        DataLayout::Volume(_) => "a volume",
    };
    Err(Error::input(format!("the DDS file holds {found}; only one picture or one whole cube map is read")))
}

/// Direct3D 9's `A8L8`, and layouts with unused bits such as `X1R5G5B5`.
fn as_known_layout(header: &mut Header) -> Option<fn(&mut [u8; 4])> {
    let is_known = Format::from_header(header).is_ok();
    let Header::Dx9(Dx9Header { pixel_format: Dx9PixelFormat::Mask(masks), .. }) = header else {
        return None;
    };
    if masks.flags == PixelFormatFlags::LUMINANCE_ALPHA {
        (masks.g_bit_mask, masks.b_bit_mask) = (0, 0);
        return Some(|texel| *texel = [texel[0], texel[0], texel[0], texel[1]]);
    }
    (!is_known && masks.flags == PixelFormatFlags::RGB).then(|| {
        let all = u32::MAX >> (32 - masks.rgb_bit_count as u32);
        masks.a_bit_mask = all & !(masks.r_bit_mask | masks.g_bit_mask | masks.b_bit_mask);
        masks.flags = if masks.a_bit_mask == 0 { masks.flags } else { PixelFormatFlags::RGBA };
        (|texel| texel[3] = 255) as fn(&mut [u8; 4])
    })
}

fn in_plain_words(error: DecodingError) -> Error {
    Error::input(match error {
        DecodingError::Io(_) | DecodingError::Header(HeaderError::Io(_)) => {
            "the DDS image is truncated".into()
        }
        DecodingError::Format(unknown) => {
            format!("the DDS image is in an unknown format ({unknown}); save it as DXT5, BC7 or A8R8G8B8")
        }
        other => format!("the DDS header is damaged ({other})"),
    })
}
