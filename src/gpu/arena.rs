//! Memory that the host fills for one frame: uniforms, instances and sprites.

use std::sync::Arc;

use ash::vk::BufferUsageFlags as Use;
use bytemuck::Pod;

use super::{Buffer, Device, Memory};
use crate::Result;

/// Where some bytes are in a buffer.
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
    /// By this frame, in this buffer and in those that it outgrew.
    needed: u64,
    device: Arc<Device>,
}

impl Arena {
    const LEAST: u64 = 256 << 10;
    /// Every device can allocate this much at once.
    const MOST: u64 = 1 << 30;

    pub fn new(device: &Arc<Device>) -> Self {
        Self { buffer: None, used: 0, needed: 0, device: device.clone() }
    }

    /// Only after the frame's fence has signalled.
    pub fn reset(&mut self) {
        // Let go of what a much busier scene needed.
        self.buffer.take_if(|buffer| buffer.size > 16 * self.needed.max(Self::LEAST));
        (self.used, self.needed) = (0, 0);
    }

    /// The slice is aligned for any use. `fill` gets its bytes, whatever was in them.
    pub fn write(&mut self, size: usize, fill: impl FnOnce(&mut [u8])) -> Result<Slice> {
        // Even an empty slice must start inside its buffer.
        let room = (size.max(1) as u64).next_multiple_of(256);
        self.needed += room;
        let buffer = match &self.buffer {
            Some(buffer) if self.used + room <= buffer.size => buffer.clone(),
            // Room for all of a frame like this one, so that the next makes nothing.
            _ => {
                let usage =
                    Use::UNIFORM_BUFFER | Use::STORAGE_BUFFER | Use::VERTEX_BUFFER | Use::INDEX_BUFFER;
                let size = (self.needed * 2).clamp(Self::LEAST, Self::MOST).max(room);
                let buffer = Buffer::new(&self.device, "the frame's data", size, usage, Memory::PerFrame)?;
                self.used = 0;
                self.buffer.insert(buffer).clone()
            }
        };
        let offset = self.used;
        self.used += room;
        // SAFETY: these bytes lie inside the mapping, and were not handed out since the device
        // last finished with this buffer.
        fill(unsafe { std::slice::from_raw_parts_mut(buffer.mapped().add(offset as usize), size) });
        Ok(Slice { buffer, offset })
    }

    pub fn write_one(&mut self, value: &impl Pod) -> Result<Slice> {
        self.write(size_of_val(value), |bytes| bytes.copy_from_slice(bytemuck::bytes_of(value)))
    }

    /// `items` has `count` of them.
    pub fn write_each<T: Pod>(&mut self, count: usize, items: impl Iterator<Item = T>) -> Result<Slice> {
        self.write(count * size_of::<T>(), |bytes| {
            let slots: &mut [T] = bytemuck::cast_slice_mut(bytes);
            items.enumerate().for_each(|(index, item)| slots[index] = item);
        })
    }
}
