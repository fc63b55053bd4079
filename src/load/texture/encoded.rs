//! An image as it is stored, and its decoding.

use std::io::{BufRead, BufReader, Cursor, Seek};
use std::path::{Path, PathBuf};

use bytes::Bytes;
use image::metadata::Orientation;
use image::{
    ColorType, DynamicImage, ImageDecoder, ImageFormat, ImageReader, ImageResult, Limits, Rgb32FImage,
    RgbaImage,
};

use super::cost::blank_image;
use super::dds::Dds;
use super::decoded::{Decoded, light_of};
use super::ktx2::{self, Ktx2};
use super::openexr::OpenExr;
use super::radiance::{self, Radiance};
use super::size::check_size;
use crate::load::orientation::oriented;
use crate::load::{converters, file};
use crate::scene::limits;
use crate::{Error, Result};

/// For a decoder's own use, such as for a compressed colour profile. The pixels come on top.
const DECODER_BYTES: u64 = 64 << 20;
/// Enough for any format's signature.
const SIGNATURE_BYTES: u64 = 32;

pub(in crate::load) struct Encoded {
    /// For messages.
    name: String,
    store: Store,
    format: Format,
}

#[derive(Clone, Copy, PartialEq)]
enum Format {
    Dds,
    Ktx2,
    Radiance,
    OpenExr,
    /// One that the `image` crate reads.
    Common(ImageFormat),
}

enum Store {
    File(PathBuf),
    Memory(Bytes),
}

impl Encoded {
    /// The `claimed` format counts where the bytes have no signature, as those of TGA have not.
    pub fn in_memory(name: String, bytes: Bytes, claimed: Option<ImageFormat>) -> Result<Self> {
        Ok(Self { name, format: format_of(&bytes, claimed, None)?, store: Store::Memory(bytes) })
    }

    /// Fails only if the file cannot be opened, or is in a foreign format.
    pub fn in_file(path: &Path) -> Result<Self> {
        let start = file::read_start(path, u64::MAX, SIGNATURE_BYTES)?;
        let format = format_of(&start, ImageFormat::from_path(path).ok(), Some(path))?;
        Ok(Self { name: path.display().to_string(), store: Store::File(path.to_owned()), format })
    }

    /// As [`in_file`](Self::in_file), for an environment map, which may hold floats.
    pub fn of_light(path: &Path) -> Result<Self> {
        let start = file::read_start(path, u64::MAX, SIGNATURE_BYTES)?;
        let format = any_format_of(&start, ImageFormat::from_path(path).ok()).ok_or_else(|| {
            let advice = converters::for_image(Some(path));
            Error::input(format!("not an HDR, EXR, PNG, JPEG, WebP, BMP, TGA, DDS or KTX2 image; {advice}"))
        })?;
        Ok(Self { name: path.display().to_string(), store: Store::File(path.to_owned()), format })
    }

    /// Its picture, or the six of a cube, as linear light.
    pub(super) fn decode_light(&self) -> Result<Vec<Rgb32FImage>> {
        match self.format {
            Format::Dds => self.with_dds(Dds::decode_light),
            Format::Ktx2 => self.with_bytes(u64::MAX, |bytes| Ktx2::open(bytes)?.decode_light()),
            Format::Radiance => self.with_source(|source, _| Ok(vec![Radiance::open(source)?.decode()?])),
            Format::OpenExr => self.with_source(|source, _| Ok(vec![OpenExr::open(source)?.decode()?])),
            Format::Common(_) => Ok(vec![light_of(&self.decode_image()?, false)]),
        }
    }

    /// From the header.
    pub fn size(&self) -> Result<[u32; 2]> {
        match self.format {
            Format::Dds => self.with_dds(|dds| Ok(dds.size())),
            Format::Ktx2 => self.with_bytes(ktx2::HEADER_BYTES, ktx2::size),
            Format::Radiance => self.with_source(|source, _| Ok(Radiance::open(source)?.size())),
            Format::OpenExr => self.with_source(|source, _| Ok(OpenExr::open(source)?.size())),
            Format::Common(_) => self.with_decoder(|decoder| Ok(decoder.dimensions().into())),
        }
    }

