//! Exact transparency's buffers, sized by what earlier frames needed.

use std::sync::Arc;

use ash::vk::{self, BufferUsageFlags as Use};
use bytemuck::{Pod, Zeroable};

use super::rounds::Rounds;
use super::tiling::{Counters, KEY_BYTES, OitBudget, Tile, TileUsage, Tiling};
use crate::Result;
use crate::gpu::{Buffer, Descriptor, Device, MAX_SLOTS, Memory};
use crate::render::resources::Uploads;

/// A frame with more tiles than this puts several in each submission.
const MAX_SUBMISSIONS: usize = 1024;

/// The buffers of one view, kept from frame to frame.
pub struct OitBuffers {
    pub budget: OitBudget,
    tiling: Arc<Tiling>,
    /// The capacity does not shrink below this.
    reserved: u64,
    /// The head of each sample's linked list. The output pass resets the heads to zero.
    heads: Arc<Buffer>,
    keys: Option<Arc<Buffer>>,
    colors: Option<Arc<Buffer>>,
    counters: Option<Arc<Buffer>>,
    counters_on_host: [Option<Arc<Buffer>>; MAX_SLOTS],
}

/// The buffers as one frame uses them. Once the frame has finished, its counters show any overflow.
#[derive(Clone)]
pub struct OitFrame {
    budget: OitBudget,
    tiling: Arc<Tiling>,
    pub heads: Arc<Buffer>,
    pub keys: Arc<Buffer>,
    pub colors: Arc<Buffer>,
    pub counters: Arc<Buffer>,
    pub counters_on_host: Arc<Buffer>,
}

/// A part of the picture whose fragments fit in memory together.
pub struct PreparedTile {
    pub area: vk::Rect2D,
    pub constants: TileConstants,
    /// The rounds in which long lists are sorted.
    pub rounds: Rounds,
    /// A GPU's driver resets the device if one submission runs for a few seconds.
    pub starts_submission: bool,
}

/// Push constants. Matches `shaders/oit/tile.glsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct TileConstants {
    pub tile: TileBlock,
    pub vertex_rank_mask: u32,
    pub round: u32,
    pub round_steps: u32,
    /// The output pass sets this field and the next, with or without lists.
    pub exposure: f32,
    pub untoned_background: [f32; 4],
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct TileBlock {
    pub corner: u32,
    pub width_and_pool_mask: u32,
    pub counters: u32,
    pub capacity: u32,
}

const USAGE: Use =
    Use::from_raw(Use::STORAGE_BUFFER.as_raw() | Use::TRANSFER_SRC.as_raw() | Use::TRANSFER_DST.as_raw());

impl OitBuffers {
    /// `expected` is an estimate of the first frame's fragment count.
    pub fn new(
        device: &Arc<Device>,
        uploads: &mut Uploads,
        budget: OitBudget,
        expected: u64,
    ) -> Result<Self> {
        let heads = Buffer::new(device, "the lists' heads", budget.head_bytes(), USAGE, Memory::Device)?;
        uploads.zeroed.push(heads.clone());
        let tiling = Arc::new(Tiling::first_guess(&budget, expected));
        Ok(Self {
            budget,
            tiling,
            reserved: 0,
            heads,
            keys: None,
            colors: None,
            counters: None,
            counters_on_host: Default::default(),
        })
    }

    /// Keeps room for so many fragments from now on, as far as the budget allows.
    pub fn reserve(&mut self, fragments: u64) {
        self.reserved = self.reserved.max(fragments.next_power_of_two()).min(self.budget.fragments);
        if self.tiling.capacity < self.reserved {
            Arc::make_mut(&mut self.tiling).capacity = self.reserved;
        }
    }

