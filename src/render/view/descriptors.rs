//! The descriptor set that all of one view's passes share.

use std::sync::Arc;

use super::uniforms::ViewBlock;
use super::{FrameState, Preparer};
use crate::Result;
use crate::gpu::{Descriptor, DescriptorSet, ImageView};
use crate::render::passes::PreparedView;
use crate::render::pipeline::SetKind;
use crate::render::resources::Placeholder::{Floats, Volume, Words};
use crate::scene::{Sampling, Wrap};

/// What a view's [`LightPasses`](crate::render::passes::LightPasses) write.
#[derive(Clone, Default)]
pub struct LightImages {
    pub shadow_maps: Vec<Arc<ImageView>>,
    pub froxels: Option<Arc<ImageView>>,
    pub fog_shadows: Option<Arc<ImageView>>,
    pub tints: Option<Arc<ImageView>>,
}

/// Where the set has room for one that is missing, a placeholder is bound.
#[derive(Default)]
pub struct ViewImages<'a> {
    pub light: LightImages,
    pub opaque_depth: Option<&'a Arc<ImageView>>,
    pub occlusion: Option<&'a Arc<ImageView>>,
    pub glass_depth: Option<&'a Arc<ImageView>>,
    pub refraction_view: Option<&'a PreparedView>,
}

impl Preparer {
    pub(super) fn view_set(
        &mut self,
        frame: &mut FrameState,
        kind: SetKind,
        uniforms: &ViewBlock,
        given: &ViewImages,
    ) -> Result<Arc<DescriptorSet>> {
        let (resources, uniforms) = (&mut self.resources, frame.arena.write_one(uniforms)?);
        let (nearest, linear) = (resources.samplers.fetch.clone(), resources.samplers.linear.clone());
        let SetKind::View { shadow_maps, grids, opaque_depth, refraction_view, .. } = kind else {
            unreachable!("it is a view's set")
        };
        let (light, [fog_shadows, _]) = (&given.light, frame.scene.air.grid_places());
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
        if opaque_depth {
            images.push((resources.or_placeholder(given.opaque_depth, Floats)?, nearest.clone()));
        }
        if let Some(environment) = &resources.environment {
            images.push((environment.atlas.clone(), linear));
            images.push((resources.or_placeholder(given.occlusion, Words)?, nearest.clone()));
            images.push((resources.or_placeholder(given.glass_depth, Floats)?, nearest.clone()));
        }
        if refraction_view {
            let trilinear =
                resources.samplers.for_map(Sampling { wrap: [Wrap::Clamp; 2], ..Sampling::default() })?;
            let depth = given.refraction_view.and_then(|view| view.scene.opaque_depth.as_ref());
            let next_glass = given
                .refraction_view
                .and_then(|view| Some(&view.refraction_view.as_ref()?.glass_depth.as_ref()?.image));
            images.push((
                resources.or_placeholder(given.refraction_view.map(|view| &view.result), Floats)?,
                trilinear,
            ));
            images.push((resources.or_placeholder(depth, Floats)?, nearest.clone()));
            images.push((resources.or_placeholder(next_glass, Floats)?, nearest));
        }
        let mut descriptors = vec![Descriptor::Dynamic(&uniforms, size_of::<ViewBlock>())];
        descriptors.extend(images.iter().map(|(image, sampler)| Descriptor::Sampled(image, sampler)));
        resources.set(kind, &descriptors)
    }
}