    /// How its EXIF data says that it is to be turned for display.
    pub fn orientation(&self) -> Result<Orientation> {
        match self.format {
            // Image viewers show a picture whose EXIF data is damaged as it is stored.
            Format::Common(_) => self
                .with_decoder(|mut decoder| Ok(decoder.orientation().unwrap_or(Orientation::NoTransforms))),
            _ => Ok(Orientation::NoTransforms),
        }
    }

    pub(super) fn decode(&self) -> Result<Decoded> {
        match self.format {
            Format::Dds => self.with_dds(Dds::decode),
            Format::Ktx2 => self.with_bytes(u64::MAX, |bytes| Ktx2::open(bytes)?.decode()),
            _ => self.decode_image().map(Decoded::plain),
        }
    }

    /// Its largest level, turned upright as an image viewer shows it.
    pub(super) fn decode_upright(&self) -> Result<Decoded> {
        let Decoded { image, is_linear, .. } = self.decode()?;
        Ok(Decoded { is_linear, ..Decoded::plain(oriented(image, self.orientation()?)) })
    }

    /// `read` needs only the first `length` bytes.
    fn with_bytes<T>(&self, length: u64, read: impl FnOnce(&[u8]) -> Result<T>) -> Result<T> {
        let bytes = match &self.store {
            Store::Memory(bytes) => Ok(bytes.clone()),
            Store::File(path) => file::read_start(path, limits::IMAGE_FILE_BYTES, length).map(Bytes::from),
        };
        bytes.and_then(|bytes| read(&bytes)).map_err(|error| error.within(&self.name))
    }

    /// `read` gets a reader at the start of the image, and the image's length in bytes.
    fn with_source<T>(&self, read: impl FnOnce(Box<dyn Seekable>, u64) -> Result<T>) -> Result<T> {
        let result = match &self.store {
            Store::Memory(bytes) => read(Box::new(Cursor::new(bytes.clone())), bytes.len() as u64),
            Store::File(path) => file::open(path, limits::IMAGE_FILE_BYTES).and_then(|file| {
                let length = file.limit();
                read(Box::new(BufReader::new(file.into_inner())), length)
            }),
        };
        result.map_err(|error| error.within(&self.name))
    }

    fn with_dds<T>(&self, read: impl FnOnce(Dds<Box<dyn Seekable>>) -> Result<T>) -> Result<T> {
        self.with_source(|source, length| {
            let dds = Dds::open(source, length)?;
            check_size(dds.size()).and_then(|()| read(dds))
        })
    }

    fn decode_image(&self) -> Result<RgbaImage> {
        self.with_decoder(|decoder| {
            let mut image = blank_image(decoder.dimensions().into())?;
            let decoded = match decoder.color_type() {
                ColorType::Rgba8 => decoder.read_image(&mut image),
                ColorType::Rgb8 => widen(decoder, &mut image, |[r, g, b]| [r, g, b, 255]),
                ColorType::La8 => widen(decoder, &mut image, |[grey, a]| [grey, grey, grey, a]),
                ColorType::L8 => widen(decoder, &mut image, |[grey]| [grey, grey, grey, 255]),
                _ => {
                    drop(image);
                    return DynamicImage::from_decoder(decoder).map(Into::into).map_err(Error::input);
                }
            };
            decoded.map(|()| image).map_err(Error::input)
        })
    }

    fn with_decoder<T>(&self, read: impl FnOnce(Box<dyn ImageDecoder>) -> Result<T>) -> Result<T> {
        let decoder = || match (&self.store, self.format) {
            (Store::Memory(bytes), _) => self.decoder_of_bytes(bytes.clone()),
            (Store::File(path), Format::Common(ImageFormat::Jpeg)) => {
                self.decoder_of_bytes(file::read(path, limits::IMAGE_FILE_BYTES)?.into())
            }
            (Store::File(path), _) => {
                self.decoder(BufReader::new(file::open(path, limits::IMAGE_FILE_BYTES)?.into_inner()))
            }
        };
        decoder().and_then(read).map_err(|error| error.within(&self.name))
    }

