//! Splits a picture into tiles whose fragments fit in memory, using the counts of the previous attempt.

use ash::vk;
use bytemuck::{Pod, Zeroable};

use crate::gpu::Capabilities;
use crate::render::pipeline::OitMode;
use crate::render::pipeline::constants::TOLERANCE_BITS;
use crate::render::resources::AttachmentsDesc;
use crate::{Error, ErrorKind, Result};

/// A fragment is a key and its colours, as in `shaders/oit/lists.glsl`.
pub const KEY_BYTES: u64 = 16;

/// The memory limits of one tile.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct OitBudget {
    size: [u32; 2],
    pub samples: u64,
    pub fragment_bytes: u64,
    /// The number of equal pools, each with its own atomic counter. It is 1 without `Quirks::fragment_pools`.
    pub pools: u32,
    pixels: u64,
    pub fragments: u64,
    /// The device's limit, up to which a tile of one pixel may overrun `fragments`.
    fragments_at_worst: u64,
}

impl OitBudget {
    pub fn new(view: &AttachmentsDesc, mode: OitMode, bytes: u64, device: &Capabilities) -> Self {
        let color_bytes = if mode == (OitMode::Exact { any_blend: true }) { 16 } else { 8 };
        let budget = Self::within(
            view.size,
            view.samples.into(),
            KEY_BYTES + color_bytes,
            bytes,
            device.max_storage_range,
        );
        // Small tiles would leave most pools empty.
        let has_large_tiles = budget.pixels >= 1 << 17 && budget.fragments >= 1 << 20;
        Self { pools: if device.quirks.fragment_pools && has_large_tiles { 8 } else { 1 }, ..budget }
    }

    fn within(size: [u32; 2], samples: u64, fragment_bytes: u64, bytes: u64, storage_range: u64) -> Self {
        let bytes = bytes.max(256 << 10);
        // A link must fit its bits, and not be all ones.
        let storage_range = storage_range.min((u64::from(u32::MAX >> TOLERANCE_BITS) - 1) * fragment_bytes);
        // Each sample's list has a head of four bytes.
        let pixels = ((bytes / 4).min(storage_range) / (4 * samples)).min(Tile::whole(size).pixels());
        let fragments = (bytes - 4 * samples * pixels).min(storage_range) / fragment_bytes;
        Self {
            size,
            samples,
            fragment_bytes,
            pools: 1,
            pixels,
            fragments,
            fragments_at_worst: storage_range / fragment_bytes,
        }
    }

    /// The smallest fragment capacity that is worth allocating.
    fn min_capacity(&self) -> u64 {
        (4 * self.samples * self.pixels).min(1 << 18)
    }

    pub fn head_bytes(&self) -> u64 {
        4 * self.samples * self.pixels
    }
}

/// What the shaders found in one pool of one tile. Matches `shaders/oit/lists.glsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Counters {
    pub fragments: u32,
    pub unfinished: u32,
    pub rounds: u32,
    pub padding: [u32; 13],
}

/// What one tile needed in a finished frame.
#[derive(Clone, Copy)]
pub struct TileUsage {
    fragments: u64,
    unfinished: bool,
    rounds: u32,
}

