//! The memory in which one view sorts its splats, and how it grows.

use std::sync::Arc;

use ash::vk::{BufferUsageFlags as Use, Format, ImageUsageFlags};

use crate::gpu::{Buffer, Device, ImageDescription, ImageView, MAX_SLOTS, Memory};
use crate::render::pipeline::constants::*;
use crate::render::resources::{Uploads, WORDS_FORMAT};
use crate::{Error, Result};

/// So many items fit every device's storage buffers and images, and three levels of the prefix sum.
const MAX_ITEMS: u32 = SORT_CHUNK.pow(3) - SPLAT_TABLE_TEXELS;
const LENGTHS_BYTES: u64 = 32;

#[derive(Default)]
pub struct SplatBuffers {
    /// The most items that a sort has wanted, and how often the tiles were doubled because no buffer could hold them.
    wanted: u32,
    doublings: u32,
    /// The scene's count of splats, from which those two are known.
    splats: u64,
    pub(super) sorting: Option<Sorting>,
    projected: Option<Arc<ImageView>>,
    /// For the camera, and for the lights.
    fronts: [Option<Arc<ImageView>>; 2],
    lengths: Option<Arc<Buffer>>,
    on_host: [Option<Arc<Buffer>>; MAX_SLOTS],
}

#[derive(Clone)]
pub(super) struct Sorting {
    pub capacity: u32,
    /// Each pass reads one and writes the other.
    pub items: [Arc<Buffer>; 2],
    pub counts: Arc<Buffer>,
    pub lists: Arc<ImageView>,
}

/// What one pass had, for comparing with what it wanted once the frame is done.
#[derive(Clone)]
pub struct SplatUse {
    pub on_host: Arc<Buffer>,
    capacity: u32,
    doublings: u32,
}

impl SplatUse {
    fn wanted(&self) -> u32 {
        self.on_host.read(|bytes| bytemuck::pod_read_unaligned(&bytes[..4]))
    }

    pub fn was_enough(&self) -> bool {
        self.wanted() <= self.capacity
    }
}

/// Where each level of the prefix sum starts, and where the last ends.
pub(super) fn level_starts(capacity: u32) -> [u32; 4] {
    let first = capacity.next_multiple_of(SORT_CHUNK);
    let second = first + first / SORT_CHUNK;
    [0, first, second, second + SORT_CHUNK]
}

fn rows_of(device: &Arc<Device>, name: &str, format: Format, texels: u32) -> Result<Arc<ImageView>> {
    image(device, name, format, [SPLAT_IMAGE_WIDTH, texels.div_ceil(SPLAT_IMAGE_WIDTH).max(1)])
}

fn image(device: &Arc<Device>, name: &str, format: Format, size: [u32; 2]) -> Result<Arc<ImageView>> {
    let usage = ImageUsageFlags::STORAGE | ImageUsageFlags::SAMPLED;
    ImageView::of_new_image(device, name, ImageDescription::new(size, format, usage))
}

impl SplatBuffers {
    /// Forgets what another scene has needed.
    pub fn begin_frame(&mut self, splats_of_scene: u64) {
        if !(self.splats / 2..=self.splats.saturating_mul(2)).contains(&splats_of_scene) {
            *self = Self { splats: splats_of_scene, ..Self::default() };
        }
    }

    /// The side of a tile in a view of this size, in pixels.
    pub fn tile_for(&self, size: [u32; 2]) -> u32 {
        let least = size[0].div_ceil(MAX_SPLAT_COLUMNS).max(size[1].div_ceil(MAX_SPLAT_ROWS));
        least.next_multiple_of(8) << self.doublings
    }

    /// Has room for at least `expected` items.
    pub(super) fn sorting(&mut self, device: &Arc<Device>, expected: u32) -> Result<Sorting> {
        let needed = expected.max(self.wanted).min(MAX_ITEMS);
        if let Some(sorting) = self.sorting.take().filter(|it| it.capacity >= needed) {
            return Ok(self.sorting.insert(sorting).clone());
        }
        let capacity = (needed + needed / 2).min(MAX_ITEMS);
        let buffer = |name, words: u32| {
            Buffer::new(device, name, 4 * u64::from(words), Use::STORAGE_BUFFER, Memory::Device)
        };
        let sorting = Sorting {
            capacity,
            items: [buffer("splats to sort", 2 * capacity)?, buffer("sorted splats", 2 * capacity)?],
            counts: buffer("the counts of splats", level_starts(capacity)[3])?,
            lists: rows_of(device, "the tiles' splats", Format::R32_UINT, SPLAT_TABLE_TEXELS + capacity)?,
        };
        Ok(self.sorting.insert(sorting).clone())
    }

    pub(super) fn projected(&mut self, device: &Arc<Device>, texels: u32) -> Result<Arc<ImageView>> {
        let capabilities = &device.capabilities;
        if texels.div_ceil(SPLAT_IMAGE_WIDTH) > capabilities.max_image_side {
            return Err(Error::input(format!(
                "more splats are in view than the images of {} can hold",
                capabilities.name
            )));
        }
        let kept = self.projected.take().filter(|it| it.size()[1] * SPLAT_IMAGE_WIDTH >= texels);
        let image = kept.map_or_else(|| rows_of(device, "projected splats", WORDS_FORMAT, texels), Ok)?;
        Ok(self.projected.insert(image).clone())
    }

    pub(super) fn front(
        &mut self,
        device: &Arc<Device>,
        size: [u32; 2],
        is_of_light: bool,
    ) -> Result<Arc<ImageView>> {
        let place = &mut self.fronts[usize::from(is_of_light)];
        let kept = place.take().filter(|it| it.size() == size);
        Ok(place
            .insert(kept.map_or_else(|| image(device, "composited splats", WORDS_FORMAT, size), Ok)?)
            .clone())
    }

    pub(super) fn lengths(&mut self, device: &Arc<Device>, uploads: &mut Uploads) -> Result<Arc<Buffer>> {
        let (is_new, usage) =
            (self.lengths.is_none(), Use::STORAGE_BUFFER | Use::TRANSFER_SRC | Use::TRANSFER_DST);
        let lengths = Buffer::resized(
            &mut self.lengths,
            device,
            "the splats' lengths",
            LENGTHS_BYTES,
            usage,
            Memory::Device,
        )?;
        uploads.zeroed.extend(is_new.then(|| lengths.clone()));
        Ok(lengths)
    }

    pub(super) fn used_in(&mut self, device: &Arc<Device>, slot: usize, capacity: u32) -> Result<SplatUse> {
        let name = "the splats' lengths, read back";
        let on_host = Buffer::resized(
            &mut self.on_host[slot],
            device,
            name,
            LENGTHS_BYTES,
            Use::TRANSFER_DST,
            Memory::Readback,
        )?;
        Ok(SplatUse { on_host, capacity, doublings: self.doublings })
    }

    /// Call this once the frame has finished. Larger tiles need fewer items, down to one for each splat.
    pub fn adapt_to(&mut self, used: &SplatUse) {
        if used.doublings != self.doublings {
            return;
        }
        self.wanted = self.wanted.max(used.wanted());
        if used.wanted() > MAX_ITEMS {
            (self.doublings, self.lengths) = (self.doublings + 1, None);
        }
    }
}
