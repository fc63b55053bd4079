//! The event loop: events become actions, and a frame is drawn only when one is needed.

mod actions;
mod messages;

use std::time::{Duration, Instant};

use glam::Vec2;
use winit::application::ApplicationHandler;
use winit::dpi::Size;
use winit::event::{KeyEvent, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoopProxy};
use winit::keyboard::{Key, NamedKey};
use winit::window::WindowId;

use super::action::Action;
use super::document::Document;
use super::input::{self, Input};
use super::loader::Loader;
use super::message::Message;
use super::navigation::{self, Motion};
use super::panel::{Panel, Status};
use super::pictures::{Pace, Pictures, View};
use super::screen::Screen;
use crate::{ErrorKind, Options, Result, Source, Stats};

/// On a CPU driver, the window's frames take their time from the pictures. So while one is awaited, they are this far apart.
const BUSY_INTERVAL: Duration = Duration::from_millis(30);
/// How often the line that says what is awaited is brought up to date.
const STATUS_INTERVAL: Duration = Duration::from_millis(450);
/// The wait before presenting again to a window that was not ready.
const RETRY_TIME: Duration = Duration::from_millis(10);

pub(super) struct App {
    options: Options,
    /// The size that the window opens with. A size in pixels is kept at any display scale, and follows the
    /// user's resizing.
    size: Size,
    frames_left: Option<u64>,
    document: Document,
    pictures: Pictures,
    /// What the picture on screen cost.
    stats: Option<Stats>,
    /// Whether any scene has been drawn yet.
    has_drawn: bool,
    is_blank: bool,
    /// Whether a picture has come since the last frame.
    has_new_picture: bool,
    /// Whether the view may differ from the one that was asked for last.
    may_have_changed: bool,
    last_frame: Instant,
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
        messages: EventLoopProxy<Message>,
        options: Options,
        size: Size,
        frames: Option<u64>,
    ) -> Self {
        Self {
            pictures: Pictures::new(&options, messages, frames.is_some()),
            size,
            options,
            frames_left: frames,
            document,
            stats: None,
            has_drawn: false,
            is_blank: false,
            has_new_picture: false,
            may_have_changed: true,
            last_frame: Instant::now(),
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

    /// Waits for the drawing threads.
    pub fn into_outcome(mut self) -> Result<()> {
        let rescued = self.rescue_keyframes();
        let closed = self.pictures.close();
        self.outcome.and(closed).and(rescued)
    }

    /// Survives the first loss of the device. Any other error ends the viewer.
    fn settle(&mut self, result: Result<()>) {
        let Err(error) = result else { return };
        if error.kind() == ErrorKind::DeviceLost && !std::mem::replace(&mut self.device_was_lost, true) {
            log::warn!("{error}; starting again on a new device");
            let restarted = self.screen.take().map(|screen| screen.restart(&self.options)).transpose();
            let restarted = restarted.map(|screen| self.screen = screen);
            self.pictures.restart();
            (self.stats, self.may_have_changed) = (None, true);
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
                self.navigate(motion);
                // While the camera is dragged, each picture brings a frame.
                if motion.is_some() || (!was_on_panel && !on_panel(self) && !context.egui_is_using_pointer())
                {
                    return Ok(());
                }
            }
            WindowEvent::AxisMotion { .. } | WindowEvent::Moved(_) => return Ok(()),
            _ => {}
        }
        self.may_have_changed |= !only_hovers;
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
            self.may_have_changed = true;
        }
    }

    /// Whether the scene's time is running.
    fn is_playing(&self) -> bool {
        !self.document.clock.paused && self.document.draw_error.is_none() && self.document.moves()
    }

    /// What the picture should show, unless the window is minimised.
    fn view(&self) -> Option<View> {
        let screen = self.screen.as_ref().filter(|screen| !screen.size().contains(&0))?;
        let (scene, size, time) =
            (self.document.scene_to_draw(), screen.picture_size(), self.document.clock.time());
        let inspector = &self.panel.inspector;
        let other = inspector.other_scene(&scene, size, time).map(|other| (other, inspector.split));
        Some(View { scene, size, window_size: screen.size(), time, layer: inspector.layer, other })
    }

    /// Asks for the present view, if that may be a new one. Returns when to call again.
    fn ask_for_picture(&mut self) -> Option<Instant> {
        self.document.follow_tracks();
        if let Some(view) = std::mem::take(&mut self.may_have_changed).then(|| self.view()).flatten() {
            // The next frame of a running time would undo a change to a value that has a track.
            self.document.clock.paused |= view.scene.tracks.len() < self.document.scene.tracks.len();
            let is_steered = self.input.is_steering()
                || self.screen.iter().any(|it| it.egui.egui_ctx().egui_is_using_pointer());
            let pace = if self.is_playing() && !is_steered { Pace::Playing } else { Pace::Input };
            let picked = self.panel.inspector.picked.filter(|_| !self.is_playing());
            if self.pictures.want(view, picked, pace) {
                self.draw_within(STATUS_INTERVAL);
            }
            self.panel.inspector.explanation.take_if(|_| picked.is_none());
        }
        self.pictures.tend(self.is_playing() || self.input.is_flying())
    }

    /// Lays out the panel and presents the window, with whichever picture has come last.
    fn frame(&mut self) -> Result<()> {
        let start = Instant::now();
        (self.draw_at, self.last_frame, self.has_new_picture) = (None, start, false);
        let is_playing = self.is_playing();
        // A frame that only answers the panel must not make a picture out of date before it has been seen.
        if !self.pictures.is_behind() || !is_playing {
            self.document.clock.tick(start, is_playing, self.panel.timeline.lap(&self.document.scene));
            self.document.follow_tracks();
            self.may_have_changed |= is_playing;
        }
        let flight = self.input.flight(start);
        self.navigate(flight);

        // A minimised window has no size. It gets an event when it has one again.
        let Some(screen) = self.screen.as_mut().filter(|screen| !screen.size().contains(&0)) else {
            return Ok(());
        };
        let loading = self.loader.pending().map(|source| format!("Loading {}…", source.name()));
        let status = Status {
            stats: self.stats.clone(),
            is_blank: self.is_blank,
            is_draft: self.pictures.shows_draft(),
            device: screen.renderer.device().clone(),
            size: screen.size(),
            awaited: loading.or_else(|| self.pictures.awaited()),
        };
        let (mut actions, picture_size) = (Vec::new(), screen.picture_size());
        let (panel_rest, had_input) =
            screen.lay_out(|ui| self.panel.show(ui, &mut self.document, &status, &mut actions));
        self.may_have_changed |= had_input || screen.picture_size() != picture_size;
        self.draw_within(panel_rest);
        for action in actions {
            self.act(action)?;
            self.may_have_changed = true;
            self.draw_within(Duration::ZERO);
        }

        // The drawing threads start on the next picture while this one is presented.
        match self.frames_left {
            Some(_) if !self.pictures.is_final() => self.may_have_changed = false,
            Some(left) => self.may_have_changed = left > 0,
            None => {}
        }
        self.ask_for_picture();
        if !self.screen.as_mut().map_or(Ok(true), Screen::present)? {
            self.draw_within(RETRY_TIME);
        } else if self.frames_left == Some(0) {
            self.quitting = true;
        }
        log::trace!("the window's frame took {:.1?}", start.elapsed());
        if (self.is_playing() || self.input.is_flying()) && !self.pictures.is_behind() {
            self.draw_within(Duration::from_millis(1));
        } else if !self.pictures.is_final() {
            self.draw_within(STATUS_INTERVAL);
        }
        Ok(())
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
        let result = self.receive(message);
        self.settle(result);
    }

    fn about_to_wait(&mut self, events: &ActiveEventLoop) {
        if self.quitting || self.outcome.is_err() {
            return events.exit();
        }
        let now = Instant::now();
        // A change during a load waits for that load's answer, which wakes the loop.
        let can_reload = self.loader.pending().is_none();
        if self.reload_at.take_if(|at| can_reload && *at <= now).is_some() {
            self.loader.catch_up(&self.document);
        }
        let can_draw = !self.occluded || self.frames_left.is_some();
        // Before the first frame, the picture's size is not known.
        let ask_at = (self.frames_left.is_none() && self.pictures.wanted_number() > 0)
            .then(|| self.ask_for_picture())
            .flatten();
        let is_on_cpu = self.screen.as_ref().is_some_and(|screen| screen.renderer.device().kind == "cpu");
        if is_on_cpu && self.pictures.is_behind() && !self.has_new_picture {
            self.draw_at = self.draw_at.map(|at| at.max(self.last_frame + BUSY_INTERVAL));
        }
        if self.draw_at.take_if(|at| can_draw && *at <= now).is_some() {
            self.screen.iter().for_each(|screen| screen.window.request_redraw());
        }
        let deadlines = [self.reload_at.filter(|_| can_reload), self.draw_at.filter(|_| can_draw), ask_at];
        let deadline = deadlines.into_iter().flatten().min();
        events.set_control_flow(deadline.map_or(ControlFlow::Wait, ControlFlow::WaitUntil));
    }

    /// The surface must be destroyed while the connection to the display is still open.
    fn exiting(&mut self, _: &ActiveEventLoop) {
        let closed = self.screen.take().map_or(Ok(()), Screen::close);
        self.outcome = self.outcome.clone().and(closed);
    }
}
