//! Every choice that depends on the hardware, as a pure function, so that tests can ask what
//! other vendors' devices would get.

mod instance;
mod swapchain;
#[cfg(test)]
mod tests;

use std::ffi::CStr;

use ash::{khr, vk};

pub use instance::{instance_extensions, loader_paths};
pub use swapchain::{
    FRAMES_IN_FLIGHT, PRESENT_MODE, composite_alpha, encodes_srgb, extent, image_count, surface_format,
    transform,
};

use super::Capabilities;
use crate::{Error, ErrorKind, Result};

pub fn device_extensions(device: &Capabilities, for_window: bool) -> Vec<&'static CStr> {
    let wanted =
        [(for_window, khr::swapchain::NAME), (device.portability_subset, khr::portability_subset::NAME)];
    wanted.into_iter().filter_map(|(wanted, name)| wanted.then_some(name)).collect()
}

/// The requirement that a device fails, or `None` if fogbank can use it.
pub fn obstacle(device: &Capabilities, for_window: bool) -> Option<&'static str> {
    if device.api_version < vk::API_VERSION_1_3 {
        Some("Vulkan 1.3")
    } else if for_window && !(device.swapchain && queue_family(device).is_some()) {
        Some("a way to draw to this window")
    } else if queue_family(device).is_none() {
        Some("a graphics queue")
    } else {
        None
    }
}

/// The index of the device that `wanted` names by number or by part of its name, or of the best.
pub fn device(devices: &[Capabilities], wanted: Option<&str>, for_window: bool) -> Result<usize> {
    let number =
        wanted.and_then(|text| text.trim().parse::<usize>().ok()).filter(|&number| number < devices.len());
    let is_wanted = |&index: &usize| match (number, wanted) {
        (Some(number), _) => index == number,
        (None, Some(text)) if is_a_number(text) => false,
        (None, Some(text)) => answers_to(&devices[index], text),
        (None, None) => true,
    };
    let rank = |&index: &usize| {
        type Kind = vk::PhysicalDeviceType;
        let order = [Kind::DISCRETE_GPU, Kind::INTEGRATED_GPU, Kind::VIRTUAL_GPU, Kind::OTHER, Kind::CPU];
        // Of the two CPU drivers, lavapipe is the quicker.
        let device = &devices[index];
        (
            obstacle(device, for_window).is_some(),
            order.iter().position(|&kind| kind == device.kind),
            answers_to(device, "swiftshader"),
        )
    };
    let advice = || {
        let line = |(index, device): (usize, &Capabilities)| format!("\n  {index}  {}", device.name);
        let fit = devices.iter().enumerate().filter(|(_, device)| obstacle(device, for_window).is_none());
        let lines: String = fit.map(line).collect();
        match lines.is_empty() {
            true => "update the driver, or install lavapipe (mesa-vulkan-drivers), which needs no GPU".into(),
            false => format!("choose one of these by its number or by part of its name:{lines}"),
        }
    };
    let flag = wanted.map_or(String::new(), |text| format!("--device {text}: "));
    let Some(best) = (0..devices.len()).filter(is_wanted).min_by_key(rank) else {
        let by = if wanted.is_some_and(is_a_number) { "number" } else { "name" };
        return Err(Error::input(format!("{flag}no Vulkan device has this {by}; {}", advice())));
    };
    obstacle(&devices[best], for_window).map_or(Ok(best), |lack| {
        Err(Error::new(
            ErrorKind::Unavailable,
            format!("{flag}{} lacks {lack}; {}", devices[best].name, advice()),
        ))
    })
}

/// Tells a device index from part of a name: "7" is an index even if it is out of range, and "4090" is a name.
fn is_a_number(text: &str) -> bool {
    text.trim().parse::<i8>().is_ok_and(|number| number < 100)
}

fn answers_to(device: &Capabilities, text: &str) -> bool {
    // lavapipe reports the name of its rasteriser.
    let text = text.trim().to_lowercase().replace("lavapipe", "llvmpipe");
    device.name.to_lowercase().contains(&text)
}

/// One queue does everything. A device that has graphics has a family with compute too.
pub fn queue_family(device: &Capabilities) -> Option<u32> {
    let needed = vk::QueueFlags::GRAPHICS | vk::QueueFlags::COMPUTE;
    device
        .queue_families
        .iter()
        .position(|family| family.flags.contains(needed) && family.presents)
        .map(|index| index as u32)
}

/// The most precise depth format. It never has a stencil aspect: AMD lacks D24S8.
pub fn depth_format(device: &Capabilities) -> vk::Format {
    device.depth_formats.first().map_or(vk::Format::D16_UNORM, |(format, _)| *format)
}

/// The depth format for shadow maps, and for a view whose shaders read its depth.
pub fn sampled_depth_format(device: &Capabilities) -> vk::Format {
    device
        .depth_formats
        .iter()
        .find(|(_, sampled)| *sampled)
        .map_or(vk::Format::D16_UNORM, |(format, _)| *format)
}

