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

/// Why fogbank cannot use a device.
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

/// "4090" is part of a name, but "7" is a device that is not there.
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

/// Never one with stencil: AMD has no D24S8.
pub fn depth_format(device: &Capabilities) -> vk::Format {
    device.depth_formats.first().map_or(vk::Format::D16_UNORM, |(format, _)| *format)
}

/// For shadow maps, and for a view whose shaders read its depth.
pub fn sampled_depth_format(device: &Capabilities) -> vk::Format {
    device
        .depth_formats
        .iter()
        .find(|(_, sampled)| *sampled)
        .map_or(vk::Format::D16_UNORM, |(format, _)| *format)
}

/// The most samples that the device has, up to `wanted`.
pub fn samples(device: &Capabilities, wanted: u32) -> u32 {
    let has = |count: u32| device.sample_counts.contains(vk::SampleCountFlags::from_raw(count));
    [8, 4, 2].into_iter().find(|&count| count <= wanted && has(count)).unwrap_or(1)
}

pub fn anisotropy(device: &Capabilities) -> Option<f32> {
    device.anisotropy.filter(|_| !device.quirks.no_anisotropy).map(|most| most.min(16.0))
}

/// Surfaces within so many 1024ths of a pixel of each other count as lying in one plane. The
/// rasteriser moves each vertex by up to half a sub-pixel, and large floors round more than that.
pub fn tie_sub_pixels(device: &Capabilities) -> u32 {
    (1100 >> device.sub_pixel_bits.min(16)).max(12)
}

/// In texels.
pub fn shadow_map_side(device: &Capabilities) -> u32 {
    if device.quirks.small_shadow_maps { 1536 } else { 4096 }
}

/// Along the picture's longer side. Every device has 3D images of 256 a side.
pub fn froxel_columns(device: &Capabilities) -> u32 {
    if device.quirks.coarse_froxels { 160 } else { 256 }
}

/// The same, where the froxels hold the fog itself, and their edges are its edges.
pub fn marched_columns(device: &Capabilities) -> u32 {
    if device.quirks.coarse_froxels { 256 } else { device.max_grid_side.min(512) }
}

/// Of each light's tint map, which is fitted to the blended surfaces alone.
pub fn tint_map_side(device: &Capabilities) -> u32 {
    if device.quirks.small_shadow_maps { 512 } else { device.max_grid_side.min(1024) }
}

/// Of each tile of the fog's shadows, if so many lie side by side.
pub fn fog_shadow_side(device: &Capabilities, tiles_across: u32) -> u32 {
    let (of_one, of_all) = if device.quirks.small_shadow_maps { (96, 192) } else { (192, 512) };
    (device.max_grid_side.min(of_all) / tiles_across).min(of_one)
}

/// Each follows three paths from every pixel.
pub fn occlusion_rounds(device: &Capabilities, [width, height]: [u32; 2]) -> u32 {
    const ALL: u32 = 16;
    if device.quirks.few_rays { (3 * 512 * 512 / (width * height)).clamp(3, ALL) } else { ALL }
}

/// The most iterations of its inner loops that one thread of a compute shader may take.
pub fn iterations_per_thread(device: &Capabilities) -> u32 {
    if device.quirks.limits_loops { 60_000 } else { 1 << 18 }
}

/// The same for all threads of one submission. At 100 operations an iteration and 200 billion a second, as on
/// a slow integrated GPU, that is half a second.
pub const ITERATIONS_PER_SUBMISSION: u64 = 1 << 30;

/// The bytes that exact transparency may take, of those `wanted`. Textures and other programs
/// need the heap too.
pub fn fragment_memory(device: &Capabilities, wanted: u64) -> u64 {
    wanted.min(device.device_heap / 4)
}

/// Those of the `allowed` memory types, a bit for each, that are the host's own. All of them if
/// none is, as where the two share their memory.
pub fn staging_memory_types(device: &Capabilities, allowed: u32) -> u32 {
    type Flags = vk::MemoryPropertyFlags;
    let on_host = |flags: &Flags| {
        flags.contains(Flags::HOST_VISIBLE | Flags::HOST_COHERENT) && !flags.contains(Flags::DEVICE_LOCAL)
    };
    let host_types =
        device.memory_types.iter().rev().fold(0, |bits, flags| bits << 1 | u32::from(on_host(flags)));
    if allowed & host_types == 0 { allowed } else { allowed & host_types }
}
