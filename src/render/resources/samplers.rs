//! Samplers, one for each way of reading an image.

use std::sync::Arc;

use ash::vk;
use rustc_hash::FxHashMap;

use crate::Result;
use crate::gpu::{Device, Sampler, choose};
use crate::scene::{Filter, Sampling, Wrap};

pub struct Samplers {
    /// Linear, and clamped to the edge.
    pub linear: Arc<Sampler>,
    /// Nearest. Not every format can be filtered, and `texelFetch` and `textureGather` have no need.
    pub fetch: Arc<Sampler>,
    for_maps: FxHashMap<Sampling, Arc<Sampler>>,
    device: Arc<Device>,
}

impl Samplers {
    pub fn new(device: &Arc<Device>) -> Result<Self> {
        let clamp = vk::SamplerAddressMode::CLAMP_TO_EDGE;
        let nearest = vk::SamplerCreateInfo::default()
            .address_mode_u(clamp)
            .address_mode_v(clamp)
            .address_mode_w(clamp);
        let linear = nearest.mag_filter(vk::Filter::LINEAR).min_filter(vk::Filter::LINEAR);
        Ok(Self {
            linear: Sampler::new(device, "the linear sampler", &linear)?,
            fetch: Sampler::new(device, "the fetch sampler", &nearest)?,
            for_maps: FxHashMap::default(),
            device: device.clone(),
        })
    }

    pub fn for_map(&mut self, sampling: Sampling) -> Result<Arc<Sampler>> {
        if let Some(sampler) = self.for_maps.get(&sampling) {
            return Ok(sampler.clone());
        }
        let filter = |filter| if filter == Filter::Linear { vk::Filter::LINEAR } else { vk::Filter::NEAREST };
        let [u, v] = sampling.wrap.map(|wrap| match wrap {
            Wrap::Repeat => vk::SamplerAddressMode::REPEAT,
            Wrap::Mirror => vk::SamplerAddressMode::MIRRORED_REPEAT,
            Wrap::Clamp => vk::SamplerAddressMode::CLAMP_TO_EDGE,
            Wrap::Border => vk::SamplerAddressMode::CLAMP_TO_BORDER,
        });
        let trilinear = sampling == Sampling { wrap: sampling.wrap, ..Sampling::default() };
        let anisotropy = choose::anisotropy(&self.device.capabilities).filter(|_| trilinear);
        let info = vk::SamplerCreateInfo::default()
            .mag_filter(filter(sampling.magnify))
            .min_filter(filter(sampling.minify))
            .mipmap_mode(if sampling.mip == Some(Filter::Linear) {
                vk::SamplerMipmapMode::LINEAR
            } else {
                vk::SamplerMipmapMode::NEAREST
            })
            // A `max_lod` of 0.25 keeps to mip level 0, but still selects between the min and mag filters.
            .max_lod(if sampling.mip.is_some() { vk::LOD_CLAMP_NONE } else { 0.25 })
            .address_mode_u(u)
            .address_mode_v(v)
            .address_mode_w(v)
            .anisotropy_enable(anisotropy.is_some())
            .max_anisotropy(anisotropy.unwrap_or(1.0));
        if trilinear {
            log::debug!("a trilinear sampler with anisotropy {}", info.max_anisotropy);
        }
        let sampler = Sampler::new(&self.device, "a texture's sampler", &info)?;
        self.for_maps.insert(sampling, sampler.clone());
        Ok(sampler)
    }
}
