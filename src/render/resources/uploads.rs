//! New buffers and images, whose contents wait in staging buffers for a frame to copy them.

use std::sync::Arc;

use ash::vk::BufferUsageFlags as Use;

use crate::Result;
use crate::gpu::{Buffer, Device, ImageDescription, ImageView, Memory};

/// They stay here until a frame that has them is submitted, so a frame that fails loses none.
#[derive(Clone, Default)]
pub struct Uploads {
    pub meshes: Vec<MeshUpload>,
    pub textures: Vec<TextureUpload>,
    /// Storage buffers that must start out as zeros.
    pub zeroed: Vec<Arc<Buffer>>,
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

impl Uploads {
    /// A buffer that will hold `pieces`, one after the other.
    pub fn mesh(&mut self, device: &Arc<Device>, pieces: &[&[u8]]) -> Result<Arc<Buffer>> {
        let staging = Buffer::staging(device, pieces)?;
        let usage = Use::VERTEX_BUFFER | Use::INDEX_BUFFER | Use::TRANSFER_DST;
        let buffer = Buffer::new(device, "a mesh", staging.size, usage, Memory::Device)?;
        self.meshes.push(MeshUpload { staging, buffer: buffer.clone() });
        Ok(buffer)
    }

    /// An image that will hold the bytes of these mip levels.
    pub fn texture(
        &mut self,
        device: &Arc<Device>,
        name: &str,
        description: ImageDescription,
        levels: &[&[u8]],
    ) -> Result<Arc<ImageView>> {
        let view = ImageView::of_new_image(device, name, description)?;
        let starts =
            levels.iter().scan(0, |end, level| Some(std::mem::replace(end, *end + level.len() as u64)));
        let (staging, level_offsets) = (Buffer::staging(device, levels)?, starts.collect());
        self.textures.push(TextureUpload { staging, level_offsets, view: view.clone() });
        Ok(view)
    }
}
