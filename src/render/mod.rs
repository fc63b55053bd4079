//! The frame: culling and batching, targets, pipelines, and one file for each pass.
//!
//! A call goes from here to `flight` (a frame's turn), `studio` (its views), and `frame` (a view's
//! passes and barriers).

mod assets;
mod blending;
mod canvas;
mod constants;
mod devices;
mod draws;
mod flight;
mod fragments;
mod frame;
mod host;
mod kit;
mod options;
mod passes;
mod pipelines;
mod shaders;
mod shadow_maps;
mod stats;
mod studio;
#[cfg(test)]
mod tests;
mod tiling;
mod trim;
mod uniforms;
mod variant;
mod view;
mod window;
#[cfg(all(test, target_os = "linux"))]
mod window_faults;

use std::sync::Arc;

use raw_window_handle::{HasDisplayHandle, HasWindowHandle};

pub use options::Options;
pub(crate) use passes::present::Overlay;
pub use stats::{DeviceInfo, Stats};

use crate::gpu::{Instance, Surface, Window};
use crate::{Error, ErrorKind, Image, Result, Scene};
use flight::{Flight, Request};
use window::WindowOutput;

/// Draws scenes, to images or to a window.
///
/// It holds no scene. Each call takes one, uploads the meshes and textures that are new, and
/// keeps them on the device for as long as any clone of them lives. A picture depends on nothing
/// but the scene, the size and the time. Renderers share nothing, so each thread may have its own.
///
/// A size is a width and a height in pixels, each from 1 to 16,384 or the device's limit.
/// After any error but [`ErrorKind::DeviceLost`], the renderer can be used again.
pub struct Renderer {
    flight: Flight,
    info: DeviceInfo,
    validates: bool,
    lost: Option<Error>,
}

impl Renderer {
    /// Lists the Vulkan devices.
    pub fn devices() -> Result<Vec<DeviceInfo>> {
        devices::list()
    }

    /// A renderer for images. It needs no display.
    pub fn new(options: &Options) -> Result<Self> {
        let instance = Instance::new(options.validate, &[])?;
        Self::with_flight(options, Flight::new(devices::open(&instance, options, None)?, options, None)?)
    }

    /// A renderer that can also present to `window`, which it keeps alive.
    pub fn for_window<W>(options: &Options, window: Arc<W>) -> Result<Self>
    where
        W: HasWindowHandle + HasDisplayHandle + Send + Sync + 'static,
    {
        let window: Arc<dyn Window> = window;
        let instance = Instance::new(options.validate, &Surface::extensions(window.as_ref())?)?;
        let surface = Surface::new(&instance, &window)?;
        let device = devices::open(&instance, options, Some(&surface))?;
        Self::with_flight(options, Flight::new(device, options, Some(WindowOutput::new(window, surface)))?)
    }

    fn with_flight(options: &Options, flight: Flight) -> Result<Self> {
        let info = devices::describe(&flight.device.capabilities);
        let mut renderer = Self { flight, info, validates: options.validate, lost: None };
        renderer.finish()?;
        Ok(renderer)
    }

    /// Draws `scene` as it is at `time` seconds, and waits for the picture.
    pub fn render(&mut self, scene: &Scene, size: [u32; 2], time: f64) -> Result<Image> {
        self.checked(|flight| flight.whole_picture(Request { scene, size, time }))
    }

    /// Hands `each` one picture for each of `times`, in order, while the next is being drawn.
    pub fn render_sequence<E: From<Error>>(
        &mut self,
        scene: &Scene,
        size: [u32; 2],
        times: impl IntoIterator<Item = f64>,
        mut each: impl FnMut(Image) -> Result<(), E>,
    ) -> Result<(), E> {
        let mut requests = times.into_iter().map(|time| Request { scene, size, time });
        let start = |flight: &mut Flight, request: Option<_>| {
            request.map(|request| flight.start_picture(request)).transpose()
        };
        let mut next = self.checked(|flight| start(flight, requests.next()))?;
        while let Some(pending) = next.take() {
            each(self.checked(|flight| {
                let following = requests.next();
                next = start(flight, following)?;
                if let Some(image) = flight.take_picture(&pending)? {
                    return Ok(image);
                }
                // Drawing this one again takes the turn of the one that follows.
                let image = flight.whole_picture(pending.request)?;
                next = start(flight, following)?;
                Ok(image)
            })?)?;
        }
        Ok(())
    }

    /// Starts a whole frame that is neither shown nor read back, for timing.
    pub fn draw(&mut self, scene: &Scene, size: [u32; 2], time: f64) -> Result<()> {
        self.checked(|flight| flight.draw(Request { scene, size, time }))
    }

    /// Waits until the device has finished every frame.
    pub fn finish(&mut self) -> Result<()> {
        self.checked(Flight::finish)
    }

    /// Shows `scene` in the window, whose size in pixels is `size`. Returns whether the window
    /// is up to date; if not, present again soon. A window with no area needs nothing.
    pub fn present(&mut self, scene: &Scene, size: [u32; 2], time: f64) -> Result<bool> {
        self.present_with(scene, size, time, None)
    }

    pub(crate) fn present_with(
        &mut self,
        scene: &Scene,
        size: [u32; 2],
        time: f64,
        mut overlay: Option<&mut dyn Overlay>,
    ) -> Result<bool> {
        let request = Request { scene, size, time };
        self.checked(|flight| match flight.present(request, overlay.as_deref_mut()) {
            // A lost surface can be made again, unless the window is gone too.
            Err(error) if error.kind() == ErrorKind::Window => flight.present(request, overlay),
            outcome => outcome,
        })
    }

    /// For an overlay to build on.
    #[cfg(feature = "viewer")]
    pub(crate) fn shared_device(&self) -> Arc<crate::gpu::Device> {
        self.flight.device.clone()
    }

    /// The device in use.
    pub fn device(&self) -> &DeviceInfo {
        &self.info
    }

    /// What the latest frame cost.
    pub fn stats(&self) -> &Stats {
        &self.flight.stats
    }

    /// Frees everything, as dropping does, and reports what validation said while it did.
    pub fn close(self) -> Result<()> {
        let messages = self.validates.then(|| self.flight.device.instance.messages.clone());
        drop(self);
        messages.map_or(Ok(()), |messages| messages.check())
    }

    /// Does `work` unless the device is lost, and fails if validation had anything to say.
    fn checked<T>(&mut self, work: impl FnOnce(&mut Flight) -> Result<T>) -> Result<T> {
        self.lost.clone().map_or(Ok(()), Err)?;
        let outcome = work(&mut self.flight);
        self.lost = outcome.as_ref().err().filter(|error| error.kind() == ErrorKind::DeviceLost).cloned();
        let value = outcome?;
        if self.validates {
            self.flight.device.instance.messages.check()?;
        }
        Ok(value)
    }
}

impl std::fmt::Debug for Renderer {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "Renderer({})", self.info.name)
    }
}
