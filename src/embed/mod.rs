//! Draws inside a Vulkan program of yours: on your device, in your command buffer, over your scene.
//!
//! 1. Ask what fogbank [`needs`], and make your device with that.
//! 2. Pass the [`Device`] to a [`Renderer`].
//! 3. In each frame, [`record`](Renderer::record) into your command buffer, submit that, and say when
//!    it has [`finished`](Renderer::finished).
//!
//! Handles, formats and flags are Vulkan's own numbers, so any binding will do. With ash, `as_raw`
//! gives them. `docs/embedding.md` walks through `examples/own_device.rs`.

mod device;
mod frame;
mod handle;

use ash::vk::{self, Handle};

pub use device::{Device, Needs, needs};
pub use frame::{Frame, Image};

use crate::render::{ExternalFrames, describe};
use crate::scene::Serial;
use crate::{DeviceInfo, Options, Result, Scene, Stats};

/// Records frames for you to submit. It submits nothing, and destroys none of your objects.
///
/// As a [`crate::Renderer`] does, it uploads the meshes and textures that are new, and keeps them while
/// any clone of them lives.
pub struct Renderer {
    frames: ExternalFrames,
    info: DeviceInfo,
}

/// A frame that has been recorded. The renderer keeps all that it uses until you hand this back.
#[derive(Debug)]
#[must_use = "hand it to `finished` or `discard`"]
pub struct Recorded(Serial);

impl Renderer {
    /// Fails, and names the cause, if `device` lacks a handle or something that fogbank [`needs`].
    /// `options.device` and `options.validate` are ignored, since you make the instance and the device.
    ///
    /// # Safety
    ///
    /// `device` tells the truth, and its handles outlive the renderer. If you drop the renderer with
    /// frames in flight, it waits for the queue: no other thread may be using that, and you may submit
    /// none of its frames afterwards. No other thread of yours destroys a device during this call, nor,
    /// with [`Device::debug_names`], during any later one.
    pub unsafe fn new(device: &Device, options: &Options) -> Result<Self> {
        // SAFETY: the caller upholds this function's contract.
        let device = unsafe { device.adopt(options) }?;
        let info = describe(&device.capabilities);
        Ok(Self { frames: ExternalFrames::new(device, options.fragment_memory)?, info })
    }

    /// Records `scene`, as it is at `time` seconds, into the `VkCommandBuffer` `commands`. After an
    /// error, nothing has been recorded. Up to 8 frames may be in flight.
    ///
    /// It leaves these changed: the graphics and compute pipelines, their descriptor sets, the push
    /// constants, the vertex and index buffers, and all dynamic state.
    ///
    /// # Safety
    ///
    /// - `commands` is recording, outside any render pass, and is for the external queue.
    /// - The images are as [`Frame`] says, and live until the frame has finished.
    /// - You submit it once, to that queue, after the frames that were recorded before it. Or you
    ///   [`discard`](Self::discard) it.
    pub unsafe fn record(
        &mut self,
        commands: u64,
        scene: &Scene,
        time: f64,
        frame: &Frame,
    ) -> Result<Recorded> {
        let commands = vk::CommandBuffer::from_raw(handle::given("commands", commands)?);
        let external = frame.wrap(&self.frames.device, scene)?;
        self.frames.record(commands, scene, time, &external).map(Recorded)
    }

    /// Frees what the frame used, and returns whether it was complete.
    ///
    /// If not, exact transparency ran out of room, and some blended fragments are missing from it. The
    /// frames that are recorded after this call get more. It counts in [`Stats::approximate_frames`].
    ///
    /// # Safety
    ///
    /// The frame's fence has signalled, or you have waited for its submission in another way.
    pub unsafe fn finished(&mut self, frame: Recorded) -> Result<bool> {
        self.frames.finished(frame.0)
    }

    /// Frees what the frame would have used. If it held uploads, the next frame uploads everything again.
    ///
    /// # Safety
    ///
    /// You never submit it, nor any frame that has been recorded since.
    pub unsafe fn discard(&mut self, frame: Recorded) -> Result<()> {
        self.frames.discard(frame.0)
    }

    /// The device, and what it lacks with the features that you enabled.
    pub fn device(&self) -> &DeviceInfo {
        &self.info
    }

    /// What the latest frame cost.
    pub fn stats(&self) -> &Stats {
        &self.frames.stats
    }
}

impl std::fmt::Debug for Renderer {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "embed::Renderer({})", self.info.name)
    }
}
