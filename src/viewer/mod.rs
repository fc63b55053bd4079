//! A window that shows a scene, with a panel of its settings.
//!
//! `app` turns events into [`Action`](action::Action)s and frames. `document` is the scene being edited, `screen`
//! the window that shows it, and `panel` the widgets that change it. `pictures` draws it on other threads.
//! `loader` and `watch` keep the
//! document in step with its files, and `inspector` looks into its picture.

mod action;
mod app;
mod clock;
mod document;
mod event_loop;
mod false_color;
mod input;
mod inspector;
mod keyframes;
mod loader;
mod message;
mod navigation;
mod painter;
mod panel;
mod pictures;
mod screen;
mod watch;

use winit::dpi::{LogicalSize, PhysicalSize, Size};

use crate::load::Caches;
use crate::{Error, Options, Result, Scene, Source};
use event_loop::{event_loop, window_error};
use loader::{Loader, WorkingFolder};

const USUAL_SIZE: [u32; 2] = [1280, 720];

/// A window in which to look around a scene and try its settings. It reloads the scene's files
/// when they are saved.
///
/// ```no_run
/// use fogbank::{Source, Viewer};
///
/// Viewer::new(Source::new("showcase")).with_size([1920, 1080]).run()?;
/// # Ok::<(), fogbank::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Viewer {
    source: Source,
    options: Options,
    size: Option<[u32; 2]>,
    frames: Option<u64>,
}

impl Viewer {
    /// A viewer that starts with `source`.
    pub fn new(source: Source) -> Self {
        Self { source, options: Options::default(), size: None, frames: None }
    }

    /// Sets up the renderer. Default: [`Options::default`].
    #[must_use]
    pub fn with_options(self, options: Options) -> Self {
        Self { options, ..self }
    }

    /// Asks for a window of this width and height in pixels, 1 to 16,384. Default `[1280, 720]` times
    /// the display's scale, or as much of that as has the shape of the scene's backdrop.
    #[must_use]
    pub fn with_size(self, size: [u32; 2]) -> Self {
        Self { size: Some(size), ..self }
    }

    /// Draws this many frames without resting, then closes. Default: until the user closes it.
    #[must_use]
    pub fn with_frames(self, frames: u64) -> Self {
        Self { frames: Some(frames), ..self }
    }

    /// Loads the scene, opens the window, and returns when it has closed.
    ///
    /// A bad scene or size is [`ErrorKind::Input`](crate::ErrorKind::Input), found before any window opens.
    /// The lack of a display is [`ErrorKind::Window`](crate::ErrorKind::Window). So is a second call: window
    /// systems give a process one event loop, which on macOS must be on the main thread.
    pub fn run(self) -> Result<()> {
        let ([width, height], max) = (self.size.unwrap_or(USUAL_SIZE), crate::scene::limits::PICTURE_SIDE);
        if [width, height].iter().any(|side| !(1..=max).contains(side)) {
            return Err(Error::input(format!("a window of {width}x{height}: each side must be 1 to {max}")));
        }
        let (folder, mut caches) = (WorkingFolder::current(), Caches::default());
        let (scene, files) = self.source.load_reusing(folder.path(), &mut caches);
        let scene = scene?;
        let events = event_loop()?;
        let loader = Loader::new(events.create_proxy(), folder, caches, files);
        let size = self.size_for(&scene);
        let document = document::Document::new(self.source, scene);
        let mut app = app::App::new(document, loader, events.create_proxy(), self.options, size, self.frames);
        let ran = events.run_app(&mut app).map_err(|error| window_error("the window system failed", error));
        app.into_outcome().and(ran)
    }

    fn size_for(&self, scene: &Scene) -> Size {
        let shape =
            scene.backdrop.as_ref().map_or(USUAL_SIZE, |backdrop| backdrop.size()).map(|side| side as f32);
        let scale = (USUAL_SIZE[0] as f32 / shape[0]).min(USUAL_SIZE[1] as f32 / shape[1]);
        let usual = LogicalSize::<f32>::from(shape.map(|side| (side * scale).round().max(1.0)));
        self.size.map_or(usual.into(), |pixels| PhysicalSize::<u32>::from(pixels).into())
    }
}
