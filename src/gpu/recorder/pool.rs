//! The command buffers of one of fogbank's own frames.

use std::sync::Arc;

use ash::vk;

use crate::Result;
use crate::gpu::Device;
use crate::gpu::failure::Doing;
use crate::gpu::owned::Owned;

pub(super) struct CommandPool {
    /// This frame's command buffers, in order. Each is submitted separately.
    pub submissions: Vec<vk::CommandBuffer>,
    unused: Vec<vk::CommandBuffer>,
    owned: Owned<vk::CommandPool>,
}

impl CommandPool {
    pub fn new(device: &Arc<Device>, name: &str) -> Result<Self> {
        let info = vk::CommandPoolCreateInfo::default()
            .queue_family_index(device.queue_family)
            .flags(vk::CommandPoolCreateFlags::TRANSIENT);
        // SAFETY: the family is the device's own.
        let owned = Owned::new(device, name, |raw| unsafe { raw.create_command_pool(&info, None) })?;
        Ok(Self { submissions: Vec::new(), unused: Vec::new(), owned })
    }

    /// Recycles the command buffers. The frame must not be in flight.
    pub fn reset(&mut self) -> Result<()> {
        // SAFETY: the device is not running these commands.
        unsafe { self.owned.device.raw.reset_command_pool(self.owned.handle, Default::default()) }
            .doing("reset a command pool")?;
        self.unused.append(&mut self.submissions);
        Ok(())
    }

    /// Begins the command buffer of another submission.
    pub fn begin(&mut self) -> Result<vk::CommandBuffer> {
        let raw = &self.owned.device.raw;
        if self.unused.is_empty() {
            let info = vk::CommandBufferAllocateInfo::default()
                .command_pool(self.owned.handle)
                .command_buffer_count(1);
            // SAFETY: only this thread has the pool; destroying it frees the buffer.
            self.unused =
                unsafe { raw.allocate_command_buffers(&info) }.doing("allocate a command buffer")?;
        }
        let commands = self.unused.pop().expect("just filled");
        self.submissions.push(commands);
        let info = vk::CommandBufferBeginInfo::default().flags(vk::CommandBufferUsageFlags::ONE_TIME_SUBMIT);
        // SAFETY: the buffer is new, or `reset` has reset it.
        unsafe { raw.begin_command_buffer(commands, &info) }.doing("begin a frame")?;
        Ok(commands)
    }
}
