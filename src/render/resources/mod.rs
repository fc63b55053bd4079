//! What stays on the device from frame to frame.

mod attachments;
mod backdrop;
mod bvhs;
mod captures;
mod cut_outs;
mod density_maps;
mod diffuse_light;
mod environment;
mod light_maps;
mod meshes;
mod mips;
mod normal_maps;
mod pool;
mod samplers;
mod texels;
mod textures;
mod transfer_functions;
mod uploads;

use std::sync::Arc;

use ash::vk::ImageUsageFlags as Use;
use rustc_hash::FxHashMap;

pub use attachments::{
    Attachments, AttachmentsDesc, ColorTarget, FLOAT16_FORMAT, FLOAT32_FORMAT, GLASS_DEPTH_FORMAT,
    LayerImages,
};
pub use backdrop::DeviceBackdrop;
pub use bvhs::{DeviceMeshBvhs, WORDS_FORMAT, max_bvh_texels, upload_bvh};
pub use captures::{Captures, SPLATS_PER_BUFFER};
pub use density_maps::DeviceDensityMaps;
pub use diffuse_light::DeviceDiffuseLight;
pub use environment::{DeviceEnvironment, MadeFor};
pub use light_maps::LightMaps;
pub use meshes::{Attribute, DeviceMesh, Instance, Meshes};
pub use samplers::Samplers;
pub use texels::{Alpha, TextureUsage};
pub use textures::Textures;
pub use transfer_functions::DeviceTransferFunctions;
pub use uploads::{Uploader, Uploads};

use super::pipeline::{Pipelines, SetKind};
use crate::Result;
use crate::gpu::{
    Buffer, Descriptor, DescriptorSet, DescriptorSets, Device, ImageDescription, ImageView, Slice,
};

/// One texel of zeros. Every image that a shader names must be bound, even if its constants rule out reading it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Placeholder {
    Floats,
    Words,
    Volume,
    /// Its texel is undefined, because a buffer cannot be copied to a multisampled image.
    Multisampled,
}

/// What all views share.
pub struct Resources {
    pub device: Arc<Device>,
    pub pipelines: Pipelines,
    pub sets: DescriptorSets,
    pub samplers: Samplers,
    pub meshes: Meshes,
    pub captures: Captures,
    pub textures: Textures,
    pub mesh_bvhs: Option<DeviceMeshBvhs>,
    /// Present if any shader is physical, even without an environment map.
    pub environment: Option<DeviceEnvironment>,
    pub uploads: Uploader,
    pub density_maps: Option<DeviceDensityMaps>,
    pub transfer_functions: Option<DeviceTransferFunctions>,
    pub diffuse_light: Option<DeviceDiffuseLight>,
    pub backdrop: Option<DeviceBackdrop>,
    pub light_maps: LightMaps,
    placeholders: FxHashMap<Placeholder, Arc<ImageView>>,
    sprite_indices: Option<Arc<Buffer>>,
}

impl Resources {
    pub fn new(device: &Arc<Device>) -> Result<Self> {
        Ok(Self {
            device: device.clone(),
            pipelines: Pipelines::new(device)?,
            sets: DescriptorSets::default(),
            samplers: Samplers::new(device)?,
            meshes: Meshes::default(),
            captures: Captures::default(),
            textures: Textures::default(),
            uploads: Uploader::default(),
            density_maps: None,
            transfer_functions: None,
            diffuse_light: None,
            backdrop: None,
            light_maps: LightMaps::default(),
            placeholders: FxHashMap::default(),
            mesh_bvhs: None,
            environment: None,
            sprite_indices: None,
        })
    }

    /// The descriptor set of the scene's backdrop, which must have one.
    pub fn backdrop_set(&mut self) -> Result<Arc<DescriptorSet>> {
        let (image, sampler) = (
            self.backdrop.as_ref().expect("it is uploaded first").image.clone(),
            self.samplers.fetch.clone(),
        );
        self.set(SetKind::Backdrop, &[Descriptor::Sampled(&image, &sampler)])
    }

    pub fn set(&mut self, kind: SetKind, descriptors: &[Descriptor]) -> Result<Arc<DescriptorSet>> {
        self.sets.get(self.pipelines.layouts.set(kind)?, descriptors)
    }

    pub fn placeholder(&mut self, kind: Placeholder) -> Result<Arc<ImageView>> {
        if let Some(view) = self.placeholders.get(&kind) {
            return Ok(view.clone());
        }
        let (format, bytes) =
            if kind == Placeholder::Words { (WORDS_FORMAT, 16) } else { (FLOAT16_FORMAT, 8) };
        let flat = ImageDescription::new([1; 2], format, Use::SAMPLED | Use::TRANSFER_DST);
        let description = ImageDescription { slices: (kind == Placeholder::Volume).then_some(1), ..flat };
        let view = if kind == Placeholder::Multisampled {
            let usage = Use::SAMPLED | Use::COLOR_ATTACHMENT;
            let view = ImageView::of_new_image(
                &self.device,
                "a placeholder",
                ImageDescription { samples: 4, usage, ..flat },
            )?;
            self.uploads.pending.unwritten.push(view.clone());
            view
        } else {
            self.uploads.texture(&self.device, "a placeholder", description, &[&[0; 16][..bytes]], false)?
        };
        Ok(self.placeholders.entry(kind).or_insert(view).clone())
    }

    pub fn or_placeholder(
        &mut self,
        image: Option<&Arc<ImageView>>,
        kind: Placeholder,
    ) -> Result<Arc<ImageView>> {
        image.cloned().map_or_else(|| self.placeholder(kind), Ok)
    }

    /// An index buffer of quads, for at least `sprites` sprites with four consecutive vertices each.
    pub fn sprite_indices(&mut self, sprites: usize) -> Result<Slice> {
        const CORNERS: [u32; 6] = [0, 2, 1, 1, 2, 3];
        let kept = self
            .sprite_indices
            .take()
            .filter(|buffer| buffer.size as usize >= sprites * size_of_val(&CORNERS));
        let buffer = kept.map(Ok).unwrap_or_else(|| {
            let all = (0..sprites.next_power_of_two() as u32)
                .map(|sprite| CORNERS.map(|corner| 4 * sprite + corner));
            self.uploads.mesh(&self.device, &[bytemuck::cast_slice(&all.collect::<Vec<_>>())], false)
        })?;
        Ok(Slice { buffer: self.sprite_indices.insert(buffer).clone(), offset: 0 })
    }

    /// Frees every resource that a later frame can recreate.
    pub fn free_memory(&mut self) {
        (self.meshes, self.textures, self.uploads, self.light_maps, self.placeholders, self.sprite_indices) =
            Default::default();
        (self.mesh_bvhs, self.environment, self.density_maps, self.backdrop) = Default::default();
        (self.transfer_functions, self.diffuse_light, self.captures) = Default::default();
    }
}
