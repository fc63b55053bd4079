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

/// Where the set has room for one that is missing, a placeholder is bound.
#[derive(Default)]
pub struct ViewImages<'a> {
    pub shadow_maps: &'a [Arc<ImageView>],
    pub froxels: Option<&'a Arc<ImageView>>,
    pub opaque_depth: Option<&'a Arc<ImageView>>,
    pub occlusion: Option<&'a Arc<ImageView>>,
    pub glass_depth: Option<&'a Arc<ImageView>>,
    pub backdrop: Option<&'a PreparedView>,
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
        let mut images: Vec<_> = given.shadow_maps.iter().map(|map| (map.clone(), nearest.clone())).collect();
        if !given.shadow_maps.is_empty() {
            images.push((resources.or_placeholder(given.froxels, Volume)?, linear.clone()));
        }
        images.extend(given.opaque_depth.map(|depth| (depth.clone(), nearest.clone())));
        if let Some(environment) = &resources.environment {
            images.push((environment.atlas.clone(), linear));
            images.push((resources.or_placeholder(given.occlusion, Words)?, nearest.clone()));
            images.push((resources.or_placeholder(given.glass_depth, Floats)?, nearest.clone()));
        }
        if let SetKind::View { backdrop: true, .. } = kind {
            let trilinear =
                resources.samplers.for_map(Sampling { wrap: [Wrap::Clamp; 2], ..Sampling::default() })?;
            let depth = given.backdrop.and_then(|view| view.scene.opaque_depth.as_ref());
            let next_glass =
                given.backdrop.and_then(|view| Some(&view.backdrop.as_ref()?.glass_depth.as_ref()?.image));
            images.push((
                resources.or_placeholder(given.backdrop.map(|view| &view.result), Floats)?,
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
