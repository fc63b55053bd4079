//! Failures that tests inject, for the calling thread only.

use std::cell::Cell;

use ash::prelude::VkResult;
use ash::vk;

pub use super::call::Call;

thread_local! {
    static PLAN: Cell<Option<(Call, u32, vk::Result)>> = const { Cell::new(None) };
    static COUNTS: Cell<[u32; 5]> = const { Cell::new([0; 5]) };
    static SKIP_BARRIERS: Cell<bool> = const { Cell::new(false) };
    pub(super) static WANTS_STATISTICS: Cell<bool> = const { Cell::new(false) };
    static JOIN_BANDS: Cell<bool> = const { Cell::new(false) };
}

/// Lets `after` calls of this kind through, and answers the next with `result`.
pub fn plan(call: Call, after: u32, result: vk::Result) {
    PLAN.set(Some((call, after, result)));
}

/// Forgets the plan, and says whether its failure had happened.
pub fn happened() -> bool {
    PLAN.take().is_none()
}

/// How many calls of this kind the thread has made.
pub fn count(call: Call) -> u32 {
    COUNTS.get()[call as usize]
}

pub(super) fn planned(call: Call) -> VkResult<()> {
    let mut counts = COUNTS.get();
    counts[call as usize] += 1;
    COUNTS.set(counts);
    match PLAN.get() {
        Some((planned, after, result)) if planned == call => {
            PLAN.set(after.checked_sub(1).map(|after| (call, after, result)));
            if after == 0 { Err(result) } else { Ok(()) }
        }
        _ => Ok(()),
    }
}

/// Omits the barriers that change no image layout. Only synchronization validation can detect that.
pub fn skip_memory_barriers(skip: bool) {
    SKIP_BARRIERS.set(skip);
}

pub(super) fn skips_memory_barriers() -> bool {
    SKIP_BARRIERS.get()
}

/// Makes each compute pass a single dispatch, however much work it has.
pub fn join_bands(join: bool) {
    JOIN_BANDS.set(join);
}

pub fn joins_bands() -> bool {
    JOIN_BANDS.get()
}

/// Whether a test is gathering what the driver's compiler says of each shader.
pub(super) fn wants_statistics() -> bool {
    WANTS_STATISTICS.get()
}

/// Whether a test plans a failure or gathers statistics. It would miss the calls of other threads.
pub fn watches_this_thread() -> bool {
    PLAN.get().is_some() || wants_statistics()
}

/// A surface state that tests can fake.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Pretence {
    Lost,
    Minimised,
    OnlySrgb,
}

thread_local! {
    static PRETENCE: Cell<Option<Pretence>> = const { Cell::new(None) };
}

pub fn pretend(pretence: Option<Pretence>) {
    PRETENCE.set(pretence);
}

pub(super) fn pretended_capabilities(
    real: vk::SurfaceCapabilitiesKHR,
) -> VkResult<vk::SurfaceCapabilitiesKHR> {
    let none = vk::Extent2D::default();
    match PRETENCE.get() {
        Some(Pretence::Lost) => Err(vk::Result::ERROR_SURFACE_LOST_KHR),
        Some(Pretence::Minimised) => {
            Ok(real.current_extent(none).min_image_extent(none).max_image_extent(none))
        }
        _ => Ok(real),
    }
}

pub(super) fn pretended_formats(mut real: Vec<vk::SurfaceFormatKHR>) -> Vec<vk::SurfaceFormatKHR> {
    real.retain(|offer| {
        PRETENCE.get() != Some(Pretence::OnlySrgb) || super::choose::encodes_srgb(offer.format)
    });
    real
}
