//! Decides which thread draws a view, and which of their frames is shown.
//!
//! A scene that is quick enough is only ever drawn finely. A slow one is drafted while it changes, and drawn finely once it
//! has rested. A fine frame cannot be stopped halfway, so the drafts have a thread and a device of their own.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use winit::event_loop::EventLoopProxy;

use super::draft::Drafts;
use super::fine::Fine;
use super::view::{DRAG_FRAME, PLAY_FRAME, View};
use super::worker::{Job, Order, Worker};
use crate::viewer::message::{Drawn, Message};
use crate::{Options, Result};

/// A slow scene is drawn finely once it has not changed for this long.
const REST: Duration = Duration::from_millis(200);
/// A wait is worth a word after this long.
const NOTICEABLE: Duration = Duration::from_millis(400);

/// Why the view changes.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::viewer) enum Pace {
    Input,
    /// The scene's time is running.
    Playing,
}

pub(in crate::viewer) struct Pictures {
    fine: Worker,
    drafts: Option<Worker>,
    options: Options,
    messages: EventLoopProxy<Message>,
    /// The latest view, and when it came.
    wanted: Option<(Order, Instant)>,
    /// Every frame is to be fine, and drawn anew even if nothing has changed.
    counts_frames: bool,
    is_slow: bool,
    /// Whether the drafts' pipelines for this scene have been asked for.
    has_drafted: bool,
    /// What the fine thread is working on or has finished.
    fine_order: Option<(u64, Option<[f32; 2]>)>,
    /// The view on screen, whether it is fine, and whether it is final.
    shown: (u64, bool, bool),
    progress: [u32; 2],
    /// Since when a frame has been awaited.
    waiting_since: Instant,
}

impl Pictures {
    pub fn new(options: &Options, messages: EventLoopProxy<Message>, counts_frames: bool) -> Self {
        let mut fine = Fine::default();
        Self {
            fine: Worker::start(options.clone(), 10, messages.clone(), move |easel, order| {
                fine.draw(easel, order)
            }),
            drafts: None,
            options: options.clone(),
            messages,
            wanted: None,
            counts_frames,
            is_slow: false,
            has_drafted: false,
            fine_order: None,
            shown: (0, true, true),
            progress: [1; 2],
            waiting_since: Instant::now(),
        }
    }

    /// Starts again on new devices, after one was lost. News from the old threads may still be on its way.
    pub fn restart(&mut self) {
        let mut new = Self::new(&self.options, self.messages.clone(), self.counts_frames);
        new.wanted.clone_from(&self.wanted);
        let _lost_with_the_device = std::mem::replace(self, new).close();
    }

    /// Whether `thread` is one of the present drawing threads.
    pub fn has_thread(&self, thread: std::thread::ThreadId) -> bool {
        self.drafts.iter().chain([&self.fine]).any(|worker| worker.thread_id() == thread)
    }

    /// Called when another scene has been loaded.
    pub fn forget_scene(&mut self) {
        (self.is_slow, self.has_drafted) = (false, false);
    }

    /// Asks for `view`, and for the explanation of the point `picked`. Returns whether the view is a new one.
    pub fn want(&mut self, view: View, picked: Option<[f32; 2]>, pace: Pace) -> bool {
        if let Some((order, _)) =
            self.wanted.as_mut().filter(|(order, _)| *order.view == view && !self.counts_frames)
        {
            order.picked = picked;
            return false;
        }
        let now = Instant::now();
        if !self.is_behind() {
            self.waiting_since = now;
        }
        let (number, budget) =
            (self.wanted_number() + 1, if pace == Pace::Playing { PLAY_FRAME } else { DRAG_FRAME });
        let order = Order { number, view: view.into(), picked, budget };
        if self.is_slow {
            self.draft(order.clone());
            self.fine_order.take().inspect(|_| self.fine.give(Job::Stop));
        }
        self.wanted = Some((order, now));
        true
    }

    /// Gives the fine thread the latest view once that is due. Returns when to call again.
    pub fn tend(&mut self, is_moving: bool) -> Option<Instant> {
        let (order, since) = self.wanted.as_ref()?;
        if self.fine_order == Some((order.number, order.picked)) || (self.is_slow && is_moving) {
            return None;
        } else if self.is_slow && since.elapsed() < REST {
            return Some(*since + REST);
        }
        self.fine_order = Some((order.number, order.picked));
        self.fine.give(Job::Draw(order.clone()));
        None
    }

    /// Returns whether the frame is better than the one on screen, and so is to be shown.
    pub fn receive(&mut self, drawn: &Drawn) -> bool {
        let is_better = (drawn.view, !drawn.is_draft) >= (self.shown.0, self.shown.1);
        if is_better {
            let is_final = drawn.is_last && !drawn.is_draft;
            (self.shown, self.progress) = ((drawn.view, !drawn.is_draft, is_final), drawn.progress);
            self.waiting_since = Instant::now();
        }
        if !drawn.is_draft {
            self.is_slow = drawn.is_slow && !self.counts_frames;
        }
        // The first draft compiles its pipelines, which should happen before the user waits for one.
        let is_due =
            self.is_slow && (self.is_behind() || drawn.is_last && !self.has_drafted) && !drawn.is_draft;
        if let Some((order, _)) = self.wanted.clone().filter(|_| is_due) {
            self.draft(order);
        }
        is_better
    }

    fn draft(&mut self, order: Order) {
        let start = || {
            let (options, mut drafts) =
                (Options { is_for_drafts: true, ..self.options.clone() }, Drafts::default());
            Worker::start(options, 3, self.messages.clone(), move |easel, order| drafts.draw(easel, order))
        };
        self.drafts.get_or_insert_with(start).give(Job::Draw(order));
        self.has_drafted = true;
    }

    pub fn wanted_number(&self) -> u64 {
        self.wanted.as_ref().map_or(0, |(order, _)| order.number)
    }

    /// Whether the latest view has had no frame yet.
    pub fn is_behind(&self) -> bool {
        self.shown.0 < self.wanted_number()
    }

    pub fn is_final(&self) -> bool {
        !self.is_behind() && self.shown.2
    }

    pub fn shows_draft(&self) -> bool {
        !self.shown.1
    }

    /// What the picture is waiting for, once that is worth a word.
    pub fn awaited(&self) -> Option<String> {
        let [done, count] = self.progress;
        let is_compiling = self.fine.is_compiling() || self.drafts.as_ref().is_some_and(Worker::is_compiling);
        match self.waiting_since.elapsed() > NOTICEABLE {
            _ if self.is_final() => None,
            true if is_compiling => Some("Compiling shaders…".to_owned()),
            _ if !self.is_behind() && count > 1 => Some(format!("Refining the picture: {done} of {count}")),
            true => Some("Drawing the picture…".to_owned()),
            false => None,
        }
    }

    /// Saves `view` under a free name that begins with `stem`.
    pub fn save_screenshot(&self, view: View, stem: PathBuf) {
        self.fine.give(Job::Screenshot(view.into(), stem));
    }

    /// Frees the renderers, and reports what validation said meanwhile. The last to close leaves its pipeline cache on disk.
    pub fn close(self) -> Result<()> {
        self.fine.give(Job::Stop);
        self.drafts.map_or(Ok(()), Worker::close).and(self.fine.close())
    }
}
