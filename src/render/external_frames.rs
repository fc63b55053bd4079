//! A frame in a caller's command buffer: the steps of `frame.rs`, without waiting or submitting.

use std::sync::Arc;
use std::time::Instant;

use ash::vk;

use super::prepare::Preparer;
use super::snapshot::{Delivery, ExternalImages, PreparedScene, Request};
use super::{Stats, record};
use crate::gpu::{Arena, Device, MAX_SLOTS, Recorder};
use crate::scene::Serial;
use crate::{Error, Result, Scene};

struct Slot {
    recorder: Recorder,
    arena: Arena,
    /// The frame that was recorded in this slot and has not finished.
    frame: Option<Serial>,
    has_uploads: bool,
}

pub struct ExternalFrames {
    /// One slot for each frame that the caller has had in flight at once.
    slots: Vec<Slot>,
    preparer: Preparer,
    pub stats: Stats,
    pub device: Arc<Device>,
}

impl ExternalFrames {
    pub fn new(device: Arc<Device>, fragment_memory: u64) -> Result<Self> {
        let preparer = Preparer::new(&device, fragment_memory)?;
        Ok(Self { slots: Vec::new(), preparer, stats: Stats::default(), device })
    }

    /// Records a frame. Every step that can fail comes before the first command.
    pub fn record(
        &mut self,
        commands: vk::CommandBuffer,
        scene: &Scene,
        time: f64,
        external: &ExternalImages,
    ) -> Result<Serial> {
        let start = Instant::now();
        let moment = scene.at(time)?;
        let request = Request {
            external: Some(external),
            ..Request::new(&moment, external.color.size(), time).in_one_frame()
        };
        let scene = PreparedScene::new(&self.device.capabilities, request)?;
        let index = self.free_slot()?;
        let Slot { recorder, arena, frame: serial, has_uploads } = &mut self.slots[index];

        arena.reset();
        let mut prepare = || {
            // Stage all textures at once, since nothing can be submitted in between.
            while self.preparer.stage_textures(&scene)?.is_some() {}
            self.preparer.prepare(&scene, Delivery::External, index, arena)
        };
        let frame = prepare().inspect_err(|error| self.preparer.recover(error))?;

        recorder.begin_in(commands, true);
        record::frame(recorder, &frame, None);
        self.preparer.handed_over(index);
        *has_uploads = !frame.uploads.is_empty();

        (self.stats.draw_calls, self.stats.triangles) = (recorder.draw_calls, recorder.triangles);
        (self.stats.instances, self.stats.cpu_ms) = (frame.instances, start.elapsed().as_secs_f64() * 1000.0);
        self.stats.count_resources(&self.device);
        Ok(*serial.insert(Serial::next()))
    }

    fn free_slot(&mut self) -> Result<usize> {
        let index = self.slots.iter().position(|slot| slot.frame.is_none()).unwrap_or(self.slots.len());
        if index == MAX_SLOTS {
            return Err(Error::input(format!(
                "{MAX_SLOTS} frames are in flight, which is the limit; hand each one to `finished` or `discard`"
            )));
        }
        if index == self.slots.len() {
            let recorder = Recorder::without_pool(&self.device, &format!("frame {index}"))?;
            self.slots.push(Slot {
                recorder,
                arena: Arena::new(&self.device),
                frame: None,
                has_uploads: false,
            });
        }
        Ok(index)
    }

    fn release(&mut self, frame: Serial) -> Result<usize> {
        let index = self.slots.iter().position(|slot| slot.frame == Some(frame));
        let index = index.ok_or_else(|| Error::input("the frame was recorded by another renderer"))?;
        self.slots[index].frame = None;
        self.slots[index].recorder.release().map(|()| index)
    }

    /// Returns whether the frame had all its fragments.
    pub fn finished(&mut self, frame: Serial) -> Result<bool> {
        let index = self.release(frame)?;
        self.slots[index].recorder.pass_times().inspect(|passes| self.stats.set_passes(passes));
        let complete = self.preparer.read_counters(index)?;
        self.stats.approximate_frames += u64::from(!complete);
        self.stats.count_resources(&self.device);
        Ok(complete)
    }

    pub fn discard(&mut self, frame: Serial) -> Result<()> {
        let index = self.release(frame)?;
        self.preparer.discarded(index, self.slots[index].has_uploads);
        Ok(())
    }
}

impl Drop for ExternalFrames {
    fn drop(&mut self) {
        if self.slots.iter().any(|slot| slot.frame.is_some()) {
            // SAFETY: the caller has promised that no other thread uses the queue now.
            let _idle_or_lost = unsafe { self.device.raw.queue_wait_idle(self.device.queue) };
        }
    }
}
