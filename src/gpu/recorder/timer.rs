//! The timestamp queries of one frame.

use std::sync::Arc;

use ash::vk;

use crate::Result;
use crate::gpu::Device;
use crate::gpu::owned::Owned;

/// Passes beyond this number are not timed.
pub(super) const TIMED_PASSES: u32 = 256;

pub(super) struct Timer {
    /// Two timestamps for each pass. `None` if the queue does not support timestamps.
    pub queries: Option<Owned<vk::QueryPool>>,
    pub passes: Vec<&'static str>,
    pub valid_bits: u32,
    pub running: bool,
}

impl Timer {
    pub fn new(device: &Arc<Device>, name: &str) -> Result<Self> {
        let valid_bits = device.capabilities.queue_families[device.queue_family as usize].timestamp_bits;
        let info = vk::QueryPoolCreateInfo::default()
            .query_type(vk::QueryType::TIMESTAMP)
            .query_count(2 * TIMED_PASSES);
        // SAFETY: the description is complete.
        let create = || Owned::new(device, name, |raw| unsafe { raw.create_query_pool(&info, None) });
        Ok(Self {
            queries: (valid_bits > 0).then(create).transpose()?,
            passes: Vec::new(),
            valid_bits,
            running: false,
        })
    }

    pub fn reset(&mut self, running: bool) {
        self.running = running;
        if let Some(queries) = &self.queries {
            // SAFETY: the frame is not in flight.
            unsafe { queries.device.raw.reset_query_pool(queries.handle, 0, 2 * TIMED_PASSES) };
        }
        self.passes.clear();
    }
}
