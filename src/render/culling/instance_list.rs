//! The list of the instances that culling finds.

use std::convert::Infallible;

use glam::Vec4;
use rayon::prelude::*;

use super::culler::{Culler, VisibleInstance};
use crate::render::frustum::rows_of;
use crate::render::snapshot::RenderPhase;
use crate::render::threads::items_per_thread;
use crate::scene::limits;
use crate::{Error, Result};

#[derive(Clone, Copy)]
pub(super) struct SortItem {
    /// Twice the primitive's index, plus 1 if the instance is mirrored. A batch holds one group.
    pub group: u32,
    /// The sort key. It starts as the bits of the distance, which sort as the float does.
    pub key: u32,
    /// With `index`, this locates the instance's transform.
    pub chunk: u32,
    pub index: u32,
}

/// The visible instances that one thread found.
#[derive(Default)]
#[repr(align(128))] // so that threads write to different cache lines
pub(super) struct Chunk {
    /// Mesh to camera-relative transforms, in the scene's order.
    pub transforms: Vec<[Vec4; 3]>,
    /// One for each transform, or none if no object has a tint.
    pub tints: Vec<Vec4>,
    /// One for each transform, or none if no object is animated.
    pub pose_starts: Vec<u32>,
    /// The number of instances in earlier chunks.
    pub earlier: u32,
    phases: [Vec<SortItem>; RenderPhase::COUNT],
}

/// The instances that one cull has found.
#[derive(Default)]
pub struct InstanceList {
    pub(super) chunks: Vec<Chunk>,
    pub(super) phases: [Vec<SortItem>; RenderPhase::COUNT],
    /// The number of sprites in the scene, whose ranks follow the instances'.
    pub(super) later_ranks: u32,
    /// Scratch space for sorting.
    pub(super) spare: Vec<SortItem>,
}

impl InstanceList {
    pub fn gather(&mut self, culler: &Culler) -> Result<()> {
        check_count(culler)?;
        let objects = culler.scene.source.objects.len();
        let share = items_per_thread(objects);
        let mut primitives = culler.scene.primitives.iter();
        let has_tints =
            primitives.any(|primitive| primitive.max_tint.is_some() && primitive.sprites.is_none());
        let has_poses = !culler.scene.poses.all().is_empty();
        self.later_ranks = culler.scene.sprite_count();
        self.chunks.resize_with(objects.div_ceil(share), Chunk::default);
        self.chunks.par_iter_mut().enumerate().for_each(|(number, chunk)| {
            chunk.transforms.clear();
            chunk.tints.clear();
            chunk.pose_starts.clear();
            let Ok(()) =
                culler.run::<Infallible>(number * share..objects.min((number + 1) * share), |found| {
                    chunk.add(number as u32, &found);
                    if has_tints {
                        chunk.tints.push(found.tint);
                    }
                    if has_poses {
                        chunk.pose_starts.push(found.pose_start);
                    }
                    Ok(())
                });
        });

        self.phases.iter_mut().for_each(Vec::clear);
        let mut earlier = 0;
        for chunk in &mut self.chunks {
            chunk.earlier = earlier;
            earlier += chunk.transforms.len() as u32;
            self.phases.iter_mut().zip(&mut chunk.phases).for_each(|(all, some)| all.append(some));
        }
        Ok(())
    }

    pub fn count(&self) -> usize {
        self.phases.iter().map(Vec::len).sum()
    }
}

impl Chunk {
    #[inline]
    fn add(&mut self, chunk: u32, found: &VisibleInstance) {
        let (group, index) = (2 * found.primitive + u32::from(found.mirrored), self.transforms.len() as u32);
        self.phases[found.phase as usize].push(SortItem {
            group,
            key: found.distance.to_bits(),
            chunk,
            index,
        });
        self.transforms.push(rows_of(&found.offset_from_mesh));
    }
}

/// Enforces the instance limit by counting first, so that a rejected scene allocates nothing.
fn check_count(culler: &Culler) -> Result<()> {
    let (limit, mut count) = (limits::VISIBLE_INSTANCES, 0);
    if culler.scene.instances <= limit as u64 {
        return Ok(());
    }
    let counted = culler.run(0..culler.scene.source.objects.len(), |_| {
        count += 1;
        if count <= limit { Ok(()) } else { Err(()) }
    });
    counted.map_err(|()| {
        Error::input(format!(
            "more than the limit of {limit} instances are in view; lower `grid.count` or `camera.far`, or add fog"
        ))
    })
}
