//! The data behind a picture.

use std::io::Cursor;
use std::path::Path;

use exr::prelude::{AnyChannel, AnyChannels, Encoding, FlatSamples, WritableImage};
use npyz::WriterBuilder;

use crate::scene::Named;
use crate::{Error, ErrorKind, Result};

named_values! {
    /// One kind of data for each pixel. All but the first two describe the nearest surface at the pixel's centre that
    /// is opaque, glass, or at least half covering.
    pub enum Layer {
        /// Red, green, blue and alpha, premultiplied, before the exposure and the tone map. It is linear light,
        /// but in the gamma colour space, where it is what was blended.
        Color = "color",
        /// The same without any fog.
        Clear = "clear",
        /// Along the view axis. Infinity for the background.
        Depth = "depth",
        /// From the eye. Infinity for the background.
        Range = "range",
        /// The share of the surface's light, or of the background's, that the fog lets through.
        Transmittance = "transmittance",
        /// The same in red, green and blue, of which that is the mean.
        TransmittanceRgb = "transmittance_rgb",
        /// The shading normal's x, y and z in world space, on the side that is seen. 0 for the background.
        Normal = "normal",
        /// The object's place in the scene, from 1; then the emitters, and then the sprite batches. 0 for the
        /// background and the backdrop.
        Id = "id",
        /// The object's `label`. 0 for all else.
        Label = "label",
        /// Another number, from 1, for each copy of each object, in the order of the objects and their grids. The emitters and
        /// the sprite batches follow. 0 for the background and the backdrop.
        Instance = "instance",
    }
}

impl Layer {
    /// How many numbers it has for each pixel.
    pub fn channels(self) -> usize {
        self.channel_names().len()
    }

    /// Whether it holds whole numbers that name things, and not floats.
    pub fn is_mask(self) -> bool {
        matches!(self, Self::Id | Self::Label | Self::Instance)
    }

    /// In an OpenEXR file. Every reader takes a lone `Y`.
    fn channel_names(self) -> &'static [&'static str] {
        match self {
            Self::Color | Self::Clear => &["R", "G", "B", "A"],
            Self::Normal | Self::TransmittanceRgb => &["R", "G", "B"],
            _ => &["Y"],
        }
    }
}

impl std::str::FromStr for Layer {
    type Err = Error;

    /// By its name in lower case, such as `depth`.
    fn from_str(name: &str) -> Result<Self> {
        Self::parse(name).map_err(Error::input)
    }
}

/// One layer of a picture: rows from the top, with each pixel's channels side by side.
#[derive(Clone, PartialEq)]
pub struct LayerImage {
    layer: Layer,
    size: [u32; 2],
    values: Values,
}

#[derive(Clone, PartialEq)]
enum Values {
    Floats(Vec<f32>),
    Ids(Vec<u32>),
}

impl LayerImage {
    pub(crate) fn of_floats(layer: Layer, size: [u32; 2], floats: Vec<f32>) -> Self {
        Self { layer, size, values: Values::Floats(floats) }
    }

    pub(crate) fn of_ids(layer: Layer, size: [u32; 2], ids: Vec<u32>) -> Self {
        Self { layer, size, values: Values::Ids(ids) }
    }

    /// Which one it is.
    pub fn layer(&self) -> Layer {
        self.layer
    }

    /// Width and height in pixels.
    pub fn size(&self) -> [u32; 2] {
        self.size
    }

    /// Its values, unless it is a [mask](Layer::is_mask).
    pub fn floats(&self) -> Option<&[f32]> {
        if let Values::Floats(floats) = &self.values { Some(floats) } else { None }
    }

    /// Its values, if it is a [mask](Layer::is_mask).
    pub fn ids(&self) -> Option<&[u32]> {
        if let Values::Ids(ids) = &self.values { Some(ids) } else { None }
    }

