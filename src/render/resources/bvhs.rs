//! Uploads bounding volume hierarchies (BVHs) as images.

use std::sync::Arc;

use ash::vk::{Format, ImageUsageFlags as Use};

use super::Uploader;
use crate::Result;
use crate::gpu::{Capabilities, Device, ImageDescription, ImageView};
use crate::render::bvh::{MeshPlace, MeshTexels, Texel, Thumbnail};
use crate::render::pipeline::constants::BVH_WIDTH;
use crate::scene::{Geometry, Serial};

/// Four 32-bit words.
pub const WORDS_FORMAT: Format = Format::R32G32B32A32_UINT;

/// The bottom level of the scene's BVH, on the device.
pub struct DeviceMeshBvhs {
    made_for: (Vec<Serial>, Vec<(Serial, u32)>),
    pub image: Arc<ImageView>,
    pub meshes: Vec<MeshPlace>,
    pub thumbnail_starts: Vec<u32>,
}

impl DeviceMeshBvhs {
    /// Builds and uploads the BVHs, or returns `last` if that has the same ones. Returns `None` if they are too
    /// large for one image.
    pub fn of(
        geometries: &[Arc<Geometry>],
        thumbnails: &[Thumbnail],
        last: Option<Self>,
        device: &Arc<Device>,
        uploads: &mut Uploader,
    ) -> Result<Option<Self>> {
        let made_for = (
            geometries.iter().map(|it| it.serial).collect(),
            thumbnails.iter().map(Thumbnail::key).collect(),
        );
        if let Some(last) = last.filter(|last| last.made_for == made_for) {
            return Ok(Some(last));
        }
        let built = MeshTexels::new(geometries, thumbnails, max_bvh_texels(&device.capabilities));
        let Some(MeshTexels { texels, meshes, thumbnail_starts }) = built else { return Ok(None) };
        let is_streamed = geometries.iter().any(|geometry| geometry.is_streamed);
        Ok(Some(Self {
            made_for,
            image: upload_bvh(device, uploads, texels, is_streamed)?,
            meshes,
            thumbnail_starts,
        }))
    }
}

pub fn max_bvh_texels(device: &Capabilities) -> usize {
    BVH_WIDTH as usize * device.max_image_side.min(16384) as usize
}

pub fn upload_bvh(
    device: &Arc<Device>,
    uploads: &mut Uploader,
    mut texels: Vec<Texel>,
    streamed: bool,
) -> Result<Arc<ImageView>> {
    let count = texels.len().max(1) as u32;
    let size = [count.min(BVH_WIDTH), count.div_ceil(BVH_WIDTH)];
    texels.resize(size[0] as usize * size[1] as usize, [0; 4]);
    let description = ImageDescription::new(size, WORDS_FORMAT, Use::SAMPLED | Use::TRANSFER_DST);
    uploads.texture(device, "a BVH", description, &[bytemuck::cast_slice(&texels)], streamed)
}
