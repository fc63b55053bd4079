//! Puts the visible instances in drawing order, and cuts them into batches.

use std::hint::black_box;
use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use glam::Vec4;
use rayon::prelude::*;

use super::visible::{Sighting, Visible};
use super::{Kind, share_of_a_thread};
use crate::scene::Transparency;

/// What the vertex shader reads for each instance.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Instance {
    pub offset_from_mesh: [[f32; 4]; 3],
    /// Larger is later in the scene.
    pub rank: u32,
}

/// Neighbouring instances that one draw call can take.
#[derive(Clone, Debug)]
pub struct Batch {
    pub kind: usize,
    pub mirrored: bool,
    pub instances: Range<u32>,
}

#[derive(Default)]
pub struct Batches {
    pub opaque: Vec<Batch>,
    pub ordered: Vec<Batch>,
    pub layered: Vec<Batch>,
    /// The low bits that every rank leaves free.
    pub free_rank_bits: u32,
}

impl Batches {
    pub fn all(&self) -> impl Iterator<Item = &Batch> {
        self.opaque.iter().chain(&self.ordered).chain(&self.layered)
    }
}

impl Visible {
    pub fn sort(&mut self, kinds: &[Kind], transparency: Transparency) {
        let ([opaque, ordered, layered], spare) = (&mut self.lanes, &mut self.spare);
        // Without the depth test to decide, only the scene's order says what covers what.
        if kinds.iter().all(|kind| !kind.surface.is_opaque() || kind.uses_depth_as_usual()) {
            group_near_to_far(opaque, kinds.len(), spare);
        }
        if transparency != Transparency::Unsorted {
            radsort::sort_by_key(ordered, |sighting| !sighting.key);
        }
        group_near_to_far(layered, kinds.len(), spare);
    }

    fn free_rank_bits(&self) -> u32 {
        (self.count() as u32 | 1).leading_zeros()
    }

    #[inline]
    fn transform(&self, sighting: &Sighting) -> &[Vec4; 3] {
        &self.pieces[sighting.piece as usize].transforms[sighting.index as usize]
    }

    #[inline]
    fn instance_of(&self, sighting: &Sighting, free_rank_bits: u32) -> Instance {
        Instance {
            offset_from_mesh: bytemuck::cast(*self.transform(sighting)),
            rank: (self.pieces[sighting.piece as usize].earlier + sighting.index) << free_rank_bits,
        }
    }

    /// The one that [`write`](Self::write) puts in place `number`.
    pub fn instance(&self, number: u32) -> Instance {
        let sighting = self.lanes.iter().flatten().nth(number as usize).expect("batches name no others");
        self.instance_of(sighting, self.free_rank_bits())
    }

    /// Fills `instances`, which has room for all, one lane after another.
    pub fn write(&self, mut instances: &mut [Instance]) {
        let free_rank_bits = self.free_rank_bits();
        for lane in &self.lanes {
            let slots = instances.split_off_mut(..lane.len()).expect("there is room for all");
            let share = share_of_a_thread(lane.len());
            slots.par_chunks_mut(share).zip(lane.par_chunks(share)).for_each(|(slots, sightings)| {
                for (slots, sightings) in slots.chunks_mut(64).zip(sightings.chunks(64)) {
                    // They lie all over memory. Reading ahead lets the cache misses overlap.
                    black_box(
                        sightings
                            .iter()
                            .map(|sighting| self.transform(sighting))
                            .fold(0, |any, [x, _, z]| any | x.x.to_bits() | z.w.to_bits()),
                    );
                    for (slot, sighting) in slots.iter_mut().zip(sightings) {
                        *slot = self.instance_of(sighting, free_rank_bits);
                    }
                }
            });
        }
    }

    pub fn batches(&self) -> Batches {
        let mut next = 0;
        let [opaque, ordered, layered] = self.lanes.each_ref().map(|lane| {
            let batches = lane.chunk_by(|a, b| a.group == b.group).map(|run| {
                let (first, group) = (next, run[0].group);
                next += run.len() as u32;
                Batch { kind: group as usize / 2, mirrored: group % 2 == 1, instances: first..next }
            });
            batches.collect()
        });
        Batches { opaque, ordered, layered, free_rank_bits: self.free_rank_bits() }
    }
}

/// Brings each group together, the one with the nearest instance first, and roughly near to far
/// within it: enough for the depth test to spare most hidden fragments, in one pass of sorting.
fn group_near_to_far(sightings: &mut Vec<Sighting>, kinds: usize, spare: &mut Vec<Sighting>) {
    if sightings.len() < 2 {
        return;
    }
    let (mut nearest, mut farthest) = (vec![u32::MAX; 2 * kinds], 0);
    for sighting in &*sightings {
        nearest[sighting.group as usize] = nearest[sighting.group as usize].min(sighting.key);
        farthest = farthest.max(sighting.key);
    }
    let mut groups: Vec<usize> = (0..nearest.len()).filter(|&group| nearest[group] != u32::MAX).collect();
    groups.sort_by_key(|&group| nearest[group]);
    let mut places = vec![0; nearest.len()];
    groups.iter().zip(0..).for_each(|(&group, place)| places[group] = place);

    // A float's bits grow with its logarithm, so even steps of them suit near and far alike.
    let step_bits = (4 * sightings.len() / groups.len()).ilog2().min(8);
    let least = nearest[groups[0]].max(farthest.saturating_sub(12 << 23));
    let shift = (32 - step_bits).saturating_sub((farthest - least).leading_zeros());
    let bucket = |sighting: &Sighting| {
        (places[sighting.group as usize] << step_bits | sighting.key.saturating_sub(least) >> shift) as usize
    };

    // A counting sort, which keeps the scene's order within a bucket.
    let mut starts = vec![0_u32; groups.len() << step_bits];
    sightings.iter().for_each(|sighting| starts[bucket(sighting)] += 1);
    starts.iter_mut().fold(0, |sum, count| sum + std::mem::replace(count, sum));
    spare.resize(sightings.len(), sightings[0]);
    for sighting in &*sightings {
        let start = &mut starts[bucket(sighting)];
        spare[*start as usize] = *sighting;
        *start += 1;
    }
    std::mem::swap(sightings, spare);
}
