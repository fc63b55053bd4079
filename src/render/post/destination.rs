//! Prepares the picture's way to the host, to a window, or to the caller's image.

use std::sync::Arc;

use ash::vk;

use super::{PreparedScene, Preparer, draw_state};
use crate::gpu::{Buffer, Descriptor, ImageView, Load, Memory, choose};
use crate::render::passes::{Destination, PreparedView, PresentConstants, PresentPass, Readback};
use crate::render::pipeline::SetKind;
use crate::scene::decode_srgb;
use crate::{Error, Result};

/// The sRGB grey of the window where the picture is not. The panel has no other background.
const SURROUND: f32 = 27.0 / 255.0;

/// Where the caller wants the picture.
#[derive(Clone, Copy)]
pub enum Delivery {
    Nowhere,
    Host,
    /// In the image that the request lends.
    Lent,
    /// In `area` of a swapchain with this format and size.
    Window {
        format: vk::Format,
        size: [u32; 2],
        area: vk::Rect2D,
    },
}

impl Preparer {
    pub(super) fn destination(
        &mut self,
        scene: &PreparedScene,
        delivery: Delivery,
        slot: usize,
        picture: &PreparedView,
        see_through: bool,
    ) -> Result<Destination> {
        let resources = &mut self.resources;
        Ok(match delivery {
            Delivery::Nowhere => Destination::Nowhere,
            Delivery::Lent => Destination::Lent {
                color: scene.lent.expect("the request lends an image").color.clone(),
                depth: scene.lent_depth().map(|depth| depth.image.clone()),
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
                let linear =
                    picture.composite.as_ref().and_then(|composite| composite.output().linear.as_ref());
                let layers = picture
                    .layers
                    .as_ref()
                    .map(|pass| pass.images.words.each_ref().map(|it| read_back(&mut None, it)));
                Destination::Host {
                    picture: read_back(&mut self.readbacks[slot], &picture.result)?,
                    linear: linear.map(|image| read_back(&mut None, image)).transpose()?,
                    layers: layers
                        .map(|[distances, normals]| Ok::<_, Error>([distances?, normals?]))
                        .transpose()?,
                }
            }
            Delivery::Window { format, size, area } => {
                let sampler = resources.samplers.fetch.clone();
                let inputs = SetKind::Pass { inputs: 1, lists: false };
                let grey = if choose::encodes_srgb(format) { decode_srgb(SURROUND) } else { SURROUND };
                let fills_window = picture.result.size() == size;
                Destination::Window(PresentPass {
                    pipeline: resources.pipelines.get(&draw_state::present(format))?,
                    set: resources.set(inputs, &[Descriptor::Sampled(&picture.result, &sampler)])?,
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
}
