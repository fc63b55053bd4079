//! The frame loop: wait for a free slot, prepare, record, submit. Start reading at [`FrameLoop::run`].

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::blank::BlankWarnings;
use super::post::Destination;
use super::prepare::{PreparedFrame, Preparer};
use super::snapshot::{Delivery, PreparedScene, Request};
use super::subframes::{self, ProgressCallback, Refinement};
use super::window::WindowOutput;
use super::{Options, Stats, record};
use crate::gpu::{Device, FRAMES_IN_FLIGHT, Frames, Recorder};
use crate::{Error, Image, Result};

/// Whether a frame in a window is followed by another.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Pace {
    /// The frame may stay on the screen, so the caller must learn now if its fragment buffer overflowed.
    Still,
    /// The next frame follows at once, and the host prepares it while the device draws this one.
    Animated,
}

/// A picture whose readback is in flight. It must be taken before two more frames start.
pub struct PendingImage<'a> {
    pub request: Request<'a>,
    slot: usize,
    pub frame: PreparedFrame,
}

pub struct FrameLoop {
    /// This field drops first, because dropping it waits for the device.
    pub(super) frames: Frames,
    pub(super) window: Option<WindowOutput>,
    pub(super) preparer: Preparer,
    /// For each frame in flight, true if it will not be drawn again should its fragment buffer overflow.
    is_final: [bool; FRAMES_IN_FLIGHT],
    pub(super) blank: BlankWarnings,
    pub(super) on_progress: Option<ProgressCallback>,
    pub(super) refinement: Refinement,
    pub stats: Stats,
    pub device: Arc<Device>,
}

impl FrameLoop {
    pub fn new(device: Arc<Device>, options: &Options, window: Option<WindowOutput>) -> Result<Self> {
        let (frames, preparer) = (Frames::new(&device)?, Preparer::new(&device, options.fragment_memory)?);
        Ok(Self {
            frames,
            window,
            preparer,
            is_final: Default::default(),
            blank: BlankWarnings::default(),
            on_progress: None,
            refinement: Refinement::default(),
            stats: Stats::default(),
            device,
        })
    }

    /// Runs one frame. Returns the frame, and whether it was presented to a window.
    fn run(&mut self, request: Request, delivery: Delivery) -> Result<(PreparedFrame, bool)> {
        let (slot, mut host_time) = (self.frames.current(), Duration::ZERO);
        // This part needs nothing from the device, which may still be drawing two earlier frames.
        let moment = timed(&mut host_time, || request.moment())?;
        let request = Request { scene: &moment, ..request };
        let scene = timed(&mut host_time, || PreparedScene::new(&self.device.capabilities, request))?;

        // Wait for the frame that last used this one's command buffers and memory.
        self.wait(slot)?;
        self.is_final[slot] =
            !matches!(delivery, Delivery::Host | Delivery::HostForWindow) && request.subframe.is_last();
        if !delivery.is_for_window() {
            // This frame overwrites the film, so a window must start its picture again.
            self.refinement = Refinement::default();
        }

        let mut steps = || {
            // 1. Prepare.
            self.frames.begin()?;
            timed(&mut host_time, || self.upload_large_textures(&scene))?;
            let frame =
                timed(&mut host_time, || self.preparer.prepare(&scene, delivery, slot, self.frames.arena()))?;

            // Acquire as late as possible. Without an image the frame still runs, for its uploads.
            let window = self.window.as_mut().filter(|_| matches!(delivery, Delivery::Window { .. }));
            let mut swapchain = window.and_then(|window| window.swapchain.as_mut());
            let acquired = swapchain.as_mut().map_or(Ok(None), |swapchain| swapchain.acquire(slot))?;

            // 2. Record.
            let window_image = acquired.as_ref().map(|image| &image.view);
            let recorder = self.frames.recorder();
            timed(&mut host_time, || record::frame(recorder, &frame, window_image));
            (self.stats.draw_calls, self.stats.triangles) = (recorder.draw_calls, recorder.triangles);

            // 3. Submit.
            self.frames.submit(acquired.as_ref())?;
            self.preparer.handed_over(slot);
            let shown =
                swapchain.zip(acquired).map_or(Ok(false), |(swapchain, image)| swapchain.present(image))?;
            self.stats.instances = frame.instances;
            Ok((frame, shown))
        };
        let outcome = steps().inspect_err(|error| self.recover(slot, error));
        self.stats.cpu_ms = host_time.as_secs_f64() * 1000.0;
        self.stats.count_resources(&self.device);
        // A picture that is read back is judged by its pixels.
        if outcome.is_ok() && self.stats.instances == 0 && self.is_final[slot] {
            self.blank.explain_empty_view(request.scene, request.size, request.time);
        }
        outcome
    }

