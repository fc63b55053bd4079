//! The external images and the camera of one frame.

use std::sync::Arc;

use ash::vk::{self, Handle, ImageUsageFlags as Use};
use glam::{DMat4, DVec3, Mat4};

use super::handle::given;
use crate::gpu::{Device, ImageDescription, ImageView};
use crate::render::ExternalImages;
use crate::scene::MatrixCamera;
use crate::{Result, Scene};

/// An image of yours: the first mip level and the first layer of a 2D image.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Image {
    /// A `VkImage`.
    pub image: u64,
    /// A `VkImageView` of the image. A depth image's view has only the depth aspect.
    pub view: u64,
    /// The view's `VkFormat`.
    pub format: i32,
}

impl Image {
    /// Describes an image by its handles and its format.
    pub fn new(image: u64, view: u64, format: i32) -> Self {
        Self { image, view, format }
    }
}

/// Where a frame is drawn, and over what.
///
/// | Image | Usage | Layout | Stages | Access |
/// | --- | --- | --- | --- | --- |
/// | `color` | `COLOR_ATTACHMENT`; with a `depth`, `SAMPLED` too | `COLOR_ATTACHMENT_OPTIMAL` | `COLOR_ATTACHMENT_OUTPUT` | `COLOR_ATTACHMENT_READ` and `_WRITE` |
/// | `depth` | `DEPTH_STENCIL_ATTACHMENT` and `SAMPLED` | `DEPTH_STENCIL_ATTACHMENT_OPTIMAL` | `EARLY_` and `LATE_FRAGMENT_TESTS` | `DEPTH_STENCIL_ATTACHMENT_READ` and `_WRITE` |
///
/// Each image arrives and is left in that state. fogbank's first barrier waits for those stages and
/// accesses, and your next one must. Without a `depth`, `color` may come in any layout.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Frame {
    /// The output image. An `SRGB` or `UNORM` format gets display-encoded colour, and a float format gets linear light.
    pub color: Image,
    /// The width and height of the images, in pixels.
    pub size: [u32; 2],
    /// The images' sample count. With more than 1, each sample is drawn, and you resolve them. With 1, the
    /// scene's own `samples` setting applies. Default 1.
    pub samples: u32,
    /// The depth of your scene in `color`, which is then fogged and drawn over, and keeps its alpha. Pixels
    /// at the far plane count as background. The depth is only read, and needs a `camera`. Default: none, and
    /// the picture replaces the contents of `color`.
    pub depth: Option<Image>,
    /// The view matrix (world to view) and the projection (view to clip), both column-major. Depth may be
    /// reversed, and the far plane infinite. Default: the scene's camera.
    pub camera: Option<[[[f32; 4]; 4]; 2]>,
    /// Whether your viewport has a negative height, so that the projection's Y runs up. Default false.
    pub flipped_viewport: bool,
}

setters!(Frame {
    with_samples => samples: (u32),
    with_depth => depth: some(Image),
    with_flipped_viewport => flipped_viewport: (bool),
});

impl Frame {
    /// A picture that replaces what `color` holds.
    pub fn new(color: Image, size: [u32; 2]) -> Self {
        Self { color, size, samples: 1, depth: None, camera: None, flipped_viewport: false }
    }

    /// Sets [`camera`](field@Self::camera).
    #[must_use]
    pub fn with_camera(self, view: [[f32; 4]; 4], projection: [[f32; 4]; 4]) -> Self {
        Self { camera: Some([view, projection]), ..self }
    }

    pub(super) fn wrap(&self, device: &Arc<Device>, scene: &Scene) -> Result<ExternalImages> {
        let wrap = |name: &str, Image { image, view, format }, usage| {
            let image = vk::Image::from_raw(given(&format!("{name}.image"), image)?);
            let view = vk::ImageView::from_raw(given(&format!("{name}.view"), view)?);
            let description = ImageDescription::new(self.size, vk::Format::from_raw(format), usage);
            Ok(ImageView::external(
                device,
                (image, view),
                ImageDescription { samples: self.samples, ..description },
            ))
        };
        let camera = self.camera.map(|matrices| {
            let [view, projection] = matrices.map(|columns| Mat4::from_cols_array_2d(&columns).as_dmat4());
            let flip =
                DMat4::from_scale(DVec3::new(1.0, if self.flipped_viewport { -1.0 } else { 1.0 }, 1.0));
            MatrixCamera::new(scene, view, flip * projection)
        });
        ExternalImages::new(
            &device.capabilities,
            wrap("color", self.color, Use::COLOR_ATTACHMENT)?,
            self.depth.map(|depth| wrap("depth", depth, Use::DEPTH_STENCIL_ATTACHMENT)).transpose()?,
            camera.transpose()?,
        )
    }
}
