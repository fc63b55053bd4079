//! Image files into textures. Headers are read first, so that too much is refused before any
//! memory is spent on it.

mod cost;
mod cube;
mod dds;
mod decoded;
mod encoded;
mod environment;
mod gpu_formats;
mod images;
mod ktx2;
mod openexr;
mod radiance;
mod recipe;
mod size;

use std::path::{Path, PathBuf};

use self::decoded::Decoded;
pub(super) use cost::Cost;
pub(super) use encoded::Encoded;
pub(super) use environment::MapFiles;
pub(super) use images::Images;
pub(super) use recipe::{Recipe, SpecularGlossiness};

use crate::scene::Origin;
use crate::{Error, Image, Result, Texture};

impl Texture {
    /// Reads a PNG, JPEG, WebP, BMP, TGA, DDS or KTX2 file: grey or coloured, of 8 or 16 bits a channel.
    /// The last two keep their own mip levels, and a cube map is unwrapped to fit [`Mesh::sphere`](crate::Mesh::sphere).
    /// An EXIF orientation is ignored, because texture coordinates refer to the rows as they are stored.
    ///
    /// Fails if the file is missing or damaged, if a side is above 16,384, or if the memory to draw
    /// it is not to be had.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        ImageFile::checked(path.as_ref())?.finish(true)
    }
}

impl Image {
    /// Reads a picture in any format of [`Texture::load`], and fails as that does. Channels of 16 bits become bytes.
    /// The picture is turned upright by its EXIF orientation, as an image viewer shows it.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let image = ImageFile::checked(path.as_ref())?.encoded.decode_upright()?.image;
        Ok(Self { size: image.dimensions().into(), rgba: image.into_raw() })
    }
}

/// Reads the image of a backdrop, upright and in sRGB.
pub(super) fn load_photograph(path: &Path) -> Result<Texture> {
    let file = ImageFile::checked(path)?;
    let image = file.encoded.decode_upright()?.into_srgb();
    Ok(Decoded::plain(image).into_texture(Origin::File(file.absolute)))
}

/// An image file that is a texture by itself, of which only the header is read so far.
pub(super) struct ImageFile {
    encoded: Encoded,
    size: [u32; 2],
    absolute: PathBuf,
}

impl ImageFile {
    pub fn open(path: &Path) -> Result<Self> {
        let encoded = Encoded::in_file(path).map_err(|error| error.within(path.display()))?;
        let absolute = std::path::absolute(path).map_err(Error::input)?;
        Ok(Self { size: encoded.size()?, encoded, absolute })
    }

    /// One whose pixels will fit the memory.
    fn checked(path: &Path) -> Result<Self> {
        let file = Self::open(path)?;
        file.cost().check().map_err(|error| error.within(path.display()))?;
        Ok(file)
    }

    pub fn cost(&self) -> Cost {
        Cost::of_texture(self.size)
    }

    /// Unless it `decodes`, the texture is a stand-in.
    pub fn finish(self, decodes: bool) -> Result<Texture> {
        let image = if decodes { self.encoded.decode()? } else { Decoded::stand_in() };
        Ok(image.into_texture(Origin::File(self.absolute)))
    }
}