    /// Uploads large textures in submissions of their own, so that their mip chains and staging buffers are
    /// never all in memory at once.
    fn upload_large_textures(&mut self, scene: &PreparedScene) -> Result<()> {
        while let Some(uploads) = self.preparer.stage_textures(scene)? {
            record::uploads(self.frames.recorder(), uploads);
            self.frames.flush()?;
            self.preparer.uploaded();
        }
        Ok(())
    }

    /// Recovers from a failed frame. Its uploads stay pending for the next frame.
    pub(super) fn recover(&mut self, slot: usize, error: &Error) {
        // This fails only if the device is lost, which the next call will find out.
        let _released_or_lost = self.frames.wait(slot);
        self.preparer.recover(error);
        self.window.iter_mut().for_each(|window| window.recover(error));
    }

    /// Waits for the frame in `slot`, and returns whether it had all its fragments.
    fn wait(&mut self, slot: usize) -> Result<bool> {
        self.frames.wait(slot)?;
        let complete = self.preparer.read_counters(slot)?;
        self.stats.approximate_frames += u64::from(!complete && self.is_final[slot]);
        self.stats.set_passes(&self.frames.pass_times);
        self.stats.count_resources(&self.device);
        Ok(complete)
    }

    pub fn finish(&mut self) -> Result<()> {
        let oldest = self.frames.current();
        (0..FRAMES_IN_FLIGHT).try_for_each(|age| self.wait((oldest + age) % FRAMES_IN_FLIGHT).map(drop))
    }

