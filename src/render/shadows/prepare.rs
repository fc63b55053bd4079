//! Prepares the shadow pass: a depth map for each light with shadows.

use std::sync::Arc;

use super::backdrop::BackdropCaster;
use super::fit::{FittedMap, ShadowFit, area_of};
use super::pass::{Cascade, ShadowMap, ShadowPass};
use crate::Result;
use crate::gpu::ImageView;
use crate::render::culling::{CullVolume, VisibleSet};
use crate::render::frustum::Frustum;
use crate::render::snapshot::{PreparedScene, Primitive, RenderPhase};
use crate::render::view::{FrameContext, View, bind_before_clear, cull, draw_list};

/// Culls the primitives that `casts` accepts against one frustum of a map.
pub fn cull_casters(
    frame: &mut FrameContext,
    view: &View,
    (map, frustum): (&FittedMap, Frustum),
    casts: impl Fn(&Primitive) -> bool,
) -> Result<VisibleSet> {
    let volume = CullVolume::new(frustum, f32::INFINITY);
    let PreparedScene { primitives, .. } = frame.scene;
    let is_skipped = |it: &Primitive| {
        map.skipped_primitives.iter().any(|&index| std::ptr::addr_eq(it, &primitives[index]))
    };
    let phase = |it: &Primitive| {
        let phase = if it.part.capture().is_some() { RenderPhase::Splats } else { RenderPhase::Opaque };
        (casts(it) && !is_skipped(it)).then_some(phase)
    };
    cull(frame, view.viewpoint, &volume, phase)
}

/// It also draws the camera's view to each of `eye_depths`, which tell the fog's rays where to end.
pub fn prepare(
    frame: &mut FrameContext,
    view: &View,
    fit: &ShadowFit,
    eye_depths: &[Arc<ImageView>],
) -> Result<Option<ShadowPass>> {
    let (scene, images, mut maps) = (frame.scene, frame.resources.light_maps.shadows.clone(), Vec::new());
    let backdrop = BackdropCaster::prepare(frame, view)?;
    for ((image, map @ FittedMap { frusta, .. }), light) in
        images.iter().zip(&fit.maps).zip(scene.shadowed_lights())
    {
        let mut cascades = Vec::new();
        for (&frustum, index) in frusta.iter().zip(0..) {
            let casters =
                cull_casters(frame, view, (map, frustum), |it| light.shadows && it.casts_shadows())?;
            cascades.push(Cascade {
                area: area_of(index, frusta.len(), fit.side),
                map_from_offset: frustum.clip_from_offset(),
                casters: draw_list(frame, &casters, RenderPhase::Opaque, |it| view.pipelines.caster(it))?,
            });
        }
        let (count, side) = (cascades.len(), cascades[0].area.extent.width);
        log::debug!(
            "{}: a shadow map with {count} {} of {side} texels",
            view.desc.name,
            if count == 6 { "faces" } else { "cascade(s)" }
        );
        maps.push(ShadowMap {
            image: image.clone(),
            cascades,
            backdrop: backdrop.clone().filter(|_| light.shadows),
        });
    }
    for depths in eye_depths {
        let occludes_fog =
            |it: &Primitive| (it.casts_shadows() && it.uses_depth_as_usual()).then_some(RenderPhase::Opaque);
        let occluders = cull(frame, view.viewpoint, view.seen, occludes_fog)?;
        let casters = draw_list(frame, &occluders, RenderPhase::Opaque, |it| view.pipelines.occluder(it))?;
        let camera =
            Cascade { area: depths.area(), map_from_offset: view.uniforms.clip_from_offset, casters };
        maps.push(ShadowMap { image: depths.clone(), cascades: vec![camera], backdrop: backdrop.clone() });
    }
    let Some(first) = maps.first() else { return Ok(None) };
    Ok(Some(ShadowPass { bind_before_clear: bind_before_clear(frame, [&first.cascades[0].casters]), maps }))
}
