//! Draws coarse pictures, with as many pixels as there is time for.

use std::time::{Duration, Instant};

use super::inspection;
use super::view::View;
use super::worker::{Easel, Order};
use crate::viewer::message::{Drawn, Message, is_survivable};
use crate::{Result, Scene, Stats, Transparency};

/// By how much a draft divides the picture's sides. Each step about halves the pixels.
const DIVISORS: [f32; 8] = [1.0, 1.4, 2.0, 2.8, 4.0, 5.6, 8.0, 11.0];

pub(super) struct Drafts {
    /// An index into [`DIVISORS`].
    step: usize,
    /// The time of the last frame, if it was drawn at this step.
    last_time: Option<Duration>,
}

impl Default for Drafts {
    fn default() -> Self {
        Self { step: 3, last_time: None }
    }
}

impl Drafts {
    pub fn draw(&mut self, easel: &mut Easel, order: &Order) -> Result<()> {
        let (start, view, divisor) = (Instant::now(), &order.view, DIVISORS[self.step]);
        let draft = View {
            scene: simplified(&view.scene, divisor),
            size: view.size.map(|side| (side as f32 / divisor).ceil() as u32),
            other: view.other.as_ref().map(|(scene, split)| (simplified(scene, divisor), *split)),
            ..**view
        };
        let drawn = match view.is_inspected() {
            true => inspection::draw(&mut easel.renderer, &draft, true),
            false => easel
                .renderer
                .refine(draft.request(&draft.scene), true)
                .map(|(image, _)| (image, String::new())),
        };
        let (image, legend, error) = match drawn {
            Ok((image, legend)) => (Some(image), legend, None),
            Err(error) if is_survivable(&error) => (None, String::new(), Some(error)),
            Err(error) => return Err(error),
        };
        let Stats { cpu_ms, passes, .. } = easel.renderer.stats();
        log::debug!(
            "a draft of {:?} took {:.1?}: the host {cpu_ms:.1} ms, and {passes:.1?}",
            draft.size,
            start.elapsed()
        );
        self.adapt(start.elapsed(), order.budget);
        let (view, stats) = (order.number, easel.renderer.stats().clone());
        let drawn = Drawn {
            view,
            is_draft: true,
            is_last: true,
            progress: [1; 2],
            is_slow: true,
            image,
            error,
            legend,
            stats,
        };
        easel.send(Message::Drawn(drawn.into()));
        Ok(())
    }

    /// Goes by the faster of two frames, since one may have had to compile or allocate.
    fn adapt(&mut self, time: Duration, budget: Duration) {
        let Some(earlier) = self.last_time.replace(time) else { return };
        let load = time.min(earlier).as_secs_f32() / budget.as_secs_f32();
        let step = match load {
            1.0.. => (self.step + load.log2() as usize + 1).min(DIVISORS.len() - 1),
            ..0.55 => self.step.saturating_sub(1),
            _ => self.step,
        };
        if step != self.step {
            *self = Self { step, last_time: None };
        }
    }
}

/// `scene` without MSAA, ray tracing and what needs several frames.
fn simplified(scene: &Scene, divisor: f32) -> Scene {
    let mut draft = Scene::clone(scene).with_samples(1).with_quality(1);
    draft.environment.iter_mut().for_each(|environment| environment.occlusion = false);
    if draft.transparency == Transparency::Exact {
        draft.transparency = Transparency::Sorted;
    }
    for target in &mut draft.targets {
        (target.size, target.samples) = (target.size.map(|side| (side as f32 / divisor).ceil() as u32), None);
    }
    draft.tracks.retain(|track| track.steps().last().is_none_or(|key| key != "quality" && key != "samples"));
    draft
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn drafts_settle_at_a_size_that_fits_the_budget_despite_a_stall() {
        let budget = Duration::from_millis(40);
        for (full_size_ms, expected) in [(10.0, 1.0), (70.0, 1.4), (1000.0, 5.6), (1e6, 11.0)] {
            let mut drafts = Drafts::default();
            let steps = (0..30).map(|frame| {
                let ms = if frame == 20 { 3000.0 } else { full_size_ms / DIVISORS[drafts.step].powi(2) };
                drafts.adapt(Duration::from_secs_f32(ms / 1000.0), budget);
                DIVISORS[drafts.step]
            });
            assert_eq!(Vec::from_iter(steps)[10..], [expected; 20], "{full_size_ms}");
        }
    }
}
