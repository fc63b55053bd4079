//! The life of a frame: wait for its turn, record, submit, and collect what comes back.

use std::sync::Arc;
use std::time::{Duration, Instant};

use ash::vk;

use super::frame::{self, Picture};
use super::host::{Inventory, Subject};
use super::studio::Studio;
use super::window::WindowOutput;
use super::{Options, Overlay, Stats};
use crate::gpu::{Buffer, Device, FRAMES_IN_FLIGHT, Frames, Memory};
use crate::scene::limits;
use crate::{Error, Image, Result, Scene};

pub struct Flight {
    /// First, because dropping it waits for the device.
    frames: Frames,
    pub window: Option<WindowOutput>,
    studio: Studio,
    readbacks: [Option<Arc<Buffer>>; FRAMES_IN_FLIGHT],
    /// For each frame, whether it stands as it is, rather than being drawn again until whole.
    is_final: [bool; FRAMES_IN_FLIGHT],
    pub stats: Stats,
    pub device: Arc<Device>,
}

/// What to draw.
#[derive(Clone, Copy)]
pub struct Request<'a> {
    pub scene: &'a Scene,
    pub size: [u32; 2],
    pub time: f64,
}

/// A picture on its way to the host. It must be taken before two more frames start.
pub struct Pending<'a> {
    pub request: Request<'a>,
    frame: usize,
    bytes: Arc<Buffer>,
    see_through: bool,
}

impl Flight {
    pub fn new(device: Arc<Device>, options: &Options, window: Option<WindowOutput>) -> Result<Self> {
        let studio = Studio::new(&device, options.fragment_memory)?;
        let frames = Frames::new(&device, &studio.kit.layouts.pipeline)?;
        let (readbacks, is_final, stats) = Default::default();
        Ok(Self { frames, window, studio, readbacks, is_final, stats, device })
    }

    pub fn draw(&mut self, request: Request) -> Result<()> {
        self.frame(request, true, |flight, _| flight.frames.submit(None))
    }

