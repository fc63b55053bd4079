//! The window, and what draws into it.

use std::sync::Arc;

use glam::{UVec2, Vec2};
use winit::dpi::Size;
use winit::event::WindowEvent;
use winit::event_loop::ActiveEventLoop;
use winit::window::{Fullscreen, Window};

use super::event_loop::window_error;
use super::painter::Painter;
use crate::render::{SURROUND, ShownImage};
use crate::{Image, Options, Renderer, Result};

pub(super) struct Screen {
    pub painter: Painter,
    picture: ShownImage,
    pub renderer: Renderer,
    pub egui: egui_winit::State,
    pub window: Arc<Window>,
}

impl Screen {
    pub fn open(events: &ActiveEventLoop, title: &str, size: Size, options: &Options) -> Result<Self> {
        let attributes = Window::default_attributes().with_title(title).with_inner_size(size);
        // X11's window class and Wayland's application id.
        #[cfg(all(unix, not(any(target_vendor = "apple", target_os = "android"))))]
        let attributes =
            winit::platform::x11::WindowAttributesExtX11::with_name(attributes, "fogbank", "fogbank");
        let window =
            events.create_window(attributes).map_err(|error| window_error("cannot open a window", error))?;

        let context = egui::Context::default();
        super::panel::set_style(&context);
        // The largest texture that every Vulkan device has.
        let egui = egui_winit::State::new(context, egui::ViewportId::ROOT, &window, None, None, Some(4096));
        Self::with_new_renderer(Arc::new(window), egui, options)
    }

    fn with_new_renderer(window: Arc<Window>, egui: egui_winit::State, options: &Options) -> Result<Self> {
        let renderer = Renderer::for_window(options, window.clone())?;
        let painter = Painter::new(renderer.shared_device(), egui.egui_ctx().clone(), window.clone())?;
        Ok(Self { painter, picture: blank().into(), renderer, egui, window })
    }

    /// The same window on a new device, after the old one was lost.
    pub fn restart(self, options: &Options) -> Result<Self> {
        // A window can have only one swapchain, so the old one goes first.
        drop((self.painter, self.picture, self.renderer));
        Self::with_new_renderer(self.window, self.egui, options)
    }

    /// Frees everything, and reports what validation said meanwhile.
    pub fn close(self) -> Result<()> {
        self.window.set_visible(false);
        drop((self.painter, self.picture));
        self.renderer.close()
    }

    /// The window's size in pixels.
    pub fn size(&self) -> [u32; 2] {
        self.window.inner_size().into()
    }

    /// The picture's size in pixels, which is less than the window's while the panel shows.
    pub fn picture_size(&self) -> [u32; 2] {
        self.painter.picture(self.size()).1
    }

    /// The middle of the picture's pixel under `pointer`, from 0 to 1 across and down.
    pub fn place_in_picture(&self, pointer: Vec2) -> Option<[f32; 2]> {
        let (corner, size) = self.painter.picture(self.size());
        let place = (pointer.floor() + 0.5 - UVec2::from(corner).as_vec2()) / UVec2::from(size).as_vec2();
        (place.min_element() > 0.0 && place.max_element() < 1.0).then_some(place.into())
    }

    pub fn aspect(&self) -> f32 {
        let [width, height] = self.size().map(|side| side.max(1) as f32);
        width / height
    }

    pub fn toggle_full_screen(&self) {
        self.window
            .set_fullscreen(self.window.fullscreen().is_none().then_some(Fullscreen::Borderless(None)));
    }

    /// Queues `event` for the panel's next frame.
    pub fn tell_panel(&mut self, event: &WindowEvent) {
        // Moving over the picture causes no frames, so its events would pile up.
        if matches!(event, WindowEvent::CursorMoved { .. }) {
            self.egui.egui_input_mut().events.pop_if(|last| matches!(last, egui::Event::PointerMoved(_)));
        }
        let _ = self.egui.on_window_event(&self.window, event);
    }

    /// Lays out the next frame's widgets, which return the width that they keep from the picture.
    /// Returns how long they can do without another frame, and whether the input may have changed anything.
    pub fn lay_out(&mut self, mut widgets: impl FnMut(&mut egui::Ui) -> f32) -> (std::time::Duration, bool) {
        let hovers = |event: &_| matches!(event, egui::Event::PointerMoved(_));
        let had_input =
            self.egui.egui_ctx().egui_is_using_pointer() || !self.egui.egui_input().events.iter().all(hovers);
        loop {
            // A slider misses a tap whose press and release come in one pass, so the events are split after each press.
            let mut input = self.egui.take_egui_input(&self.window);
            let is_press = |event: &_| matches!(event, egui::Event::PointerButton { pressed: true, .. });
            if let Some(press) = input.events.iter().position(is_press) {
                self.egui.egui_input_mut().events = input.events.split_off(press + 1);
            }
            let mut panel_width = 0.0;
            let mut output = self.egui.egui_ctx().run_ui(input, |ui| panel_width = widgets(ui));
            self.painter.set(&mut output, panel_width);
            self.egui.handle_platform_output(&self.window, output.platform_output);
            if self.egui.egui_input().events.is_empty() {
                let viewport = output.viewport_output.get(&egui::ViewportId::ROOT);
                return (
                    viewport.map_or(std::time::Duration::MAX, |viewport| viewport.repaint_delay),
                    had_input,
                );
            }
        }
    }

    /// `None` leaves the picture's area empty.
    pub fn set_picture(&mut self, image: Option<Image>) {
        self.picture = image.unwrap_or_else(blank).into();
    }

    /// Returns whether the window is up to date.
    pub fn present(&mut self) -> Result<bool> {
        let size = self.size();
        self.renderer.show(&mut self.picture, size, &mut self.painter)
    }
}

fn blank() -> Image {
    Image { size: [1; 2], rgba: vec![SURROUND, SURROUND, SURROUND, u8::MAX] }
}
