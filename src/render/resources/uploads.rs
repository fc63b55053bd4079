//! New buffers and images, whose contents wait in staging buffers for a frame to copy them.

use std::sync::Arc;

use ash::vk::BufferUsageFlags as Use;

use super::pool::Pool;
use crate::Result;
use crate::gpu::{Buffer, Device, ImageDescription, ImageView, Memory};

/// The pending uploads. They stay until a frame submits them, so a frame that fails loses none.
#[derive(Clone, Default)]
pub struct Uploads {
    pub meshes: Vec<MeshUpload>,
    pub textures: Vec<TextureUpload>,
    /// Storage buffers that must start out as zeros.
    pub zeroed: Vec<Arc<Buffer>>,
    /// Images that are bound and never read. They need only a layout.
    pub unwritten: Vec<Arc<ImageView>>,
}

impl Uploads {
    pub fn is_empty(&self) -> bool {
        self.meshes.is_empty()
            && self.textures.is_empty()
            && self.zeroed.is_empty()
            && self.unwritten.is_empty()
    }
}

#[derive(Clone)]
pub struct MeshUpload {
    pub staging: Arc<Buffer>,
    pub buffer: Arc<Buffer>,
}

#[derive(Clone)]
pub struct TextureUpload {
    pub staging: Arc<Buffer>,
    /// Where each mip level starts in `staging`.
    pub level_offsets: Vec<u64>,
    pub view: Arc<ImageView>,
}

/// Creates buffers and images, and stages their contents. A `streamed` resource is replaced in every frame,
/// so it recycles an earlier one that the device is done with.
#[derive(Default)]
pub struct Uploader {
    pub pending: Uploads,
    staging: Pool<Buffer>,
    buffers: Pool<Buffer>,
    images: Pool<ImageView>,
}

impl Uploader {
    /// A buffer that will hold `pieces`, one after the other.
    pub fn mesh(&mut self, device: &Arc<Device>, pieces: &[&[u8]], streamed: bool) -> Result<Arc<Buffer>> {
        let staging = self.stage(device, pieces, streamed)?;
        let usage = Use::VERTEX_BUFFER | Use::INDEX_BUFFER | Use::STORAGE_BUFFER | Use::TRANSFER_DST;
        let new = || Buffer::new(device, "a mesh", staging.size, usage, Memory::Device);
        let buffer =
            if streamed { self.buffers.get(|old| old.size == staging.size, new)?.clone() } else { new()? };
        self.pending.meshes.push(MeshUpload { staging, buffer: buffer.clone() });
        Ok(buffer)
    }

    /// An image that will hold the bytes of these mip levels.
    pub fn texture(
        &mut self,
        device: &Arc<Device>,
        name: &str,
        description: ImageDescription,
        levels: &[&[u8]],
        streamed: bool,
    ) -> Result<Arc<ImageView>> {
        let new = || ImageView::of_new_image(device, name, description);
        // A frame that only copies to an image holds the image and not its view, so check both.
        let suits =
            |old: &ImageView| old.image.description == description && Arc::strong_count(&old.image) == 1;
        let view = if streamed { self.images.get(suits, new)?.clone() } else { new()? };
        let starts =
            levels.iter().scan(0, |end, level| Some(std::mem::replace(end, *end + level.len() as u64)));
        let (staging, level_offsets) = (self.stage(device, levels, streamed)?, starts.collect());
        self.pending.textures.push(TextureUpload { staging, level_offsets, view: view.clone() });
        Ok(view)
    }

    fn stage(&mut self, device: &Arc<Device>, pieces: &[&[u8]], streamed: bool) -> Result<Arc<Buffer>> {
        let size: u64 = pieces.iter().map(|piece| piece.len() as u64).sum();
        // Round the size up, so that a mesh can grow or shrink a little and still reuse the buffer.
        let capacity = size.next_multiple_of(size.next_power_of_two().div_ceil(8));
        let buffer = match streamed {
            true => self.staging.get(|old| old.size == capacity, || Buffer::staging(device, capacity))?,
            false => &mut Buffer::staging(device, size)?,
        };
        Arc::get_mut(buffer).expect("it is new or idle").fill(pieces);
        Ok(buffer.clone())
    }

    /// Call this once a frame.
    pub fn free_what_is_idle(&mut self) {
        self.staging.age();
        self.buffers.age();
        self.images.age();
    }
}
