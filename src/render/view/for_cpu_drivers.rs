//! Hands a view's batches to `render/software`. On a GPU all of these do nothing.

use std::sync::Arc;

use glam::{UVec2, Vec2};

use super::config::PassConfig;
use super::context::FrameContext;
use super::draw_list::DrawList;
use crate::Result;
use crate::gpu::{Capabilities, Pipeline};
use crate::render::culling::VisibleSet;
use crate::render::resources::Meshes;
use crate::render::snapshot::{PreparedScene, Primitive, RenderPhase};
use crate::render::software;
use crate::render::software::{PointSprites, PointTally, SampleGrid, TrimBatch, Trimmer};
use crate::scene::{FogStage, Shading};

pub fn trim_for_cpu(frame: &mut FrameContext, config: &PassConfig, visible: &mut VisibleSet) -> Result<()> {
    let (scene, resources) = (frame.scene, &frame.resources);
    let Some(trimmer) = frame.trimmer.as_mut().filter(|_| scene.source.objects.len() <= Trimmer::MAX_OBJECTS)
    else {
        return Ok(());
    };
    let device = &resources.device.capabilities;
    let grid = SampleGrid::new(visible.frustum.clip_from_offset(), &config.attachments, device);
    let batches = batches_of(scene, &resources.meshes, visible);
    let trimmed =
        trimmer.trim(frame.arena, &grid, batches, |number| visible.instance_list.instance(number))?;
    log::debug!("{} mesh(es) trimmed", trimmed.len());
    visible.trimmed.extend(trimmed);
    Ok(())
}

pub fn choose_points_for_cpu(
    frame: &mut FrameContext,
    config: &PassConfig,
    visible: &mut VisibleSet,
) -> Result<()> {
    let (scene, frustum, sets) = (frame.scene, &visible.frustum, &frame.scene.sprite_sets);
    let device = &frame.resources.device.capabilities;
    let allowed: Vec<_> = sets
        .iter()
        .map(|set| may_be_points(device, scene, config, &scene.primitives[set.primitive as usize]))
        .collect();
    if !allowed.contains(&true) {
        return Ok(());
    }
    let half_size = Vec2::new(frustum.right.length(), frustum.down.length());
    let scale = (0.5 * UVec2::from(config.attachments.size).as_vec2() / half_size).max_element();
    let (slant, mut tallies) = (frustum.slant(), vec![PointTally::default(); sets.len()]);
    for (set, index, distance) in visible.sprite_list.all() {
        let min_depth = ((distance - sets[set].limits.radius) / slant).max(frustum.near);
        tallies[set]
            .add(&sets[set].sprites[index], if frustum.orthographic { scale } else { scale / min_depth });
    }
    let primitives: Vec<_> = (0..sets.len())
        .filter(|&set| allowed[set] && tallies[set].favours_points(sets[set].limits.radius))
        .map(|set| sets[set].primitive as usize)
        .collect();
    log::debug!("{} set(s) of sprites drawn as points", primitives.len());
    if !primitives.is_empty() {
        let count = visible.sprite_list.count();
        let indices = frame.arena.write_each(count, (0..count as u32).map(|sprite| 4 * sprite))?;
        visible.points = Some(PointSprites { primitives, indices });
    }
    Ok(())
}

pub fn clip_for_cpu(frame: &mut FrameContext, visible: &mut VisibleSet) -> Result<()> {
    let is_needed = frame.resources.device.capabilities.quirks.interpolates_unclipped;
    // New vertices would change per-vertex fog.
    if is_needed && !visible.frustum.orthographic && !fogs_vertices(frame.scene) {
        let mut batches = batches_of(frame.scene, &frame.resources.meshes, visible);
        // They would also change per-vertex lighting.
        batches.retain(|batch| frame.scene.primitives[batch.primitive].surface.shading != Shading::Direct3d9);
        let instance = |number| visible.instance_list.instance(number);
        visible.trimmed = software::clip(frame.arena, visible.frustum.clip_from_offset(), batches, instance)?;
    }
    Ok(())
}

/// The pipeline to bind before a pass clears its attachments. See `Quirks::bind_before_clear`.
pub fn bind_before_clear<const N: usize>(
    frame: &FrameContext,
    lists: [&DrawList; N],
) -> Option<Arc<Pipeline>> {
    let is_needed = frame.resources.device.capabilities.quirks.bind_before_clear;
    lists.into_iter().find_map(DrawList::first_pipeline).filter(|_| is_needed).cloned()
}

/// Whether sprites may be drawn as points, which have no per-vertex fog or lighting and no second UV set.
pub fn may_be_points(
    device: &Capabilities,
    scene: &PreparedScene,
    config: &PassConfig,
    primitive: &Primitive,
) -> bool {
    device.quirks.point_sprites
        && config.attachments.samples == 1
        && primitive.sprites.is_some()
        && software::may_be_points(scene.sprite_count() as usize)
        && !fogs_vertices(scene)
        && primitive.surface.shading != Shading::Direct3d9
        && primitive.surface.depth_bias == 0.0
        && primitive.maps_where(|map| map.uv_set != 0) == 0
}

fn fogs_vertices(scene: &PreparedScene) -> bool {
    scene.source.world_fog().is_some_and(|fog| fog.stage != FogStage::Pixel)
}

fn batches_of<'a>(scene: &'a PreparedScene, meshes: &'a Meshes, visible: &VisibleSet) -> Vec<TrimBatch<'a>> {
    let refraction = !visible.batches.of(RenderPhase::Refracting).is_empty();
    // The host does not know where the vertices of a deformed mesh will be.
    let is_rigid_mesh = |primitive: &Primitive| primitive.sprites.is_none() && !primitive.part.is_deformed();
    let of_meshes = visible.batches.all().filter(|batch| is_rigid_mesh(&scene.primitives[batch.primitive]));
    let batches = of_meshes.map(|batch| {
        let primitive = &scene.primitives[batch.primitive];
        TrimBatch {
            primitive: batch.primitive,
            geometry: &primitive.part.geometry,
            mesh: meshes.get(&primitive.part.geometry),
            cull: primitive.surface.cull,
            back_faces_first: primitive.draws_back_faces_first(scene.transparency, refraction),
            mirrored: batch.mirrored,
            instances: batch.instances.clone(),
        }
    });
    batches.collect()
}
