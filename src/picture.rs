//! A finished picture.

use std::path::Path;

use crate::Result;

/// Rows from the top, four bytes a pixel: sRGB red, green and blue, and straight alpha.
#[derive(Clone, PartialEq, Eq)]
pub struct Image {
    pub(crate) size: [u32; 2],
    pub(crate) rgba: Vec<u8>,
}

impl Image {
    /// Width and height in pixels.
    pub fn size(&self) -> [u32; 2] {
        self.size
    }

    /// All the bytes.
    pub fn rgba(&self) -> &[u8] {
        &self.rgba
    }

    /// All the bytes, without a copy.
    pub fn into_rgba(self) -> Vec<u8> {
        self.rgba
    }

    /// The pixel `x` from the left and `y` from the top, or `None` outside the picture.
    pub fn pixel(&self, x: u32, y: u32) -> Option<[u8; 4]> {
        let [width, height] = self.size;
        (x < width && y < height).then(|| self.rgba.as_chunks().0[y as usize * width as usize + x as usize])
    }

    /// Writes a PNG file, whatever the extension of `path`.
    ///
    /// The file appears whole or not at all: a full disk or a killed process leaves the one that
    /// was there as it was. A symbolic link is followed, and a device or a pipe is written to.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        crate::output::write_whole(path, &self.to_png())
    }

    /// The bytes of an 8-bit sRGB PNG file, with an alpha channel only if a pixel is see-through.
    ///
    /// They are compressed for speed rather than for size.
    pub fn to_png(&self) -> Vec<u8> {
        self.encode().expect("a picture with pixels always encodes into memory")
    }

    fn encode(&self) -> Result<Vec<u8>, png::EncodingError> {
        let [width, height] = self.size;
        let pixels: &[[u8; 4]] = self.rgba.as_chunks().0;
        // Unlike `all`, a fold has no early exit and so is vectorised.
        let opaque =
            pixels.iter().fold(u32::MAX, |all, pixel| all & u32::from_le_bytes(*pixel)) >> 24 == 0xff;
        let mut file = Vec::with_capacity(self.rgba.len() / 4);
        let mut encoder = png::Encoder::new(&mut file, width, height);
        encoder.set_color(if opaque { png::ColorType::Rgb } else { png::ColorType::Rgba });
        encoder.set_source_srgb(png::SrgbRenderingIntent::Perceptual);
        encoder.set_compression(png::Compression::Fast);
        let mut writer = encoder.write_header()?;
        if opaque {
            let rgb: Vec<[u8; 3]> = pixels.iter().map(|&[r, g, b, _]| [r, g, b]).collect();
            writer.write_image_data(rgb.as_flattened())?;
        } else {
            writer.write_image_data(&self.rgba)?;
        }
        writer.finish()?;
        Ok(file)
    }
}

impl std::fmt::Debug for Image {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "Image({}x{})", self.size[0], self.size[1])
    }
}
