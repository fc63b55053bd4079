//! The data layers (AOVs). The picture's own frame gives all but `clear`, which takes a second frame.

use crate::render::culling::Owners;
use crate::render::frame::FrameLoop;
use crate::render::post::{Destination, Readback};
use crate::render::snapshot::{ExtraOutputs, LinearColor, Request};
use crate::{Image, Layer, LayerImage, Result};

impl FrameLoop {
    pub fn render_layers(&mut self, request: Request, layers: &[Layer]) -> Result<(Image, Vec<LayerImage>)> {
        let Request { scene, size, .. } = request;
        let has_fog = scene.world_fog().is_some() || scene.has_atmosphere();
        let is_color = |layer: &Layer| *layer == Layer::Color || (*layer == Layer::Clear && !has_fog);
        let extras = ExtraOutputs {
            linear: if layers.iter().any(is_color) { LinearColor::IfFree } else { LinearColor::Never },
            surfaces: layers.iter().any(|layer| !matches!(layer, Layer::Color | Layer::Clear)),
            ..ExtraOutputs::default()
        };
        // A surface's depth and id cannot be averaged, so those layers come from a frame of their own.
        let is_averaged = request.subframe.count > 1;
        let own_extras = ExtraOutputs { surfaces: extras.surfaces && !is_averaged, ..extras };
        let (picture, mut frame) = self.render_complete(Request { extras: own_extras, ..request })?;
        let Destination::Host { linear, .. } = &mut frame.destination else {
            unreachable!("it was asked for")
        };
        let mut linear = linear.take();
        if extras.surfaces && is_averaged {
            let extras = ExtraOutputs { linear: LinearColor::Never, is_supplement: true, ..extras };
            frame = self.render_complete(Request { extras, ..request.in_one_frame() })?.1;
        }
        let inspection = frame.picture.inspection.take();
        let Destination::Host { layers: surfaces, .. } = frame.destination else {
            unreachable!("it was asked for")
        };
        if linear.is_none() && extras.linear == LinearColor::IfFree {
            linear = Some(self.linear_color(request)?);
        }

        let floats = |colors: &Readback| colors.buffer.read(bytemuck::pod_collect_to_vec);
        let images = layers.iter().map(|&layer| {
            Ok(match (&linear, surfaces.as_ref().zip(inspection.as_ref())) {
                (Some(linear), _) if is_color(&layer) => LayerImage::of_floats(layer, size, floats(linear)),
                (_, Some((images, inspection))) if layer != Layer::Clear => {
                    of_surfaces(layer, images, &inspection.owners)
                }
                _ => {
                    let clear = self.linear_color(Request { scene: &scene.without_fog(size), ..request })?;
                    LayerImage::of_floats(layer, size, floats(&clear))
                }
            })
        });
        Ok((picture, images.collect::<Result<_>>()?))
    }

    fn linear_color(&mut self, request: Request) -> Result<Readback> {
        let extras =
            ExtraOutputs { linear: LinearColor::Always, is_supplement: true, ..ExtraOutputs::default() };
        match self.render_complete(Request { extras, ..request })?.1.destination {
            Destination::Host { linear: Some(linear), .. } => Ok(linear),
            _ => unreachable!("it was asked for"),
        }
    }
}

/// Extracts one layer from the two images that `shaders/inspect/layers.glsl` writes.
fn of_surfaces(layer: Layer, [distances, normals]: &[Readback; 2], owners: &Owners) -> LayerImage {
    fn each<T>(image: &Readback, pick: impl Fn([u32; 4]) -> T) -> Vec<T> {
        image.buffer.read(|bytes| bytemuck::cast_slice(bytes).iter().copied().map(pick).collect())
    }
    let size = distances.image.size();
    let channel = |index: usize| each(distances, |texel| f32::from_bits(texel[index]));
    let floats = match layer {
        Layer::Depth => channel(0),
        Layer::Range => channel(1),
        Layer::Transmittance => channel(2),
        Layer::Normal => each(normals, |[x, y, z, _]| [x, y, z].map(f32::from_bits)).into_flattened(),
        _ => {
            return LayerImage::of_ids(
                size,
                each(distances, |[.., rank]| rank.checked_sub(1).map_or(0, |rank| owners.of(rank).id)),
            );
        }
    };
    LayerImage::of_floats(layer, size, floats)
}