impl TileUsage {
    /// Every pool must be as large as the fullest.
    pub fn of_pools(pools: &[Counters]) -> Self {
        let fullest = pools.iter().map(|pool| pool.fragments).fold(0, u32::max);
        Self {
            fragments: u64::from(fullest) * pools.len() as u64,
            unfinished: pools[0].unfinished != 0,
            rounds: pools[0].rounds,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tile {
    pub corner: [u32; 2],
    pub size: [u32; 2],
}

impl Tile {
    fn whole(size: [u32; 2]) -> Self {
        Self { corner: [0; 2], size }
    }

    pub fn pixels(self) -> u64 {
        u64::from(self.size[0]) * u64::from(self.size[1])
    }

    pub fn area(self) -> vk::Rect2D {
        let ([x, y], [width, height]) = (self.corner.map(|place| place as i32), self.size);
        vk::Rect2D { offset: vk::Offset2D { x, y }, extent: vk::Extent2D { width, height } }
    }

    fn halves(self) -> [Self; 2] {
        let (axis, mut first, mut second) = (usize::from(self.size[1] > self.size[0]), self, self);
        first.size[axis] /= 2;
        second.corner[axis] += first.size[axis];
        second.size[axis] -= first.size[axis];
        [first, second]
    }

    fn holds(self, other: Self) -> bool {
        (0..2).all(|axis| {
            (self.corner[axis]..self.corner[axis] + self.size[axis]).contains(&other.corner[axis])
        })
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Tiling {
    /// The leaves of a recursive bisection of the picture, in depth-first order.
    pub tiles: Vec<Tile>,
    /// The number of fragments that there is memory for.
    pub capacity: u64,
    /// How many rounds the output pass spends on long lists before it resolves the pixels.
    pub rounds: u32,
}

/// Adds headroom, so that a moving scene seldom overflows.
fn with_headroom(fragments: u64) -> u64 {
    fragments + fragments / 3
}

impl Tiling {
    const MAX_TILES: u64 = 1 << 20;

    /// The tiling for a first frame, which has an estimated `expected` fragments.
    pub fn first_guess(budget: &OitBudget, expected: u64) -> Self {
        let (whole, mut tiles) = (Tile::whole(budget.size), Vec::new());
        cut(whole, &[(whole, 0)], budget, &mut tiles);
        let capacity = expected.max(budget.min_capacity()).min(budget.fragments);
        Self { tiles: tiles.into_iter().map(|(tile, _)| tile).collect(), capacity, rounds: 0 }
    }

    /// Whether the frame that gave `usage` has all its fragments.
    pub fn was_enough(&self, usage: &[TileUsage]) -> bool {
        usage.iter().all(|used| used.fragments <= self.capacity && !used.unfinished)
    }

    /// The tiling for the next frame.
    pub fn after(&self, usage: &[TileUsage], budget: &OitBudget) -> Result<Self> {
        let too_much = |what| {
            Err(Error::new(
                ErrorKind::OutOfMemory,
                format!("{what}; use \"sorted\" or \"weighted\" transparency"),
            ))
        };
        let taken = usage.iter().map(|used| used.rounds).max().unwrap_or(0);
        let rounds = match usage.iter().any(|used| used.unfinished) {
            // If rounds were left over, the frame ran out of memory and not of rounds.
            true if taken < self.rounds => self.rounds,
            true => (4 * self.rounds).max(2),
            false => self.rounds.min(2 * taken),
        };
        let mut counted: Vec<_> =
            self.tiles.iter().zip(usage).map(|(&tile, used)| (tile, used.fragments)).collect();
        if counted.iter().map(|(_, fragments)| fragments).sum::<u64>()
            > budget.fragments * Self::MAX_TILES / 4
        {
            return too_much("the picture has far more blended fragments than there is memory for");
        }
        let fullest =
            |tiles: &[(Tile, u64)]| tiles.iter().map(|&(_, fragments)| fragments).max().unwrap_or(0);
        // Retile only if the fullest tile overflows or is under a quarter full.
        if fullest(&counted) > budget.fragments || 4 * fullest(&counted) < budget.fragments {
            cut(Tile::whole(budget.size), &std::mem::take(&mut counted), budget, &mut counted);
        }
        let needed = fullest(&counted);
        if needed > budget.fragments_at_worst {
            return too_much("one pixel has more blended fragments than the device can store");
        }
        // The capacity grows before it is full, and shrinks only when it is far too large.
        let spare = |fragments: u64| fragments.max(budget.min_capacity()).min(budget.fragments).max(needed);
        let suitable = spare(needed + needed / 8)..=4 * spare(with_headroom(needed));
        Ok(Self {
            tiles: counted.into_iter().map(|(tile, _)| tile).collect(),
            capacity: if suitable.contains(&self.capacity) {
                self.capacity
            } else {
                spare(needed + needed / 2)
            },
            rounds,
        })
    }
}

/// Bisects `area` until each part fits the budget. The `counted` tiles cover it, and each one's fragments are
/// assumed to be spread evenly.
fn cut(area: Tile, counted: &[(Tile, u64)], budget: &OitBudget, tiles: &mut Vec<(Tile, u64)>) {
    let fragments = counted.iter().map(|(_, fragments)| fragments).sum();
    if area.pixels() == 1 || (area.pixels() <= budget.pixels && with_headroom(fragments) <= budget.fragments)
    {
        return tiles.push((area, fragments));
    }
    let halves = area.halves();
    if counted.len() == 1 {
        halves
            .into_iter()
            .for_each(|half| cut(half, &[(half, fragments * half.pixels() / area.pixels())], budget, tiles));
    } else {
        let (first, second) = counted.split_at(counted.partition_point(|&(tile, _)| halves[0].holds(tile)));
        cut(halves[0], first, budget, tiles);
        cut(halves[1], second, budget, tiles);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Draws until nothing is missing. `layers` gives the fragments in a tile.
    fn settle(mut tiling: Tiling, budget: &OitBudget, layers: impl Fn(Tile) -> u64) -> Result<Tiling> {
        for _ in 0..30 {
            assert_eq!(
                tiling.tiles.iter().map(|tile| tile.pixels()).sum::<u64>(),
                Tile::whole(budget.size).pixels()
            );
            assert!(tiling.tiles.iter().all(|tile| tile.pixels() <= budget.pixels));
            let usage: Vec<_> = tiling
                .tiles
                .iter()
                .map(|&tile| TileUsage { fragments: layers(tile).min(1 << 31), unfinished: false, rounds: 0 })
                .collect();
            let enough = tiling.was_enough(&usage);
            tiling = tiling.after(&usage, budget)?;
            if enough {
                return Ok(tiling);
            }
        }
        panic!("the tiling does not settle");
    }

    #[test]
    fn many_layers_at_4k_fit_the_least_storage_range_and_the_tiles_merge_again() {
        let budget = OitBudget::within([3840, 2160], 4, 32, 512 << 20, 128 << 20);
        let heavy = settle(Tiling::first_guess(&budget, 0), &budget, |tile| 200 * 4 * tile.pixels()).unwrap();
        assert!(heavy.capacity * 32 <= 128 << 20);
        let light = settle(heavy, &budget, |tile| tile.pixels() / 100).unwrap();
        assert_eq!(light.tiles.len(), 1);
    }

    #[test]
    fn one_deep_pixel_may_overrun_the_budget_but_not_the_device() {
        let budget = OitBudget::within([641, 479], 1, 20, 0, 128 << 20);
        let deep = |layers| {
            move |tile: Tile| if tile.holds(Tile { corner: [300, 7], size: [1; 2] }) { layers } else { 0 }
        };
        assert_eq!(settle(Tiling::first_guess(&budget, 0), &budget, deep(50_000)).unwrap().capacity, 50_000);
        let error = settle(Tiling::first_guess(&budget, 0), &budget, deep(10_000_000)).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::OutOfMemory);
    }
}
