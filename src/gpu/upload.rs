//! Memory that the host fills for one frame: uniforms, instances, and data on its way to the device.

use std::sync::Arc;

use ash::vk::BufferUsageFlags as Use;

use super::{Buffer, Device, Memory};
use crate::Result;

/// Where some bytes are in a buffer.
#[derive(Clone)]
pub struct Slice {
    pub buffer: Arc<Buffer>,
    pub offset: u64,
}

/// Hands out the bytes of a buffer in order, and takes them all back when the frame has finished.
#[derive(Default)]
pub(super) struct Arena {
    buffer: Option<Arc<Buffer>>,
    used: u64,
    /// By this frame, in this buffer and in those that it outgrew.
    needed: u64,
}

impl Arena {
    const LEAST: u64 = 256 << 10;
    /// Every device can allocate this much at once.
    const MOST: u64 = 1 << 30;

    /// Only after the frame's fence has signalled.
    pub fn reset(&mut self) {
        // Let go of what a much busier scene needed.
        self.buffer.take_if(|buffer| buffer.size > 16 * self.needed.max(Self::LEAST));
        (self.used, self.needed) = (0, 0);
    }

    /// The slice is aligned for any use. `fill` gets its bytes, whatever was in them.
    pub fn write(
        &mut self,
        device: &Arc<Device>,
        size: usize,
        fill: impl FnOnce(&mut [u8]),
    ) -> Result<Slice> {
        // Even an empty slice must start inside its buffer.
        let room = (size.max(1) as u64).next_multiple_of(256);
        self.needed += room;
        let buffer = match &self.buffer {
            Some(buffer) if self.used + room <= buffer.size => buffer.clone(),
            // Room for all of a frame like this one, so that the next makes nothing.
            _ => {
                let usage = Use::UNIFORM_BUFFER | Use::VERTEX_BUFFER | Use::INDEX_BUFFER;
                let size = (self.needed * 2).clamp(Self::LEAST, Self::MOST).max(room);
                let buffer = Buffer::new(device, "the frame's data", size, usage, Memory::Upload)?;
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
}

/// A buffer of its own for data that is copied once, so that the arena does not stay that large.
pub(super) fn staged(device: &Arc<Device>, pieces: &[&[u8]]) -> Result<Arc<Buffer>> {
    let size = pieces.iter().map(|piece| piece.len() as u64).sum();
    let buffer = Buffer::new(device, "a staging buffer", size, Use::TRANSFER_SRC, Memory::Upload)?;
    let mut offset = 0;
    for piece in pieces {
        // SAFETY: the buffer is new, and as long as all the pieces together.
        unsafe { buffer.mapped().add(offset).copy_from_nonoverlapping(piece.as_ptr(), piece.len()) };
        offset += piece.len();
    }
    Ok(buffer)
}
