//! Image files into textures.

use std::borrow::Cow;
use std::io::Cursor;
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};

use image::{
    ColorType, DynamicImage, ImageDecoder, ImageFormat, ImageReader, ImageResult, Limits, RgbaImage,
};
use rayon::prelude::*;

use super::file::{self, progress};
use super::numbers::at_most;
use super::references::References;
use crate::scene::{Origin, limits};
use crate::{Error, Result, Texture};

/// For a decoder's own use, such as for a compressed colour profile. The pixels come on top.
const DECODER_BYTES: u64 = 64 << 20;

impl Texture {
    /// Reads a PNG, JPEG, WebP, BMP or TGA file: grey or coloured, of 8 or 16 bits a channel.
    ///
    /// Fails if the file is missing or damaged, or if a side is above 16,384.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let load = || {
            let image = Encoded::read(path)?.decode()?;
            Self::from_image(image, Origin::File(std::path::absolute(path).map_err(Error::input)?))
        };
        load().map_err(|error| error.within(path.display()))
    }

    pub(super) fn from_image(image: RgbaImage, origin: Origin) -> Result<Self> {
        Self::with_origin(image.dimensions().into(), image.into_raw(), origin)
    }
}

/// The bytes of an image file.
pub(super) struct Encoded<'a> {
    /// For messages.
    name: String,
    bytes: Cow<'a, [u8]>,
    format: ImageFormat,
}

impl<'a> Encoded<'a> {
    /// The `claimed` format counts where the bytes have no signature, as those of TGA have not.
    pub fn new(name: String, bytes: Cow<'a, [u8]>, claimed: Option<ImageFormat>) -> Result<Self> {
        let format = image::guess_format(&bytes).ok().or(claimed).filter(ImageFormat::reading_enabled);
        let format = format.ok_or_else(|| Error::input("not a PNG, JPEG, WebP, BMP or TGA image"))?;
        Ok(Self { name, bytes, format })
    }

    fn read(path: &Path) -> Result<Self> {
        let bytes = file::read(path, limits::IMAGE_FILE_BYTES)?;
        Self::new(path.display().to_string(), bytes.into(), ImageFormat::from_path(path).ok())
    }

    fn decode(&self) -> Result<RgbaImage> {
        let decoder = self.decoder()?;
        match decoder.color_type() {
            ColorType::Rgb8 => decode_rgb(decoder),
            _ => DynamicImage::from_decoder(decoder).map(DynamicImage::into_rgba8),
        }
        .map_err(Error::input)
    }

    /// Reads no more than the header.
    fn decoder(&self) -> Result<impl ImageDecoder> {
        if self.format == ImageFormat::Jpeg && is_cut_short(&self.bytes) {
            return Err(Error::input("the JPEG image is truncated"));
        }
        let mut reader = ImageReader::with_format(Cursor::new(&self.bytes[..]), self.format);
        let mut allowance = Limits::no_limits();
        allowance.max_alloc = Some(DECODER_BYTES);
        reader.limits(allowance);
        let decoder = reader.into_decoder().map_err(Error::input)?;
        let ((width, height), most) = (decoder.dimensions(), limits::TEXTURE_SIDE);
        if width.max(height) > most || width.min(height) == 0 {
            return Err(Error::input(format!(
                "the image is {width}x{height}; each side must be 1 to {most}"
            )));
        }
        Ok(decoder)
    }
}

/// Adds the alpha in place, because fresh memory for a copy can take longer than the decoding.
fn decode_rgb(decoder: impl ImageDecoder) -> ImageResult<RgbaImage> {
    const RUN: usize = 1024;
    let (width, height) = decoder.dimensions();
    let mut image = RgbaImage::new(width, height);
    let (bytes, texels) = (&mut *image, width as usize * height as usize);
    decoder.read_image(&mut bytes[texels..])?;
    let mut run = Vec::new();
    for start in (0..texels).step_by(RUN) {
        bytes[texels + 3 * start..][..3 * RUN.min(texels - start)].clone_into(&mut run);
        for (texel, &[r, g, b]) in bytes.as_chunks_mut().0[start..].iter_mut().zip(run.as_chunks().0) {
            *texel = [r, g, b, 255];
        }
    }
    Ok(image)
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

/// The images that one model uses, gathered to be decoded together.
#[derive(Default)]
pub(super) struct Images<'a>(Vec<Encoded<'a>>);

impl<'a> Images<'a> {
    /// Returns the image's place among the decoded ones.
    pub fn add(&mut self, image: Encoded<'a>) -> usize {
        self.0.push(image);
        self.0.len() - 1
    }

    /// A file that is missing, or in a foreign format, is only a warning: the model still draws.
    pub fn add_file(&mut self, references: &mut References, folder: &Path, name: &str) -> Option<usize> {
        let add = |path: std::path::PathBuf| {
            let known = path.display().to_string();
            match self.0.iter().position(|image| image.name == known) {
                Some(place) => Ok(place),
                None => Ok(self.add(Encoded::read(&path)?)),
            }
        };
        let place = references.find(folder, name).and_then(add);
        place.map_err(|error| references.warn(format_args!("the texture `{name}` is left out: {error}"))).ok()
    }

    /// Reads every header first, so that too much is refused before any memory is spent on it.
    pub fn decode(self) -> Result<Vec<RgbaImage>> {
        let mut texels = 0;
        for image in &self.0 {
            let (width, height) = image.decoder().map_err(|error| error.within(&image.name))?.dimensions();
            texels += u64::from(width) * u64::from(height);
        }
        at_most(texels, limits::MODEL_TEXELS, "texels in its textures")?;
        let (started, count) = (AtomicUsize::new(1), self.0.len());
        let decode = |image: Encoded| {
            progress(format_args!("decoding texture {} of {count}", started.fetch_add(1, Ordering::Relaxed)));
            image.decode().map_err(|error| error.within(&image.name))
        };
        self.0.into_par_iter().with_max_len(1).map(decode).collect()
    }
}