    /// Sizes the buffers for the frame in `slot`.
    pub fn for_frame(&mut self, device: &Arc<Device>, slot: usize) -> Result<OitFrame> {
        let sized = |place, name, size, memory| Buffer::resized(place, device, name, size, USAGE, memory);
        let (budget, tiling) = (self.budget, self.tiling.clone());
        let [key_bytes, color_bytes] =
            [KEY_BYTES, budget.fragment_bytes - KEY_BYTES].map(|bytes| bytes * tiling.capacity);
        let counter_bytes =
            (tiling.tiles.len().next_power_of_two() * budget.pools as usize * size_of::<Counters>()) as u64;
        let on_host = &mut self.counters_on_host[slot];
        Ok(OitFrame {
            heads: self.heads.clone(),
            keys: sized(&mut self.keys, "the fragments", key_bytes, Memory::Device)?,
            colors: sized(&mut self.colors, "the fragments' colours", color_bytes, Memory::Device)?,
            counters: sized(&mut self.counters, "the tiles' counters", counter_bytes, Memory::Device)?,
            counters_on_host: sized(
                on_host,
                "the tiles' counters, read back",
                counter_bytes,
                Memory::Readback,
            )?,
            budget,
            tiling,
        })
    }

    /// Fits the tiles and the memory to what `frame` needed. The frame must have finished.
    pub fn adapt_to(&mut self, frame: &OitFrame) -> Result<()> {
        let mut next = frame.tiling.after(&frame.usage(), &frame.budget)?;
        next.capacity = next.capacity.max(self.reserved);
        if self.budget == frame.budget && next != *frame.tiling {
            self.tiling = Arc::new(next);
        }
        Ok(())
    }
}

impl OitFrame {
    /// In the order of the `PASS_*` constants.
    pub fn descriptors(&self) -> [Descriptor<'_>; 4] {
        [&self.heads, &self.keys, &self.colors, &self.counters].map(Descriptor::Storage)
    }

    /// `free_rank_bits` are the low bits of each instance's rank that are left for its vertices.
    pub fn tiles(&self, free_rank_bits: u32) -> Vec<PreparedTile> {
        let (pools, tiles) = (self.budget.pools, &self.tiling.tiles);
        let capacity = (self.tiling.capacity / u64::from(pools)) as u32;
        let per_submission = tiles.len().div_ceil(MAX_SUBMISSIONS);
        let prepare = |(index, tile): (usize, &Tile)| {
            let Tile { corner: [x, y], size: [width, _] } = *tile;
            let block = TileBlock {
                corner: y << 16 | x,
                width_and_pool_mask: (pools - 1) << 16 | width,
                counters: index as u32 * pools,
                capacity,
            };
            PreparedTile {
                area: tile.area(),
                constants: TileConstants {
                    tile: block,
                    vertex_rank_mask: (1 << free_rank_bits) - 1,
                    ..Zeroable::zeroed()
                },
                rounds: Rounds {
                    count: self.tiling.rounds,
                    pixels: tile.pixels(),
                    samples: self.budget.samples,
                    fragments: self.tiling.capacity,
                },
                starts_submission: index > 0 && index % per_submission == 0,
            }
        };
        tiles.iter().enumerate().map(prepare).collect()
    }

    /// Whether the output pass needs its slower sort.
    pub fn has_long_lists(&self) -> bool {
        self.tiling.rounds > 0
    }

    /// Whether every fragment is in the picture. The frame must have finished.
    pub fn was_complete(&self) -> bool {
        self.tiling.was_enough(&self.usage())
    }

    fn usage(&self) -> Vec<TileUsage> {
        self.counters_on_host.read(|bytes| {
            let tiles = bytemuck::cast_slice(bytes).chunks(self.budget.pools as usize);
            tiles.take(self.tiling.tiles.len()).map(TileUsage::of_pools).collect()
        })
    }
}

impl std::fmt::Display for OitFrame {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        let (tiles, capacity, pools) = (self.tiling.tiles.len(), self.tiling.capacity, self.budget.pools);
        write!(formatter, "{tiles} tile(s) with room for {capacity} fragments in {pools} pool(s)")
    }
}
