//! Mipmapped images and their samplers.

use std::sync::{Arc, Weak};

use ash::vk;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::mips::{self, Alpha, Level};
use crate::Result;
use crate::gpu::{Barrier, Device, ImageDescription, ImageView, Recorder, Sampler, Usage, choose};
use crate::render::constants::{MAP_COLOR, MAP_EMISSIVE};
use crate::render::host::Kind;
use crate::scene::{Blend, ColorSpace, Content, Filter, Pixels, Sampling, Wrap};

/// The bytes of a texture that keeps a core busy for a while.
const LARGE: usize = 16 << 20;

/// What a texture's bytes mean to a surface. Its format and its mip levels follow from that.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Role {
    srgb: bool,
    alpha: Alpha,
}

impl Role {
    /// `map` is one of the `MAP_*` constants.
    pub fn of(kind: &Kind, map: u32, space: ColorSpace) -> Self {
        let surface = &kind.surface;
        let alpha = match (surface.blend, surface.alpha_cutoff) {
            _ if map != MAP_COLOR => Alpha::Plain,
            (Blend::Opaque, Some(cutoff)) => {
                Alpha::CutOut((255.0 * cutoff / surface.color.alpha()).ceil() as u8)
            }
            // These show a texel's colour even where its alpha is 0.
            (Blend::Opaque | Blend::Premultiplied | Blend::Min | Blend::Max | Blend::Equation(_), None) => {
                Alpha::Plain
            }
            _ => Alpha::Coverage,
        };
        Self { srgb: space == ColorSpace::Linear && matches!(map, MAP_COLOR | MAP_EMISSIVE), alpha }
    }
}

#[derive(Default)]
pub struct Textures {
    /// By the pixels' address, which the weak pointer keeps from being reused.
    images: FxHashMap<(usize, Role), (Weak<Pixels>, Arc<ImageView>)>,
    white: Option<Arc<ImageView>>,
    samplers: FxHashMap<Sampling, Arc<Sampler>>,
}

impl Textures {
    /// Uploads some of those that are new, and drops those that no one holds or that have a new role.
    /// Returns true if that was all and little. Otherwise, submit and call again.
    pub fn update(&mut self, recorder: &mut Recorder, kinds: &[Kind], space: ColorSpace) -> Result<bool> {
        let mut wanted = FxHashMap::default();
        for kind in kinds {
            for (map, index) in kind.maps().into_iter().zip(0..) {
                if let Some(Content::Pixels(pixels)) = map.map(|map| &map.texture.0) {
                    wanted.insert((Arc::as_ptr(pixels).addr(), Role::of(kind, index, space)), pixels);
                }
            }
        }
        let in_use: FxHashSet<_> = wanted.keys().map(|(address, _)| *address).collect();
        self.images.retain(|key, (pixels, _)| {
            wanted.contains_key(key) || (pixels.strong_count() > 0 && !in_use.contains(&key.0))
        });

        // Enough to keep the cores busy, without holding every mip chain and staging buffer at once.
        let mut room = LARGE * rayon::current_num_threads().min(8);
        let new = wanted.into_iter().filter(|(key, _)| !self.images.contains_key(key));
        let fits = |(_, pixels): &(_, &Arc<Pixels>)| {
            let left = room.saturating_sub(pixels.rgba.len());
            std::mem::replace(&mut room, left) > 0
        };
        let few: Vec<_> = new.take_while(fits).collect();
        let chains: Vec<_> =
            few.par_iter().map(|((_, role), pixels)| mips::chain(pixels, role.srgb, role.alpha)).collect();
        for (&(key, pixels), levels) in few.iter().zip(chains) {
            self.images.insert(key, (Arc::downgrade(pixels), upload(recorder, &levels, key.1.srgb)?));
        }
        if self.white.is_none() {
            self.white =
                Some(upload(recorder, &[Level { size: [1, 1], texels: vec![[255; 4]].into() }], false)?);
        }
        Ok(few.iter().map(|(_, pixels)| pixels.rgba.len()).sum::<usize>() < LARGE)
    }

    pub fn of(&self, pixels: &Arc<Pixels>, role: Role) -> &Arc<ImageView> {
        &self.images[&(Arc::as_ptr(pixels).addr(), role)].1
    }

    /// For the bindings that a surface has no texture for.
    pub fn white(&self) -> &Arc<ImageView> {
        self.white.as_ref().expect("a frame starts with `update`")
    }

    pub fn sampler(&mut self, device: &Arc<Device>, sampling: Sampling) -> Result<Arc<Sampler>> {
        if let Some(sampler) = self.samplers.get(&sampling) {
            return Ok(sampler.clone());
        }
        let filter = |filter| if filter == Filter::Linear { vk::Filter::LINEAR } else { vk::Filter::NEAREST };
        let [u, v] = sampling.wrap.map(|wrap| match wrap {
            Wrap::Repeat => vk::SamplerAddressMode::REPEAT,
            Wrap::Mirror => vk::SamplerAddressMode::MIRRORED_REPEAT,
            Wrap::Clamp => vk::SamplerAddressMode::CLAMP_TO_EDGE,
        });
        let trilinear = sampling == Sampling { wrap: sampling.wrap, ..Sampling::default() };
        let anisotropy = choose::anisotropy(&device.capabilities).filter(|_| trilinear);
        let info = vk::SamplerCreateInfo::default()
            .mag_filter(filter(sampling.magnify))
            .min_filter(filter(sampling.minify))
            .mipmap_mode(if sampling.mip == Some(Filter::Linear) {
                vk::SamplerMipmapMode::LINEAR
            } else {
                vk::SamplerMipmapMode::NEAREST
            })
            // Any level of detail above 0 still tells minifying from magnifying.
            .max_lod(if sampling.mip.is_some() { vk::LOD_CLAMP_NONE } else { 0.25 })
            .address_mode_u(u)
            .address_mode_v(v)
            .address_mode_w(v)
            .anisotropy_enable(anisotropy.is_some())
            .max_anisotropy(anisotropy.unwrap_or(1.0));
        let sampler = Sampler::new(device, "a texture's sampler", &info)?;
        self.samplers.insert(sampling, sampler.clone());
        Ok(sampler)
    }
}

/// Leaves out the levels that are too large for the device.
fn upload(recorder: &mut Recorder, levels: &[Level], srgb: bool) -> Result<Arc<ImageView>> {
    let most = recorder.device().capabilities.max_image_side;
    let levels = &levels[levels.partition_point(|level| level.size.iter().any(|&side| side > most))..];
    let format = if srgb { vk::Format::R8G8B8A8_SRGB } else { vk::Format::R8G8B8A8_UNORM };
    let usage = vk::ImageUsageFlags::SAMPLED | vk::ImageUsageFlags::TRANSFER_DST;
    let description = ImageDescription {
        levels: levels.len() as u32,
        ..ImageDescription::new(levels[0].size, format, usage)
    };
    let view = ImageView::of_new_image(recorder.device(), "a texture", description)?;
    let bytes: Vec<_> = levels.iter().map(|level| level.texels.as_flattened()).collect();
    recorder.barrier([Barrier::image(&view, Usage::Nothing, Usage::CopyDestination)]);
    recorder.upload_image(&view.image, &bytes)?;
    recorder.barrier([Barrier::image(&view, Usage::CopyDestination, Usage::Sampled)]);
    Ok(view)
}
