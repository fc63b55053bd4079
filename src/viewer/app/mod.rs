//! The event loop: events become actions, and a frame is drawn only when one is needed.

mod actions;

use std::time::{Duration, Instant};

use glam::Vec2;
use winit::application::ApplicationHandler;
use winit::dpi::Size;
use winit::event::{KeyEvent, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow};
use winit::keyboard::{Key, NamedKey};
use winit::window::WindowId;

use super::action::Action;
use super::document::Document;
use super::figures::Figures;
use super::input::{self, Input};
use super::inspector::Shown;
use super::loader::{Loader, Message, Purpose};
use super::navigation::{self, Motion};
use super::panel::{Panel, Status};
use super::screen::Screen;
use super::stand_in::{self, StandIn, is_survivable};
use crate::render::Pace;
use crate::{Error, ErrorKind, Options, Result, Source};

/// Saving a file takes several steps. Reloading waits until they have stopped for this long.
const SETTLING_TIME: Duration = Duration::from_millis(80);
/// The wait before presenting again to a window that was not ready.
const RETRY_TIME: Duration = Duration::from_millis(10);

pub(super) struct App {
    options: Options,
    /// The size that the window opens with. A size in pixels is kept at any display scale, and follows the
    /// user's resizing.
    size: Size,
    frames_left: Option<u64>,
    document: Document,
    stand_in: StandIn,
    figures: Figures,
    loader: Loader,
    input: Input,
    panel: Panel,
    screen: Option<Screen>,
    occluded: bool,
    device_was_lost: bool,
    quitting: bool,
    draw_at: Option<Instant>,
    reload_at: Option<Instant>,
    outcome: Result<()>,
}

impl App {
    pub fn new(
        document: Document,
        loader: Loader,
        options: Options,
        size: Size,
        frames: Option<u64>,
    ) -> Self {
        Self {
            size,
            options,
            frames_left: frames,
            document,
            stand_in: StandIn::default(),
            figures: Figures::default(),
            loader,
            input: Input::default(),
            panel: Panel::default(),
            screen: None,
            occluded: false,
            device_was_lost: false,
            quitting: false,
            draw_at: None,
            reload_at: None,
            outcome: Ok(()),
        }
    }

    pub fn into_outcome(self) -> Result<()> {
        self.outcome
    }

    /// Survives the first loss of the device. Any other error ends the viewer.
    fn settle(&mut self, result: Result<()>) {
        let Err(error) = result else { return };
        if error.kind() == ErrorKind::DeviceLost && !std::mem::replace(&mut self.device_was_lost, true) {
            log::warn!("{error}; starting again on a new device");
            let restarted = self.screen.take().map(|screen| screen.restart(&self.options)).transpose();
            let restarted = restarted.map(|screen| self.screen = screen);
            self.figures.forget();
            self.panel.inspector = Default::default();
            self.draw_within(Duration::ZERO);
            self.settle(restarted);
        } else if self.outcome.is_ok() {
            self.outcome = Err(error);
        }
    }

    fn draw_within(&mut self, delay: Duration) {
        self.draw_at = self.draw_at.into_iter().chain(Instant::now().checked_add(delay)).min();
    }

