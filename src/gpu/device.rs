//! The logical device, its one queue and its memory.

use std::ffi::CString;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError};

use ash::{ext, khr, vk};
use gpu_allocator::vulkan::{
    self as allocator, AllocationCreateDesc, AllocationScheme, Allocator, AllocatorCreateDesc,
};
use gpu_allocator::{AllocationError, AllocationSizes, MemoryLocation};

use super::failure::{Call, Doing, attempt};
use super::{Capabilities, Instance, choose, loader};
use crate::{Error, ErrorKind, Result};

/// Who reads and writes a buffer. Host-visible memory is always coherent, so it needs no flushing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Memory {
    /// Device-local memory. It is never mapped, even where a CPU driver would allow that.
    Device,
    /// Written by the host each frame, and read by shaders. On the device, if it has mappable memory.
    PerFrame,
    /// Written by the host and copied once. In the host's memory: the device's mappable heap is small.
    Staging,
    Readback,
}

pub struct Device {
    pub raw: ash::Device,
    pub physical: vk::PhysicalDevice,
    pub capabilities: Capabilities,
    /// Only the renderer that owns the device submits to it, through `&mut self`.
    pub queue: vk::Queue,
    pub queue_family: u32,
    pub(super) debug_utils: Option<ext::debug_utils::Device>,
    /// `None` only while the device is being made or destroyed.
    allocator: Mutex<Option<Allocator>>,
    bytes_in_use: AtomicU64,
    objects_created: AtomicU64,
    /// The caller owns the `VkDevice`, and destroys it.
    is_external: bool,
    pub instance: Arc<Instance>,
}

/// A logical device and its one queue.
pub struct Handles {
    pub raw: ash::Device,
    pub physical: vk::PhysicalDevice,
    pub queue: vk::Queue,
    pub queue_family: u32,
}

impl Device {
    /// Enables exactly the optional features that `capabilities` has, so that validation catches
    /// any use of one that a test has masked.
    pub fn new(
        instance: &Arc<Instance>,
        physical: vk::PhysicalDevice,
        capabilities: Capabilities,
        for_window: bool,
    ) -> Result<Arc<Self>> {
        let queue_family = choose::queue_family(&capabilities).expect("a chosen device has a queue");
        let queues =
            [vk::DeviceQueueCreateInfo::default().queue_family_index(queue_family).queue_priorities(&[1.0])];
        let extensions: Vec<_> =
            choose::device_extensions(&capabilities, for_window).iter().map(|name| name.as_ptr()).collect();
        let optional = vk::PhysicalDeviceFeatures::default()
            .dual_src_blend(capabilities.dual_source_blending)
            .fragment_stores_and_atomics(capabilities.fragment_stores)
            .large_points(capabilities.max_point_size > 1.0)
            .sample_rate_shading(capabilities.sample_rate_shading)
            .sampler_anisotropy(capabilities.anisotropy.is_some());
        // Every Vulkan 1.3 device has these.
        let mut vulkan_1_2 = vk::PhysicalDeviceVulkan12Features::default().host_query_reset(true);
        let mut vulkan_1_3 =
            vk::PhysicalDeviceVulkan13Features::default().dynamic_rendering(true).synchronization2(true);
        let mut info = vk::DeviceCreateInfo::default()
            .queue_create_infos(&queues)
            .enabled_extension_names(&extensions)
            .enabled_features(&optional)
            .push_next(&mut vulkan_1_2)
            .push_next(&mut vulkan_1_3);
        // Some core features, such as comparison samplers, must be enabled explicitly on a portability device.
        let mut portable = vk::PhysicalDevicePortabilitySubsetFeaturesKHR::default();
        if capabilities.portability_subset {
            let mut chain = vk::PhysicalDeviceFeatures2::default().push_next(&mut portable);
            // SAFETY: the device has the extension that defines the structure.
            unsafe { instance.raw.get_physical_device_features2(physical, &mut chain) };
            info = info.push_next(&mut portable);
        }
        #[cfg(test)]
        let (with_statistics, mut statistics) = (
            [&extensions[..], &[khr::pipeline_executable_properties::NAME.as_ptr()]].concat(),
            vk::PhysicalDevicePipelineExecutablePropertiesFeaturesKHR::default()
                .pipeline_executable_info(true),
        );
        #[cfg(test)]
        if super::faults::wants_statistics() {
            info = info.enabled_extension_names(&with_statistics).push_next(&mut statistics);
        }

        let raw = {
            let _lock = loader::lock_for_change();
            // SAFETY: `info` asks only for what the device reported.
            attempt(Call::Create, || unsafe { instance.raw.create_device(physical, &info, None) })
        };
        let raw = raw.doing(format_args!("open {}", capabilities.name))?;
        // SAFETY: this queue was asked for above.
        let queue = unsafe { raw.get_device_queue(queue_family, 0) };
        Self::of(instance, Handles { raw, physical, queue, queue_family }, capabilities, false)
    }

    /// Wraps a device that the caller made and keeps alive. `capabilities` must list only enabled features.
    pub fn external(
        instance: &Arc<Instance>,
        handles: Handles,
        capabilities: Capabilities,
    ) -> Result<Arc<Self>> {
        Self::of(instance, handles, capabilities, true)
    }

