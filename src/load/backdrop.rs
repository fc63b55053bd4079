//! A photograph and its depth map into a backdrop.

use std::fs::File;
use std::io::{BufReader, Seek};
use std::path::Path;

use exr::meta::MetaData;
use exr::prelude::{ReadChannels, ReadLayers};
use image::metadata::Orientation;
use image::{ColorType, ImageBuffer, ImageDecoder, Luma};

use super::npy::Array;
use super::orientation::{oriented, swaps_axes};
use super::texture::{Encoded, load_photograph};
use super::{converters, file};
use crate::scene::limits;
use crate::{Backdrop, Error, Result, Texture};

impl Backdrop {
    /// Reads an image as [`Image::load`](crate::Image::load) does, and a depth map of the same size. That is a `.npy`
    /// file of the shape (height, width), an `.exr` file, or a grey PNG file of 16 bits.
    ///
    /// The image is turned upright by its EXIF orientation. The depth map is turned with it only if it has the size
    /// of the stored image and not that of the upright one.
    ///
    /// Fails if either is missing or damaged, or if the depth map has another size, rank or type.
    pub fn load(image: impl AsRef<Path>, depth: impl AsRef<Path>) -> Result<Self> {
        Self::with_depths_from(load_photograph(image.as_ref())?, [image.as_ref(), depth.as_ref()])
    }

    /// `depths` has rows of `size[0]`.
    pub(super) fn with_depths(image: Texture, size: [u32; 2], depths: Vec<f32>) -> Result<Self> {
        match image.pixels().expect("it is no target").size {
            of_image if of_image == size => Ok(Self::of(image, depths, None)),
            of_image => Err(of_another_size(size.map(u64::from), of_image)),
        }
    }

    /// `image` has been read from the first of the two files, by [`load_photograph`].
    pub(super) fn with_depths_from(image: Texture, files @ [image_path, path]: [&Path; 2]) -> Result<Self> {
        let upright @ [width, height] = image.pixels().expect("it is from a file").size;
        let orientation_for = |found: [u64; 2]| {
            if found == upright.map(u64::from) {
                return Ok(Orientation::NoTransforms);
            }
            let is_swapped = found == [height, width].map(u64::from);
            let orientation = Encoded::in_file(image_path).and_then(|file| file.orientation());
            if let Some(orientation) = orientation.ok().filter(|&it| is_swapped && swaps_axes(it)) {
                return Ok(orientation);
            }
            Err(of_another_size(found, upright))
        };
        let depths = read_depths(path, orientation_for).map_err(|error| error.within(path.display()))?;
        let [image_file, depth_file] = files.map(|file| std::path::absolute(file).map_err(Error::input));
        Ok(Self::of(image, depths, Some([image_file?, depth_file?])))
    }
}

fn of_another_size(found: [u64; 2], [width, height]: [u32; 2]) -> Error {
    let hint =
        if found == [height, width].map(u64::from) { "; its rows and columns are swapped" } else { "" };
    Error::input(format!(
        "the depth map is {}x{}, but the image is {width}x{height}{hint}",
        found[0], found[1]
    ))
}

/// `orientation_for` gets the width and height in the file's header, before any depth is read. It refuses them, or
/// says how the map is to be turned.
fn read_depths(path: &Path, orientation_for: impl Fn([u64; 2]) -> Result<Orientation>) -> Result<Vec<f32>> {
    let check_size = |size| orientation_for(size).map(drop);
    let source = || file::open(path, limits::GRID_FILE_BYTES).map(|file| BufReader::new(file.into_inner()));
    let (size, depths) = match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
        Some("npy") => read_npy(path, check_size),
        Some("exr") => read_exr(source()?, check_size),
        Some("png") => read_png(source()?, check_size),
        _ => {
            let advice =
                converters::for_depth_map(path).map(|advice| format!("; {advice}")).unwrap_or_default();
            Err(Error::input(format!("a depth map is a .npy, an .exr or a 16-bit .png file{advice}")))
        }
    }?;
    let map = ImageBuffer::<Luma<f32>, _>::from_raw(size[0] as u32, size[1] as u32, depths)
        .ok_or_else(|| Error::input("the depth map does not have a depth for each pixel"))?;
    Ok(oriented(map, orientation_for(size)?).into_raw())
}

/// The width and height of a depth map, and its rows.
type Depths = ([u64; 2], Vec<f32>);

fn read_npy(path: &Path, check_size: impl Fn([u64; 2]) -> Result<()>) -> Result<Depths> {
    let array = Array::open(path)?;
    let [height, width] = array.shape("a depth map has 2 dimensions: rows and columns")?;
    check_size([width, height])?;
    Ok((
        [width, height],
        array.into_floats(false, "a depth map needs floats, or integers of 16 bits or more")?,
    ))
}

fn read_png(source: BufReader<File>, check_size: impl Fn([u64; 2]) -> Result<()>) -> Result<Depths> {
    let damaged = |error| Error::input(format!("not a whole PNG file: {error}"));
    let decoder = image::codecs::png::PngDecoder::new(source).map_err(damaged)?;
    let (size, kind) = (<[u32; 2]>::from(decoder.dimensions()).map(u64::from), decoder.color_type());
    check_size(size)?;
    if kind != ColorType::L16 {
        let (channels, bits) =
            (kind.channel_count(), kind.bits_per_pixel() / u16::from(kind.channel_count()));
        return Err(Error::input(format!(
            "it has {channels} channel(s) of {bits} bits; a depth map has one of 16"
        )));
    }
    let mut depths = vec![0_u16; (size[0] * size[1]) as usize];
    decoder.read_image(bytemuck::cast_slice_mut(&mut depths)).map_err(damaged)?;
    Ok((size, depths.into_iter().map(f32::from).collect()))
}

/// Takes the channel that is called a depth; or else the only one, or the colours if they are all the same.
fn read_exr(mut source: BufReader<File>, check_size: impl Fn([u64; 2]) -> Result<()>) -> Result<Depths> {
    let damaged = |error| Error::input(format!("not a whole OpenEXR file: {error}"));
    let headers = MetaData::read_from_buffered(&mut source, false).map_err(damaged)?.headers;
    let sizes: Vec<_> = headers.iter().map(|it| [it.layer_size.0 as u64, it.layer_size.1 as u64]).collect();
    sizes.iter().copied().try_for_each(check_size)?;
    let Some(&size) = sizes.first().filter(|&first| sizes.iter().all(|size| size == first)) else {
        return Err(Error::input("its parts differ in size"));
    };
    source.rewind().map_err(Error::input)?;
    let reader = exr::prelude::read().no_deep_data().largest_resolution_level().all_channels().all_layers();
    let parts = reader.all_attributes().non_parallel().from_buffered(source).map_err(damaged)?.layer_data;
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
        Ok([plane]) => Ok((size, bytemuck::cast_vec(plane))),
        Err(_) => {
            let names: Vec<_> = channels.iter().map(|(name, _)| name).collect();
            Err(Error::input(format!(
                "its channels {names:?} differ; a depth map has one, or one that is called `Z`"
            )))
        }
    }
}
