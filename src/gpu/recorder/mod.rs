//! Records one frame's commands, and keeps what they use alive until the frame has finished.
//!
//! No command returns an error. As in Vulkan itself, a failure while recording is reported at the end.

mod copy;
mod draw;
mod pool;
mod state;
mod timer;
mod timing;

use std::ffi::CString;
use std::sync::Arc;

use ash::vk;

pub use state::{Attachment, Load, RasterState};

use super::descriptors::Resource;
use super::failure::Doing;
use super::{Barrier, Device, PipelineLayout};
use crate::{Error, Result};

/// The `unsafe` blocks of its methods all rest on the same facts: the command buffer is recording,
/// only this thread has it, and each object that a command names is in `kept`.
pub struct Recorder {
    /// The command buffer that is being recorded.
    commands: vk::CommandBuffer,
    /// `None` where the command buffers are the caller's.
    pool: Option<pool::CommandPool>,
    /// All layouts have the same push constants, so this one serves to push them for any pipeline.
    push_layout: Arc<PipelineLayout>,
    kept: Vec<Resource>,
    timer: timer::Timer,
    open_labels: Vec<CString>,
    bound: state::Bound,
    failure: Option<Error>,
    pub draw_calls: u64,
    pub triangles: u64,
    device: Arc<Device>,
}

impl Recorder {
    pub(super) fn new(device: &Arc<Device>, name: &str) -> Result<Self> {
        Ok(Self { pool: Some(pool::CommandPool::new(device, name)?), ..Self::without_pool(device, name)? })
    }

    /// A recorder for the caller's command buffers. See [`begin_in`](Self::begin_in).
    pub fn without_pool(device: &Arc<Device>, name: &str) -> Result<Self> {
        Ok(Self {
            commands: vk::CommandBuffer::null(),
            pool: None,
            push_layout: PipelineLayout::new(device, Vec::new())?,
            kept: Vec::new(),
            timer: timer::Timer::new(device, name)?,
            open_labels: Vec::new(),
            bound: state::Bound::default(),
            failure: None,
            draw_calls: 0,
            triangles: 0,
            device: device.clone(),
        })
    }

    fn raw(&self) -> &ash::Device {
        &self.device.raw
    }

    /// Releases the resources that the last frame used. That frame must not be in flight.
    pub fn release(&mut self) -> Result<()> {
        self.pool.as_mut().map_or(Ok(()), pool::CommandPool::reset)?;
        self.kept.clear();
        self.bound = state::Bound::default();
        Ok(())
    }

    /// Begins a frame. Call [`release`](Self::release) first.
    pub(super) fn begin(&mut self, timed: bool) -> Result<()> {
        let commands = self.pool.as_mut().expect("it was made with a pool").begin()?;
        self.begin_in(commands, timed);
        Ok(())
    }

    /// Begins a frame in a command buffer that is already recording.
    pub fn begin_in(&mut self, commands: vk::CommandBuffer, timed: bool) {
        self.timer.reset(timed);
        (self.commands, self.draw_calls, self.triangles, self.failure) = (commands, 0, 0, None);
    }

    /// Puts the commands that follow in a new submission, unless the caller does the submitting. Long work is
    /// split in this way because the driver's watchdog times each submission.
    pub fn start_submission(&mut self) {
        match self.pool.as_mut().map(pool::CommandPool::begin) {
            Some(Ok(next)) => {
                self.close_labels();
                self.end_command_buffer();
                (self.commands, self.bound) = (next, state::Bound::default());
                self.reopen_labels();
            }
            Some(Err(error)) => self.fail(error),
            None => {}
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
        self.failure.take().map_or(Ok(self.pool.as_ref().map_or(&[], |pool| &pool.submissions)), Err)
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
    #[cfg(feature = "viewer")]
    pub fn with_command_buffer(&mut self, record: impl FnOnce(vk::CommandBuffer) -> Result<()>) {
        self.bound = state::Bound::default();
        record(self.commands).unwrap_or_else(|error| self.fail(error));
    }
}
