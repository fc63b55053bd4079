//! What the passes of every frame share.

use std::sync::Arc;

use ash::vk;

use super::assets::{Meshes, Textures};
use super::constants::MAP_COUNT;
use super::pipelines::{Layouts, Pipelines};
use crate::Result;
use crate::gpu::{Descriptor, DescriptorSet, DescriptorSets, Device, ImageView, Sampler};

pub struct Kit {
    pub device: Arc<Device>,
    pub layouts: Layouts,
    pub pipelines: Pipelines,
    pub sets: DescriptorSets,
    pub meshes: Meshes,
    pub textures: Textures,
    /// Linear, and clamped to the edge.
    pub plain_sampler: Arc<Sampler>,
    /// Gives the share of four texels that hold nothing nearer than a depth.
    pub shadow_sampler: Arc<Sampler>,
    /// Nearest. Not every format can be filtered, and `texelFetch` has no need.
    fetch_sampler: Arc<Sampler>,
}

impl Kit {
    pub fn new(device: &Arc<Device>) -> Result<Self> {
        let layouts = Layouts::new(device)?;
        let clamp = vk::SamplerAddressMode::CLAMP_TO_EDGE;
        let nearest = vk::SamplerCreateInfo::default()
            .address_mode_u(clamp)
            .address_mode_v(clamp)
            .address_mode_w(clamp);
        let linear = nearest.mag_filter(vk::Filter::LINEAR).min_filter(vk::Filter::LINEAR);
        let comparing = linear.compare_enable(true).compare_op(vk::CompareOp::GREATER_OR_EQUAL);
        Ok(Self {
            device: device.clone(),
            pipelines: Pipelines::new(&layouts),
            layouts,
            sets: DescriptorSets::default(),
            meshes: Meshes::default(),
            textures: Textures::default(),
            plain_sampler: Sampler::new(device, "the plain sampler", &linear)?,
            shadow_sampler: Sampler::new(device, "the shadow sampler", &comparing)?,
            fetch_sampler: Sampler::new(device, "the fetch sampler", &nearest)?,
        })
    }

    /// The set from which a full-screen pass reads `images`. They repeat to fill its bindings.
    pub fn inputs(&mut self, images: &[&Arc<ImageView>]) -> Result<Arc<DescriptorSet>> {
        let descriptors = images.iter().cycle().map(|image| Descriptor::Sampled(image, &self.fetch_sampler));
        self.sets.get(&self.layouts.maps, &descriptors.take(MAP_COUNT as usize).collect::<Vec<_>>())
    }
}
