//! Cuts a picture into tiles whose fragments fit in memory, by what the last try counted.

use ash::vk;
use bytemuck::{Pod, Zeroable};

use super::constants::{ANY_WORDS, OVER_WORDS};
use super::host::{Layers, Plan};
use crate::gpu::Capabilities;
use crate::{Error, ErrorKind, Result};

/// What one tile may take.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Room {
    size: [u32; 2],
    samples: u64,
    pub fragment_bytes: u64,
    /// Equal parts of the fragments' memory, each with a counter. See `fragments.glsl`.
    pub pools: u32,
    pixels: u64,
    fragments: u64,
    /// The device's limit, up to which a tile of one pixel may overrun `fragments`.
    fragments_at_worst: u64,
}

impl Room {
    pub fn new(plan: &Plan, budget: u64, device: &Capabilities) -> Self {
        let words =
            if plan.possible_layers == (Layers::Exact { any_blend: true }) { ANY_WORDS } else { OVER_WORDS };
        let room = Self::within(
            plan.size,
            plan.samples.into(),
            4 * u64::from(words),
            budget,
            device.max_storage_range,
        );
        // Small tiles would leave most pools empty.
        let has_large_tiles = room.pixels >= 1 << 17 && room.fragments >= 1 << 20;
        Self { pools: if device.is_cpu() && has_large_tiles { 8 } else { 1 }, ..room }
    }

    fn within(size: [u32; 2], samples: u64, fragment_bytes: u64, budget: u64, storage_range: u64) -> Self {
        let budget = budget.max(256 << 10);
        // Each sample's list has a head of four bytes.
        let pixels = ((budget / 4).min(storage_range) / (4 * samples)).min(Tile::whole(size).pixels());
        let fragments = (budget - 4 * samples * pixels).min(storage_range) / fragment_bytes;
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

    pub fn head_bytes(&self) -> u64 {
        4 * self.samples * self.pixels
    }
}

/// What the shaders found in one pool of one tile. Matches `fragments.glsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Report {
    pub fragments: u32,
    pub unsorted: u32,
    pub padding: [u32; 14],
}

/// What one tile asked for.
#[derive(Clone, Copy)]
pub struct Need {
    fragments: u64,
    unsorted: u32,
}

impl Need {
    /// Every pool must be as large as the fullest.
    pub fn of_pools(reports: &[Report]) -> Self {
        let fullest = reports.iter().map(|report| report.fragments).fold(0, u32::max);
        Self { fragments: u64::from(fullest) * reports.len() as u64, unsorted: reports[0].unsorted }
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
    /// Halves of halves of the picture, depth first.
    pub tiles: Vec<Tile>,
    /// Fragments that there is memory for.
    pub capacity: u64,
    /// Whether the output pass needs its slower sort.
    pub long_lists: bool,
}

/// With enough to spare that a moving scene seldom overflows.
fn generous(fragments: u64) -> u64 {
    fragments + fragments / 3
}

impl Tiling {
    const FIRST_GUESS_OF_LAYERS: u64 = 4;
    const MOST_TILES: u64 = 1 << 20;

    pub fn first_guess(room: &Room) -> Self {
        let (whole, mut tiles) = (Tile::whole(room.size), Vec::new());
        cut(whole, &[(whole, 0)], room, &mut tiles);
        let capacity = (Self::FIRST_GUESS_OF_LAYERS * room.samples * room.pixels).min(room.fragments);
        Self { tiles: tiles.into_iter().map(|(tile, _)| tile).collect(), capacity, long_lists: false }
    }

    /// Whether the frame that gave `needs` has all its fragments.
    pub fn was_enough(&self, needs: &[Need]) -> bool {
        needs.iter().all(|need| need.fragments <= self.capacity && need.unsorted == 0)
    }

