//! Buffers and their memory.

use std::sync::Arc;

use ash::vk;
use rayon::prelude::*;

use super::Device;
use super::device::{Allocation, Memory};
use super::failure::Doing;
use super::owned::Owned;
use crate::Result;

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
        let allocation = device.allocate(name, requirements, memory, Some(owned.handle))?;
        // SAFETY: the allocation meets the buffer's requirements and outlives it.
        unsafe {
            device.raw.bind_buffer_memory(owned.handle, allocation.raw.memory(), allocation.raw.offset())
        }
        .doing(format_args!("bind {name}"))?;
        Ok(Arc::new(Self { owned, allocation, memory, size }))
    }

    /// Returns the buffer in `place`, after recreating it if its size differs.
    pub fn resized(
        place: &mut Option<Arc<Self>>,
        device: &Arc<Device>,
        name: &str,
        size: u64,
        usage: vk::BufferUsageFlags,
        memory: Memory,
    ) -> Result<Arc<Self>> {
        // Free the old buffer before allocating the new one, unless a frame still holds it.
        let fitting = place.take().filter(|buffer| buffer.size == size);
        let buffer = fitting.map_or_else(|| Self::new(device, name, size, usage, memory), Ok)?;
        Ok(place.insert(buffer).clone())
    }

    /// A buffer that the host fills and the device copies from.
    pub fn staging(device: &Arc<Device>, size: u64) -> Result<Arc<Self>> {
        Self::new(device, "a staging buffer", size, vk::BufferUsageFlags::TRANSFER_SRC, Memory::Staging)
    }

    /// Writes `pieces`, one after the other. No frame can be using a buffer that is not shared.
    pub fn fill(&mut self, pieces: &[&[u8]]) {
        // SAFETY: the mapping covers the buffer, and `&mut self` gives exclusive access.
        let mut rest = unsafe { std::slice::from_raw_parts_mut(self.mapped(), self.size as usize) };
        for piece in pieces {
            // The first write to each page faults, which is slow, so large pieces are copied in parallel.
            const JOB: usize = 1 << 20;
            let place = rest.split_off_mut(..piece.len()).expect("they fit");
            place
                .par_chunks_mut(JOB)
                .zip(piece.par_chunks(JOB))
                .for_each(|(to, from)| to.copy_from_slice(from));
        }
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
