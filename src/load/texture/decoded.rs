//! The texels of an image after decoding.

use image::{Rgb, Rgb32FImage, RgbaImage};

use super::cube;
use crate::scene::{Origin, Pixels, decode_srgb, encode_srgb};
use crate::{Result, Texture};

/// The pixels of an image, with what only a DDS or KTX2 file says of them. See [`Pixels`].
#[derive(Default)]
pub(super) struct Decoded {
    pub image: RgbaImage,
    pub smaller: Vec<Vec<u8>>,
    pub lacks_blue: bool,
    pub is_linear: bool,
}

impl Decoded {
    pub fn plain(image: RgbaImage) -> Self {
        Self { image, ..Self::default() }
    }

    pub fn stand_in() -> Self {
        Self::plain(RgbaImage::from_pixel(1, 1, [255; 4].into()))
    }

    /// Takes the mip levels of one picture, or those of each of a cube map's six faces.
    pub fn of_faces(mut faces: Vec<Vec<RgbaImage>>) -> Result<Self> {
        let mut levels = if faces.len() == 1 { faces.swap_remove(0) } else { cube::unwrapped(&faces)? };
        let image = levels.remove(0);
        Ok(Self { smaller: levels.into_iter().map(RgbaImage::into_raw).collect(), ..Self::plain(image) })
    }

    pub fn into_texture(self, origin: Origin) -> Texture {
        let Self { image, smaller, lacks_blue, is_linear } = self;
        Texture::of_pixels(Pixels {
            smaller,
            lacks_blue,
            is_linear,
            ..Pixels::new(image.dimensions().into(), image.into_raw(), origin)
        })
    }

    /// The largest level, encoded as sRGB if it was linear.
    pub fn into_srgb(mut self) -> RgbaImage {
        if self.is_linear {
            let encoded = light_of_bytes(true).map(|light| (255.0 * encode_srgb(light)).round() as u8);
            let colors = self.image.pixels_mut().flat_map(|pixel| &mut pixel.0[..3]);
            colors.for_each(|byte| *byte = encoded[usize::from(*byte)]);
        }
        self.image
    }
}

/// The linear value that each byte of a colour stands for.
pub(super) fn light_of_bytes(is_linear: bool) -> [f32; 256] {
    std::array::from_fn(|byte| byte as f32 / 255.0)
        .map(|value| if is_linear { value } else { decode_srgb(value) })
}

/// The colours of an image as linear light.
pub(super) fn light_of(image: &RgbaImage, is_linear: bool) -> Rgb32FImage {
    let light = light_of_bytes(is_linear);
    Rgb32FImage::from_fn(image.width(), image.height(), |x, y| {
        let [r, g, b, _] = image.get_pixel(x, y).0;
        Rgb([r, g, b].map(|byte| light[usize::from(byte)]))
    })
}
