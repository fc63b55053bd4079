//! Cuts the sorting of long lists into rounds, each short enough for one submission.

/// The steps of all of a tile's lists in one round. Each is a few scattered reads and writes, of which a
/// slow integrated GPU does over 100 million a second.
const STEPS_PER_SUBMISSION: u64 = 1 << 25;
/// The steps of one pixel in one round. Lavapipe ends a shader's loops after 65,535 iterations.
const MAX_STEPS_PER_PIXEL: u64 = 1 << 15;
/// Lists up to this length need no rounds. Matches `long_lists.glsl`.
const SHORT_LIST: u64 = 128;
/// An upper bound on the steps that two merge sorts and two blends take per fragment.
const MAX_STEPS_PER_FRAGMENT: u64 = 56;

/// The rounds of one tile. Nearly always there are none.
#[derive(Clone, Copy)]
pub struct Rounds {
    pub count: u32,
    pub pixels: u64,
    pub samples: u64,
    /// The tile's capacity.
    pub fragments: u64,
}

impl Rounds {
    /// How many steps each list may take, in each round.
    ///
    /// Early rounds are short, because many lists may be at work. A list that is still unfinished after many
    /// steps is long, and the tile has room for few of those, so later rounds can be longer.
    pub fn steps(self) -> impl Iterator<Item = u32> {
        (0..self.count).scan(0, move |taken: &mut u64, _| {
            let steps =
                (STEPS_PER_SUBMISSION / self.busy_lists(*taken)).clamp(1, MAX_STEPS_PER_PIXEL / self.samples);
            *taken += steps;
            Some(steps as u32)
        })
    }

    /// An upper bound on the number of lists that are unfinished after `taken` steps each.
    fn busy_lists(self, taken: u64) -> u64 {
        (self.fragments / (taken / MAX_STEPS_PER_FRAGMENT).max(SHORT_LIST))
            .clamp(1, self.pixels * self.samples)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_round_passes_the_budget_whatever_the_length_of_the_lists() {
        let (pixels, fragments) = (3840 * 2160, 20_000_000);
        for (length, samples) in [(129_u64, 1), (1000, 4), (30_000, 1), (5_000_000, 4)] {
            let (lists, mut left) = (fragments / length, 2 * length * (u64::from(length.ilog2()) + 2));
            for steps in (Rounds { count: 100_000, pixels, samples, fragments }).steps().map(u64::from) {
                assert!(
                    lists * steps.min(left) <= STEPS_PER_SUBMISSION && steps * samples <= MAX_STEPS_PER_PIXEL
                );
                left = left.saturating_sub(steps);
            }
            assert_eq!(left, 0, "lists of {length}");
        }
    }

    #[test]
    fn a_small_tile_takes_long_rounds_at_once() {
        let rounds = Rounds { count: 2, pixels: 256, samples: 1, fragments: 20_000_000 };
        assert_eq!(rounds.steps().collect::<Vec<_>>(), [32_768; 2]);
    }
}
