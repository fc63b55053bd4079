//! Prepares the picture's delivery: a readback, a presentation, or a draw to the caller's image.

use std::sync::Arc;

use ash::vk;

use super::present_pass::PresentPass;
use crate::gpu::{Buffer, ImageView, Memory};
use crate::render::snapshot::Delivery;
use crate::render::view::FrameContext;
use crate::{Error, Result};

/// An image that is copied to the host.
pub struct Readback {
    pub image: Arc<ImageView>,
    pub buffer: Arc<Buffer>,
}

pub enum Destination {
    Nowhere,
    /// The picture is read back, along with the images of any layers.
    Host {
        picture: Readback,
        linear: Option<Readback>,
        layers: Vec<Readback>,
    },
    Window(PresentPass),
    /// The output pass draws to the caller's image. With a `depth`, the scene pass first reads both.
    External {
        color: Arc<ImageView>,
        depth: Option<Arc<ImageView>>,
    },
}

/// The buffers that a frame slot used last time: for the picture, for its linear colour, and for two images of layers.
pub type Readbacks = [Option<Arc<Buffer>>; 4];

pub fn prepare_destination(
    frame: &mut FrameContext,
    delivery: Delivery,
    [of_picture, of_linear, of_layers @ ..]: &mut Readbacks,
    (picture, linear, layers): (&Arc<ImageView>, Option<&Arc<ImageView>>, &[Arc<ImageView>]),
    see_through: bool,
) -> Result<Destination> {
    let (scene, resources) = (frame.scene, &mut *frame.resources);
    Ok(match delivery {
        Delivery::Nowhere => Destination::Nowhere,
        Delivery::External => Destination::External {
            color: scene.external.expect("the request lends an image").color.clone(),
            depth: scene.external_depth().map(|depth| depth.image.clone()),
        },
        Delivery::Host | Delivery::HostForWindow => {
            let read_back = |place: &mut Option<Arc<Buffer>>, image: &Arc<ImageView>| {
                let (bytes, usage) =
                    (image.image.description.readback_bytes(), vk::BufferUsageFlags::TRANSFER_DST);
                let buffer = Buffer::resized(
                    place,
                    &resources.device,
                    "the picture, read back",
                    bytes,
                    usage,
                    Memory::Readback,
                )?;
                Ok::<_, Error>(Readback { image: image.clone(), buffer })
            };
            Destination::Host {
                picture: read_back(of_picture, picture)?,
                linear: linear.map(|image| read_back(of_linear, image)).transpose()?,
                layers: of_layers
                    .iter_mut()
                    .zip(layers)
                    .map(|(place, image)| read_back(place, image))
                    .collect::<Result<_>>()?,
            }
        }
        Delivery::Window { format } => Destination::Window(PresentPass::new(
            resources,
            picture,
            see_through,
            (format, picture.size()),
            picture.area(),
        )?),
    })
}
