//! Image files into environment maps.

use std::path::{Path, PathBuf};

use glam::{Vec2, Vec3};
use image::Rgb32FImage;

use super::cube::on_cube;
use super::{Cost, Encoded};
use crate::scene::{MapOrigin, Panorama, limits};
use crate::{EnvironmentMap, Error, Result};

/// The widest that a cube map is unwrapped to.
const WIDEST_CUBE: u32 = 8192;

impl EnvironmentMap {
    /// Reads a latitude-longitude picture, as Radiance HDR, OpenEXR or any format of
    /// [`Texture::load`](crate::Texture::load); or a DDS or KTX2 cube map. Pictures of 8 or 16 bits are sRGB,
    /// unless a KTX2 file says that it is linear.
    ///
    /// Fails if the file is missing or damaged, if a side is above 16,384, or if the memory for it
    /// is not to be had.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        MapFiles::open(&[path.as_ref().to_owned()])?.decode()
    }

    /// Reads the square faces of a cube map: +X, -X, +Y, -Y, +Z and -Z, each turned as Vulkan and
    /// Direct3D have it. Fails as [`load`](Self::load) does, and if the faces differ in size.
    pub fn load_cube<P: AsRef<Path>>(faces: [P; 6]) -> Result<Self> {
        MapFiles::open(&faces.map(|face| face.as_ref().to_owned()))?.decode()
    }
}

/// One image or six, of which only the headers are read so far.
pub(in crate::load) struct MapFiles {
    images: Vec<Encoded>,
    absolute: Vec<PathBuf>,
}

impl MapFiles {
    pub fn open(paths: &[PathBuf]) -> Result<Self> {
        let open = |path: &PathBuf| Encoded::of_light(path).map_err(|error| error.within(path.display()));
        let images: Vec<_> = paths.iter().map(open).collect::<Result<_>>()?;
        let sizes: Vec<_> = images.iter().map(Encoded::size).collect::<Result<_>>()?;
        let side = sizes[0][0];
        if let Some(odd) = sizes.iter().position(|&size| sizes.len() > 1 && size != [side; 2]) {
            let [width, height] = sizes[odd];
            let problem = format!("is {width}x{height}, but the faces of a cube must be squares of one size");
            return Err(Error::input(problem).within(paths[odd].display()));
        }
        // A texel of floats takes the room of three of bytes.
        let cost: Cost = sizes.iter().map(|&[width, height]| Cost::of_texture([3 * width, height])).sum();
        cost.check().map_err(|error| error.within(paths[0].display()))?;
        let absolute = paths.iter().map(std::path::absolute).collect::<std::io::Result<_>>();
        Ok(Self { images, absolute: absolute.map_err(Error::input)? })
    }

    pub fn decode(self) -> Result<EnvironmentMap> {
        let mut faces = Vec::new();
        for image in &self.images {
            faces.append(&mut image.decode_light()?);
        }
        // Lossy compression rings below 0, and a sun may be stored as infinity.
        let tidy = |value: &mut f32| *value = if *value > 0.0 { value.min(limits::MAGNITUDE) } else { 0.0 };
        faces.iter_mut().for_each(|face| face.iter_mut().for_each(tidy));
        let panorama = match faces.len() {
            1 => {
                let image = faces.swap_remove(0);
                let (width, height) = image.dimensions();
                if width >= 64 && (width.abs_diff(2 * height) > width / 16) {
                    log::warn!(
                        "{}: is {width}x{height}, and is read as a latitude-longitude map, which is twice as wide \
                         as high; give a cube map as six images or as a DDS or KTX2 cube",
                        self.absolute[0].display()
                    );
                }
                Panorama { size: [width, height], texels: bytemuck::cast_slice(image.as_raw()).to_vec() }
            }
            6 if self.images.len() == 1 || self.images.len() == 6 => unwrapped(&faces),
            _ => {
                return Err(Error::input(
                    "a face of the cube is a whole cube map itself; give that file alone",
                ));
            }
        };
        Ok(EnvironmentMap::of(panorama, MapOrigin::Files(self.absolute)))
    }
}

fn unwrapped(faces: &[Rgb32FImage]) -> Panorama {
    let side = faces[0].width();
    // At a face's edge, its texels lie half as far apart as in its middle.
    let width = (8 * side).clamp(512, 2048).max(4 * side).min(WIDEST_CUBE);
    Panorama::painted([width, width / 2], |direction| {
        let (face, uv) = on_cube(direction);
        let place = (uv * side as f32 - 0.5).max(Vec2::ZERO);
        let (corner, weight) = (place.as_uvec2(), place.fract());
        let texel = |x: u32, y: u32| {
            Vec3::from(faces[face].get_pixel((corner.x + x).min(side - 1), (corner.y + y).min(side - 1)).0)
        };
        texel(0, 0).lerp(texel(1, 0), weight.x).lerp(texel(0, 1).lerp(texel(1, 1), weight.x), weight.y)
    })
}
