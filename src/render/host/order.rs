//! Puts the visible instances in drawing order, and cuts them into batches.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};

use super::Kind;
use super::cull::{Lane, Sighting, Visible};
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
    pub fn count(&self) -> usize {
        self.lanes.iter().map(Vec::len).sum()
    }

    pub fn sort(&mut self, kinds: &[Kind], transparency: Transparency) {
        let [opaque, ordered, layered] = &mut self.lanes;
        // Without the depth test to decide, only the scene's order says what covers what.
        if kinds.iter().all(|kind| !kind.surface.is_opaque() || kind.uses_depth_as_usual()) {
            group_near_to_far(opaque, kinds.len());
        }
        if transparency != Transparency::Unsorted {
            radsort::sort_by_key(ordered, |sighting| !sighting.key);
        }
        group_near_to_far(layered, kinds.len());
    }

    fn free_rank_bits(&self) -> u32 {
        (self.transforms.len() as u32 | 1).leading_zeros()
    }

    #[inline]
    fn instance_of(&self, sighting: &Sighting) -> Instance {
        let offset_from_mesh = self.transforms[sighting.index as usize].map(Into::into);
        Instance { offset_from_mesh, rank: sighting.index << self.free_rank_bits() }
    }

    /// The one that [`write`](Self::write) puts in place `number`.
    pub fn instance(&self, number: u32) -> Instance {
        self.instance_of(self.lanes.iter().flatten().nth(number as usize).expect("batches name no others"))
    }

    /// Fills `instances`, which has room for all, one lane after another.
    pub fn write(&self, instances: &mut [Instance]) -> Batches {
        let mut next = 0;
        let [opaque, ordered, layered] = [Lane::Opaque, Lane::Ordered, Lane::Layered].map(|lane| {
            let runs = self.lanes[lane as usize].chunk_by(|a, b| a.group == b.group);
            let batches = runs.map(|run| {
                for (instance, sighting) in instances[next as usize..].iter_mut().zip(run) {
                    *instance = self.instance_of(sighting);
                }
                let first = next;
                next += run.len() as u32;
                Batch {
                    kind: run[0].group as usize / 2,
                    mirrored: run[0].group % 2 == 1,
                    instances: first..next,
                }
            });
            batches.collect()
        });
        Batches { opaque, ordered, layered, free_rank_bits: self.free_rank_bits() }
    }
}

/// Brings each group together, the one with the nearest instance first, and roughly near to far
/// within it: enough for the depth test to spare most hidden fragments, in one pass of sorting.
fn group_near_to_far(sightings: &mut [Sighting], kinds: usize) {
    if sightings.len() < 2 {
        return;
    }
    let (mut nearest, mut farthest) = (vec![u32::MAX; 2 * kinds], 0);
    for sighting in &*sightings {
        nearest[sighting.group as usize] = nearest[sighting.group as usize].min(sighting.key);
        farthest = farthest.max(sighting.key);
    }
    let mut groups: Vec<usize> = (0..nearest.len()).collect();
    groups.sort_by_key(|&group| nearest[group]);
    let mut places = vec![0; groups.len()];
    groups.iter().zip(0..).for_each(|(&group, place)| places[group] = place);

    // A float's bits grow with its logarithm, so 256 steps of them suit near and far alike.
    let least = nearest[groups[0]].max(farthest.saturating_sub(12 << 23));
    let shift = 24_u32.saturating_sub((farthest - least).leading_zeros());
    for sighting in &mut *sightings {
        sighting.key = places[sighting.group as usize] << 8 | sighting.key.saturating_sub(least) >> shift;
    }
    radsort::sort_by_key(sightings, |sighting| sighting.key);
}