    /// The tiling for the next frame.
    pub fn after(&self, needs: &[Need], room: &Room) -> Result<Self> {
        let too_much = |what| {
            Err(Error::new(
                ErrorKind::OutOfMemory,
                format!("{what}; use \"sorted\" or \"weighted\" transparency"),
            ))
        };
        let longest_unsorted = needs.iter().map(|need| need.unsorted).max().unwrap_or(0);
        if self.long_lists && longest_unsorted > 0 {
            return too_much("a pixel has more blended fragments than this driver can sort");
        }
        let mut counted: Vec<_> =
            self.tiles.iter().zip(needs).map(|(&tile, need)| (tile, need.fragments)).collect();
        if counted.iter().map(|(_, fragments)| fragments).sum::<u64>() > room.fragments * Self::MOST_TILES / 4
        {
            return too_much("the picture has far more blended fragments than there is memory for");
        }
        let fullest =
            |tiles: &[(Tile, u64)]| tiles.iter().map(|&(_, fragments)| fragments).max().unwrap_or(0);
        // Between these two, the tiles stay as they are.
        if fullest(&counted) > room.fragments || 4 * fullest(&counted) < room.fragments {
            cut(Tile::whole(room.size), &std::mem::take(&mut counted), room, &mut counted);
        }
        let needed = fullest(&counted);
        if needed > room.fragments_at_worst {
            return too_much("one pixel has more blended fragments than the device can store");
        }
        let fitting = generous(needed).min(room.fragments).max(needed).max(Self::first_guess(room).capacity);
        Ok(Self {
            tiles: counted.into_iter().map(|(tile, _)| tile).collect(),
            capacity: if (needed..=4 * fitting).contains(&self.capacity) { self.capacity } else { fitting },
            long_lists: self.long_lists || longest_unsorted > 0,
        })
    }
}

/// Halves `area` until each part fits. `counted` covers it; within each of those, fragments are
/// taken to be spread evenly.
fn cut(area: Tile, counted: &[(Tile, u64)], room: &Room, tiles: &mut Vec<(Tile, u64)>) {
    let fragments = counted.iter().map(|(_, fragments)| fragments).sum();
    if area.pixels() == 1 || (area.pixels() <= room.pixels && generous(fragments) <= room.fragments) {
        return tiles.push((area, fragments));
    }
    let halves = area.halves();
    if counted.len() == 1 {
        halves
            .into_iter()
            .for_each(|half| cut(half, &[(half, fragments * half.pixels() / area.pixels())], room, tiles));
    } else {
        let (first, second) = counted.split_at(counted.partition_point(|&(tile, _)| halves[0].holds(tile)));
        cut(halves[0], first, room, tiles);
        cut(halves[1], second, room, tiles);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Draws until nothing is missing. `layers` gives the fragments in a tile.
    fn settle(mut tiling: Tiling, room: &Room, layers: impl Fn(Tile) -> u64) -> Result<Tiling> {
        for _ in 0..30 {
            assert_eq!(
                tiling.tiles.iter().map(|tile| tile.pixels()).sum::<u64>(),
                Tile::whole(room.size).pixels()
            );
            assert!(tiling.tiles.iter().all(|tile| tile.pixels() <= room.pixels));
            let needs: Vec<_> = tiling
                .tiles
                .iter()
                .map(|&tile| Need { fragments: layers(tile).min(1 << 31), unsorted: 0 })
                .collect();
            let enough = tiling.was_enough(&needs);
            tiling = tiling.after(&needs, room)?;
            if enough {
                return Ok(tiling);
            }
        }
        panic!("the tiling does not settle");
    }

    #[test]
    fn many_layers_at_4k_fit_the_least_storage_range_and_the_tiles_merge_again() {
        let room = Room::within([3840, 2160], 4, 32, 512 << 20, 128 << 20);
        let heavy = settle(Tiling::first_guess(&room), &room, |tile| 200 * 4 * tile.pixels()).unwrap();
        assert!(heavy.capacity * 32 <= 128 << 20);
        let light = settle(heavy, &room, |tile| tile.pixels() / 100).unwrap();
        assert_eq!(light.tiles.len(), 1);
    }

    #[test]
    fn one_deep_pixel_may_overrun_the_budget_but_not_the_device() {
        let room = Room::within([641, 479], 1, 20, 0, 128 << 20);
        let deep = |layers| {
            move |tile: Tile| if tile.holds(Tile { corner: [300, 7], size: [1; 2] }) { layers } else { 0 }
        };
        assert_eq!(settle(Tiling::first_guess(&room), &room, deep(50_000)).unwrap().capacity, 50_000);
        let error = settle(Tiling::first_guess(&room), &room, deep(10_000_000)).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::OutOfMemory);
    }
}
