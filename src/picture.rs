//! A finished picture.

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
}

impl std::fmt::Debug for Image {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "Image({}x{})", self.size[0], self.size[1])
    }
}