    /// Draws all of a picture's subframes but the last, and returns the request for that one.
    fn run_early_subframes<'a>(&mut self, request: Request<'a>) -> Result<Request<'a>> {
        let count = request.subframe.count;
        for index in 0..count - 1 {
            loop {
                let slot = self.frames.current();
                self.run(request.with_subframe(index), Delivery::Nowhere)?;
                if !self.preparer.has_counters(slot) || self.wait(slot)? {
                    break;
                }
            }
            subframes::report(&mut self.on_progress, index + 1, count)?;
        }
        Ok(request.with_subframe(count - 1))
    }

    pub fn draw(&mut self, request: Request) -> Result<()> {
        let last = self.run_early_subframes(request)?;
        self.run(last, Delivery::Nowhere).map(drop)
    }

    pub fn render(&mut self, request: Request) -> Result<Image> {
        self.render_complete(request).map(|(image, _)| image)
    }

    /// Redraws the frame until exact transparency has room for all its fragments.
    pub fn render_complete(&mut self, request: Request) -> Result<(Image, PreparedFrame)> {
        let last = self.run_early_subframes(request)?;
        loop {
            let pending = self.start_readback(last, Delivery::Host)?;
            if let Some(image) = self.take_image(&pending)? {
                return Ok((image, pending.frame));
            }
        }
    }

    pub fn start_image<'a>(&mut self, request: Request<'a>) -> Result<PendingImage<'a>> {
        let last = self.run_early_subframes(request)?;
        self.start_readback(last, Delivery::Host)
    }

    pub(super) fn start_readback<'a>(
        &mut self,
        request: Request<'a>,
        delivery: Delivery,
    ) -> Result<PendingImage<'a>> {
        let slot = self.frames.current();
        let (frame, _) = self.run(request, delivery)?;
        // Drop the uploads, so that their staging buffers are freed as soon as the device is done with them.
        Ok(PendingImage { request, slot, frame: PreparedFrame { uploads: Default::default(), ..frame } })
    }

    /// Waits for the picture. Returns `None` if its fragment buffer overflowed; there is more room next time.
    pub fn take_image(&mut self, pending: &PendingImage) -> Result<Option<Image>> {
        if !self.wait(pending.slot)? {
            return Ok(None);
        }
        let Destination::Host { picture, .. } = &pending.frame.destination else {
            unreachable!("it was asked for")
        };
        let opaque = u32::from_ne_bytes([0, 0, 0, if pending.frame.see_through { 0 } else { 255 }]);
        let with_alpha = |pixel: &[u8; 4]| (u32::from_ne_bytes(*pixel) | opaque).to_ne_bytes();
        let pixels: Vec<_> =
            picture.buffer.read(|bytes| bytes.as_chunks().0.iter().map(with_alpha).collect());
        let Request { scene, size, time, subframe, extras, .. } = pending.request;
        subframes::report(&mut self.on_progress, subframe.count, subframe.count)?;
        if !extras.is_supplement && !self.device.capabilities.is_for_drafts {
            self.blank.check_pixels(scene, size, time, &pixels);
        }
        Ok(Some(Image { size, rgba: pixels.into_flattened() }))
    }

    /// Submits what `record` records, and waits for it.
    pub fn run_alone(&mut self, record: impl FnOnce(&mut Recorder)) -> Result<()> {
        let slot = self.frames.current();
        self.wait(slot)?;
        self.frames.begin()?;
        record(self.frames.recorder());
        self.frames.submit(None)?;
        self.frames.wait(slot)
    }

    /// Makes the swapchain suit a window of `size`. Returns its format and its own size, unless the window has no area.
    pub(super) fn fit_swapchain(&mut self, size: [u32; 2]) -> Result<Option<(ash::vk::Format, [u32; 2])>> {
        let Some(window) = &self.window else {
            return Err(Error::input("this renderer has no window; make one with `Renderer::for_window`"));
        };
        if size.contains(&0) {
            return Ok(None);
        }
        if !window.suits(size) {
            PreparedScene::check_size(&self.device.capabilities, "the window", size)?;
            self.finish()?;
            let window = self.window.as_mut().expect("checked above");
            window.rebuild(&self.device, size).inspect_err(|error| window.recover(error))?;
        }
        let swapchain = self.window.as_ref().and_then(|window| window.swapchain.as_ref());
        Ok(swapchain.map(|swapchain| (swapchain.format, swapchain.size)))
    }

    /// Returns whether the window is up to date, as far as `pace` lets that be known.
    pub fn present(&mut self, request: Request, pace: Pace) -> Result<bool> {
        let Some((format, size)) = self.fit_swapchain(request.size)? else { return Ok(true) };
        let (request, slot) = (Request { size, full_size: size, ..request }, self.frames.current());
        let request = match pace {
            Pace::Still => self.refinement.next_frame(request),
            Pace::Animated => {
                self.refinement = Refinement::default();
                request.in_one_frame()
            }
        };
        let (frame, shown) = self.run(request, Delivery::Window { format })?;
        if pace == Pace::Animated {
            return Ok(shown);
        }
        // Wait for a frame that others will refine, so that they do not queue up ahead of the next input.
        let is_followed = !frame.is_refined || request.scene.subframes_at(request.time) > 1;
        let complete = !(self.preparer.has_counters(slot) || is_followed) || self.wait(slot)?;
        Ok(complete && frame.is_refined && self.refinement.advance(request) && shown)
    }
}

/// Adds the time that `work` takes to `total`.
fn timed<T>(total: &mut Duration, work: impl FnOnce() -> T) -> T {
    let start = Instant::now();
    let result = work();
    *total += start.elapsed();
    result
}
