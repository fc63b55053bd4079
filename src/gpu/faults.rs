//! Failures that tests inject, for the calling thread only.

use std::cell::Cell;

use ash::prelude::VkResult;
use ash::vk;

pub use super::failure::Call;

thread_local! {
    static PLAN: Cell<Option<(Call, u32, vk::Result)>> = const { Cell::new(None) };
    static SKIP_BARRIERS: Cell<bool> = const { Cell::new(false) };
}

/// Lets `after` calls of this kind through, and answers the next with `result`.
pub fn plan(call: Call, after: u32, result: vk::Result) {
    PLAN.set(Some((call, after, result)));
}

/// Forgets the plan, and says whether its failure had happened.
pub fn happened() -> bool {
    PLAN.take().is_none()
}

pub(super) fn planned(call: Call) -> VkResult<()> {
    match PLAN.get() {
        Some((planned, after, result)) if planned == call => {
            PLAN.set(after.checked_sub(1).map(|after| (call, after, result)));
            if after == 0 { Err(result) } else { Ok(()) }
        }
        _ => Ok(()),
    }
}

/// Leaves out the barriers that change no image's layout, which only synchronization validation
/// can miss.
pub fn skip_memory_barriers(skip: bool) {
    SKIP_BARRIERS.set(skip);
}

pub(super) fn skips_memory_barriers() -> bool {
    SKIP_BARRIERS.get()
}
