//! Keeps the panel's figures true of the scene on screen.
//!
//! The panel is part of a frame, so it can only tell of earlier ones. Before the viewer rests, it
//! draws again if they were different.

use std::time::{Duration, Instant};

use crate::Stats;

/// Long enough for the frames of a drag to come first, which makes the extra one needless.
const DELAY: Duration = Duration::from_millis(100);
/// Memory settles a frame or two after the rest.
const MAX_EXTRA_FRAMES: u32 = 4;

#[derive(Default)]
pub(super) struct Figures {
    /// Of the scene that is open.
    frames: u64,
    /// The renderer counts them over all scenes.
    earlier_approximate_frames: u64,
    extra_frames: u32,
    extra_frame_at: Option<Instant>,
}

impl Figures {
    pub fn forget(&mut self) {
        *self = Self::default();
    }

    /// Whether the frame that starts `now` should wait for the earlier ones, which brings their times.
    pub fn need_finished_frames(&self, now: Instant) -> bool {
        self.frames < 2 || self.extra_frame_at.is_some_and(|at| at <= now)
    }

    /// What the frame that starts `now` may show, of the renderer's `stats`.
    pub fn for_frame(&mut self, now: Instant, stats: &Stats) -> Option<Stats> {
        let is_extra = self.extra_frame_at.take().is_some_and(|at| at <= now);
        self.extra_frames = if is_extra { self.extra_frames + 1 } else { 0 };
        if self.frames == 0 {
            self.earlier_approximate_frames = stats.approximate_frames;
            return None;
        }
        let approximate_frames = stats.approximate_frames.saturating_sub(self.earlier_approximate_frames);
        Some(Stats { approximate_frames, ..stats.clone() })
    }

    /// After a frame that showed `shown` and cost `stats`. Returns when to draw another, if at all.
    pub fn after_frame(&mut self, shown: Option<&Stats>, stats: &Stats) -> Option<Duration> {
        self.frames += 1;
        let counts = |stats: &Stats| [stats.draw_calls, stats.instances, stats.triangles, stats.memory];
        let is_due = shown.map(counts) != Some(counts(stats)) && self.extra_frames < MAX_EXTRA_FRAMES;
        self.extra_frame_at = is_due.then(|| Instant::now() + DELAY);
        is_due.then_some(DELAY)
    }
}
