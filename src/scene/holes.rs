//! Fills the holes that stereo matching, lidar and depth cameras leave in a depth map.

/// An unknown stretch of a row is sky if it is wider than this fraction of the picture, and nothing above it is known.
const WIDEST_HOLE_UNDER_THE_TOP: f32 = 0.125;

pub struct Filled {
    pub depths: Vec<f32>,
    /// The fraction of the pixels that were holes.
    pub share_of_holes: f32,
}

/// A run of unknown pixels in a row or a column.
#[derive(Clone, Copy, Default)]
struct Gap {
    length: u32,
    /// The depths just before and just after it, or 0 at the picture's edge.
    ends: [f32; 2],
}

impl Gap {
    /// A hole at an object's edge belongs to the background, which one of the two cameras could not see.
    fn farther_end(self) -> f32 {
        self.ends[0].max(self.ends[1])
    }

    /// A gap that is open at one end tells less.
    fn doubt(self) -> u32 {
        match self.ends.map(|depth| depth > 0.0) {
            [true, true] => self.length,
            [false, false] => u32::MAX,
            _ => 4 * self.length,
        }
    }
}

impl Filled {
    /// `depths` has rows of `width`, and 0 where it is unknown. Each hole is bridged along its row or along its column,
    /// whichever is shorter.
    pub fn new(depths: &[f32], width: usize) -> Self {
        let rows = Vec::from_iter(depths.chunks(width).flat_map(gaps));
        let (mut filled, mut holes) = (depths.to_vec(), 0);
        for x in 0..width {
            let column = Vec::from_iter(depths[x..].iter().copied().step_by(width));
            for (down, index) in gaps(&column).zip((x..).step_by(width)).filter(|(gap, _)| gap.length > 0) {
                let across = rows[index];
                let is_sky =
                    down.ends[0] == 0.0 && across.length as f32 > WIDEST_HOLE_UNDER_THE_TOP * width as f32;
                if !is_sky {
                    filled[index] = if across.doubt() <= down.doubt() { across } else { down }.farther_end();
                    holes += 1;
                }
            }
        }
        Self { depths: filled, share_of_holes: holes as f32 / depths.len() as f32 }
    }
}

/// The gap that each pixel of `line` lies in. A known pixel gets one of length 0.
fn gaps(line: &[f32]) -> impl Iterator<Item = Gap> {
    let mut start = 0;
    line.chunk_by(|a, b| (*a > 0.0) == (*b > 0.0)).flat_map(move |run| {
        let at = |index: usize| line.get(index).copied().unwrap_or(0.0);
        let ends = [at(usize::wrapping_sub(start, 1)), at(start + run.len())];
        start += run.len();
        std::iter::repeat_n(
            if run[0] > 0.0 { Gap::default() } else { Gap { length: run.len() as u32, ends } },
            run.len(),
        )
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_hole_takes_its_farther_neighbour_and_the_sky_stays() {
        let rows = [[0, 0, 0, 0, 0], [2, 2, 2, 9, 9], [2, 2, 0, 9, 9], [2, 2, 0, 9, 0], [1, 1, 1, 1, 1]];
        let expected = [[0, 0, 0, 0, 0], [2, 2, 2, 9, 9], [2, 2, 9, 9, 9], [2, 2, 9, 9, 9], [1, 1, 1, 1, 1]];
        let [given, expected] = [rows, expected]
            .map(|rows| Vec::from_iter(rows.concat().into_iter().map(|it: u8| f32::from(it))));
        let filled = Filled::new(&given, 5);
        assert_eq!((filled.depths, filled.share_of_holes), (expected, 3.0 / 25.0));
    }
}
