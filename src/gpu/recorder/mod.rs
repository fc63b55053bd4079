//! Records one frame's commands, and keeps what they use alive until the frame has finished.

mod copy;
mod draw;
mod timing;

use std::sync::Arc;

use ash::vk;
use bytemuck::Pod;

pub use draw::{Attachment, Load, RasterState};

use super::descriptors::Resource;
use super::failure::Doing;
use super::owned::Owned;
use super::upload::Arena;
use super::{Barrier, Device, PipelineLayout, Slice};
use crate::Result;

/// The `unsafe` blocks of its methods all rest on the same facts: the command buffer is recording,
/// only this thread has it, and each object that a command names is in `kept`.
pub struct Recorder {
    commands: vk::CommandBuffer,
    pool: Owned<vk::CommandPool>,
    /// All pipelines share it, so a bound descriptor set stays bound from one to the next.
    layout: Arc<PipelineLayout>,
    kept: Vec<Resource>,
    arena: Arena,
    timer: timing::Timer,
    bound: draw::Bound,
    pub draw_calls: u64,
    pub instances: u64,
    pub triangles: u64,
}

impl Recorder {
    pub(super) fn new(device: &Arc<Device>, layout: &Arc<PipelineLayout>, name: &str) -> Result<Self> {
        let info = vk::CommandPoolCreateInfo::default()
            .queue_family_index(device.queue_family)
            .flags(vk::CommandPoolCreateFlags::TRANSIENT);
        // SAFETY: the family is the device's own.
        let pool = Owned::new(device, name, |raw| unsafe { raw.create_command_pool(&info, None) })?;
        let info = vk::CommandBufferAllocateInfo::default().command_pool(pool.handle).command_buffer_count(1);
        // SAFETY: the pool is new; destroying it frees the buffer.
        let commands =
            unsafe { device.raw.allocate_command_buffers(&info) }.doing("allocate a command buffer")?[0];
        device.name(commands, name);
        Ok(Self {
            commands,
            pool,
            layout: layout.clone(),
            kept: Vec::new(),
            arena: Arena::default(),
            timer: timing::Timer::new(device, name)?,
            bound: draw::Bound::default(),
            draw_calls: 0,
            instances: 0,
            triangles: 0,
        })
    }

    pub fn device(&self) -> &Arc<Device> {
        &self.pool.device
    }

    fn raw(&self) -> &ash::Device {
        &self.pool.device.raw
    }

    /// Only while the frame is not in flight.
    pub(super) fn release(&mut self) -> Result<()> {
        // SAFETY: the device is not running these commands.
        unsafe { self.raw().reset_command_pool(self.pool.handle, Default::default()) }
            .doing("reset a command pool")?;
        self.kept.clear();
        Ok(())
    }

    pub(super) fn begin(&mut self, timed: bool) -> Result<()> {
        self.arena.reset();
        self.timer.reset(timed);
        self.bound = draw::Bound::default();
        (self.draw_calls, self.instances, self.triangles) = (0, 0, 0);
        let info = vk::CommandBufferBeginInfo::default().flags(vk::CommandBufferUsageFlags::ONE_TIME_SUBMIT);
        // SAFETY: `release` has reset the buffer.
        unsafe { self.raw().begin_command_buffer(self.commands, &info) }.doing("begin a frame")
    }

    pub(super) fn end(&mut self) -> Result<vk::CommandBuffer> {
        // SAFETY: see `Recorder`.
        unsafe { self.raw().end_command_buffer(self.commands) }.doing("record a frame")?;
        Ok(self.commands)
    }

    fn keep<T: Send + Sync + 'static>(&mut self, resource: &Arc<T>) {
        self.kept.push(resource.clone());
    }

    /// `size` bytes for this frame's shaders or draws. Submitting makes them visible to the device.
    pub fn write(&mut self, size: usize, fill: impl FnOnce(&mut [u8])) -> Result<Slice> {
        self.arena.write(&self.pool.device, size, fill)
    }

    /// As [`write`](Self::write), for `count` items.
    pub fn write_each<T: Pod>(&mut self, count: usize, items: impl Iterator<Item = T>) -> Result<Slice> {
        self.write(count * size_of::<T>(), |bytes| {
            let slots: &mut [T] = bytemuck::cast_slice_mut(bytes);
            items.enumerate().for_each(|(index, item)| slots[index] = item);
        })
    }

    /// Records all of `barriers` as one command.
    pub fn barrier<'a>(&mut self, barriers: impl IntoIterator<Item = Barrier<'a>>) {
        let (mut buffers, mut images) = (Vec::new(), Vec::new());
        for barrier in barriers {
            buffers.extend(barrier.for_buffers());
            images.extend(barrier.for_image());
            barrier.image.iter().for_each(|(image, _)| self.keep(image));
        }
        if buffers.len() + images.len() > 0 {
            let dependency =
                vk::DependencyInfo::default().memory_barriers(&buffers).image_memory_barriers(&images);
            // SAFETY: see `Recorder`.
            unsafe { self.raw().cmd_pipeline_barrier2(self.commands, &dependency) };
        }
    }

    /// Lends the command buffer to code outside this module, which may bind anything.
    pub fn lend<T>(&mut self, record: impl FnOnce(vk::CommandBuffer) -> T) -> T {
        self.bound = draw::Bound::default();
        record(self.commands)
    }
}