    fn handle(&mut self, event: WindowEvent) -> Result<()> {
        let Some(screen) = &mut self.screen else { return Ok(()) };
        let context = screen.egui.egui_ctx().clone();
        let on_panel = |app: &Self| app.input.pointer.is_some_and(|at| app.panel.covers(&context, at));
        let was_on_panel = self.input.pointer.is_some_and(|at| self.panel.covers(&context, at));
        let panel_is_busy = context.text_edit_focused() || egui::Popup::is_any_open(&context);
        // egui would take Tab to mean the next widget.
        let is_tab = matches!(
            event,
            WindowEvent::KeyboardInput { event: KeyEvent { logical_key: Key::Named(NamedKey::Tab), .. }, .. }
        );
        if !is_tab || context.text_edit_focused() {
            screen.tell_panel(&event);
        }
        let only_hovers =
            matches!(event, WindowEvent::CursorMoved { .. }) && !context.egui_is_using_pointer();
        match event {
            WindowEvent::RedrawRequested => return self.frame(),
            WindowEvent::CloseRequested | WindowEvent::Destroyed => self.quitting = true,
            WindowEvent::Resized(pixels) if matches!(self.size, Size::Physical(_)) => {
                self.size = pixels.into()
            }
            WindowEvent::ScaleFactorChanged { mut inner_size_writer, .. } => {
                if let Size::Physical(pixels) = self.size {
                    let _window_system_may_refuse = inner_size_writer.request_inner_size(pixels);
                }
            }
            WindowEvent::Occluded(occluded) => self.occluded = occluded,
            WindowEvent::DroppedFile(path) => self.act(Action::Open(Source::new(path)))?,
            WindowEvent::Focused(false) => self.input.release_all(),
            WindowEvent::ModifiersChanged(modifiers) => self.input.modifiers = modifiers.state(),
            WindowEvent::KeyboardInput { event, .. } if !event.state.is_pressed() => {
                self.input.key_up(&event)
            }
            // A synthetic press is a key that was down already when the window got the focus.
            WindowEvent::KeyboardInput { event, is_synthetic: false, .. } if !panel_is_busy => {
                self.input.key_down(&event).map_or(Ok(()), |action| self.act(action))?;
            }
            WindowEvent::MouseInput { state, button, .. } if state.is_pressed() && !was_on_panel => {
                self.input.press_on_picture(button)
            }
            WindowEvent::MouseInput { .. } => {
                if let Some(place) = self.input.release().and_then(|pointer| screen.place_in_picture(pointer))
                {
                    // Picking pauses the clock, because the pixel would show something else in the next frame.
                    (self.panel.inspector.picked, self.document.clock.paused) = (Some(place), true);
                }
            }
            WindowEvent::MouseWheel { delta, .. } if !was_on_panel => self.navigate(input::wheel(delta)),
            WindowEvent::PinchGesture { delta, .. } => {
                self.navigate(Some(Motion::Zoom((-delta as f32).exp())))
            }
            WindowEvent::CursorMoved { position, .. } => {
                let pointer = Vec2::new(position.x as f32, position.y as f32);
                let motion = self.input.pointer_moved(pointer, screen.picture_size()[1]);
                if motion.is_none() && !was_on_panel && !on_panel(self) && !context.egui_is_using_pointer() {
                    return Ok(());
                }
                self.navigate(motion);
            }
            WindowEvent::AxisMotion { .. } | WindowEvent::Moved(_) => return Ok(()),
            _ => {}
        }
        if !only_hovers {
            self.scene_may_have_changed();
        }
        self.draw_within(Duration::ZERO);
        Ok(())
    }

    fn navigate(&mut self, motion: Option<Motion>) {
        let (Some(motion), Some(screen)) = (motion, &self.screen) else { return };
        let document = &mut self.document;
        if let Some(camera) = navigation::moved(
            &document.camera(screen.aspect()),
            motion.in_scene(document.scene.handedness),
            document.clock.time(),
        ) {
            document.move_camera(camera);
            self.scene_may_have_changed();
        }
    }

    fn scene_may_have_changed(&mut self) {
        self.stand_in.try_the_scene_again();
        self.panel.inspector.is_stale = true;
    }

    fn frame(&mut self) -> Result<()> {
        let start = Instant::now();
        self.draw_at = None;
        self.document.clock.tick(start, self.document.moves() && self.document.draw_error.is_none());
        let flight = self.input.flight(start);
        self.navigate(flight);

        // A minimised window has no size. It gets an event when it has one again.
        let Some(screen) = self.screen.as_mut().filter(|screen| !screen.size().contains(&0)) else {
            return Ok(());
        };
        if self.figures.need_finished_frames(start) {
            stand_in::finish(screen)?;
        }
        let status = Status {
            stats: self.figures.for_frame(start, screen.renderer.stats()),
            is_blank: self.stand_in.is_blank(),
            device: screen.renderer.device().clone(),
            size: screen.size(),
            loading: self.loader.pending().map(Source::name),
        };
        let mut actions = Vec::new();
        let panel_rest = screen.lay_out(|ui| self.panel.show(ui, &mut self.document, &status, &mut actions));
        self.draw_within(panel_rest);
        for action in actions {
            self.act(action)?;
            self.draw_within(Duration::ZERO);
        }

        let playing =
            self.document.moves() && !self.document.clock.paused && self.document.draw_error.is_none();
        let moving = playing || self.input.is_flying();
        self.inspect(moving)?;
        let is_followed = self.frames_left.map_or(moving, |frames| frames > 1);
        if !self.present(if is_followed { Pace::Animated } else { Pace::Still })? {
            self.draw_within(RETRY_TIME);
            return Ok(());
        }
        self.frames_left = self.frames_left.map(|frames| frames.saturating_sub(1));
        let continues = moving || self.frames_left.is_some();
        self.panel.frame_times.record(start, continues);
        let stats = self.screen.as_ref().map(|screen| screen.renderer.stats());
        let figures_due = stats.and_then(|stats| self.figures.after_frame(status.stats.as_ref(), stats));
        if continues {
            self.draw_within(Duration::ZERO);
        } else if let Some(delay) = figures_due.filter(|_| !self.panel.is_hidden()) {
            self.draw_within(delay);
        }
        Ok(())
    }

