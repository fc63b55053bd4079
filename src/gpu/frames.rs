//! Two frames in flight: the host records one while the device draws the other.

use std::sync::Arc;
use std::time::{Duration, Instant};

use ash::vk;

use super::FRAMES_IN_FLIGHT;
use super::failure::{Call, Doing, attempt};
use super::owned::Owned;
use super::{Acquired, Arena, Device, Recorder, Scope, Usage};
use crate::Result;

/// The most frames in flight for a caller who submits them itself.
pub const MAX_SLOTS: usize = 8;

struct Frame {
    recorder: Recorder,
    arena: Arena,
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
    pub fn new(device: &Arc<Device>) -> Result<Self> {
        let frame = |index| {
            let recorder = Recorder::new(device, &format!("frame {index}"))?;
            // SAFETY: the default description is complete.
            let create = |raw: &ash::Device| unsafe { raw.create_fence(&Default::default(), None) };
            Ok(Frame {
                recorder,
                arena: Arena::new(device),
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

    /// The index of the frame that is being recorded, or will be next. It is the least recently submitted.
    pub fn current(&self) -> usize {
        self.current
    }

    /// Waits for the frame that last used this one's resources, and starts recording.
    pub fn begin(&mut self) -> Result<()> {
        self.wait(self.current)?;
        self.arena().reset();
        let timed = !self.device.capabilities.quirks.sparse_timestamps
            || self.frames.iter().all(|frame| !frame.in_flight)
            || self.last_timed.elapsed() > Duration::from_secs(1);
        if timed {
            self.last_timed = Instant::now();
        }
        self.recorder().begin(timed)
    }

    #[cfg(test)]
    pub fn in_flight(&self) -> usize {
        self.frames.iter().filter(|frame| frame.in_flight).count()
    }

    pub fn arena(&mut self) -> &mut Arena {
        &mut self.frames[self.current].arena
    }

    pub fn recorder(&mut self) -> &mut Recorder {
        &mut self.frames[self.current].recorder
    }

    /// Submits the recorded frame. The frame waits for `image` to be free before drawing to it.
    pub fn submit(&mut self, image: Option<&Acquired>) -> Result<()> {
        let frame = &mut self.frames[self.current];
        let (last, earlier) = frame.recorder.end()?.split_last().expect("the frame has begun");
        let (device, fence) = (&self.device, frame.fence.handle);
        // The fence is reset only here, so a frame that is given up leaves nothing to wait for.
        // SAFETY: the frame is not in flight, so neither is its fence.
        unsafe { device.raw.reset_fences(&[fence]) }.doing("reset a fence")?;

        // A fence covers all that was submitted before it, and only the last pass draws to the window.
        let submitted = earlier
            .iter()
            .try_for_each(|&commands| submit_one(device, commands, None, vk::Fence::null()))
            .and_then(|()| submit_one(device, *last, image, fence));
        if submitted.is_err() && !earlier.is_empty() {
            // Earlier submissions may be running, with no fence to tell when they are done.
            let _idle_or_lost = device.wait_idle();
        }
        submitted?;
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

    /// Waits until the device has finished frame `index`, and releases the resources that it used.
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

fn submit_one(
    device: &Device,
    commands: vk::CommandBuffer,
    image: Option<&Acquired>,
    fence: vk::Fence,
) -> Result<()> {
    let semaphore = |semaphore, usage: Usage| {
        vk::SemaphoreSubmitInfo::default().semaphore(semaphore).stage_mask(Scope::from(usage).stages)
    };
    let wait = image.map(|image| semaphore(image.free, Usage::Acquired));
    let signal = image.map(|image| semaphore(image.drawn, Usage::Present));
    let commands = [vk::CommandBufferSubmitInfo::default().command_buffer(commands)];
    let submit = vk::SubmitInfo2::default()
        .wait_semaphore_infos(wait.as_slice())
        .command_buffer_infos(&commands)
        .signal_semaphore_infos(signal.as_slice());
    // SAFETY: recording has ended, and the recorder keeps what the commands use.
    attempt(Call::Submit, || unsafe { device.raw.queue_submit2(device.queue, &[submit], fence) })
        .doing("submit a frame")
}

impl Drop for Frames {
    fn drop(&mut self) {
        // A lost device has stopped too, and its objects may be destroyed.
        let _idle_or_lost = self.device.wait_idle();
    }
}
