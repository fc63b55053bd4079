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
#[derive(Default)]
pub struct ViewImages<'a> {
    pub light: LightImages,
    pub opaque_depth: Option<&'a Arc<ImageView>>,
    /// The opaque depth has several samples, so its placeholder must too.
    pub is_multisampled: bool,
    pub occlusion: Option<&'a Arc<ImageView>>,
    pub glass_depth: Option<&'a Arc<ImageView>>,
    /// The colour of the refraction view, its opaque depth, and the depth of the next layer of glass.
    pub refraction: [Option<&'a Arc<ImageView>>; 3],
}

pub fn view_set(
    frame: &mut FrameContext,
    kind: SetKind,
    uniforms: &ViewBlock,
    given: &ViewImages,
) -> Result<Arc<DescriptorSet>> {
    let (resources, uniforms) = (&mut *frame.resources, frame.arena.write_one(uniforms)?);
    let (nearest, linear) = (resources.samplers.fetch.clone(), resources.samplers.linear.clone());
    let SetKind::View { shadow_maps, grids, refraction_view } = kind else {
        unreachable!("it is a view's set")
    };
    let (light, [fog_shadows, _]) = (&given.light, frame.scene.volumetrics.grid_places());
    let mut images = Vec::new();
    for index in 0..shadow_maps as usize {
        images.push((resources.or_placeholder(light.shadow_maps.get(index), Floats)?, nearest.clone()));
    }
    for place in 0..grids {
        let (image, sampler) = match place {
            0 => (&light.froxels, &linear),
            _ if place == fog_shadows => (&light.fog_shadows, &linear),
            _ => (&light.tints, &nearest),
        };
        images.push((resources.or_placeholder(image.as_ref(), Volume)?, sampler.clone()));
    }
    let environment = resources.environment.as_ref().map(|it| it.atlas.clone());
    for (image, placeholder, sampler) in [
        (given.opaque_depth, if given.is_multisampled { Multisampled } else { Floats }, &nearest),
        (environment.as_ref(), Floats, &linear),
        (given.occlusion, Words, &nearest),
        (given.glass_depth, Floats, &nearest),
    ] {
        images.push((resources.or_placeholder(image, placeholder)?, sampler.clone()));
    }
    if refraction_view {
        let trilinear =
            resources.samplers.for_map(Sampling { wrap: [Wrap::Clamp; 2], ..Sampling::default() })?;
        for (image, sampler) in given.refraction.into_iter().zip([trilinear, nearest.clone(), nearest]) {
            images.push((resources.or_placeholder(image, Floats)?, sampler));
        }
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
