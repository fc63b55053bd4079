//! A per-frame linear allocator of host-visible memory, for uniforms, instances and sprites.

use std::sync::Arc;

use ash::vk::BufferUsageFlags as Use;
use bytemuck::Pod;

use super::{Buffer, Device, Memory};
use crate::Result;

/// An offset into a buffer.
#[derive(Clone)]
pub struct Slice {
    pub buffer: Arc<Buffer>,
    pub offset: u64,
}

/// Hands out the bytes of a buffer in order, and takes them all back when the frame has finished.
/// Submitting the frame makes them visible to the device.
pub struct Arena {
    buffer: Option<Arc<Buffer>>,
    used: u64,
    /// The bytes that this frame has allocated, including those in buffers that it outgrew.
    needed: u64,
    device: Arc<Device>,
}

impl Arena {
    const MIN_BYTES: u64 = 256 << 10;
    /// Every device can allocate this much at once.
    const MAX_BYTES: u64 = 1 << 30;

    pub fn new(device: &Arc<Device>) -> Self {
        Self { buffer: None, used: 0, needed: 0, device: device.clone() }
    }

    /// Frees all slices. Call this only after the frame's fence has signalled.
    pub fn reset(&mut self) {
        // Release the buffer if it is far larger than the last frame needed.
        self.buffer.take_if(|buffer| buffer.size > 16 * self.needed.max(Self::MIN_BYTES));
        (self.used, self.needed) = (0, 0);
    }

    /// Allocates a slice that is aligned for any use. `fill` gets its bytes, which hold stale data.
    pub fn write(&mut self, size: usize, fill: impl FnOnce(&mut [u8])) -> Result<Slice> {
        // Even an empty slice must start inside its buffer.
        let aligned = (size.max(1) as u64).next_multiple_of(256);
        self.needed += aligned;
        let buffer = match &self.buffer {
            Some(buffer) if self.used + aligned <= buffer.size => buffer.clone(),
            // Make room for a whole frame like this one, so that the next frame allocates nothing.
            _ => {
                let usage =
                    Use::UNIFORM_BUFFER | Use::STORAGE_BUFFER | Use::VERTEX_BUFFER | Use::INDEX_BUFFER;
                let size = (self.needed * 2).clamp(Self::MIN_BYTES, Self::MAX_BYTES).max(aligned);
                let buffer = Buffer::new(&self.device, "the frame's data", size, usage, Memory::PerFrame)?;
                self.used = 0;
                self.buffer.insert(buffer).clone()
            }
        };
        let offset = self.used;
        self.used += aligned;
        // SAFETY: these bytes lie inside the mapping, and were not handed out since the device
        // last finished with this buffer.
        fill(unsafe { std::slice::from_raw_parts_mut(buffer.mapped().add(offset as usize), size) });
        Ok(Slice { buffer, offset })
    }

    pub fn write_one(&mut self, value: &impl Pod) -> Result<Slice> {
        self.write(size_of_val(value), |bytes| bytes.copy_from_slice(bytemuck::bytes_of(value)))
    }

    /// Writes an array. `items` must yield `count` elements.
    pub fn write_each<T: Pod>(&mut self, count: usize, items: impl Iterator<Item = T>) -> Result<Slice> {
        self.write(count * size_of::<T>(), |bytes| {
            let slots: &mut [T] = bytemuck::cast_slice_mut(bytes);
            items.enumerate().for_each(|(index, item)| slots[index] = item);
        })
    }
}