    /// Brings the inspector up to date. An explanation waits until the picture rests.
    fn inspect(&mut self, moving: bool) -> Result<()> {
        let (Some(screen), inspector) = (&mut self.screen, &mut self.panel.inspector) else { return Ok(()) };
        if !(std::mem::take(&mut inspector.is_stale) || moving) {
            return Ok(());
        }
        let (scene, time) = (&self.document.scene, self.document.clock.time());
        let shown = Shown { scene, size: screen.picture_size(), window_size: screen.size(), time };
        let said = (inspector.explanation.clone(), inspector.legend.clone());
        let mut update = || {
            screen.painter.set_inspected(inspector.image(shown, &mut screen.renderer, &self.options)?);
            if moving || self.input.is_dragging() {
                inspector.explanation = None;
                inspector.is_stale = moving;
                return Ok(());
            }
            inspector.explain(shown, &mut screen.renderer, &self.options)
        };
        match update() {
            // A scene that cannot be drawn shows its error anyway.
            Err(error) if is_survivable(&error) && self.document.scene.check().is_ok() => {
                (inspector.layer, inspector.comparison, inspector.picked) = Default::default();
                self.document.file_error =
                    Some(Error::new(ErrorKind::Output, format!("Nothing was inspected: {error}")));
                self.draw_within(Duration::ZERO);
            }
            Err(error) if !is_survivable(&error) => return Err(error),
            // The widgets were laid out before this was known.
            _ if (&said.0, &said.1) != (&inspector.explanation, &inspector.legend) => {
                self.draw_within(Duration::ZERO)
            }
            _ => {}
        }
        Ok(())
    }

    /// Returns whether the window is up to date.
    fn present(&mut self, pace: Pace) -> Result<bool> {
        let Some(screen) = &mut self.screen else { return Ok(false) };
        let could_be_drawn = self.document.draw_error.is_none();
        let up_to_date = self.stand_in.present(screen, &mut self.document, pace)?;
        match &self.document.draw_error {
            // A frame count is given by scripts, which cannot read an error in the window.
            Some(error) if self.frames_left.is_some() => return Err(error.clone()),
            Some(error) if could_be_drawn => log::error!("{error}"),
            _ => {}
        }
        Ok(up_to_date)
    }
}

impl ApplicationHandler<Message> for App {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        if self.screen.is_none() {
            let screen = Screen::open(events, &self.document.title(), self.size, &self.options);
            self.outcome = screen.map(|screen| self.screen = Some(screen));
            self.draw_within(Duration::ZERO);
        }
    }

    fn window_event(&mut self, _: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        if self.outcome.is_ok() && !self.quitting {
            let result = self.handle(event);
            self.settle(result);
        }
    }

    fn user_event(&mut self, _: &ActiveEventLoop, message: Message) {
        match message {
            Message::FileChanged => self.reload_at = Some(Instant::now() + SETTLING_TIME),
            Message::Loaded(answer) => {
                let purpose = self.loader.receive(*answer, &mut self.document);
                if purpose.is_some() {
                    self.scene_may_have_changed();
                    self.figures.forget();
                    self.panel.frame_times = Default::default();
                }
                if purpose == Some(Purpose::Open) {
                    self.panel.forget_scene();
                    self.screen.iter().for_each(|screen| screen.window.set_title(&self.document.title()));
                }
                self.draw_within(Duration::ZERO);
            }
        }
    }

    fn about_to_wait(&mut self, events: &ActiveEventLoop) {
        if self.quitting || self.outcome.is_err() || self.frames_left == Some(0) {
            return events.exit();
        }
        let now = Instant::now();
        // A change during a load waits for that load's answer, which wakes the loop.
        let can_reload = self.loader.pending().is_none();
        if self.reload_at.take_if(|at| can_reload && *at <= now).is_some() {
            self.loader.catch_up(&self.document);
        }
        let can_draw = !self.occluded || self.frames_left.is_some();
        if self.draw_at.take_if(|at| can_draw && *at <= now).is_some() {
            self.screen.iter().for_each(|screen| screen.window.request_redraw());
        }
        let deadlines = [self.reload_at.filter(|_| can_reload), self.draw_at.filter(|_| can_draw)];
        let deadline = deadlines.into_iter().flatten().min();
        events.set_control_flow(deadline.map_or(ControlFlow::Wait, ControlFlow::WaitUntil));
    }

    /// The surface must be destroyed while the connection to the display is still open.
    fn exiting(&mut self, _: &ActiveEventLoop) {
        let closed = self.screen.take().map_or(Ok(()), Screen::close).and(self.panel.inspector.close());
        self.outcome = self.outcome.clone().and(closed);
    }
}
