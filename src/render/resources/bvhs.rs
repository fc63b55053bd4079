//! Uploads bounding volume hierarchies (BVHs) as images.

use std::collections::hash_map::Entry;
use std::sync::{Arc, Weak};

use ash::vk::{Format, ImageUsageFlags as Use};
use rustc_hash::FxHashMap;

use super::Uploader;
use crate::Result;
use crate::gpu::{Device, ImageDescription, ImageView};
use crate::render::bvh::{MeshBvhs, OccluderMesh, Texel, solid_bvh};
use crate::render::pipeline::constants::BVH_WIDTH;
use crate::scene::Geometry;

/// Four 32-bit words.
pub const WORDS_FORMAT: Format = Format::R32G32B32A32_UINT;

#[derive(Default)]
pub struct Bvhs {
    /// Keyed by the geometry's address, which the weak pointer keeps from being reused.
    solids: FxHashMap<usize, (Weak<Geometry>, Arc<ImageView>)>,
    occluders: Option<DeviceOccluders>,
}

pub struct DeviceOccluders {
    meshes: Vec<OccluderMesh>,
    pub image: Arc<ImageView>,
    pub places: Vec<Texel>,
}

impl Bvhs {
    pub fn max_texels(device: &Device) -> usize {
        BVH_WIDTH as usize * device.capabilities.max_image_side.min(16384) as usize
    }

    pub fn upload(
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

    pub fn of_solid(
        &mut self,
        device: &Arc<Device>,
        uploads: &mut Uploader,
        geometry: &Arc<Geometry>,
    ) -> Result<Arc<ImageView>> {
        Ok(match self.solids.entry(Arc::as_ptr(geometry).addr()) {
            Entry::Occupied(known) => known.get().1.clone(),
            Entry::Vacant(place) => {
                let texels = solid_bvh(geometry, Self::max_texels(device));
                let image = Self::upload(device, uploads, texels, geometry.is_streamed)?;
                place.insert((Arc::downgrade(geometry), image)).1.clone()
            }
        })
    }

    /// The bottom-level BVHs of `meshes`, or `None` if they are too large for one image.
    pub fn of_occluders(
        &mut self,
        device: &Arc<Device>,
        uploads: &mut Uploader,
        meshes: Vec<OccluderMesh>,
    ) -> Result<Option<&DeviceOccluders>> {
        self.occluders.take_if(|old| {
            !old.meshes.iter().map(OccluderMesh::identity).eq(meshes.iter().map(OccluderMesh::identity))
        });
        if self.occluders.is_none()
            && let Some(MeshBvhs { texels, places }) = MeshBvhs::new(&meshes, Self::max_texels(device))
        {
            self.occluders = Some(DeviceOccluders {
                meshes,
                image: Self::upload(device, uploads, texels, false)?,
                places,
            });
        }
        Ok(self.occluders.as_ref())
    }

    /// Call this once a frame.
    pub fn free_what_is_unused(&mut self, keeps_occluders: bool) {
        self.solids.retain(|_, (geometry, _)| geometry.strong_count() > 0);
        self.occluders.take_if(|_| !keeps_occluders);
    }
}
