//! Puts the visible instances in drawing order, and cuts them into batches.

use std::hint::black_box;
use std::ops::Range;

use glam::{Mat4, Vec4};
use rayon::prelude::*;

use super::instance_list::{InstanceList, SortItem};
use crate::render::resources::Instance;
use crate::render::snapshot::{PreparedScene, Primitive, RenderPhase};
use crate::render::threads::items_per_thread;
use crate::scene::{Bounds, Transparency};

/// Up to this many order-independent instances are drawn by distance alone, whatever their materials.
const MAX_UNGROUPED: usize = 256;

/// Neighbouring instances that one draw call can take.
#[derive(Clone, Debug)]
pub struct Batch {
    pub primitive: usize,
    pub mirrored: bool,
    /// A range of the instance buffer, or of the sprite buffer if the primitive is a set of sprites.
    pub instances: Range<u32>,
}

pub struct Batches {
    pub(super) by_phase: [Vec<Batch>; RenderPhase::COUNT],
    /// The number of low bits that are zero in every rank.
    pub free_rank_bits: u32,
}

impl Batches {
    pub fn all(&self) -> impl Iterator<Item = &Batch> {
        self.by_phase.iter().flatten()
    }

    pub fn of(&self, phase: RenderPhase) -> &[Batch] {
        &self.by_phase[phase as usize]
    }
}

impl InstanceList {
    pub fn sort(&mut self, primitives: &[Primitive], transparency: Transparency) {
        let ([opaque, refracting, blended, oit, _], spare) = (&mut self.phases, &mut self.spare);
        // Reorder only if the depth test decides visibility. Otherwise the scene's order matters.
        if primitives
            .iter()
            .all(|primitive| !primitive.surface.is_opaque() || primitive.uses_depth_as_usual())
        {
            group_near_to_far(opaque, primitives.len(), spare);
        }
        if transparency != Transparency::Unsorted {
            if primitives.iter().any(|primitive| primitive.surface.depth_bias != 0.0) {
                for item in &mut *blended {
                    let bias = primitives[item.group as usize / 2].surface.depth_bias;
                    item.key = (f32::from_bits(item.key) - bias).max(0.0).to_bits();
                }
            }
            // Far to near.
            radsort::sort_by_key(blended, |item| !item.key);
        }
        group_near_to_far(refracting, primitives.len(), spare);
        // Lists whose fragments arrive from near to far are the quickest to sort. That is worth some more draw calls.
        if transparency == Transparency::Exact && oit.len() <= MAX_UNGROUPED {
            oit.sort_by_key(|item| item.key);
        } else {
            group_near_to_far(oit, primitives.len(), spare);
        }
    }

    pub(super) fn free_rank_bits(&self) -> u32 {
        ((self.count() as u32 + self.later_ranks) | 1).leading_zeros()
    }

    #[inline]
    fn transform(&self, item: &SortItem) -> &[Vec4; 3] {
        &self.chunks[item.chunk as usize].transforms[item.index as usize]
    }

    #[inline]
    fn instance_of(&self, item: &SortItem, free_rank_bits: u32) -> Instance {
        let chunk = &self.chunks[item.chunk as usize];
        Instance {
            offset_from_mesh: bytemuck::cast(*self.transform(item)),
            rank: (chunk.earlier + item.index) << free_rank_bits,
            tint: chunk.tints.get(item.index as usize).map_or([1.0; 4], Vec4::to_array),
            pose_start: chunk.pose_starts.get(item.index as usize).copied().unwrap_or(0),
        }
    }

    /// The instance at index `number` of the buffer that [`write`](Self::write) fills.
    pub fn instance(&self, number: u32) -> Instance {
        let item = self.phases.iter().flatten().nth(number as usize).expect("batches name no others");
        self.instance_of(item, self.free_rank_bits())
    }

