//! Image files into textures.

use std::io::Cursor;
use std::path::Path;

use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader, Limits, RgbaImage};

use super::file;
use crate::scene::{Origin, limits};
use crate::{Error, Result, Texture};

/// For a decoder's own use, such as for a compressed colour profile. The pixels come on top.
const DECODER_BYTES: u64 = 64 << 20;

impl Texture {
    /// Reads a PNG, JPEG, BMP or TGA file: grey or coloured, of 8 or 16 bits a channel.
    ///
    /// Fails if the file is missing or damaged, or if a side is above 16,384.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let load = || {
            let image = Encoded::read(path)?.decode()?;
            let origin = Origin::File(std::path::absolute(path).map_err(Error::input)?);
            Self::with_origin(image.dimensions().into(), image.into_raw(), origin)
        };
        load().map_err(|error| error.within(path.display()))
    }
}

/// The bytes of an image file.
pub(super) struct Encoded {
    bytes: Vec<u8>,
    /// TGA has no signature, so only its name tells.
    named_format: Option<ImageFormat>,
}

impl Encoded {
    pub fn read(path: &Path) -> Result<Self> {
        let bytes = file::read(path, limits::IMAGE_FILE_BYTES)?;
        Ok(Self { bytes, named_format: ImageFormat::from_path(path).ok() })
    }

    pub fn decode(&self) -> Result<RgbaImage> {
        Ok(DynamicImage::from_decoder(self.decoder()?).map_err(Error::input)?.into_rgba8())
    }

    /// Reads no more than the header.
    fn decoder(&self) -> Result<impl ImageDecoder> {
        let format = image::guess_format(&self.bytes).ok().or(self.named_format);
        let Some(format) = format.filter(ImageFormat::reading_enabled) else {
            return Err(Error::input("not a PNG, JPEG, BMP or TGA image"));
        };
        let mut reader = ImageReader::with_format(Cursor::new(&self.bytes[..]), format);
        let mut allowance = Limits::no_limits();
        allowance.max_alloc = Some(DECODER_BYTES);
        reader.limits(allowance);
        let decoder = reader.into_decoder().map_err(Error::input)?;
        let ((width, height), most) = (decoder.dimensions(), limits::TEXTURE_SIDE);
        if width.max(height) > most {
            return Err(Error::input(format!("the image is {width}x{height}; the limit is {most} a side")));
        }
        Ok(decoder)
    }
}
