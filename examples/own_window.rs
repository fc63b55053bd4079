//! Presents to a winit window that this program owns. Escape quits.
//!
//! Arguments, both optional: part of a device's name, and `--validate`.

use std::error::Error;
use std::sync::Arc;
use std::time::Instant;

use fogbank::{Options, Renderer, Scene, Source};
use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::keyboard::NamedKey;
use winit::window::{Window, WindowId};

type Outcome = Result<(), Box<dyn Error>>;

struct App {
    options: Options,
    scene: Scene,
    start: Instant,
    /// Exists from `resumed` to `exiting`.
    screen: Option<(Arc<Window>, Renderer)>,
    outcome: Outcome,
}

impl App {
    fn open(&mut self, events: &ActiveEventLoop) -> Outcome {
        let window =
            Arc::new(events.create_window(Window::default_attributes().with_title("My own window"))?);
        // The renderer keeps its own `Arc`, so the window cannot go before the surface does.
        let renderer = Renderer::for_window(&self.options, window.clone())?;
        window.request_redraw();
        self.screen = Some((window, renderer));
        Ok(())
    }

    fn draw(&mut self) -> Outcome {
        if let Some((window, renderer)) = &mut self.screen {
            // Resizing and minimising need no code here: pass the size of the moment.
            renderer.present_animated(
                &self.scene,
                window.inner_size().into(),
                self.start.elapsed().as_secs_f64(),
            )?;
            window.request_redraw();
        }
        Ok(())
    }

    fn stop_on_error(&mut self, events: &ActiveEventLoop, outcome: Outcome) {
        if outcome.is_err() && self.outcome.is_ok() {
            self.outcome = outcome;
            events.exit();
        }
    }
}

impl ApplicationHandler for App {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        let opened = self.open(events);
        self.stop_on_error(events, opened);
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        match event {
            WindowEvent::CloseRequested => events.exit(),
            WindowEvent::KeyboardInput { event, .. } if event.logical_key == NamedKey::Escape => {
                events.exit()
            }
            WindowEvent::RedrawRequested => {
                let drawn = self.draw();
                self.stop_on_error(events, drawn);
            }
            _ => {}
        }
    }

    fn exiting(&mut self, events: &ActiveEventLoop) {
        if let Some((_, renderer)) = self.screen.take() {
            self.stop_on_error(events, renderer.close().map_err(Into::into));
        }
    }
}

fn main() -> Outcome {
    let mut options = Options::default();
    for argument in std::env::args().skip(1) {
        options = if argument == "--validate" {
            options.with_validate(true)
        } else {
            options.with_device(argument)
        };
    }
    let scene = Source::new("fog-cubes").load()?;
    let mut app = App { options, scene, start: Instant::now(), screen: None, outcome: Ok(()) };
    EventLoop::new()?.run_app(&mut app)?;
    app.outcome
}