    /// The transform of instance `number`.
    pub fn offset_from_mesh(&self, number: u32) -> Mat4 {
        let [x, y, z] = self.instance(number).offset_from_mesh.map(Vec4::from);
        Mat4::from_cols(x, y, z, Vec4::W).transpose()
    }

    /// The mesh-space bounds of instance `number`.
    pub fn bounds(&self, scene: &PreparedScene, primitive: usize, number: u32) -> Bounds {
        let part = scene.primitives[primitive].part;
        if part.is_deformed() {
            scene.poses.at(self.instance(number).pose_start).1.bounds
        } else {
            part.geometry.bounds
        }
    }

    /// Fills the instance buffer, one phase after another.
    pub fn write(&self, mut instances: &mut [Instance]) {
        let free_rank_bits = self.free_rank_bits();
        for phase in &self.phases {
            let slots = instances.split_off_mut(..phase.len()).expect("there is room for all");
            let share = items_per_thread(phase.len());
            slots.par_chunks_mut(share).zip(phase.par_chunks(share)).for_each(|(slots, items)| {
                for (slots, items) in slots.chunks_mut(64).zip(items.chunks(64)) {
                    // The transforms are scattered in memory. Prefetching them lets the cache misses overlap.
                    black_box(
                        items
                            .iter()
                            .map(|item| self.transform(item))
                            .fold(0, |any, [x, _, z]| any | x.x.to_bits() | z.w.to_bits()),
                    );
                    for (slot, item) in slots.iter_mut().zip(items) {
                        *slot = self.instance_of(item, free_rank_bits);
                    }
                }
            });
        }
    }

    pub fn batches(&self) -> Batches {
        let mut next = 0;
        let by_phase = self.phases.each_ref().map(|phase| {
            let batches = phase.chunk_by(|a, b| a.group == b.group).map(|run| {
                let (first, group) = (next, run[0].group);
                next += run.len() as u32;
                Batch { primitive: group as usize / 2, mirrored: group % 2 == 1, instances: first..next }
            });
            batches.collect()
        });
        Batches { by_phase, free_rank_bits: self.free_rank_bits() }
    }
}

/// Sorts by group, nearest group first, and roughly front to back within each group. One sorting pass is
/// enough for the early depth test to reject most hidden fragments.
fn group_near_to_far(items: &mut Vec<SortItem>, primitives: usize, spare: &mut Vec<SortItem>) {
    if items.len() < 2 {
        return;
    }
    let (mut nearest, mut farthest) = (vec![u32::MAX; 2 * primitives], 0);
    for item in &*items {
        nearest[item.group as usize] = nearest[item.group as usize].min(item.key);
        farthest = farthest.max(item.key);
    }
    let mut groups: Vec<usize> = (0..nearest.len()).filter(|&group| nearest[group] != u32::MAX).collect();
    groups.sort_by_key(|&group| nearest[group]);
    let mut places = vec![0; nearest.len()];
    groups.iter().zip(0..).for_each(|(&group, place)| places[group] = place);

    // A float's bits grow with its logarithm, so these buckets are spaced logarithmically in distance.
    let step_bits = (4 * items.len() / groups.len()).ilog2().min(8);
    let min_key = nearest[groups[0]].max(farthest.saturating_sub(12 << 23));
    let shift = (32 - step_bits).saturating_sub((farthest - min_key).leading_zeros());
    let bucket = |item: &SortItem| {
        (places[item.group as usize] << step_bits | item.key.saturating_sub(min_key) >> shift) as usize
    };

    // A counting sort, which keeps the scene's order within a bucket.
    let mut starts = vec![0_u32; groups.len() << step_bits];
    items.iter().for_each(|item| starts[bucket(item)] += 1);
    starts.iter_mut().fold(0, |sum, count| sum + std::mem::replace(count, sum));
    spare.resize(items.len(), items[0]);
    for item in &*items {
        let start = &mut starts[bucket(item)];
        spare[*start as usize] = *item;
        *start += 1;
    }
    std::mem::swap(items, spare);
}