/// The highest supported sample count up to `wanted`.
pub fn samples(device: &Capabilities, wanted: u32) -> u32 {
    let has = |count: u32| device.sample_counts.contains(vk::SampleCountFlags::from_raw(count));
    [8, 4, 2].into_iter().find(|&count| count <= wanted && has(count)).unwrap_or(1)
}

pub fn anisotropy(device: &Capabilities) -> Option<f32> {
    device.anisotropy.filter(|_| !device.quirks.no_anisotropy).map(|max| max.min(16.0))
}

/// The tolerance within which surfaces count as coplanar, in 1024ths of a pixel. The rasteriser snaps each
/// vertex by up to half a sub-pixel, and large floors have more rounding error than that.
pub fn tie_sub_pixels(device: &Capabilities) -> u32 {
    (1100 >> device.sub_pixel_bits.min(16)).max(12)
}

/// A draft has a quarter of each side.
fn unless_drafting(device: &Capabilities, side: u32) -> u32 {
    if device.is_for_drafts { side / 4 } else { side }
}

/// The side of a shadow map, in texels.
pub fn shadow_map_side(device: &Capabilities) -> u32 {
    unless_drafting(device, if device.quirks.small_shadow_maps { 1536 } else { 4096 })
}

/// The number of froxel columns along the picture's longer side. Every device supports 3D images of 256 a side.
pub fn froxel_columns(device: &Capabilities) -> u32 {
    if device.quirks.coarse_froxels { 160 } else { 256 }
}

/// As [`froxel_columns`], for ray-marched fog, whose edges are only as sharp as the froxels.
pub fn marched_columns(device: &Capabilities) -> u32 {
    if device.quirks.coarse_froxels { 256 } else { device.max_grid_side.min(512) }
}

/// The side of each light's tint map, which is fitted to the blended surfaces alone.
pub fn tint_map_side(device: &Capabilities) -> u32 {
    unless_drafting(
        device,
        if device.quirks.small_shadow_maps { 512 } else { device.max_grid_side.min(1024) },
    )
}

/// The side and the slices of each tile in the fog's shadow atlas, which has `tiles_across` tiles in a row. With a
/// `quality`, the fog is as sharp as the pixels, and would show a coarse atlas.
pub fn fog_shadow_tile(device: &Capabilities, tiles_across: u32, quality: u32) -> (u32, u32) {
    let (of_one, of_all, slices) = match quality {
        _ if device.is_for_drafts => (32, 64, 32),
        2.. => (224, 448, 192),
        _ if device.quirks.small_shadow_maps => (96, 192, 64),
        _ => (192, 512, 64),
    };
    ((device.max_grid_side.min(of_all) / tiles_across).min(of_one), slices)
}

/// The number of rounds in a batch of ray-traced occlusion, which is a power of two. Each round traces three paths
/// from a pixel.
pub fn occlusion_rounds(device: &Capabilities, [width, height]: [u32; 2], quality: u32) -> u32 {
    const USUAL: u32 = 16;
    let rounds = match device.quirks.few_rays {
        true => (4 * 512 * 512 / (width * height)).clamp(2, USUAL).max(quality),
        false => USUAL.max(4 * quality),
    };
    1 << rounds.min(256).ilog2()
}

/// The bytes for the hits of one band of paths. A GPU needs many paths at once to keep busy.
pub fn hit_memory(device: &Capabilities) -> u64 {
    let wanted = if device.kind == vk::PhysicalDeviceType::CPU { 64 << 20 } else { 384 << 20 };
    wanted.min(device.max_storage_range).min(device.device_heap / 16)
}

/// The limit on the inner-loop iterations of one compute shader invocation.
pub fn iterations_per_thread(device: &Capabilities) -> u32 {
    if device.quirks.limits_loops { 60_000 } else { 1 << 18 }
}

/// The limit on the iterations of all invocations in one submission. At 100 operations an iteration and 200
/// billion a second, as on a slow integrated GPU, that is half a second.
pub const ITERATIONS_PER_SUBMISSION: u64 = 1 << 30;

/// Caps the memory of exact transparency, since textures and other programs need the heap too.
pub fn fragment_memory(device: &Capabilities, wanted: u64) -> u64 {
    wanted.min(device.device_heap / 4)
}

/// Narrows the bit mask `allowed` to the memory types that are host-visible and not device-local. If there
/// are none, as with unified memory, it returns `allowed`.
pub fn staging_memory_types(device: &Capabilities, allowed: u32) -> u32 {
    type Flags = vk::MemoryPropertyFlags;
    let on_host = |flags: &Flags| {
        flags.contains(Flags::HOST_VISIBLE | Flags::HOST_COHERENT) && !flags.contains(Flags::DEVICE_LOCAL)
    };
    let host_types =
        device.memory_types.iter().rev().fold(0, |bits, flags| bits << 1 | u32::from(on_host(flags)));
    if allowed & host_types == 0 { allowed } else { allowed & host_types }
}
