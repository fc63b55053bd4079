//! A drawing thread, and its orders.

use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};
use std::sync::{Arc, mpsc};
use std::thread::JoinHandle;
use std::time::Duration;

use winit::event_loop::EventLoopProxy;

use super::view::View;
use crate::viewer::document::unused_path;
use crate::viewer::message::{Message, is_survivable};
use crate::{Error, ErrorKind, Options, Renderer, Result};

/// A view to draw. A later order replaces one that has not been finished.
#[derive(Clone)]
pub(super) struct Order {
    pub number: u64,
    pub view: Arc<View>,
    /// The point to explain, in fractions of the picture's size.
    pub picked: Option<[f32; 2]>,
    /// The time that a draft may take.
    pub budget: Duration,
}

pub(super) enum Job {
    Draw(Order),
    /// Gives up the present order.
    Stop,
    /// Saves the view's scene at the window's size, under a free name that begins with this path.
    Screenshot(Arc<View>, PathBuf),
}

/// What a thread draws with.
pub(super) struct Easel {
    pub renderer: Renderer,
    messages: EventLoopProxy<Message>,
    waiting_jobs: Arc<AtomicU32>,
    is_compiling: Arc<AtomicBool>,
}

impl Easel {
    pub fn send(&self, message: Message) {
        self.is_compiling.store(false, Relaxed);
        // Sending fails only after the window has closed.
        self.messages.send_event(message).ok();
    }

    /// Whether the present order should make way for another job.
    pub fn is_interrupted(&self) -> bool {
        self.waiting_jobs.load(Relaxed) > 0
    }

    fn work(
        &mut self,
        jobs: &mpsc::Receiver<Job>,
        mut draw: impl FnMut(&mut Self, &Order) -> Result<()>,
    ) -> Result<()> {
        let mut order = None;
        while let Ok(first) = jobs.recv() {
            for job in [first].into_iter().chain(jobs.try_iter()) {
                self.waiting_jobs.fetch_sub(1, Relaxed);
                match job {
                    Job::Draw(new) => order = Some(new),
                    Job::Stop => order = None,
                    Job::Screenshot(view, stem) => self.save_screenshot(&view, &stem)?,
                }
            }
            let waiting_jobs = self.waiting_jobs.clone();
            self.renderer.on_progress(move |done, count| {
                match done < count && waiting_jobs.load(Relaxed) > 0 {
                    true => ControlFlow::Break(()),
                    false => ControlFlow::Continue(()),
                }
            });
            match order.as_ref().map_or(Ok(()), |order| draw(self, order)) {
                Ok(()) => order = None,
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                Err(error) => return Err(error),
            }
        }
        Ok(())
    }

    fn save_screenshot(&mut self, view: &View, stem: &std::path::Path) -> Result<()> {
        self.renderer.on_progress(|_, _| ControlFlow::Continue(()));
        let saved = self.renderer.render(&view.scene, view.window_size, view.time).and_then(|picture| {
            let path = unused_path(stem, "png");
            picture.save(&path).map(|()| format!("Saved {}", path.display()))
        });
        match saved {
            Err(error) if !is_survivable(&error) => return Err(error),
            saved => self.send(Message::Saved(saved)),
        }
        Ok(())
    }
}

pub(super) fn interrupted() -> Error {
    Error::new(ErrorKind::Interrupted, "a later job has come")
}

pub(super) struct Worker {
    jobs: mpsc::Sender<Job>,
    thread: JoinHandle<Result<()>>,
    waiting_jobs: Arc<AtomicU32>,
    is_compiling: Arc<AtomicBool>,
}

impl Worker {
    /// The thread and its driver's threads yield to those with a lower `niceness`.
    pub fn start(
        options: Options,
        niceness: i32,
        messages: EventLoopProxy<Message>,
        draw: impl FnMut(&mut Easel, &Order) -> Result<()> + Send + 'static,
    ) -> Self {
        let ((jobs, inbox), (waiting_jobs, is_compiling)) =
            (mpsc::channel(), <(Arc<AtomicU32>, Arc<AtomicBool>)>::default());
        let flags = (waiting_jobs.clone(), is_compiling.clone());
        let thread = std::thread::spawn(move || {
            lower_priority(niceness);
            let outcome = Renderer::new(&options).and_then(|mut renderer| {
                renderer.report_compiles_to(flags.1.clone());
                let mut easel = Easel {
                    renderer,
                    messages: messages.clone(),
                    waiting_jobs: flags.0,
                    is_compiling: flags.1,
                };
                easel.work(&inbox, draw).and_then(|()| easel.renderer.close())
            });
            outcome.inspect_err(|error| {
                _ = messages.send_event(Message::Failed(std::thread::current().id(), error.clone()))
            })
        });
        Self { jobs, thread, waiting_jobs, is_compiling }
    }

    pub fn give(&self, job: Job) {
        self.waiting_jobs.fetch_add(1, Relaxed);
        // A thread that has ended has said why.
        self.jobs.send(job).ok();
    }

    pub fn thread_id(&self) -> std::thread::ThreadId {
        self.thread.thread().id()
    }

    pub fn is_compiling(&self) -> bool {
        self.is_compiling.load(Relaxed)
    }

    /// Waits for the present frame and any screenshots, and reports what validation said as the renderer was freed.
    pub fn close(self) -> Result<()> {
        self.give(Job::Stop);
        drop(self.jobs);
        self.thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    }
}

/// On Linux a thread has a priority of its own, which the threads that a CPU driver starts from it inherit.
#[cfg(target_os = "linux")]
fn lower_priority(niceness: i32) {
    // SAFETY: the call takes no pointer, and does nothing if it fails.
    unsafe { libc::nice(niceness) };
}

#[cfg(not(target_os = "linux"))]
fn lower_priority(_: i32) {}
