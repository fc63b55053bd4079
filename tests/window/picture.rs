//! Screenshots and PNG files, in one form.

use std::path::Path;

use image::RgbImage;

pub fn from_png(path: &Path) -> RgbImage {
    image::open(path).unwrap_or_else(|error| panic!("{}: {error}", path.display())).into_rgb8()
}

/// Reads what `xwd` prints for a 24-bit screen, or nothing if it printed nothing.
pub fn from_xwd(dump: &[u8]) -> Option<RgbImage> {
    let field = |index: usize| Some(u32::from_be_bytes(*dump.as_chunks().0.get(index)?));
    let (header, width, height) = (field(0)?, field(4)?, field(5)?);
    let (pixel_bytes, row_bytes, palette_entries) = (field(11)? / 8, field(12)?, field(19)?);
    let pixels =
        dump.get((header + palette_entries * 12) as usize..)?.get(..(row_bytes * height) as usize)?;
    Some(RgbImage::from_fn(width, height, |x, y| {
        let at = (y * row_bytes + x * pixel_bytes) as usize;
        [pixels[at + 2], pixels[at + 1], pixels[at]].into()
    }))
}

/// The left, top, right and bottom pixel of those that `matter`.
pub fn extent(picture: &RgbImage, matter: impl Fn(u32, u32, [u8; 3]) -> bool) -> Option<[u32; 4]> {
    let places = picture.enumerate_pixels().filter(|(x, y, pixel)| matter(*x, *y, pixel.0));
    places
        .map(|(x, y, _)| [x, y, x, y])
        .reduce(|a, b| [a[0].min(b[0]), a[1].min(b[1]), a[2].max(b[2]), a[3].max(b[3])])
}

/// The [`extent`] of what lies over `under`.
pub fn covered(shot: &RgbImage, under: &RgbImage) -> Option<[u32; 4]> {
    extent(shot, |x, y, pixel| under.get_pixel_checked(x, y).is_none_or(|other| other.0 != pixel))
}

/// Whether a panel of `width` pixels has text in it, and `picture` lies beside it, halfway down.
pub fn is_beside_panel(shot: &RgbImage, width: u32, picture: &RgbImage) -> bool {
    let part = |x, y, width, height| image::imageops::crop_imm(shot, x, y, width, height).to_image();
    let top = (shot.height() - picture.height()) / 2;
    part(0, 0, width, shot.height()).pixels().any(|pixel| pixel.0[0] > 180)
        && part(width, top, picture.width(), picture.height()) == *picture
}

/// Whether the red box of an error message is there.
pub fn has_error_box(shot: &RgbImage) -> bool {
    let is_red = |pixel: &&image::Rgb<u8>| pixel.0.iter().zip([110, 24, 24]).all(|(a, b)| a.abs_diff(b) <= 1);
    shot.pixels().filter(is_red).count() > 2000
}
