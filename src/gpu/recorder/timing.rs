//! Names and times the passes of a frame.

use std::ffi::{CStr, CString};

use ash::vk;

use super::Recorder;
use super::timer::TIMED_PASSES;

impl Recorder {
    /// Groups the commands up to [`end_label`](Self::end_label) under a name, for debuggers.
    pub fn begin_label(&mut self, name: &str) {
        let name = CString::new(name).unwrap_or_default();
        self.open_label(&name);
        self.open_labels.push(name);
    }

    pub fn end_label(&mut self) {
        self.open_labels.pop();
        self.close_label();
    }

    /// Ends all open labels, so that they are balanced within each command buffer.
    pub(super) fn close_labels(&self) {
        self.open_labels.iter().for_each(|_| self.close_label());
    }

    pub(super) fn reopen_labels(&self) {
        self.open_labels.iter().for_each(|name| self.open_label(name));
    }

    fn open_label(&self, name: &CStr) {
        let label = vk::DebugUtilsLabelEXT::default().label_name(name);
        if let Some(debug_utils) = &self.device.debug_utils {
            let _lock = crate::gpu::loader::lock_for_lookup();
            // SAFETY: see `Recorder`.
            unsafe { debug_utils.cmd_begin_debug_utils_label(self.commands, &label) };
        }
    }

    fn close_label(&self) {
        if let Some(debug_utils) = &self.device.debug_utils {
            let _lock = crate::gpu::loader::lock_for_lookup();
            // SAFETY: see `Recorder`; a label is open.
            unsafe { debug_utils.cmd_end_debug_utils_label(self.commands) };
        }
    }

    /// As [`begin_label`](Self::begin_label), and timed. Passes do not nest.
    pub fn begin_pass(&mut self, name: &'static str) {
        self.timer.running &= self.timer.passes.len() < TIMED_PASSES as usize;
        self.write_timestamp(2 * self.timer.passes.len());
        self.timer.passes.extend(self.timer.running.then_some(name));
        self.begin_label(name);
    }

    pub fn end_pass(&mut self) {
        self.end_label();
        self.write_timestamp((2 * self.timer.passes.len()).saturating_sub(1));
    }

    fn write_timestamp(&self, query: usize) {
        if let Some(queries) = self.timer.queries.as_ref().filter(|_| self.timer.running) {
            let after = vk::PipelineStageFlags2::ALL_COMMANDS;
            // SAFETY: see `Recorder`; each query was reset and is written once.
            unsafe { self.raw().cmd_write_timestamp2(self.commands, after, queries.handle, query as u32) };
        }
    }

    /// The milliseconds of a finished frame's passes, if it was timed. Passes with the same name are summed.
    pub fn pass_times(&self) -> Option<Vec<(&'static str, f64)>> {
        let mut times: Vec<(&str, f64)> = Vec::new();
        let mut ticks = vec![0_u64; 2 * self.timer.passes.len()];
        let queries = self.timer.queries.as_ref().filter(|_| !ticks.is_empty())?;
        // SAFETY: these queries were written by a frame that has finished.
        unsafe {
            self.raw().get_query_pool_results(queries.handle, 0, &mut ticks, vk::QueryResultFlags::TYPE_64)
        }
        .ok()?;
        let milliseconds_per_tick = f64::from(self.device.capabilities.nanoseconds_per_tick) / 1e6;
        for (&name, [start, end]) in self.timer.passes.iter().zip(ticks.as_chunks().0) {
            // Timestamps wrap around after `valid_bits` bits.
            let unused_bits = 64 - self.timer.valid_bits;
            let elapsed = ((end.wrapping_sub(*start) << unused_bits) as i64 >> unused_bits).max(0) as f64
                * milliseconds_per_tick;
            match times.iter_mut().find(|(known, _)| *known == name) {
                Some((_, total)) => *total += elapsed,
                None => times.push((name, elapsed)),
            }
        }
        Some(times)
    }
}
