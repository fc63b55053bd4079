//! DirectDraw Surface files. They are decoded on the host, so every device shows the same texels.

use std::cmp::Ordering;
use std::f32::consts::{PI, TAU};
use std::io::{Cursor, Read, Seek};

use dds::header::{Dx9Header, Dx9PixelFormat, Header, ParseOptions, PixelFormatFlags};
use dds::{
    ColorFormat, DataLayout, DataRegion, Decoder, DecodingError, Format, ImageViewMut, Precision,
    TextureArrayKind,
};
use glam::Vec3;
use image::{Rgb32FImage, RgbaImage, imageops};

use super::Decoded;
use super::cost::blank_image;
use super::environment::{linear, on_cube};
use crate::{Error, Result};

/// A file whose header has been read.
pub(super) struct Dds<R> {
    /// At the first texel.
    source: R,
    header: Header,
    format: Format,
    layout: DataLayout,
    is_cube: bool,
    /// Puts right what the decoder gives for a layout that it knows only a relative of.
    repair: Option<fn(&mut [u8; 4])>,
}

impl<R: Read + Seek> Dds<R> {
    pub fn open(mut source: R, length: u64) -> Result<Self> {
        // Given the length, the parser would take a cut-off file for one with fewer mip levels.
        let header = Header::read(&mut source, &ParseOptions::new_permissive(None));
        let mut header = header.map_err(|error| in_plain_words(error.into()))?;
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
        let is_cube = is_cube(layout)?;
        let needed = start.saturating_add(layout.data_len());
        if length < needed {
            return Err(Error::input(format!(
                "the DDS image is truncated: it has {length} of the {needed} bytes that its header promises"
            )));
        }
        Ok(Self { source, header, format, layout, is_cube, repair })
    }

    pub fn size(&self) -> [u32; 2] {
        let dds::Size { width, height } = self.layout.main_size();
        if self.is_cube { [width.saturating_mul(4), width.saturating_mul(2)] } else { [width, height] }
    }

    /// Its picture, or the six of a cube, as linear light.
    pub fn decode_light(self) -> Result<Vec<Rgb32FImage>> {
        if self.format.precision() != Precision::F32 {
            return Ok(self.faces()?.iter().map(|levels| linear(&levels[0])).collect());
        }
        let mut decoder =
            Decoder::from_header_with(self.source, self.header, self.format).map_err(in_plain_words)?;
        let mut faces = Vec::new();
        while let Some(size) = decoder.surface_info().map(|surface| surface.size()) {
            let mut face = Rgb32FImage::new(size.width, size.height);
            let view = ImageViewMut::new(bytemuck::cast_slice_mut(&mut face), size, ColorFormat::RGB_F32);
            decoder.read_surface(view.expect("it has that size")).map_err(in_plain_words)?;
            decoder.skip_mipmaps().map_err(in_plain_words)?;
            faces.push(face);
        }
        Ok(faces)
    }

    /// The mip levels of each.
    fn faces(self) -> Result<Vec<Vec<RgbaImage>>> {
        let Self { source, header, format, layout, repair, .. } = self;
        let mut faces =
            if matches!(format, Format::BC3_UNORM | Format::BC3_UNORM_RXGB | Format::BC3_UNORM_NORMAL) {
                let mut blocks = Vec::new();
                source.take(layout.data_len()).read_to_end(&mut blocks).map_err(Error::input)?;
                blocks.as_chunks_mut().0.iter_mut().for_each(put_larger_color_first);
                read_faces(
                    Decoder::from_header_with(Cursor::new(blocks), header, format).map_err(in_plain_words)?,
                )
            } else {
                read_faces(Decoder::from_header_with(source, header, format).map_err(in_plain_words)?)
            }?;
        if let Some(repair) = repair {
            faces
                .iter_mut()
                .flatten()
                .flat_map(|level| level.pixels_mut())
                .for_each(|pixel| repair(&mut pixel.0));
        }
        Ok(faces)
    }

    pub fn decode(self) -> Result<Decoded> {
        let (size, format, is_cube, repair) = (self.size(), self.format, self.is_cube, self.repair);
        let mut faces = self.faces()?;
        let mut levels = match is_cube {
            true => (0..faces[0].len()).map(|level| unwrapped(&faces, level, size)).collect::<Result<_>>()?,
            false => faces.swap_remove(0),
        };
        let lacks_blue = repair.is_none()
            && matches!(
                format,
                Format::BC5_UNORM
                    | Format::BC5_SNORM
                    | Format::R8G8_UNORM
                    | Format::R8G8_SNORM
                    | Format::R16G16_UNORM
                    | Format::R16G16_SNORM
            );
        let image = levels.remove(0);
        Ok(Decoded { image, smaller: levels.into_iter().map(RgbaImage::into_raw).collect(), lacks_blue })
    }
}

/// The mip levels of each face.
fn read_faces(mut decoder: Decoder<impl Read + Seek>) -> Result<Vec<Vec<RgbaImage>>> {
    let mut faces = Vec::<Vec<RgbaImage>>::new();
    while let Some(surface) = decoder.surface_info() {
        let (size, is_mipmap) = (surface.size(), surface.is_mipmap());
        let mut image = blank_image([size.width, size.height])?;
        let view = ImageViewMut::new(&mut image, size, ColorFormat::RGBA_U8).expect("it has that size");
        decoder.read_surface(view).map_err(in_plain_words)?;
        match faces.last_mut().filter(|_| is_mipmap) {
            None => faces.push(vec![image]),
            // Some files repeat their last level.
            Some(levels) if levels.last().is_some_and(|last| last.dimensions() == (1, 1)) => {}
            Some(levels) => levels.push(image),
        }
    }
    Ok(faces)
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
        DecodingError::Io(_) | DecodingError::Header(dds::HeaderError::Io(_)) => {
            "the DDS image is truncated".into()
        }
        DecodingError::Format(unknown) => {
            format!("the DDS image is in an unknown format ({unknown}); save it as DXT5, BC7 or A8R8G8B8")
        }
        other => format!("the DDS header is damaged ({other})"),
    })
}

/// One mip level of a cube map as a latitude-longitude picture, which the built-in sphere wraps up again.
fn unwrapped(faces: &[Vec<RgbaImage>], level: usize, size: [u32; 2]) -> Result<RgbaImage> {
    let [width, height] = size.map(|side| (side >> level).max(1));
    let mut image = blank_image([width, height])?;
    for (column, row, pixel) in image.enumerate_pixels_mut() {
        let longitude = ((column as f32 + 0.5) / width as f32 - 0.5) * TAU;
        let (ring, y) = ((row as f32 + 0.5) / height as f32 * PI).sin_cos();
        // Cube maps are left-handed, and such a scene mirrors the sphere.
        let (x, z) = (ring * longitude.sin(), -ring * longitude.cos());
        let (face, uv) = on_cube(Vec3::new(x, y, z));
        *pixel = imageops::sample_bilinear(&faces[face][level], uv.x, uv.y).unwrap_or(*pixel);
    }
    Ok(image)
}
