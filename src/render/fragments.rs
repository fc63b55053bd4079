//! Exact transparency's buffers, and what the device reports about them.

use std::sync::Arc;

use ash::vk::BufferUsageFlags as Use;

use super::kit::Kit;
use super::tiling::{Need, Report, Room, Tile, Tiling};
use super::uniforms::{PushedBlock, TileBlock};
use crate::Result;
use crate::gpu::{Buffer, Descriptor, DescriptorSet, FRAMES_IN_FLIGHT, Memory};

pub struct FragmentStore {
    pub room: Room,
    pub tiling: Arc<Tiling>,
    heads: Option<Arc<Buffer>>,
    fragments: Option<Arc<Buffer>>,
    reports: Option<Arc<Buffer>>,
    readbacks: [Option<Arc<Buffer>>; FRAMES_IN_FLIGHT],
}

/// The store as one frame uses it. Once that has finished, it tells how the frame went.
pub struct Lists {
    pub tiling: Arc<Tiling>,
    pub room: Room,
    pub set: Arc<DescriptorSet>,
    /// Heads that must be zeroed first. After that, the output pass leaves them so.
    pub new_heads: Option<Arc<Buffer>>,
    pub reports: Arc<Buffer>,
    pub readback: Arc<Buffer>,
}

impl FragmentStore {
    pub fn new(room: Room) -> Self {
        let tiling = Arc::new(Tiling::first_guess(&room));
        Self { room, tiling, heads: None, fragments: None, reports: None, readbacks: Default::default() }
    }

    /// Sizes the buffers for the tiling.
    pub fn lists(&mut self, kit: &mut Kit, frame: usize) -> Result<Lists> {
        let sized = |slot: &mut Option<Arc<Buffer>>, name, size, memory| {
            // The old one goes first, if no frame still has it.
            let fitting = slot.take().filter(|buffer| buffer.size == size);
            let usage = Use::STORAGE_BUFFER | Use::TRANSFER_SRC | Use::TRANSFER_DST;
            let buffer = fitting.map_or_else(|| Buffer::new(&kit.device, name, size, usage, memory), Ok)?;
            Result::<_>::Ok(slot.insert(buffer).clone())
        };
        let (tiling, room) = (self.tiling.clone(), self.room);
        let heads_are_new = self.heads.is_none();
        let report_bytes =
            (tiling.tiles.len().next_power_of_two() * room.pools as usize * size_of::<Report>()) as u64;
        let heads = sized(&mut self.heads, "the lists' heads", room.head_bytes(), Memory::Device)?;
        let fragments = sized(
            &mut self.fragments,
            "the fragments",
            tiling.capacity * room.fragment_bytes,
            Memory::Device,
        )?;
        let reports = sized(&mut self.reports, "the tiles' reports", report_bytes, Memory::Device)?;
        let readback = sized(
            &mut self.readbacks[frame],
            "the tiles' reports, read back",
            report_bytes,
            Memory::Readback,
        )?;
        let set =
            kit.sets.get(&kit.layouts.fragments, &[&heads, &fragments, &reports].map(Descriptor::Storage))?;
        Ok(Lists { tiling, room, set, new_heads: heads_are_new.then_some(heads), reports, readback })
    }
}

impl Lists {
    /// The push constants for tile `index`.
    pub fn pushed(&self, index: usize, free_rank_bits: u32) -> PushedBlock {
        let Tile { corner: [x, y], size: [width, _] } = self.tiling.tiles[index];
        let pools = self.room.pools;
        let capacity = (self.tiling.capacity / u64::from(pools)) as u32;
        PushedBlock {
            tile: TileBlock { corner: y << 16 | x, width, report: index as u32 * pools, capacity },
            vertex_rank_mask: (1 << free_rank_bits) - 1,
        }
    }

    /// Whether the finished frame had room for every fragment, and the tiling for the next.
    pub fn outcome(&self) -> Result<(bool, Tiling)> {
        let needs: Vec<_> = self.readback.read(|bytes| {
            let tiles = bytemuck::cast_slice(bytes).chunks(self.room.pools as usize);
            tiles.take(self.tiling.tiles.len()).map(Need::of_pools).collect()
        });
        Ok((self.tiling.was_enough(&needs), self.tiling.after(&needs, &self.room)?))
    }
}
