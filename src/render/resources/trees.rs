//! Bounding volume hierarchies as images.

use std::collections::hash_map::Entry;
use std::sync::{Arc, Weak};

use ash::vk::{Format, ImageUsageFlags as Use};
use rustc_hash::FxHashMap;

use super::Uploader;
use crate::Result;
use crate::gpu::{Device, ImageDescription, ImageView};
use crate::render::bvh::{BlockerMesh, MeshTrees, Texel, solid_tree};
use crate::render::pipeline::constants::TREE_WIDTH;
use crate::scene::Geometry;

/// Four 32-bit words.
pub const WORDS_FORMAT: Format = Format::R32G32B32A32_UINT;

#[derive(Default)]
pub struct Trees {
    /// By the geometry's address, which the weak pointer keeps from being reused.
    solids: FxHashMap<usize, (Weak<Geometry>, Arc<ImageView>)>,
    blockers: Option<DeviceBlockers>,
}

pub struct DeviceBlockers {
    meshes: Vec<BlockerMesh>,
    pub image: Arc<ImageView>,
    pub places: Vec<Texel>,
}

impl Trees {
    pub fn most_texels(device: &Device) -> usize {
        TREE_WIDTH as usize * device.capabilities.max_image_side.min(16384) as usize
    }

    pub fn upload(
        device: &Arc<Device>,
        uploads: &mut Uploader,
        mut texels: Vec<Texel>,
        streamed: bool,
    ) -> Result<Arc<ImageView>> {
        let count = texels.len().max(1) as u32;
        let size = [count.min(TREE_WIDTH), count.div_ceil(TREE_WIDTH)];
        texels.resize(size[0] as usize * size[1] as usize, [0; 4]);
        let description = ImageDescription::new(size, WORDS_FORMAT, Use::SAMPLED | Use::TRANSFER_DST);
        uploads.texture(device, "a tree of boxes", description, &[bytemuck::cast_slice(&texels)], streamed)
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
                let texels = solid_tree(geometry, Self::most_texels(device));
                let image = Self::upload(device, uploads, texels, geometry.is_streamed)?;
                place.insert((Arc::downgrade(geometry), image)).1.clone()
            }
        })
    }

    /// `None` if they are too large for one image.
    pub fn of_blockers(
        &mut self,
        device: &Arc<Device>,
        uploads: &mut Uploader,
        meshes: Vec<BlockerMesh>,
    ) -> Result<Option<&DeviceBlockers>> {
        self.blockers.take_if(|old| {
            !old.meshes.iter().map(BlockerMesh::identity).eq(meshes.iter().map(BlockerMesh::identity))
        });
        if self.blockers.is_none()
            && let Some(MeshTrees { texels, places }) = MeshTrees::new(&meshes, Self::most_texels(device))
        {
            self.blockers =
                Some(DeviceBlockers { meshes, image: Self::upload(device, uploads, texels, false)?, places });
        }
        Ok(self.blockers.as_ref())
    }

    /// Once a frame.
    pub fn free_what_is_unused(&mut self, keeps_blockers: bool) {
        self.solids.retain(|_, (geometry, _)| geometry.strong_count() > 0);
        self.blockers.take_if(|_| !keeps_blockers);
    }
}
