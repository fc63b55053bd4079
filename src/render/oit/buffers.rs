//! Exact transparency's buffers, sized by what earlier frames needed.

use std::sync::Arc;

use ash::vk::{self, BufferUsageFlags as Use};
use bytemuck::{Pod, Zeroable};

use super::rounds::Rounds;
use super::tiling::{Counters, KEY_BYTES, OitBudget, Tile, TileUsage, Tiling};
use crate::Result;
use crate::gpu::{Buffer, BufferView, Descriptor, Device, MAX_SLOTS, Memory};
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
    texel_views: [Option<Arc<BufferView>>; 2],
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
    /// The keys and the colours once more, with `Quirks::fetches_fragments`.
    pub texel_views: Vec<Arc<BufferView>>,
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

fn usage() -> Use {
    Use::STORAGE_BUFFER | Use::UNIFORM_TEXEL_BUFFER | Use::TRANSFER_SRC | Use::TRANSFER_DST
}

impl OitBuffers {
    /// `expected` is an estimate of the first frame's fragment count.
    pub fn new(
        device: &Arc<Device>,
        uploads: &mut Uploads,
        budget: OitBudget,
        expected: u64,
    ) -> Result<Self> {
        let heads = Buffer::new(device, "the lists' heads", budget.head_bytes(), usage(), Memory::Device)?;
        uploads.zeroed.push(heads.clone());
        let tiling = Arc::new(Tiling::first_guess(&budget, expected));
        Ok(Self {
            budget,
            tiling,
            reserved: 0,
            heads,
            keys: None,
            colors: None,
            texel_views: Default::default(),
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
        let sized = |place, name, size, memory| Buffer::resized(place, device, name, size, usage(), memory);
        let (budget, tiling) = (self.budget, self.tiling.clone());
        let [key_bytes, color_bytes] =
            [KEY_BYTES, budget.fragment_bytes - KEY_BYTES].map(|bytes| bytes * tiling.capacity);
        let counter_bytes =
            (tiling.tiles.len().next_power_of_two() * budget.pools as usize * size_of::<Counters>()) as u64;
        let on_host = &mut self.counters_on_host[slot];
        // A view must not keep an old buffer alive while its successor is allocated.
        if self.keys.as_ref().is_some_and(|keys| keys.size != key_bytes) {
            self.texel_views = Default::default();
        }
        let keys = sized(&mut self.keys, "the fragments", key_bytes, Memory::Device)?;
        let colors = sized(&mut self.colors, "the fragments' colours", color_bytes, Memory::Device)?;
        let viewed = [(&keys, vk::Format::R32G32B32A32_UINT), (&colors, vk::Format::R32G32_UINT)];
        let texel_views = (self.texel_views.iter_mut().zip(viewed))
            .filter(|_| device.capabilities.quirks.fetches_fragments)
            .map(|(place, (buffer, format))| BufferView::of(place, buffer, format));
        Ok(OitFrame {
            heads: self.heads.clone(),
            texel_views: texel_views.collect::<Result<_>>()?,
            keys,
            colors,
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
    pub fn descriptors(&self) -> Vec<Descriptor<'_>> {
        let buffers = [&self.heads, &self.keys, &self.colors, &self.counters].map(Descriptor::Storage);
        buffers.into_iter().chain(self.texel_views.iter().map(Descriptor::Texels)).collect()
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
