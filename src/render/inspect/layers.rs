//! The data layers (AOVs). The picture's own frame gives all but `clear`, which takes a second frame.

use super::prepare::Inspection;
use crate::render::frame::FrameLoop;
use crate::render::post::{Destination, Readback};
use crate::render::prepare::PreparedFrame;
use crate::render::snapshot::{ExtraOutputs, LinearColor, Request};
use crate::{Image, Layer, LayerImage, Result, Scene};

impl FrameLoop {
    pub fn render_layers(&mut self, request: Request, layers: &[Layer]) -> Result<(Image, Vec<LayerImage>)> {
        let Request { scene, size, .. } = request;
        let moment = scene.at(request.time)?;
        let has_fog = moment.world_fog().is_some() || moment.has_atmosphere();
        let is_color = |layer: &Layer| *layer == Layer::Color || (*layer == Layer::Clear && !has_fog);
        let is_of_surfaces = |layer: &&Layer| !matches!(layer, Layer::Color | Layer::Clear);
        let extras = ExtraOutputs {
            linear: if layers.iter().any(is_color) { LinearColor::IfFree } else { LinearColor::Never },
            surfaces: layers.iter().any(|layer| is_of_surfaces(&layer)),
            only_depth: layers.iter().filter(is_of_surfaces).all(|layer| *layer == Layer::Depth),
            ..ExtraOutputs::default()
        };
        // A surface's depth and id cannot be averaged, so those layers come from a frame of their own.
        let is_averaged = request.subframe.count > 1;
        let own_extras = ExtraOutputs { surfaces: extras.surfaces && !is_averaged, ..extras };
        let (picture, mut frame) = self.render_complete(Request { extras: own_extras, ..request })?;

        // Later frames use the same buffers, so each frame's are read before the next is drawn.
        let mut color = colors_of(&frame);
        if extras.surfaces && is_averaged {
            let extras = ExtraOutputs { linear: LinearColor::Never, is_supplement: true, ..extras };
            frame = self.render_complete(Request { extras, ..request.in_one_frame() })?.1;
        }
        let of_surfaces =
            Vec::from_iter(layers.iter().filter(is_of_surfaces).map(|&it| of_surfaces(it, &frame, &moment)));
        if color.is_none() && extras.linear == LinearColor::IfFree {
            color = Some(self.linear_color(request)?);
        }

        let mut of_surfaces = of_surfaces.into_iter();
        let images = layers.iter().enumerate().map(|(index, layer)| {
            let floats = match layer {
                _ if is_of_surfaces(&layer) => return Ok(of_surfaces.next().expect("each was read")),
                _ if layers[index + 1..].iter().any(is_color) && is_color(layer) => color.clone(),
                _ if is_color(layer) => color.take(),
                _ => Some(
                    self.linear_color(Request { scene: &scene.without_fog(size, request.time), ..request })?,
                ),
            };
            Ok(LayerImage::of_floats(*layer, size, floats.expect("it was asked for")))
        });
        Ok((picture, images.collect::<Result<_>>()?))
    }

    fn linear_color(&mut self, request: Request) -> Result<Vec<f32>> {
        let extras =
            ExtraOutputs { linear: LinearColor::Always, is_supplement: true, ..ExtraOutputs::default() };
        Ok(colors_of(&self.render_complete(Request { extras, ..request })?.1).expect("it was asked for"))
    }
}

fn colors_of(frame: &PreparedFrame) -> Option<Vec<f32>> {
    let Destination::Host { linear, .. } = &frame.destination else { return None };
    linear.as_ref().map(|colors| colors.buffer.read(|bytes| bytemuck::cast_slice(bytes).to_vec()))
}

fn each<Texel: bytemuck::Pod, T>(image: &Readback, pick: impl Fn(Texel) -> T) -> Vec<T> {
    image.buffer.read(|bytes| bytemuck::cast_slice(bytes).iter().copied().map(pick).collect())
}

/// Extracts one layer from a depth buffer, or from the two images that `shaders/inspect/layers.glsl` writes.
fn of_surfaces(layer: Layer, frame: &PreparedFrame, scene: &Scene) -> LayerImage {
    let (Destination::Host { layers: images, .. }, Some(Inspection { owners, frustum, .. })) =
        (&frame.destination, &frame.picture.inspection)
    else {
        unreachable!("it was asked for")
    };
    let size = images[0].image.size();
    let [distances, normals] = &images[..] else {
        return LayerImage::of_floats(layer, size, each(&images[0], |z| frustum.depth_of(z)));
    };
    let channel = |index: usize| each(distances, |texel: [f32; 4]| texel[index]);
    let mask = |of_owner: &dyn Fn(usize, u32) -> u32| {
        // Neighbouring pixels mostly show the same instance.
        let last = std::cell::Cell::new((0, 0));
        let numbers = each(distances, |[.., rank]: [u32; 4]| {
            if rank != last.get().0 {
                let owner = rank.checked_sub(1).map(|rank| owners.of(rank));
                last.set((rank, owner.map_or(0, |owner| of_owner(owner.id as usize - 1, owner.copy))));
            }
            last.get().1
        });
        LayerImage::of_ids(layer, size, numbers)
    };
    let floats = match layer {
        Layer::Depth => channel(0),
        Layer::Range => channel(1),
        Layer::Transmittance => channel(2),
        Layer::TransmittanceRgb if !scene.has_colored_fog() => {
            each(distances, |texel: [f32; 4]| [texel[2]; 3]).into_flattened()
        }
        Layer::TransmittanceRgb => {
            let red_and_blue =
                each(normals, |[.., red, blue]: [u16; 8]| [red, blue].map(|it| f32::from(it) / 65535.0));
            let color =
                |([red, blue], mean): ([f32; 2], f32)| [red, (3.0 * mean - red - blue).clamp(0.0, 1.0), blue];
            red_and_blue.into_iter().zip(channel(2)).flat_map(color).collect()
        }
        Layer::Normal => each(normals, |[x, y, z, _]: [f32; 4]| [x, y, z]).into_flattened(),
        Layer::Label => return mask(&|index, _| scene.objects.get(index).map_or(0, |object| object.label)),
        Layer::Instance => {
            let firsts = scene.first_instances();
            return mask(&|index, copy| firsts[index].saturating_add(copy));
        }
        _ => return mask(&|index, _| index as u32 + 1),
    };
    LayerImage::of_floats(layer, size, floats)
}
