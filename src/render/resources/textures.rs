//! A scene's textures as mipmapped images: uploaded once, freed when the scene lets go of them.

use std::sync::{Arc, Weak};

use ash::vk;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::mips;
use super::texels::{Alpha, Level, TextureUsage};
use super::{Uploader, cut_outs};
use crate::Result;
use crate::gpu::{Device, ImageDescription, ImageView};
use crate::scene::Pixels;

/// The size in bytes of a texture that keeps a core busy for a while.
const LARGE: usize = 16 << 20;

#[derive(Default)]
pub struct Textures {
    /// Keyed by the pixels' address, which the weak pointer keeps from being reused.
    images: FxHashMap<(usize, TextureUsage), (Weak<Pixels>, DeviceTexture)>,
}

pub struct DeviceTexture {
    pub view: Arc<ImageView>,
    /// Beyond this level of detail, filtering would thin a cut-out.
    pub last_filtered_level: f32,
}

impl Textures {
    /// Stages a batch of new textures, and frees those that were dropped or have a new usage. Returns true if
    /// all are staged and the batch was small. Otherwise, upload the batch and call again.
    pub fn update<'a>(
        &mut self,
        device: &Arc<Device>,
        uploads: &mut Uploader,
        wanted: impl Iterator<Item = (&'a Arc<Pixels>, TextureUsage)>,
    ) -> Result<bool> {
        let wanted: FxHashMap<_, _> =
            wanted.map(|(pixels, usage)| ((Arc::as_ptr(pixels).addr(), usage), pixels)).collect();
        let in_use: FxHashSet<_> = wanted.keys().map(|(address, _)| *address).collect();
        self.images.retain(|key, (pixels, _)| {
            wanted.contains_key(key) || (pixels.strong_count() > 0 && !in_use.contains(&key.0))
        });

        // Enough to keep the cores busy, without holding every mip chain and staging buffer at once.
        let mut budget = LARGE * rayon::current_num_threads().min(8);
        let new = wanted.into_iter().filter(|(key, _)| !self.images.contains_key(key));
        // Streamed textures arrive in every frame, and must not cause an extra submission.
        let weight = |pixels: &Pixels| if pixels.is_streamed { 0 } else { pixels.rgba.len() };
        let fits = |(_, pixels): &(_, &Arc<Pixels>)| {
            let left = budget.saturating_sub(weight(pixels));
            std::mem::replace(&mut budget, left) > 0
        };
        let batch: Vec<_> = new.take_while(fits).collect();
        let max_side = device.capabilities.max_image_side;
        let chains: Vec<_> =
            batch.par_iter().map(|((_, usage), pixels)| mips::chain(pixels, *usage, max_side)).collect();
        for (&(key, pixels), levels) in batch.iter().zip(chains) {
            self.images.insert(
                key,
                (Arc::downgrade(pixels), stage(device, uploads, &levels, key.1, pixels.is_streamed)?),
            );
        }
        Ok(batch.iter().map(|(_, pixels)| weight(pixels)).sum::<usize>() < LARGE)
    }

    /// The texture must have been wanted in the latest update.
    pub fn get(&self, pixels: &Arc<Pixels>, usage: TextureUsage) -> &DeviceTexture {
        &self.images[&(Arc::as_ptr(pixels).addr(), usage)].1
    }
}

fn stage(
    device: &Arc<Device>,
    uploads: &mut Uploader,
    levels: &[Level],
    TextureUsage { srgb, alpha, .. }: TextureUsage,
    streamed: bool,
) -> Result<DeviceTexture> {
    let format = if srgb { vk::Format::R8G8B8A8_SRGB } else { vk::Format::R8G8B8A8_UNORM };
    let usage = vk::ImageUsageFlags::SAMPLED | vk::ImageUsageFlags::TRANSFER_DST;
    let description = ImageDescription {
        levels: levels.len() as u32,
        ..ImageDescription::new(levels[0].size, format, usage)
    };
    let bytes: Vec<_> = levels.iter().map(|level| level.texels.as_flattened()).collect();
    let last_filtered_level = match alpha {
        Alpha::CutOut(threshold) => cut_outs::last_filtered_level(levels, threshold),
        _ => f32::MAX,
    };
    Ok(DeviceTexture {
        view: uploads.texture(device, "a texture", description, &bytes, streamed)?,
        last_filtered_level,
    })
}