    pub fn start_picture<'a>(&mut self, request: Request<'a>) -> Result<Pending<'a>> {
        self.frame(request, false, |flight, picture| {
            let (frame, size) =
                (flight.frames.current(), 4 * u64::from(request.size[0]) * u64::from(request.size[1]));
            let known = flight.readbacks[frame].take().filter(|buffer| buffer.size == size);
            let new = || {
                Buffer::new(
                    &flight.device,
                    "the picture, read back",
                    size,
                    vk::BufferUsageFlags::TRANSFER_DST,
                    Memory::Readback,
                )
            };
            let bytes = flight.readbacks[frame].insert(known.map_or_else(new, Ok)?).clone();
            frame::read_back(flight.frames.recorder(), &picture, &bytes);
            flight.frames.submit(None)?;
            Ok(Pending { request, frame, bytes, see_through: picture.see_through })
        })
    }

    /// Waits for the picture. Returns `None` if it lacks fragments; there is more room next time.
    pub fn take_picture(&mut self, pending: &Pending) -> Result<Option<Image>> {
        if !self.collect(pending.frame)? {
            return Ok(None);
        }
        let opaque = u32::from_ne_bytes([0, 0, 0, if pending.see_through { 0 } else { 255 }]);
        let with_alpha = |pixel: &[u8; 4]| (u32::from_ne_bytes(*pixel) | opaque).to_ne_bytes();
        let pixels: Vec<_> = pending.bytes.read(|bytes| bytes.as_chunks().0.iter().map(with_alpha).collect());
        Ok(Some(Image { size: pending.request.size, rgba: pixels.into_flattened() }))
    }

    pub fn whole_picture(&mut self, request: Request) -> Result<Image> {
        loop {
            let pending = self.start_picture(request)?;
            if let Some(image) = self.take_picture(&pending)? {
                return Ok(image);
            }
        }
    }

    /// Returns whether the window is up to date.
    pub fn present(
        &mut self,
        request: Request,
        mut overlay: Option<&mut (dyn Overlay + '_)>,
    ) -> Result<bool> {
        let Some(window) = &self.window else {
            return Err(Error::input("this renderer has no window; make one with `Renderer::for_window`"));
        };
        if request.size.contains(&0) {
            return Ok(true);
        }
        if !window.suits(request.size) {
            self.check_size("the window", request.size)?;
            self.finish()?;
            let window = self.window.as_mut().expect("checked above");
            window.rebuild(&self.device, request.size).inspect_err(|error| window.forget(error))?;
        }
        let Some(swapchain) = self.window.as_ref().and_then(|window| window.swapchain.as_ref()) else {
            return Ok(true);
        };
        let (format, mut size, frame) = (swapchain.format, swapchain.size, self.frames.current());
        if let Some(overlay) = &mut overlay {
            self.collect(frame)?;
            overlay.prepare(format)?;
            let extent = overlay.picture_area(size).extent;
            size = [extent.width, extent.height];
        }

        let shown = self.frame(Request { size, ..request }, true, |flight, picture| {
            let swapchain =
                flight.window.as_mut().and_then(|window| window.swapchain.as_mut()).expect("checked above");
            // Acquired as late as can be. Without an image the frame still runs, for its uploads.
            let image = swapchain.acquire(frame)?;
            if let Some(image) = &image {
                frame::show(
                    flight.frames.recorder(),
                    &mut flight.studio.kit,
                    &picture,
                    &image.view,
                    overlay.map(|overlay| overlay as _),
                )?;
            }
            flight.frames.submit(image.as_ref())?;
            image.map_or(Ok(false), |image| swapchain.present(image))
        })?;
        // The caller may never present again, so it must hear now of missing fragments.
        let whole = !self.studio.awaits_reports(frame) || self.collect(frame)?;
        Ok(shown && whole)
    }

    pub fn finish(&mut self) -> Result<()> {
        let oldest = self.frames.current();
        (0..FRAMES_IN_FLIGHT).try_for_each(|age| self.collect((oldest + age) % FRAMES_IN_FLIGHT).map(drop))
    }

    /// Records the picture, and lets `submit` end the frame.
    fn frame<T>(
        &mut self,
        request: Request,
        is_final: bool,
        submit: impl FnOnce(&mut Self, Picture) -> Result<T>,
    ) -> Result<T> {
        let (frame, start) = (self.frames.current(), Instant::now());
        let inventory = self.take_inventory(request)?;
        let mut busy = start.elapsed();
        self.collect(frame)?;

        self.is_final[frame] = is_final;
        let outcome =
            self.record(&inventory, request.size, &mut busy).and_then(|picture| submit(self, picture));
        if let Err(error) = &outcome {
            self.give_up(frame, error);
        }
        self.stats.cpu_ms = busy.as_secs_f64() * 1000.0;
        self.count_resources();
        outcome
    }

    fn record(&mut self, inventory: &Inventory, size: [u32; 2], busy: &mut Duration) -> Result<Picture> {
        let (frame, start) = (self.frames.current(), Instant::now());
        self.frames.begin()?;
        let textures = &mut self.studio.kit.textures;
        while !textures.update(self.frames.recorder(), &inventory.kinds, inventory.scene.color_space)? {
            self.frames.flush()?;
        }
        let recorder = self.frames.recorder();
        let picture = self.studio.record(recorder, frame, inventory, size)?;
        (self.stats.draw_calls, self.stats.instances, self.stats.triangles) =
            (recorder.draw_calls, recorder.instances, recorder.triangles);
        *busy += start.elapsed();
        Ok(picture)
    }

    fn give_up(&mut self, frame: usize, error: &Error) {
        // This fails only if the device is lost, which the next call will find out.
        let _released_or_lost = self.frames.wait(frame);
        self.studio.forget(frame);
        self.readbacks = Default::default();
        self.window.iter_mut().for_each(|window| window.forget(error));
    }

    /// Waits for `frame`, and returns whether it had all its fragments.
    fn collect(&mut self, frame: usize) -> Result<bool> {
        self.frames.wait(frame)?;
        let whole = self.studio.read_reports(frame)?;
        self.stats.approximate_frames += u64::from(!whole && self.is_final[frame]);
        self.stats.passes.clone_from(&self.frames.pass_times);
        self.stats.gpu_ms = self.stats.passes.iter().fold(0.0, |sum, (_, milliseconds)| sum + milliseconds);
        self.count_resources();
        Ok(whole)
    }

    fn count_resources(&mut self) {
        (self.stats.memory, self.stats.objects_created) =
            (self.device.bytes_in_use(), self.device.objects_created());
    }

    fn take_inventory<'a>(&self, Request { scene, size, time }: Request<'a>) -> Result<Inventory<'a>> {
        if !time.is_finite() {
            return Err(Error::input(format!("the time must be a finite number, not {time}")));
        }
        self.check_size("the picture", size)?;
        let inventory =
            Inventory::take(&self.device.capabilities, scene, time, size[0] as f32 / size[1] as f32)?;
        scene
            .targets
            .iter()
            .try_for_each(|target| self.check_size(&Subject::name_of(target), target.size))?;
        Ok(inventory)
    }

    fn check_size(&self, what: &str, [width, height]: [u32; 2]) -> Result<()> {
        let most = self.device.capabilities.max_image_side.min(limits::PICTURE_SIDE);
        if [width, height].iter().all(|side| (1..=most).contains(side)) {
            return Ok(());
        }
        Err(Error::input(format!(
            "the size of {what} is {width}x{height}; on this device each side must be 1 to {most}"
        )))
    }
}
