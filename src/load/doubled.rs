//! Finds faces that lie back to back on the same positions.
//!
//! Exporters double a face to give it two sides. Drawn from both sides, the two would fight for
//! each pixel, so the readers move them to parts that show only their fronts.

use rustc_hash::FxHashMap;

/// A hash of a face's edges. Reversing the face changes only the lowest bit.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Outline(u64);

impl Outline {
    /// Of a face that is its own reverse, and so has no area.
    const EMPTY: Self = Self(0);

    pub fn of<C>(corners: &[C], position: impl Fn(&C) -> [f32; 3]) -> Self {
        let point = |corner: &C| {
            // Adding zero turns -0 into 0.
            let [x, y, z] = position(corner).map(|number| u64::from((number + 0.0).to_bits()));
            mixed(mixed(x << 32 | y) ^ z)
        };
        let (mut last, mut forward, mut backward) = (corners.last().map_or(0, point), 0_u64, 0_u64);
        for next in corners.iter().map(point) {
            forward = forward.wrapping_add(mixed(last ^ next.rotate_left(23)));
            backward = backward.wrapping_add(mixed(next ^ last.rotate_left(23)));
            last = next;
        }
        if forward == backward {
            return Self::EMPTY;
        }
        Self(forward.min(backward) << 1 | u64::from(forward < backward))
    }

    fn reversed(self) -> Self {
        Self(self.0 ^ 1)
    }
}

fn mixed(number: u64) -> u64 {
    let product = u128::from(number ^ 0x243f_6a88_85a3_08d3) * 0x9e37_79b9_7f4a_7c15;
    product as u64 ^ (product >> 64) as u64
}

/// Each face that has a reversed twin, in order, with the first such twin.
pub(super) fn twins(outlines: &[Outline]) -> Vec<(usize, usize)> {
    // Most models have none, and a few bits for each face rule most out far sooner than a map would.
    let mut seen = vec![0_u64; outlines.len().div_ceil(4).next_power_of_two()];
    let last_word = seen.len() - 1;
    let place = |outline: Outline| ((outline.0 >> 6) as usize & last_word, 1 << (outline.0 & 63));
    for (word, bit) in outlines.iter().copied().map(place) {
        seen[word] |= bit;
    }
    let may_have_twin = |&face: &usize| {
        let (word, bit) = place(outlines[face].reversed());
        seen[word] & bit != 0 && outlines[face] != Outline::EMPTY
    };
    let candidates: Vec<usize> = (0..outlines.len()).filter(may_have_twin).collect();
    let firsts: FxHashMap<_, _> = candidates.iter().rev().map(|&face| (outlines[face], face)).collect();
    candidates.into_iter().filter_map(|face| Some((face, *firsts.get(&outlines[face].reversed())?))).collect()
}
