//! Prepares the picture's delivery: a readback, a presentation, or a draw to the caller's image.

use std::sync::Arc;

use ash::vk;

use super::present_pass::{PresentConstants, PresentPass};
use crate::gpu::GraphicsState;
use crate::gpu::{Buffer, Descriptor, ImageView, Load, Memory, choose};
use crate::render::pipeline::{LayoutKey, PipelineKey, SetKind, Specialization, shaders};
use crate::render::snapshot::Delivery;
use crate::render::view::{FrameContext, fullscreen};
use crate::scene::decode_srgb;
use crate::{Error, Result};

/// The sRGB grey of the window around the picture. It is also the panel's background.
const SURROUND: f32 = 27.0 / 255.0;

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
        Delivery::Host => {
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
        Delivery::Window { format, size, area } => {
            let sampler = resources.samplers.fetch.clone();
            let inputs = SetKind::Pass { inputs: 1, lists: false };
            let grey = if choose::encodes_srgb(format) { decode_srgb(SURROUND) } else { SURROUND };
            let fills_window = picture.size() == size;
            Destination::Window(PresentPass {
                pipeline: resources.pipelines.get(&present(format))?,
                set: resources.set(inputs, &[Descriptor::Sampled(picture, &sampler)])?,
                area,
                constants: PresentConstants {
                    corner: [area.offset.x, area.offset.y],
                    see_through: see_through.into(),
                },
                load: if fills_window { Load::Nothing } else { Load::Clear([grey, grey, grey, 1.0]) },
            })
        }
    })
}

/// The present pass's pipeline, for a swapchain of this format.
fn present(format: vk::Format) -> PipelineKey {
    let state = GraphicsState { colors: vec![format], ..GraphicsState::default() };
    PipelineKey {
        program: fullscreen(shaders::PRESENT_FRAG.with(&[]), state),
        specialization: Specialization {
            gamma: (!choose::encodes_srgb(format)).into(),
            ..Default::default()
        },
        layout: LayoutKey { pass: SetKind::Pass { inputs: 1, lists: false }, ..LayoutKey::NO_SETS },
    }
}
