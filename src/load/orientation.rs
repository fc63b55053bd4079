//! Turns and mirrors images that are not stored upright.

use image::metadata::Orientation;
use image::{ImageBuffer, Pixel, imageops};

type Buffer<P> = ImageBuffer<P, Vec<<P as Pixel>::Subpixel>>;

/// The same as `DynamicImage::apply_orientation`, for any type of pixel.
pub(super) fn oriented<P: Pixel + 'static>(mut image: Buffer<P>, orientation: Orientation) -> Buffer<P> {
    use Orientation::*;
    match orientation {
        NoTransforms | FlipHorizontal => {}
        FlipVertical => imageops::flip_vertical_in_place(&mut image),
        Rotate180 => imageops::rotate180_in_place(&mut image),
        Rotate90 | Rotate90FlipH => image = imageops::rotate90(&image),
        Rotate270 | Rotate270FlipH => image = imageops::rotate270(&image),
    }
    if matches!(orientation, FlipHorizontal | Rotate90FlipH | Rotate270FlipH) {
        imageops::flip_horizontal_in_place(&mut image);
    }
    image
}

/// Whether the stored rows are the columns of the upright image.
pub(super) fn swaps_axes(orientation: Orientation) -> bool {
    use Orientation::*;
    matches!(orientation, Rotate90 | Rotate270 | Rotate90FlipH | Rotate270FlipH)
}
