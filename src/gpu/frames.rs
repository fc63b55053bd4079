//! Two frames in flight: the host records one while the device draws the other.

use std::sync::Arc;
use std::time::{Duration, Instant};

use ash::vk;

use super::failure::{Call, Doing, attempt};
use super::owned::Owned;
use super::{Acquired, Device, PipelineLayout, Recorder, Usage};
use crate::Result;

pub const FRAMES_IN_FLIGHT: usize = 2;

struct Frame {
    recorder: Recorder,
    fence: Owned<vk::Fence>,
    /// Submitted, and not yet waited for.
    in_flight: bool,
}

pub struct Frames {
    frames: Vec<Frame>,
    current: usize,
    /// The name and the milliseconds of each pass of the latest frame that was timed.
    pub pass_times: Vec<(&'static str, f64)>,
    last_timed: Instant,
    device: Arc<Device>,
}

impl Frames {
    pub fn new(device: &Arc<Device>, layout: &Arc<PipelineLayout>) -> Result<Self> {
        let frame = |index| {
            let recorder = Recorder::new(device, layout, &format!("frame {index}"))?;
            // SAFETY: the default description is complete.
            let create = |raw: &ash::Device| unsafe { raw.create_fence(&Default::default(), None) };
            Ok(Frame {
                recorder,
                fence: Owned::new(device, &format!("frame {index}'s fence"), create)?,
                in_flight: false,
            })
        };
        let frames = (0..FRAMES_IN_FLIGHT).map(frame).collect::<Result<_>>()?;
        Ok(Self {
            frames,
            current: 0,
            pass_times: Vec::new(),
            last_timed: Instant::now(),
            device: device.clone(),
        })
    }

    /// Which of the frames is being recorded, or will be next. It is the oldest.
    pub fn current(&self) -> usize {
        self.current
    }

    /// Waits for the frame that last used this one's resources, and starts recording.
    pub fn begin(&mut self) -> Result<()> {
        self.wait(self.current)?;
        // Lavapipe draws a tenth slower between timestamps, and stops the device to read them.
        let timed = !self.device.capabilities.is_cpu()
            || self.frames.iter().all(|frame| !frame.in_flight)
            || self.last_timed.elapsed() > Duration::from_secs(1);
        if timed {
            self.last_timed = Instant::now();
        }
        self.recorder().begin(timed)
    }

    pub fn recorder(&mut self) -> &mut Recorder {
        &mut self.frames[self.current].recorder
    }

    /// Hands the recorded frame to the device. It draws to `image` once that is free.
    pub fn submit(&mut self, image: Option<&Acquired>) -> Result<()> {
        let frame = &mut self.frames[self.current];
        let commands = [vk::CommandBufferSubmitInfo::default().command_buffer(frame.recorder.end()?)];
        let semaphore = |semaphore, usage: Usage| {
            vk::SemaphoreSubmitInfo::default().semaphore(semaphore).stage_mask(usage.scope().0)
        };
        let wait = image.map(|image| semaphore(image.free, Usage::Acquired));
        let signal = image.map(|image| semaphore(image.drawn, Usage::Present));
        let submit = vk::SubmitInfo2::default()
            .wait_semaphore_infos(wait.as_slice())
            .command_buffer_infos(&commands)
            .signal_semaphore_infos(signal.as_slice());

        // The fence is reset only here, so a frame that is given up leaves nothing to wait for.
        let (raw, fence) = (&self.device.raw, frame.fence.handle);
        // SAFETY: the frame is not in flight, so neither is its fence.
        unsafe { raw.reset_fences(&[fence]) }.doing("reset a fence")?;
        // SAFETY: recording has ended, and the recorder keeps what the commands use.
        attempt(Call::Submit, || unsafe { raw.queue_submit2(self.device.queue, &[submit], fence) })
            .doing("submit a frame")?;
        frame.in_flight = true;
        self.current = (self.current + 1) % FRAMES_IN_FLIGHT;
        Ok(())
    }

    /// Runs what is recorded so far, which frees its staging buffers, and starts the frame anew.
    pub fn flush(&mut self) -> Result<()> {
        let current = self.current;
        self.submit(None)?;
        self.current = current;
        self.begin()
    }

    /// Returns once the device has finished frame `index`, and lets go of what it used.
    pub fn wait(&mut self, index: usize) -> Result<()> {
        let frame = &mut self.frames[index];
        if frame.in_flight {
            // SAFETY: the fence was submitted.
            let wait = || unsafe { self.device.raw.wait_for_fences(&[frame.fence.handle], true, u64::MAX) };
            attempt(Call::Wait, wait).doing("wait for a frame")?;
            frame.in_flight = false;
            if let Some(times) = frame.recorder.pass_times() {
                self.pass_times = times;
            }
        }
        frame.recorder.release()
    }
}

impl Drop for Frames {
    fn drop(&mut self) {
        // A lost device has stopped too, and its objects may be destroyed.
        let _idle_or_lost = self.device.wait_idle();
    }
}
