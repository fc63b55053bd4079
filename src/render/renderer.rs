//! The public API. Each call is forwarded to `frame.rs`.

use std::ops::ControlFlow;
use std::sync::Arc;

use raw_window_handle::{HasDisplayHandle, HasWindowHandle};

use super::frame::{FrameLoop, Pace};
use super::snapshot::Request;
use super::window::WindowOutput;
use super::{DeviceInfo, Options, Stats, devices};
use crate::gpu::{Instance, Surface, Window};
use crate::{Error, ErrorKind, Explanation, Image, Layer, LayerImage, Result, Scene};

/// Draws scenes, to images or to a window.
///
/// It holds no scene. Each call takes one, uploads the meshes and textures that are new, and
/// keeps them on the device for as long as any clone of them lives. A picture depends on nothing
/// but the scene, the size and the time. Renderers share nothing, so each thread may have its own.
///
/// A size is a width and a height in pixels, each from 1 to 16,384 or the device's limit.
/// After any error but [`ErrorKind::DeviceLost`], the renderer can be used again.
pub struct Renderer {
    pub(super) frame_loop: FrameLoop,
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
        Self::with_frame_loop(
            options,
            FrameLoop::new(devices::open(&instance, options, None)?, options, None)?,
        )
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
        Self::with_frame_loop(
            options,
            FrameLoop::new(device, options, Some(WindowOutput::new(window, surface)))?,
        )
    }

    fn with_frame_loop(options: &Options, frame_loop: FrameLoop) -> Result<Self> {
        let info = devices::describe(&frame_loop.device.capabilities);
        let mut renderer = Self { frame_loop, info, validates: options.validate, lost: None };
        renderer.finish()?;
        Ok(renderer)
    }

    /// Draws `scene` as it is at `time` seconds, and waits for the picture.
    pub fn render(&mut self, scene: &Scene, size: [u32; 2], time: f64) -> Result<Image> {
        self.checked(|frame_loop| frame_loop.render(Request::new(scene, size, time)))
    }

    /// As [`render`](Self::render), and the same picture, with an image for each of `layers`, in their order.
    ///
    /// ```
    /// use fogbank::{Layer, Options, Renderer, Source};
    ///
    /// let scene = Source::new("fog-cubes").load()?;
    /// let mut renderer = Renderer::new(&Options::default())?;
    /// let (picture, layers) = renderer.render_layers(&scene, [64, 48], 0.0, &[Layer::Depth, Layer::Id])?;
    /// let (depths, ids) = (layers[0].floats().unwrap(), layers[1].ids().unwrap());
    /// assert!(depths.iter().zip(ids).all(|(depth, &id)| depth.is_finite() == (id > 0)));
    /// # Ok::<(), fogbank::Error>(())
    /// ```
    pub fn render_layers(
        &mut self,
        scene: &Scene,
        size: [u32; 2],
        time: f64,
        layers: &[Layer],
    ) -> Result<(Image, Vec<LayerImage>)> {
        self.render_request(Request::new(scene, size, time), layers)
    }

    pub(crate) fn render_request(
        &mut self,
        request: Request,
        layers: &[Layer],
    ) -> Result<(Image, Vec<LayerImage>)> {
        self.checked(|frame_loop| frame_loop.render_layers(request, layers))
    }

    /// Draws the picture, and explains the colour of pixel `[x, y]`, counted from the top left.
    ///
    /// Fails if the pixel lies outside the picture.
    pub fn explain(
        &mut self,
        scene: &Scene,
        size: [u32; 2],
        time: f64,
        pixel: [u32; 2],
    ) -> Result<Explanation> {
        self.explain_request(Request::new(scene, size, time), pixel)
    }

    pub(crate) fn explain_request(&mut self, request: Request, pixel: [u32; 2]) -> Result<Explanation> {
        self.checked(|frame_loop| frame_loop.explain(request, pixel))
    }

    /// Calls `progress` with the number of a picture's subframes that are done, and with its `quality`. That
    /// happens after each subframe of each later image.
    ///
    /// If it returns `Break`, the picture fails with [`ErrorKind::Interrupted`], and the renderer stays usable.
    pub fn on_progress(&mut self, progress: impl FnMut(u32, u32) -> ControlFlow<()> + Send + Sync + 'static) {
        self.frame_loop.on_progress = Some(Box::new(progress));
    }

    /// A warning is logged only once, however many frames cause it. Call this between unrelated scenes, to
    /// get each scene's warnings.
    pub fn forget_warnings(&mut self) {
        (self.frame_loop.blank, self.frame_loop.preparer.warnings) = Default::default();
    }

    /// Hands `each` one picture for each of `times`, in order, while the next is being drawn.
    pub fn render_sequence<E: From<Error>>(
        &mut self,
        scene: &Scene,
        size: [u32; 2],
        times: impl IntoIterator<Item = f64>,
        mut each: impl FnMut(Image) -> Result<(), E>,
    ) -> Result<(), E> {
        let mut requests = times.into_iter().map(|time| Request::new(scene, size, time));
        let start = |frame_loop: &mut FrameLoop, request: Option<_>| {
            request.map(|request| frame_loop.start_image(request)).transpose()
        };
        let mut next = self.checked(|frame_loop| start(frame_loop, requests.next()))?;
        while let Some(pending) = next.take() {
            each(self.checked(|frame_loop| {
                let following = requests.next();
                next = start(frame_loop, following)?;
                if let Some(image) = frame_loop.take_image(&pending)? {
                    return Ok(image);
                }
                // Redrawing this frame uses the next frame's slot, so that frame is started again.
                let image = frame_loop.render(pending.request)?;
                next = start(frame_loop, following)?;
                Ok(image)
            })?)?;
        }
        Ok(())
    }

    /// Starts a whole frame that is neither shown nor read back, for timing.
    pub fn draw(&mut self, scene: &Scene, size: [u32; 2], time: f64) -> Result<()> {
        self.checked(|frame_loop| frame_loop.draw(Request::new(scene, size, time)))
    }

    /// Waits until the device has finished every frame.
    pub fn finish(&mut self) -> Result<()> {
        self.checked(FrameLoop::finish)
    }

    /// Shows `scene` in the window, whose size in pixels is `size`. Returns whether the window
    /// is up to date; if not, present again soon, and a scene with `quality` or `occlusion` is refined further.
    /// A window with no area needs nothing.
    pub fn present(&mut self, scene: &Scene, size: [u32; 2], time: f64) -> Result<bool> {
        self.in_window(|frame_loop| frame_loop.present(Request::new(scene, size, time), Pace::Still))
    }

    /// As [`present`](Self::present), for a frame that another follows at once. It never waits to
    /// learn whether exact transparency had room, so the host and the device work side by side.
    ///
    /// A frame that lacked fragments counts in [`Stats::approximate_frames`], and later ones have
    /// room. When the frames stop, show the last with `present`.
    pub fn present_animated(&mut self, scene: &Scene, size: [u32; 2], time: f64) -> Result<bool> {
        self.in_window(|frame_loop| frame_loop.present(Request::new(scene, size, time), Pace::Animated))
    }

    pub(super) fn in_window(
        &mut self,
        mut present: impl FnMut(&mut FrameLoop) -> Result<bool>,
    ) -> Result<bool> {
        self.checked(|frame_loop| match present(frame_loop) {
            // A lost surface can be made again, unless the window is gone too.
            Err(error) if error.kind() == ErrorKind::Window => present(frame_loop),
            outcome => outcome,
        })
    }

    /// The device in use.
    pub fn device(&self) -> &DeviceInfo {
        &self.info
    }

    /// What the latest frame cost.
    pub fn stats(&self) -> &Stats {
        &self.frame_loop.stats
    }

    /// Frees everything, as dropping does, and reports what validation said while it did.
    pub fn close(self) -> Result<()> {
        let messages = self.validates.then(|| self.frame_loop.device.instance.messages.clone());
        drop(self);
        messages.map_or(Ok(()), |messages| messages.check())
    }

    /// Does `work` unless the device is lost, and fails if validation had anything to say.
    pub(super) fn checked<T>(&mut self, work: impl FnOnce(&mut FrameLoop) -> Result<T>) -> Result<T> {
        self.lost.clone().map_or(Ok(()), Err)?;
        let outcome = work(&mut self.frame_loop);
        self.lost = outcome.as_ref().err().filter(|error| error.kind() == ErrorKind::DeviceLost).cloned();
        let value = outcome?;
        if self.validates {
            self.frame_loop.device.instance.messages.check()?;
        }
        Ok(value)
    }
}

impl std::fmt::Debug for Renderer {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "Renderer({})", self.info.name)
    }
}
