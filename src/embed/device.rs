//! What fogbank needs of an external device, and how the caller describes one.

use std::ffi::c_void;
use std::sync::Arc;

use ash::vk::{self, Handle};

use super::handle::given;
use crate::gpu::{self, Capabilities, Handles, Instance};
use crate::{Error, ErrorKind, Options, Result};

/// What to ask for when you make your instance and your device.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Needs {
    /// The minimum `apiVersion`, of the instance and of the device.
    pub api_version: u32,
    /// The `VkQueueFlags` of the queue's family.
    pub queue_flags: u32,
    /// The features that must be enabled, by their names in Vulkan.
    pub required: &'static [&'static str],
    /// The features, and the instance extension, that fogbank uses if they are enabled.
    pub optional: &'static [&'static str],
}

const NEEDS: Needs = Needs {
    api_version: vk::API_VERSION_1_3,
    queue_flags: vk::QueueFlags::GRAPHICS.as_raw() | vk::QueueFlags::COMPUTE.as_raw(),
    required: &["dynamicRendering", "synchronization2"],
    optional: &[
        "fragmentStoresAndAtomics",
        "sampleRateShading",
        "dualSrcBlend",
        "samplerAnisotropy",
        "largePoints",
        "hostQueryReset",
        "VK_EXT_debug_utils",
    ],
};

/// What fogbank needs of a device, and what more it can use. Later releases need no more.
pub fn needs() -> Needs {
    NEEDS
}

/// A device of yours. Every field but `debug_names` must be set.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Device {
    /// The address of the `vkGetInstanceProcAddr` that you use.
    pub get_instance_proc_addr: usize,
    /// A `VkInstance`.
    pub instance: u64,
    /// A `VkPhysicalDevice`.
    pub physical_device: u64,
    /// A `VkDevice`.
    pub device: u64,
    /// The `VkQueue` to which you will submit the frames.
    pub queue: u64,
    /// The index of the queue's family.
    pub queue_family: u32,
    /// The features and extensions that you enabled, by their names in Vulkan. Those that are not among
    /// the [`Needs`] are ignored.
    pub enabled: Vec<String>,
    /// Whether fogbank names its objects and passes for debuggers, which needs `VK_EXT_debug_utils`. Some
    /// Vulkan loaders crash if an object is named while another thread destroys a device. Default false.
    pub debug_names: bool,
}

setters!(Device {
    with_get_instance_proc_addr => get_instance_proc_addr: (usize),
    with_instance => instance: (u64),
    with_physical_device => physical_device: (u64),
    with_device => device: (u64),
    with_queue => queue: (u64),
    with_queue_family => queue_family: (u32),
    with_debug_names => debug_names: (bool),
});

impl Device {
    /// Sets [`enabled`](field@Self::enabled).
    #[must_use]
    pub fn with_enabled(self, names: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        Self { enabled: names.into_iter().map(|name| name.as_ref().into()).collect(), ..self }
    }

    fn has(&self, feature: &str) -> bool {
        self.enabled.iter().any(|name| name == feature)
    }

    /// # Safety
    ///
    /// As for [`Renderer::new`](super::Renderer::new).
    pub(super) unsafe fn adopt(&self, options: &Options) -> Result<Arc<gpu::Device>> {
        let address = given("get_instance_proc_addr", self.get_instance_proc_addr as u64)? as usize;
        let instance = vk::Instance::from_raw(given("instance", self.instance)?);
        let physical = vk::PhysicalDevice::from_raw(given("physical_device", self.physical_device)?);
        let device = vk::Device::from_raw(given("device", self.device)?);
        let queue = vk::Queue::from_raw(given("queue", self.queue)?);
        let missing: Vec<_> = NEEDS.required.iter().copied().filter(|name| !self.has(name)).collect();
        if !missing.is_empty() {
            return Err(lacks(format!("`{}`; enable it, and name it in `enabled`", missing.join("` and `"))));
        }

        // SAFETY: the caller vouches for the function and the handles.
        let (entry, instance, raw, has_vulkan_1_3) = unsafe {
            let _lock = gpu::loader::lock_for_lookup();
            let get_instance_proc_addr = std::mem::transmute::<*const c_void, vk::PFN_vkGetInstanceProcAddr>(
                std::ptr::with_exposed_provenance(address),
            );
            let entry = ash::Entry::from_static_fn(ash::StaticFn { get_instance_proc_addr });
            let instance = ash::Instance::load(entry.static_fn(), instance);
            let raw = ash::Device::load(instance.fp_v1_0(), device);
            let has_vulkan_1_3 = instance.get_physical_device_properties(physical).api_version
                >= NEEDS.api_version
                && instance.get_device_proc_addr(device, c"vkCmdPipelineBarrier2".as_ptr()).is_some();
            (entry, instance, raw, has_vulkan_1_3)
        };
        if !has_vulkan_1_3 {
            return Err(lacks("Vulkan 1.3; the instance's `apiVersion` must ask for it too"));
        }
        let instance =
            Instance::external(entry, instance, self.debug_names && self.has("VK_EXT_debug_utils"));
        let mut capabilities = Capabilities::read(&instance, physical, None)?;
        self.keep_what_is_enabled(&mut capabilities)?;
        capabilities.restrict(options.minimum_limits, &options.disabled_features)?;
        gpu::Device::external(
            &instance,
            Handles { raw, physical, queue, queue_family: self.queue_family },
            capabilities,
        )
    }

    fn keep_what_is_enabled(&self, device: &mut Capabilities) -> Result<()> {
        let (index, needed) = (self.queue_family, vk::QueueFlags::from_raw(NEEDS.queue_flags));
        let family = device.queue_families.get_mut(index as usize).filter(|it| it.flags.contains(needed));
        let family =
            family.ok_or_else(|| lacks(format!("graphics and compute in the queue family {index}")))?;
        if !self.has("hostQueryReset") {
            family.timestamp_bits = 0;
        }
        device.fragment_stores &= self.has("fragmentStoresAndAtomics");
        device.sample_rate_shading &= self.has("sampleRateShading");
        device.dual_source_blending &= self.has("dualSrcBlend");
        device.anisotropy.take_if(|_| !self.has("samplerAnisotropy"));
        if !self.has("largePoints") {
            device.disable("largePoints")?;
        }
        Ok(())
    }
}

fn lacks(what: impl std::fmt::Display) -> Error {
    Error::new(ErrorKind::Unavailable, format!("the device that you gave lacks {what}"))
}
