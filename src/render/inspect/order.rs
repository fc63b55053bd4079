//! The rules by which the picture's passes keep, drop and order the fragments of one sample, applied to the
//! depths that the device has listed.

use glam::Vec2;

use super::explain_pass::Record;
use super::prepare::Inspection;
use crate::render::culling::Owner;
use crate::render::pipeline::OitMode;
use crate::render::pipeline::constants::*;
use crate::render::snapshot::{PreparedScene, Primitive, RenderPhase};
use crate::scene::Cull;

/// A fragment's record, and the object that it belongs to.
pub struct Listed<'a> {
    pub record: Record,
    /// `None` for the background and the ground.
    pub of: Option<(Owner, &'a Primitive<'a>)>,
    pub phase: RenderPhase,
}

/// Why a fragment was discarded. The last two variants hold the index of the fragment that won.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Rejection {
    Culled,
    BelowCutoff,
    Behind(usize),
    /// The depth test did not stop an opaque surface that was drawn later.
    PaintedOver(usize),
}

/// What became of the fragments of one sample, which are identified by their indices in the list.
#[derive(Default)]
pub struct SampleOutcome {
    pub blended: Vec<usize>,
    pub lost: Vec<(usize, Rejection)>,
}

impl Listed<'_> {
    /// The fragment's value in the `id` layer.
    pub fn id(&self) -> u32 {
        self.of.map_or(0, |(owner, _)| owner.id)
    }

    fn is_culled(&self) -> bool {
        self.of.is_some_and(|(_, primitive)| {
            let unseen = if self.record.is_front != 0 { Cull::Front } else { Cull::Back };
            primitive.sprites.is_none()
                && self.phase != RenderPhase::Splats
                && primitive.surface.cull == unseen
        })
    }

    /// Whether the fragment tests depth, and whether it writes depth.
    fn depth_rules(&self) -> (bool, bool) {
        match (self.of, self.phase) {
            (None, _) => (true, self.record.kind == RECORD_BACKGROUND),
            (Some((_, primitive)), RenderPhase::Oit | RenderPhase::Splats) => {
                (primitive.surface.depth_test, false)
            }
            (Some((_, primitive)), phase) => (
                primitive.surface.depth_test,
                primitive.surface.depth_write || phase == RenderPhase::Refracting,
            ),
        }
    }
}

pub fn in_drawing_order<'a>(
    records: Vec<Record>,
    scene: &'a PreparedScene,
    inspection: &Inspection,
) -> Vec<Listed<'a>> {
    let list = |record: Record| {
        let owner = (record.kind > RECORD_GROUND).then(|| inspection.owners.of(record.rank));
        let of = owner.map(|owner| (owner, &scene.primitives[owner.primitive as usize]));
        let phase = match of {
            Some((_, primitive)) => primitive.phase(scene.transparency, scene.has_glass),
            None if record.kind == RECORD_GROUND => RenderPhase::Refracting,
            None => RenderPhase::Opaque,
        };
        Listed { record, of, phase }
    };
    let mut listed: Vec<_> = records.into_iter().map(list).collect();
    listed.sort_by_key(|Listed { record, of, phase }| {
        let order = of.map(|(owner, primitive)| {
            let in_two_passes = primitive.draws_back_faces_first(scene.transparency, scene.has_glass);
            (owner.order, in_two_passes && record.is_front != 0)
        });
        (*phase, order, record.rank)
    });
    listed
}

/// Emulates culling, the depth test and the alpha test for one sample. `listed` is in drawing order.
pub fn outcome(listed: &[Listed], inspection: &Inspection, sample: u32) -> SampleOutcome {
    let (mut outcome, mut unordered) = (SampleOutcome::default(), Vec::new());
    let from_centre = sample_position(inspection.samples, sample) - 0.5;
    // The depth image's z, and the fragment that wrote it.
    let (mut nearest, mut writer) = (0.0, 0);
    for (index, fragment) in listed.iter().enumerate().filter(|(_, it)| it.record.covered >> sample & 1 != 0)
    {
        let (record, (tests, writes)) = (&fragment.record, fragment.depth_rules());
        let z = (record.z + Vec2::from(record.slope).dot(from_centre)).clamp(0.0, 1.0);
        let rejection = match () {
            _ if fragment.is_culled() => Some(Rejection::Culled),
            _ if tests && z < nearest => Some(Rejection::Behind(writer)),
            _ => (record.above_cutoff >> sample & 1 == 0).then_some(Rejection::BelowCutoff),
        };
        match (rejection, fragment.phase) {
            (Some(rejection), _) => outcome.lost.push((index, rejection)),
            (None, RenderPhase::Oit | RenderPhase::Splats) => unordered.push(index),
            (None, RenderPhase::Opaque) => {
                let rejection = |old: usize| {
                    if tests && old == writer {
                        Rejection::Behind(index)
                    } else {
                        Rejection::PaintedOver(index)
                    }
                };
                outcome.lost.extend(outcome.blended.pop().map(|old| (old, rejection(old))));
                outcome.blended.push(index);
            }
            (None, _) => outcome.blended.push(index),
        }
        if writes && rejection.is_none() {
            (nearest, writer) = (z, index);
        }
    }
    sort_far_to_near(&mut unordered, listed, inspection.oit);
    outcome.blended.extend(unordered);
    outcome
}

/// Sorts as `shaders/oit/order.glsl` does. A weighted sum has no order, but is easiest to read in this one.
fn sort_far_to_near(fragments: &mut [usize], listed: &[Listed], oit: OitMode) {
    let record = |index: usize| &listed[index].record;
    fragments.sort_by_key(|&index| (record(index).depth_word, record(index).rank));
    if oit.is_exact() {
        let planes = fragments.chunk_by_mut(|&a, &b| are_coplanar(record(a), record(b)));
        planes.for_each(|plane| plane.sort_by_key(|&index| (record(index).rank, index)));
    }
}

/// Matches the function of this name in `shaders/oit/order.glsl`, and the encoding in `depth_words.glsl`.
fn are_coplanar(farther: &Record, nearer: &Record) -> bool {
    const ROUNDING: f32 = 1.0 / (1 << DEPTH_PRECISION_BITS) as f32;
    let min_tolerance = farther.tolerance.min(nearer.tolerance);
    let depth = |record: &Record| f32::from_bits(record.depth_word / SLOPE_DIRECTIONS * 4);
    (min_tolerance <= 1 || (nearer.depth_word - farther.depth_word + 1) % SLOPE_DIRECTIONS <= TIE_STEPS)
        && farther.tolerance.abs_diff(nearer.tolerance) <= TIE_STEPS
        && depth(farther)
            >= depth(nearer) * (1.0 - f32::from_bits(ROUNDING.to_bits() + (min_tolerance << TOLERANCE_SHIFT)))
}

/// Vulkan's standard sample locations, in a pixel from 0 to 1.
fn sample_position(samples: u32, sample: u32) -> Vec2 {
    let sixteenths: &[[u8; 2]] = match samples {
        1 => &[[8, 8]],
        2 => &[[12, 12], [4, 4]],
        4 => &[[6, 2], [14, 6], [2, 10], [10, 14]],
        _ => &[[9, 5], [7, 11], [13, 9], [5, 3], [3, 13], [1, 7], [11, 15], [15, 1]],
    };
    Vec2::from(sixteenths[sample as usize].map(f32::from)) / 16.0
}