    fn of(
        instance: &Arc<Instance>,
        Handles { raw, physical, queue, queue_family }: Handles,
        capabilities: Capabilities,
        is_external: bool,
    ) -> Result<Arc<Self>> {
        let mut device = Self {
            queue,
            is_external,
            debug_utils: instance.has_debug_utils.then(|| {
                let _lock = loader::lock_for_lookup();
                ext::debug_utils::Device::new(&instance.raw, &raw)
            }),
            raw,
            physical,
            capabilities,
            queue_family,
            allocator: Mutex::new(None),
            bytes_in_use: AtomicU64::new(0),
            objects_created: AtomicU64::new(0),
            instance: instance.clone(),
        };
        let allocator = Allocator::new(&AllocatorCreateDesc {
            instance: instance.raw.clone(),
            device: device.raw.clone(),
            physical_device: physical,
            debug_settings: Default::default(),
            buffer_device_address: false,
            // Small blocks at first, because a CPU driver's memory is the process's own.
            allocation_sizes: AllocationSizes::new(16 << 20, 8 << 20)
                .with_max_device_memblock_size(256 << 20)
                .with_max_host_memblock_size(64 << 20),
        });
        device.allocator = Mutex::new(Some(allocator.map_err(|error| Error::new(ErrorKind::Driver, error))?));
        Ok(Arc::new(device))
    }

    /// Names an object for validation messages and for debuggers such as RenderDoc.
    pub(super) fn name(&self, object: impl vk::Handle, name: &str) {
        let (Some(debug_utils), Ok(name)) = (&self.debug_utils, CString::new(name)) else { return };
        let info = vk::DebugUtilsObjectNameInfoEXT::default().object_handle(object).object_name(&name);
        let _lock = loader::lock_for_lookup();
        // SAFETY: the object is this device's, and has just been made, so no other thread has it.
        let _unnamed_is_fine = unsafe { debug_utils.set_debug_utils_object_name(&info) };
    }

    pub(super) fn swapchain_functions(&self) -> khr::swapchain::Device {
        let _lock = loader::lock_for_lookup();
        khr::swapchain::Device::new(&self.instance.raw, &self.raw)
    }

    pub(super) fn count_creation(&self) {
        self.objects_created.fetch_add(1, Relaxed);
    }

    pub fn objects_created(&self) -> u64 {
        self.objects_created.load(Relaxed)
    }

    pub fn bytes_in_use(&self) -> u64 {
        self.bytes_in_use.load(Relaxed)
    }

    pub fn wait_idle(&self) -> Result<()> {
        // SAFETY: only one thread at a time uses the queue.
        unsafe { self.raw.device_wait_idle() }.doing("wait for the device")
    }

    /// Allocates memory for `buffer`, or else for an image. Buffers and images must not share a page.
    pub(super) fn allocate(
        self: &Arc<Self>,
        name: &str,
        mut requirements: vk::MemoryRequirements,
        memory: Memory,
        buffer: Option<vk::Buffer>,
    ) -> Result<Allocation> {
        let location = match memory {
            Memory::Device => MemoryLocation::GpuOnly,
            Memory::PerFrame | Memory::Staging => MemoryLocation::CpuToGpu,
            Memory::Readback => MemoryLocation::GpuToCpu,
        };
        if memory == Memory::Staging {
            requirements.memory_type_bits =
                choose::staging_memory_types(&self.capabilities, requirements.memory_type_bits);
        }
        // A large upload buffer is short-lived. It gets a dedicated allocation, so that its memory is really freed.
        let dedicated =
            buffer.filter(|_| location == MemoryLocation::CpuToGpu && requirements.size >= 4 << 20);
        let allocation_scheme =
            dedicated.map_or(AllocationScheme::GpuAllocatorManaged, AllocationScheme::DedicatedBuffer);
        let linear = buffer.is_some();
        let request = AllocationCreateDesc { name, requirements, location, linear, allocation_scheme };
        let allocate = || match self.with_allocator(|allocator| allocator.allocate(&request)) {
            Err(AllocationError::OutOfMemory) => Err(vk::Result::ERROR_OUT_OF_DEVICE_MEMORY),
            other => Ok(other),
        };
        let action = format!("allocate {} MiB for {name}", requirements.size.div_ceil(1 << 20));
        let raw = attempt(Call::Create, allocate).doing(&action)?;
        let raw =
            raw.map_err(|error| Error::new(ErrorKind::OutOfMemory, format!("could not {action}: {error}")))?;
        self.count_creation();
        self.bytes_in_use.fetch_add(raw.size(), Relaxed);
        Ok(Allocation { raw, device: self.clone() })
    }

    fn with_allocator<T>(&self, work: impl FnOnce(&mut Allocator) -> T) -> T {
        work(
            self.allocator
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
                .as_mut()
                .expect("the device is whole"),
        )
    }
}

impl Drop for Device {
    fn drop(&mut self) {
        // The allocator frees its blocks through the device.
        self.allocator = Mutex::new(None);
        if self.is_external {
            return;
        }
        let _lock = loader::lock_for_change();
        // SAFETY: every child holds the device in an `Arc`, so all are gone, and `Frames` has
        // waited for the queue.
        unsafe { self.raw.destroy_device(None) };
    }
}

/// A part of a block of device memory.
pub(super) struct Allocation {
    pub raw: allocator::Allocation,
    device: Arc<Device>,
}

impl Drop for Allocation {
    fn drop(&mut self) {
        self.device.bytes_in_use.fetch_sub(self.raw.size(), Relaxed);
        if let Err(error) =
            self.device.with_allocator(|allocator| allocator.free(std::mem::take(&mut self.raw)))
        {
            log::error!("could not free device memory: {error}");
        }
    }
}
