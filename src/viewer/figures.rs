//! Keeps the panel's figures true of the scene on screen.
//!
//! The panel is part of a frame, so it can only tell of earlier ones. Before the viewer rests, it
//! draws again if they were different.

use std::time::{Duration, Instant};

use crate::Stats;

/// The wait before an extra frame. During a drag the next frame comes sooner, and makes the extra one needless.
const DELAY: Duration = Duration::from_millis(100);
/// The memory figures settle a frame or two later than the others.
const MAX_EXTRA_FRAMES: u32 = 4;

#[derive(Default)]
pub(super) struct Figures {
    /// The number of frames drawn of the scene that is open.
    frames: u64,
    /// The renderer's count of approximate frames before this scene, since it counts them over all scenes.
    earlier_approximate_frames: u64,
    extra_frames: u32,
    extra_frame_at: Option<Instant>,
}

impl Figures {
    pub fn forget(&mut self) {
        *self = Self::default();
    }

    /// Whether the frame that starts `now` should wait for the earlier frames, so that their timings are known.
    pub fn need_finished_frames(&self, now: Instant) -> bool {
        self.frames < 2 || self.extra_frame_at.is_some_and(|at| at <= now)
    }

    /// The part of the renderer's `stats` that the frame starting `now` may show.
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

    /// Called after a frame that displayed `shown` and measured `stats`. Returns when to draw another, if at all.
    pub fn after_frame(&mut self, shown: Option<&Stats>, stats: &Stats) -> Option<Duration> {
        self.frames += 1;
        let counts = |stats: &Stats| [stats.draw_calls, stats.instances, stats.triangles, stats.memory];
        let is_due = shown.map(counts) != Some(counts(stats)) && self.extra_frames < MAX_EXTRA_FRAMES;
        self.extra_frame_at = is_due.then(|| Instant::now() + DELAY);
        is_due.then_some(DELAY)
    }
}
