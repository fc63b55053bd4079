//! Hands a view's batches to `render/software`. On a GPU both of these do nothing.

use super::culling::VisibleSet;
use super::pass_config::PassConfig;
use super::primitive::{Primitive, RenderPhase};
use super::{FrameState, PreparedScene, Preparer};
use crate::Result;
use crate::render::resources::Meshes;
use crate::render::software::{self, SampleGrid, TrimBatch, Trimmer};
use crate::scene::{FogStage, Shading};

impl Preparer {
    /// `visible` is the latest cull.
    pub(super) fn trim(
        &mut self,
        frame: &mut FrameState,
        config: &PassConfig,
        visible: &mut VisibleSet,
    ) -> Result<()> {
        let (scene, resources) = (frame.scene, &self.resources);
        let Some(trimmer) =
            self.trimmer.as_mut().filter(|_| scene.source.objects.len() <= Trimmer::MOST_OBJECTS)
        else {
            return Ok(());
        };
        let device = &resources.device.capabilities;
        let grid = SampleGrid::new(visible.frustum.clip_from_offset(), &config.attachments, device);
        let batches = batches_of(scene, &resources.meshes, visible);
        let trimmed =
            trimmer.trim(frame.arena, &grid, batches, |number| self.instance_list.instance(number))?;
        log::debug!("{} mesh(es) trimmed", trimmed.len());
        visible.trimmed.extend(trimmed);
        Ok(())
    }

    /// `visible` is the latest cull.
    pub(super) fn clip(&self, frame: &mut FrameState, visible: &mut VisibleSet) -> Result<()> {
        // New vertices would change the fog that is computed at the vertices.
        let fogs_vertices = frame.scene.source.world_fog().is_some_and(|fog| fog.stage != FogStage::Pixel);
        let is_needed = self.resources.device.capabilities.quirks.interpolates_unclipped;
        if is_needed && !visible.frustum.orthographic && !fogs_vertices {
            let mut batches = batches_of(frame.scene, &self.resources.meshes, visible);
            // And the light that is.
            batches.retain(|batch| {
                frame.scene.primitives[batch.primitive].surface.shading != Shading::Direct3d9
            });
            let instance = |number| self.instance_list.instance(number);
            visible.trimmed =
                software::clip(frame.arena, visible.frustum.clip_from_offset(), batches, instance)?;
        }
        Ok(())
    }
}

fn batches_of<'a>(scene: &'a PreparedScene, meshes: &'a Meshes, visible: &VisibleSet) -> Vec<TrimBatch<'a>> {
    let has_refraction_view = !visible.batches.of(RenderPhase::Refracting).is_empty();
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
            back_faces_first: primitive.draws_back_faces_first(scene.transparency, has_refraction_view),
            mirrored: batch.mirrored,
            instances: batch.instances.clone(),
        }
    });
    batches.collect()
}