    /// Writes a `.npy`, an `.exr` or, for a mask, a `.png` file, whole or not at all. Fails for any other extension.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let path = path.as_ref();
        match path
            .extension()
            .and_then(|extension| extension.to_ascii_lowercase().into_string().ok())
            .as_deref()
        {
            Some("npy") => crate::output::write_whole(path, &self.to_npy()),
            Some("exr") => crate::output::write_whole(path, &self.to_exr()),
            Some("png") if self.layer.is_mask() => crate::output::write_whole(path, &self.to_png()?),
            _ => Err(Error::new(
                ErrorKind::Output,
                format!(
                    "cannot write {}: a layer is a .npy or an .exr file, and a mask may be a .png file",
                    path.display()
                ),
            )),
        }
    }

    /// The bytes of a NumPy file of `float32` or `uint32`, of the shape (height, width, channels), or
    /// (height, width) for one channel.
    pub fn to_npy(&self) -> Vec<u8> {
        fn written<T: npyz::AutoSerialize + bytemuck::Pod>(
            shape: &[u64],
            values: &[T],
        ) -> std::io::Result<Vec<u8>> {
            let mut file = Vec::with_capacity(size_of_val(values) + 256);
            // The crate writes the header. It would take the values one at a time, at several times the cost of a copy.
            drop(npyz::WriteOptions::<T>::new().default_dtype().shape(shape).writer(&mut file).begin_nd()?);
            file.extend_from_slice(bytemuck::cast_slice(values));
            Ok(file)
        }
        let shape = [self.size[1].into(), self.size[0].into(), self.layer.channels() as u64];
        let shape = if self.layer.channels() == 1 { &shape[..2] } else { &shape };
        let file = match &self.values {
            Values::Floats(floats) => written(shape, floats),
            Values::Ids(ids) => written(shape, ids),
        };
        file.expect("a header always fits into memory")
    }

    /// The bytes of a grey PNG file of 16 bits. Fails unless this is a [mask](Layer::is_mask) whose values fit.
    pub fn to_png(&self) -> Result<Vec<u8>> {
        let name = self.layer.name();
        let ids = self
            .ids()
            .ok_or_else(|| Error::input(format!("the layer `{name}` has floats, which no PNG file holds")))?;
        let too_large = |id| {
            Error::input(format!(
                "the layer `{name}` has the value {id}, and a PNG file holds at most 65535; write .npy"
            ))
        };
        let samples =
            ids.iter().map(|&id| u16::try_from(id).map(u16::to_be_bytes).map_err(|_| too_large(id)));
        let (samples, mut file) = (samples.collect::<Result<Vec<_>>>()?, Vec::new());
        let mut encoder = png::Encoder::new(&mut file, self.size[0], self.size[1]);
        encoder.set_depth(png::BitDepth::Sixteen);
        encoder.set_compression(png::Compression::Fast);
        let written =
            encoder.write_header().and_then(|mut writer| writer.write_image_data(samples.as_flattened()));
        written.expect("a mask always encodes into memory");
        Ok(file)
    }

    /// The bytes of an uncompressed OpenEXR file of 32-bit channels: `R`, `G`, `B` and `A`, or `Y` for one.
    pub fn to_exr(&self) -> Vec<u8> {
        let channels = self.layer.channel_names().iter().enumerate().map(|(index, &name)| {
            let samples = match &self.values {
                Values::Floats(floats) => FlatSamples::F32(
                    floats.chunks_exact(self.layer.channels()).map(|pixel| pixel[index]).collect(),
                ),
                Values::Ids(ids) => FlatSamples::U32(ids.clone()),
            };
            AnyChannel::new(name, samples)
        });
        let size = (self.size[0] as usize, self.size[1] as usize);
        let image = exr::image::Image::from_encoded_channels(
            size,
            Encoding::UNCOMPRESSED,
            AnyChannels::sort(channels.collect()),
        );
        let mut file = Vec::new();
        image
            .write()
            .non_parallel()
            .to_buffered(Cursor::new(&mut file))
            .expect("a picture always encodes into memory");
        file
    }
}

impl std::fmt::Debug for LayerImage {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "LayerImage({}, {}x{})", self.layer.name(), self.size[0], self.size[1])
    }
}
