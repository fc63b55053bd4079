//! The frame: culling and batching, targets, pipelines, and one file for each pass.

mod options;
mod stats;

use std::sync::Arc;

use raw_window_handle::{HasDisplayHandle, HasWindowHandle};

pub use options::Options;
pub use stats::{DeviceInfo, Stats};

use crate::{Error, ErrorKind, Image, Result, Scene};

/// Draws scenes, to images or to a window.
pub struct Renderer {
    info: DeviceInfo,
    stats: Stats,
}

fn unbuilt<T>() -> Result<T> {
    Err(Error::new(ErrorKind::Unavailable, "the renderer is not built yet"))
}

/// What draws over the picture in a window.
pub(crate) trait Overlay {
    /// Called before the frame is recorded, while the queue is free for uploads. Two frames are in
    /// flight: all but the latest one have finished.
    fn prepare(&mut self, format: ash::vk::Format) -> Result<()>;

    /// Records draws inside dynamic rendering to the swapchain image, which has no depth.
    fn record(&mut self, commands: ash::vk::CommandBuffer, extent: ash::vk::Extent2D) -> Result<()>;
}

/// The raw objects that an overlay builds on. They live as long as this value does.
pub(crate) struct SharedDevice {
    pub instance: ash::Instance,
    pub physical: ash::vk::PhysicalDevice,
    pub device: ash::Device,
    pub queue: ash::vk::Queue,
    pub queue_family: u32,
}

impl Renderer {
    /// Lists the Vulkan devices.
    pub fn devices() -> Result<Vec<DeviceInfo>> {
        unbuilt()
    }

    /// A renderer for images. It needs no display.
    pub fn new(_options: &Options) -> Result<Self> {
        unbuilt()
    }

    /// A renderer that can also present to `window`, which it keeps alive.
    pub fn for_window<W>(_options: &Options, _window: Arc<W>) -> Result<Self>
    where
        W: HasWindowHandle + HasDisplayHandle + Send + Sync + 'static,
    {
        unbuilt()
    }

    /// Draws `scene` as it is at `time` seconds, and waits for the picture.
    pub fn render(&mut self, _scene: &Scene, _size: [u32; 2], _time: f64) -> Result<Image> {
        unbuilt()
    }

    /// Hands `each` one picture for each of `times`, in order, while the next is being drawn.
    pub fn render_sequence<E: From<Error>>(
        &mut self,
        _scene: &Scene,
        _size: [u32; 2],
        _times: impl IntoIterator<Item = f64>,
        _each: impl FnMut(Image) -> Result<(), E>,
    ) -> Result<(), E> {
        Ok(unbuilt()?)
    }

    /// Starts a whole frame that is neither shown nor read back, for timing.
    pub fn draw(&mut self, _scene: &Scene, _size: [u32; 2], _time: f64) -> Result<()> {
        unbuilt()
    }

    /// Waits until the device has finished every frame.
    pub fn finish(&mut self) -> Result<()> {
        unbuilt()
    }

    /// Shows `scene` in the window, whose size in pixels is `size`. Returns whether the window
    /// is up to date; if not, present again soon.
    pub fn present(&mut self, scene: &Scene, size: [u32; 2], time: f64) -> Result<bool> {
        self.present_with(scene, size, time, None)
    }

    pub(crate) fn present_with(
        &mut self,
        _: &Scene,
        _size: [u32; 2],
        _time: f64,
        _: Option<&mut dyn Overlay>,
    ) -> Result<bool> {
        unbuilt()
    }

    pub(crate) fn shared_device(&self) -> Result<SharedDevice> {
        unbuilt()
    }

    /// The device in use.
    pub fn device(&self) -> &DeviceInfo {
        &self.info
    }

    /// What the latest frame cost.
    pub fn stats(&self) -> &Stats {
        &self.stats
    }

    /// Frees everything, as dropping does, and reports what validation said while it did.
    pub fn close(self) -> Result<()> {
        unbuilt()
    }
}
