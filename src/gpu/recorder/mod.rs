//! Records one frame's commands, and keeps what they use alive until the frame has finished.
//!
//! No command returns an error. As in Vulkan itself, a failure while recording is reported at the end.

mod copy;
mod draw;
mod timing;

use std::ffi::CString;
use std::sync::Arc;

use ash::vk;

pub use draw::{Attachment, Load, RasterState};

use super::descriptors::Resource;
use super::failure::Doing;
use super::owned::Owned;
use super::{Barrier, Device, PipelineLayout};
use crate::{Error, Result};

/// The `unsafe` blocks of its methods all rest on the same facts: the command buffer is recording,
/// only this thread has it, and each object that a command names is in `kept`.
pub struct Recorder {
    /// The one that is recording.
    commands: vk::CommandBuffer,
    /// This frame's, in order. Each is submitted by itself.
    submissions: Vec<vk::CommandBuffer>,
    unused: Vec<vk::CommandBuffer>,
    pool: Owned<vk::CommandPool>,
    /// All layouts have the same push constants, so this one serves to push them for any pipeline.
    push_layout: Arc<PipelineLayout>,
    kept: Vec<Resource>,
    timer: timing::Timer,
    open_labels: Vec<CString>,
    bound: draw::Bound,
    failure: Option<Error>,
    pub draw_calls: u64,
    pub triangles: u64,
}

impl Recorder {
    pub(super) fn new(device: &Arc<Device>, name: &str) -> Result<Self> {
        let info = vk::CommandPoolCreateInfo::default()
            .queue_family_index(device.queue_family)
            .flags(vk::CommandPoolCreateFlags::TRANSIENT);
        Ok(Self {
            commands: vk::CommandBuffer::null(),
            submissions: Vec::new(),
            unused: Vec::new(),
            // SAFETY: the family is the device's own.
            pool: Owned::new(device, name, |raw| unsafe { raw.create_command_pool(&info, None) })?,
            push_layout: PipelineLayout::new(device, Vec::new())?,
            kept: Vec::new(),
            timer: timing::Timer::new(device, name)?,
            open_labels: Vec::new(),
            bound: draw::Bound::default(),
            failure: None,
            draw_calls: 0,
            triangles: 0,
        })
    }

    fn device(&self) -> &Device {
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
        self.unused.append(&mut self.submissions);
        self.kept.clear();
        self.bound = draw::Bound::default();
        Ok(())
    }

    /// Only after [`release`](Self::release).
    pub(super) fn begin(&mut self, timed: bool) -> Result<()> {
        self.timer.reset(timed);
        (self.draw_calls, self.triangles, self.failure) = (0, 0, None);
        self.commands = self.begin_command_buffer()?;
        Ok(())
    }

    fn begin_command_buffer(&mut self) -> Result<vk::CommandBuffer> {
        if self.unused.is_empty() {
            let info = vk::CommandBufferAllocateInfo::default()
                .command_pool(self.pool.handle)
                .command_buffer_count(1);
            // SAFETY: only this thread has the pool; destroying it frees the buffer.
            self.unused =
                unsafe { self.raw().allocate_command_buffers(&info) }.doing("allocate a command buffer")?;
        }
        let commands = self.unused.pop().expect("just filled");
        self.submissions.push(commands);
        let info = vk::CommandBufferBeginInfo::default().flags(vk::CommandBufferUsageFlags::ONE_TIME_SUBMIT);
        // SAFETY: the buffer is new, or `release` has reset it.
        unsafe { self.raw().begin_command_buffer(commands, &info) }.doing("begin a frame")?;
        Ok(commands)
    }

    /// What follows goes to the queue by itself. A driver's watchdog times each submission.
    pub fn start_submission(&mut self) {
        match self.begin_command_buffer() {
            Ok(next) => {
                self.close_labels();
                self.end_command_buffer();
                (self.commands, self.bound) = (next, draw::Bound::default());
                self.reopen_labels();
            }
            Err(error) => self.fail(error),
        }
    }

    fn end_command_buffer(&mut self) {
        // SAFETY: see `Recorder`.
        let ended = unsafe { self.raw().end_command_buffer(self.commands) };
        ended.doing("record a frame").unwrap_or_else(|error| self.fail(error));
    }

    /// Returns a command buffer for each submission, or the first failure.
    pub(super) fn end(&mut self) -> Result<&[vk::CommandBuffer]> {
        self.end_command_buffer();
        self.failure.take().map_or(Ok(&self.submissions), Err)
    }

    fn fail(&mut self, error: Error) {
        self.failure.get_or_insert(error);
    }

    fn keep<T: Send + Sync + 'static>(&mut self, resource: &Arc<T>) {
        self.kept.push(resource.clone());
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
    pub fn lend(&mut self, record: impl FnOnce(vk::CommandBuffer) -> Result<()>) {
        self.bound = draw::Bound::default();
        record(self.commands).unwrap_or_else(|error| self.fail(error));
    }
}
