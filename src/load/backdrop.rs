//! A photograph and its depth map into a backdrop.

use std::io::Cursor;
use std::path::Path;

use exr::meta::MetaData;
use exr::prelude::{ReadChannels, ReadLayers};
use image::{ColorType, ImageDecoder};

use super::file;
use super::npy::Array;
use crate::scene::limits;
use crate::{Backdrop, Error, Result, Texture};

impl Backdrop {
    /// Reads an image as [`Texture::load`] does, and a depth map of the same size. That is a `.npy` file of the
    /// shape (height, width), an `.exr` file, or a grey PNG file of 16 bits.
    ///
    /// Fails if either is missing or damaged, or if the depth map has another size, rank or type.
    pub fn load(image: impl AsRef<Path>, depth: impl AsRef<Path>) -> Result<Self> {
        Self::with_depths_from(Texture::load(&image)?, [image.as_ref(), depth.as_ref()])
    }

    /// `image` has been read from the first of the two files.
    pub(super) fn with_depths_from(image: Texture, files @ [_, path]: [&Path; 2]) -> Result<Self> {
        let size = image.pixels().expect("it is from a file").size;
        let depths = read_depths(path, size.map(u64::from)).map_err(|error| error.within(path.display()))?;
        let [image_file, depth_file] = files.map(|file| std::path::absolute(file).map_err(Error::input));
        Ok(Self::of(image, depths, Some([image_file?, depth_file?])))
    }
}

fn read_depths(path: &Path, size: [u64; 2]) -> Result<Vec<f32>> {
    let check_size = |found @ [width, height]: [u64; 2]| match found == size {
        true => Ok(()),
        false => {
            let hint = if found == [size[1], size[0]] { "; its rows and columns are swapped" } else { "" };
            Err(Error::input(format!(
                "the depth map is {width}x{height}, but the image is {}x{}{hint}",
                size[0], size[1]
            )))
        }
    };
    let bytes = file::read(path, limits::GRID_FILE_BYTES)?;
    match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
        Some("npy") => {
            let array = Array::open(&bytes)?;
            let [height, width] = array.shape("a depth map has 2 dimensions: rows and columns")?;
            check_size([width, height])?;
            array.into_floats(true, "a depth map needs floats, or integers of 16 bits or more")
        }
        Some("exr") => read_exr(&bytes, check_size),
        Some("png") => {
            let damaged = |error| Error::input(format!("not a whole PNG file: {error}"));
            let decoder = image::codecs::png::PngDecoder::new(Cursor::new(bytes)).map_err(damaged)?;
            check_size(<[u32; 2]>::from(decoder.dimensions()).map(u64::from))?;
            let (kind, mut depths) = (decoder.color_type(), vec![0_u16; (size[0] * size[1]) as usize]);
            if kind != ColorType::L16 {
                let (channels, bits) =
                    (kind.channel_count(), kind.bits_per_pixel() / u16::from(kind.channel_count()));
                return Err(Error::input(format!(
                    "it has {channels} channel(s) of {bits} bits; a depth map has one of 16"
                )));
            }
            decoder.read_image(bytemuck::cast_slice_mut(&mut depths)).map_err(damaged)?;
            Ok(depths.into_iter().map(f32::from).collect())
        }
        _ => Err(Error::input("a depth map is a .npy, an .exr or a 16-bit .png file")),
    }
}

/// Takes the channel that is called a depth; or else the only one, or the colours if they are all the same.
fn read_exr(bytes: &[u8], check_size: impl Fn([u64; 2]) -> Result<()>) -> Result<Vec<f32>> {
    let damaged = |error| Error::input(format!("not a whole OpenEXR file: {error}"));
    let headers = MetaData::read_from_buffered(bytes, false).map_err(damaged)?.headers;
    headers
        .iter()
        .try_for_each(|header| check_size([header.layer_size.0 as u64, header.layer_size.1 as u64]))?;
    let reader = exr::prelude::read().no_deep_data().largest_resolution_level().all_channels().all_layers();
    let parts =
        reader.all_attributes().non_parallel().from_buffered(Cursor::new(bytes)).map_err(damaged)?.layer_data;
    let channels: Vec<_> = parts
        .iter()
        .flat_map(|part| &part.channel_data.list)
        .map(|it| (it.name.to_string(), &it.sample_data))
        .collect();
    let is_depth = |name: &str| name == "Z" || name.to_lowercase().split('.').any(|word| word == "depth");
    let is_named = channels.iter().any(|(name, _)| is_depth(name));
    let candidates = channels
        .iter()
        .filter(|(name, _)| (is_depth(name) || !is_named) && name.rsplit('.').next() != Some("A"));
    let mut planes: Vec<Vec<u32>> =
        candidates.map(|(_, samples)| samples.values_as_f32().map(f32::to_bits).collect()).collect();
    planes.dedup();
    match <[_; 1]>::try_from(planes) {
        Ok([plane]) => Ok(bytemuck::cast_vec(plane)),
        Err(_) => {
            let names: Vec<_> = channels.iter().map(|(name, _)| name).collect();
            Err(Error::input(format!(
                "its channels {names:?} differ; a depth map has one, or one that is called `Z`"
            )))
        }
    }
}
