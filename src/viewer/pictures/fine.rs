//! Draws the picture that `render` gives: a preview first, and then each refinement of it.

use std::sync::Arc;
use std::time::Instant;

use super::inspection;
use super::view::{DRAG_FRAME, View};
use super::worker::{Easel, Order, interrupted};
use crate::viewer::message::{Drawn, Message, is_survivable};
use crate::{Error, Image, Result};

#[derive(Default)]
pub(super) struct Fine {
    /// The latest view that could be drawn.
    last_good: Option<Arc<View>>,
    /// The number of the view whose last frame has been sent.
    finished: Option<u64>,
    /// How many previews in a row were too slow to follow a drag. One alone may have had to compile or upload.
    slow_previews: u32,
}

impl Fine {
    pub fn draw(&mut self, easel: &mut Easel, order: &Order) -> Result<()> {
        if self.finished != Some(order.number) {
            let is_inspected = order.view.is_inspected();
            match self.refine(easel, order, is_inspected) {
                Err(error) if is_inspected && is_survivable(&error) => match self.refine(easel, order, false)
                {
                    Ok(()) => easel.send(Message::NotInspected(error)),
                    Err(error) => return self.stand_in(easel, order, error),
                },
                Err(error) => return self.stand_in(easel, order, error),
                Ok(()) => {}
            }
            self.finished = Some(order.number);
        }
        match order.picked.map(|place| inspection::explain(&mut easel.renderer, &order.view, place)) {
            Some(Ok(explanation)) => easel.send(Message::Explained(order.number, explanation.into())),
            Some(Err(error)) if is_survivable(&error) => easel.send(Message::NotInspected(error)),
            Some(Err(error)) => return Err(error),
            None => {}
        }
        Ok(())
    }

    fn refine(&mut self, easel: &mut Easel, order: &Order, is_inspected: bool) -> Result<()> {
        let (view, request) = (&order.view, order.view.request(&order.view.scene));
        let (mut step, count) = (0, request.subframe.count);
        loop {
            let start = Instant::now();
            let (image, legend, is_whole) = match is_inspected {
                true => inspection::draw(&mut easel.renderer, view, step == 0)
                    .map(|it| (it.0, it.1, step > 0 || count == 1))?,
                false => easel.renderer.refine(request, step == 0).map(|it| (it.0, String::new(), it.1))?,
            };
            if step == 0 {
                self.slow_previews =
                    if start.elapsed() > DRAG_FRAME { self.slow_previews.saturating_add(1) } else { 0 };
            }
            // A first slow preview is drawn again, to learn whether the scene itself is slow.
            let is_timed_again = step == 0 && self.slow_previews == 1;
            let is_last = is_whole && !is_timed_again;
            self.last_good = Some(view.clone());
            let drawn = Drawn {
                is_last,
                legend,
                progress: [step.min(count), count],
                ..self.frame(easel, order, Some(image))
            };
            easel.send(Message::Drawn(drawn.into()));
            if is_last {
                return Ok(());
            } else if easel.is_interrupted() {
                return Err(interrupted());
            }
            step += u32::from(!is_timed_again);
        }
    }

    /// Reports `error` with the last good scene, seen from the present camera.
    fn stand_in(&self, easel: &mut Easel, order: &Order, error: Error) -> Result<()> {
        if !is_survivable(&error) {
            return Err(error);
        }
        let image = self.last_good.as_ref().map(|good| {
            let mut scene = good.scene.clone();
            scene.camera.clone_from(&order.view.scene.camera);
            easel.renderer.refine(order.view.request(&scene), true)
        });
        let image = match image {
            Some(Err(error)) if !is_survivable(&error) => return Err(error),
            image => image.and_then(Result::ok).map(|(image, _)| image),
        };
        easel.send(Message::Drawn(Drawn { error: Some(error), ..self.frame(easel, order, image) }.into()));
        Ok(())
    }

    fn frame(&self, easel: &Easel, order: &Order, image: Option<Image>) -> Drawn {
        Drawn {
            view: order.number,
            is_draft: false,
            is_last: true,
            progress: [1; 2],
            is_slow: self.slow_previews > 1,
            image,
            error: None,
            legend: String::new(),
            stats: easel.renderer.stats().clone(),
        }
    }
}
