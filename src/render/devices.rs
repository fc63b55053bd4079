//! Lists the devices, and opens the one that the options ask for.

use std::sync::Arc;

use ash::vk;

use super::{DeviceInfo, Options};
use crate::Result;
use crate::gpu::{Capabilities, Device, Instance, Surface, choose};

pub fn list() -> Result<Vec<DeviceInfo>> {
    let instance = Instance::new(false, &[])?;
    let describe = |device| Ok(describe(&Capabilities::read(&instance, device, None)?));
    instance.physical_devices()?.into_iter().map(describe).collect()
}

pub fn open(instance: &Arc<Instance>, options: &Options, surface: Option<&Surface>) -> Result<Arc<Device>> {
    let physical = instance.physical_devices()?;
    let mut all = physical
        .iter()
        .map(|&device| Capabilities::read(instance, device, surface))
        .collect::<Result<Vec<_>>>()?;
    let chosen = choose::device(&all, options.device.as_deref(), surface.is_some())?;
    let mut capabilities = all.swap_remove(chosen);
    capabilities.restrict(options.minimum_limits, &options.disabled_features)?;
    capabilities.is_for_drafts = options.is_for_drafts;
    Device::new(instance, physical[chosen], capabilities, surface.is_some())
}

pub fn describe(device: &Capabilities) -> DeviceInfo {
    let obstacle = choose::obstacle(device, false);
    let missing_samples: Vec<_> = [2, 4, 8]
        .into_iter()
        .filter(|&count| choose::samples(device, count) != count)
        .map(|count| count.to_string())
        .collect();
    let samples = format!("MSAA with {} samples: a lower count is used", missing_samples.join(" or "));
    let lacks = [
        (!device.swapchain, "swapchains: it draws pictures, but to no window"),
        (!device.fragment_stores, "fragmentStoresAndAtomics: exact transparency is drawn as sorted"),
        (!device.sample_rate_shading, "sampleRateShading: exact transparency has no MSAA"),
        (
            !device.dual_source_blending,
            "dualSrcBlend: multiply, screen and tinted glass take a draw for each channel",
        ),
        (device.anisotropy.is_none(), "samplerAnisotropy: slanted textures are blurrier"),
        (device.max_point_size <= 1.0, "largePoints: points are one pixel wide"),
        (!missing_samples.is_empty(), &samples),
    ];
    let lacks = lacks.into_iter().filter(|(lacked, _)| *lacked).map(|(_, text)| text.to_owned());
    let version = [vk::api_version_major, vk::api_version_minor, vk::api_version_patch]
        .map(|part| part(device.api_version).to_string());
    DeviceInfo {
        name: device.name.clone(),
        kind: match device.kind {
            vk::PhysicalDeviceType::DISCRETE_GPU => "discrete",
            vk::PhysicalDeviceType::INTEGRATED_GPU => "integrated",
            vk::PhysicalDeviceType::VIRTUAL_GPU => "virtual",
            vk::PhysicalDeviceType::CPU => "cpu",
            _ => "other",
        },
        driver: device.driver.clone(),
        vulkan_version: version.join("."),
        usable: obstacle.is_none(),
        lacks: obstacle.map(|lack| format!("{lack}: it cannot be used")).into_iter().chain(lacks).collect(),
    }
}
