//! Buffers and their memory.

use std::sync::Arc;

use ash::vk;
use gpu_allocator::MemoryLocation;

use super::Device;
use super::device::Allocation;
use super::failure::Doing;
use super::owned::Owned;
use crate::Result;

/// Who reads and writes a buffer. The two kinds that the host sees are coherent: no flushing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Memory {
    /// The device alone. It is never mapped, even where a CPU driver would allow that.
    Device,
    Upload,
    Readback,
}

pub struct Buffer {
    // Fields drop in order: the buffer goes before its memory.
    owned: Owned<vk::Buffer>,
    allocation: Allocation,
    memory: Memory,
    pub size: u64,
}

impl Buffer {
    pub fn new(
        device: &Arc<Device>,
        name: &str,
        size: u64,
        usage: vk::BufferUsageFlags,
        memory: Memory,
    ) -> Result<Arc<Self>> {
        let info = vk::BufferCreateInfo::default().size(size.max(4)).usage(usage);
        // SAFETY: the description is complete and the size is not zero.
        let owned = Owned::new(device, name, |raw| unsafe { raw.create_buffer(&info, None) })?;
        // SAFETY: the buffer has just been made.
        let requirements = unsafe { device.raw.get_buffer_memory_requirements(owned.handle) };
        let location = match memory {
            Memory::Device => MemoryLocation::GpuOnly,
            Memory::Upload => MemoryLocation::CpuToGpu,
            Memory::Readback => MemoryLocation::GpuToCpu,
        };
        let allocation = device.allocate(name, requirements, location, Some(owned.handle))?;
        // SAFETY: the allocation meets the buffer's requirements and outlives it.
        unsafe {
            device.raw.bind_buffer_memory(owned.handle, allocation.raw.memory(), allocation.raw.offset())
        }
        .doing(format_args!("bind {name}"))?;
        Ok(Arc::new(Self { owned, allocation, memory, size }))
    }

    pub(super) fn handle(&self) -> vk::Buffer {
        self.owned.handle
    }

    pub(super) fn mapped(&self) -> *mut u8 {
        assert_ne!(self.memory, Memory::Device, "device-local memory is never mapped");
        self.allocation.raw.mapped_ptr().expect("the allocator maps host-visible memory").as_ptr().cast()
    }

    /// Reads what a frame wrote. That frame ended with a barrier to [`HostRead`](super::Usage),
    /// and has been waited for.
    pub fn read<T>(&self, read: impl FnOnce(&[u8]) -> T) -> T {
        // SAFETY: the mapping covers the buffer, and the device is done with it.
        read(unsafe { std::slice::from_raw_parts(self.mapped(), self.size as usize) })
    }
}
