//! The descriptor set that all of one view's passes share.

use std::sync::Arc;

use super::context::{FrameContext, View};
use super::desc::LightImages;
use super::uniforms::ViewBlock;
use crate::Result;
use crate::gpu::{Descriptor, DescriptorSet, ImageView};
use crate::render::pipeline::SetKind;
use crate::render::resources::Placeholder::{Floats, Multisampled, Volume, Words};
use crate::scene::{Sampling, Wrap};

/// The images in a view's descriptor set. A placeholder is bound for each one that is missing.
#[derive(Clone, Default)]
pub struct ViewImages<'a> {
    pub light: LightImages,
    pub opaque_depth: Option<&'a Arc<ImageView>>,
    /// The opaque depth has several samples, so its placeholder must too.
    pub is_multisampled: bool,
    /// The light that paths have found in the reflection at each pixel, and behind its glass.
    pub traced: [Option<&'a Arc<ImageView>>; 2],
    /// The opaque depth and the colour of the refraction view. That view itself has the glass's depth instead.
    pub refraction: [Option<&'a Arc<ImageView>>; 2],
}

pub fn view_set(
    frame: &mut FrameContext,
    kind: SetKind,
    uniforms: &ViewBlock,
    given: &ViewImages,
) -> Result<Arc<DescriptorSet>> {
    let (resources, uniforms) = (&mut *frame.resources, frame.arena.write_one(uniforms)?);
    let (nearest, linear) = (resources.samplers.fetch.clone(), resources.samplers.linear.clone());
    let SetKind::View { shadow_maps, grids, screen_images, refraction_images } = kind else {
        unreachable!("it is a view's set")
    };
    let (light, [fog_shadows, tints, _]) = (&given.light, frame.scene.volumetrics.grid_places());
    let diffuse_light = resources.diffuse_light.as_ref().map(|it| it.image.clone());
    let mut images = Vec::new();
    for index in 0..shadow_maps as usize {
        images.push((resources.or_placeholder(light.shadow_maps.get(index), Floats)?, nearest.clone()));
    }
    for place in 0..grids {
        let (image, sampler) = match place {
            0 => (&light.froxels, &linear),
            _ if place == fog_shadows => (&light.fog_shadows, &linear),
            _ if place == tints => (&light.tints, &nearest),
            _ => (&diffuse_light, &linear),
        };
        images.push((resources.or_placeholder(image.as_ref(), Volume)?, sampler.clone()));
    }
    let environment = resources.environment.as_ref().map(|it| it.atlas.clone());
    for (image, placeholder, sampler) in [
        (given.opaque_depth, if given.is_multisampled { Multisampled } else { Floats }, &nearest),
        (environment.as_ref(), Floats, &linear),
    ] {
        images.push((resources.or_placeholder(image, placeholder)?, sampler.clone()));
    }
    let present = frame
        .scene
        .screen_image_places()
        .into_iter()
        .zip([given.traced[0], given.traced[1], light.fine_fog.as_ref()])
        .filter(|(place, _)| *place > 0);
    for image in [light.occlusion.as_ref()]
        .into_iter()
        .chain(present.map(|(_, image)| image))
        .take(screen_images as usize)
    {
        images.push((resources.or_placeholder(image, Words)?, nearest.clone()));
    }
    images.push((resources.or_placeholder(given.refraction[0], Floats)?, nearest));
    if refraction_images > 1 {
        let trilinear =
            resources.samplers.for_map(Sampling { wrap: [Wrap::Clamp; 2], ..Sampling::default() })?;
        images.push((resources.or_placeholder(given.refraction[1], Floats)?, trilinear));
    }
    let mut descriptors = vec![Descriptor::Dynamic(&uniforms, size_of::<ViewBlock>())];
    descriptors.extend(images.iter().map(|(image, sampler)| Descriptor::Sampled(image, sampler)));
    resources.set(kind, &descriptors)
}

/// The set of a pass that runs before all of the view's images are written. A pass cannot sample what it writes.
pub fn view_set_with_light(
    frame: &mut FrameContext,
    view: &View,
    kind: SetKind,
    light: &LightImages,
) -> Result<Arc<DescriptorSet>> {
    view_set(frame, kind, view.uniforms, &ViewImages { light: light.clone(), ..ViewImages::default() })
}
