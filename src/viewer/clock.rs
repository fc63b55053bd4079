//! The scene's time.

use std::time::Instant;

/// Seconds of scene time. It moves only in [`tick`](Self::tick), so a screenshot, a pause and the
/// panel all see the time of the frame on screen.
#[derive(Default)]
pub(super) struct Clock {
    pub paused: bool,
    seconds: f64,
    last_tick: Option<Instant>,
}

impl Clock {
    /// The scene's time, rounded to milliseconds so that it can be typed after `--time`.
    pub fn time(&self) -> f64 {
        (self.seconds * 1000.0).round() / 1000.0
    }

    pub fn set(&mut self, seconds: f64) {
        if seconds.is_finite() {
            (self.seconds, self.last_tick) = (seconds, None);
        }
    }

    /// Starts a frame. The clock does not advance while nothing in the scene moves. It starts again from 0 after a `lap`.
    pub fn tick(&mut self, now: Instant, scene_moves: bool, lap: Option<f64>) {
        let last_tick = self.last_tick.take();
        if scene_moves && !self.paused {
            self.seconds += last_tick.map_or(0.0, |last| (now - last).as_secs_f64());
            self.seconds =
                lap.filter(|&lap| self.seconds > lap).map_or(self.seconds, |lap| self.seconds % lap);
            self.last_tick = Some(now);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::time::Duration;

    #[test]
    fn time_does_not_jump_after_a_pause() {
        let (mut clock, start) = (Clock::default(), Instant::now());
        for (second, paused, expected) in
            [(0, false, 0.0), (2, false, 2.0), (3, true, 2.0), (60, false, 2.0), (61, false, 3.0)]
        {
            clock.paused = paused;
            clock.tick(start + Duration::from_secs(second), true, None);
            assert_eq!(clock.time(), expected, "at second {second}");
        }
    }
}