    fn decoder_of_bytes(&self, bytes: Bytes) -> Result<Box<dyn ImageDecoder>> {
        if self.format == Format::Common(ImageFormat::Jpeg) && is_cut_short(&bytes) {
            return Err(Error::input("the JPEG image is truncated"));
        }
        self.decoder(Cursor::new(bytes))
    }

    fn decoder(&self, source: impl BufRead + Seek + 'static) -> Result<Box<dyn ImageDecoder>> {
        let Format::Common(format) = self.format else {
            unreachable!("the others have readers of their own")
        };
        let mut reader = ImageReader::with_format(source, format);
        let mut allowance = Limits::no_limits();
        allowance.max_alloc = Some(DECODER_BYTES);
        reader.limits(allowance);
        let decoder = reader.into_decoder().map_err(Error::input)?;
        check_size(decoder.dimensions().into())?;
        Ok(Box::new(decoder))
    }
}

trait Seekable: BufRead + Seek {}

impl<T: BufRead + Seek> Seekable for T {}

fn any_format_of(start: &[u8], claimed: Option<ImageFormat>) -> Option<Format> {
    match image::guess_format(start).ok().or(claimed) {
        _ if start.starts_with(ktx2::SIGNATURE) => Some(Format::Ktx2),
        _ if start.starts_with(radiance::SIGNATURE) => Some(Format::Radiance),
        Some(ImageFormat::Dds) => Some(Format::Dds),
        Some(ImageFormat::Hdr) => Some(Format::Radiance),
        Some(ImageFormat::OpenExr) => Some(Format::OpenExr),
        format => format.filter(ImageFormat::reading_enabled).map(Format::Common),
    }
}

/// The format of a texture. An image that is embedded in a model has no `path`.
fn format_of(start: &[u8], claimed: Option<ImageFormat>, path: Option<&Path>) -> Result<Format> {
    let other_use = match any_format_of(start, claimed) {
        Some(Format::Radiance | Format::OpenExr) => ", or light the scene with it as `environment.map`",
        Some(format) => return Ok(format),
        None => "",
    };
    let advice = converters::for_image(path);
    Err(Error::input(format!("not a PNG, JPEG, WebP, BMP, TGA, DDS or KTX2 image; {advice}{other_use}")))
}

/// Adds the missing channels in place, because fresh memory for a copy can take longer than the decoding.
fn widen<const N: usize>(
    decoder: impl ImageDecoder,
    bytes: &mut [u8],
    widened: impl Fn([u8; N]) -> [u8; 4],
) -> ImageResult<()> {
    const RUN: usize = 1024;
    let texels = bytes.len() / 4;
    let narrow_start = (4 - N) * texels;
    decoder.read_image(&mut bytes[narrow_start..])?;
    let mut run = Vec::new();
    for start in (0..texels).step_by(RUN) {
        bytes[narrow_start + N * start..][..N * RUN.min(texels - start)].clone_into(&mut run);
        for (texel, &narrow) in bytes.as_chunks_mut().0[start..].iter_mut().zip(run.as_chunks().0) {
            *texel = widened(narrow);
        }
    }
    Ok(())
}

/// Whether a JPEG file lacks its end marker. The decoder would fill in grey without a word.
fn is_cut_short(jpeg: &[u8]) -> bool {
    // Metadata segments are passed over, because a thumbnail has an end of its own.
    let mut rest = jpeg.get(2..).unwrap_or_default();
    while let [0xff, 0xe0..=0xef, high, low, ..] = *rest {
        rest = rest.get(2 + usize::from(u16::from_be_bytes([high, low]))..).unwrap_or_default();
    }
    !rest.windows(2).rev().any(|marker| marker == [0xff, 0xd9])
}
