//! The widgets: a panel with a tab for each kind of setting, the help, and error messages.

mod color_map;
mod cost;
mod environment;
mod explanation;
mod fog;
mod inspect;
mod keying;
mod lights;
mod materials;
mod model;
mod particles;
mod picture;
mod plot;
mod rows;
mod status;
mod style;
#[cfg(test)]
mod tests;
mod textures;
mod timeline;
mod widgets;

use egui::{Align, Align2, Button, Color32, Layout, RichText, Ui, vec2};
use glam::Vec2;

pub(super) use status::Status;
pub(super) use style::set_style;

use self::style::{ACCENT, MARGIN, WIDTH};
use super::action::Action;
use super::document::Document;
use super::input::CONTROLS;
use super::inspector::Inspector;
use super::painter::picture_beside;
use crate::{ErrorKind, Source};

const HINT_HEIGHT: f32 = 30.0;
const ERROR_FILL: Color32 = Color32::from_rgb(110, 24, 24);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
enum Tab {
    #[default]
    Fog,
    Materials,
    Particles,
    Lights,
    Picture,
    Cost,
}

/// What the widgets remember. The settings themselves live in the scene alone.
#[derive(Default)]
pub(super) struct Panel {
    pub shows_help: bool,
    /// What was saved last.
    pub notice: Option<String>,
    pub frame_times: cost::FrameTimes,
    pub inspector: Inspector,
    pub timeline: timeline::Timeline,
    hidden: bool,
    /// The hint of the row under the pointer.
    hint: Option<String>,
    footer_height: f32,
    tab: Tab,
    fog: fog::FogTab,
    materials: materials::MaterialsTab,
}

impl Panel {
    pub fn toggle(&mut self) {
        self.hidden ^= true;
        self.shows_help = false;
    }

    /// Called when another scene has been opened.
    pub fn forget_scene(&mut self) {
        (self.fog, self.materials, self.timeline) = Default::default();
        self.inspector.forget_scene();
    }

    /// Whether a widget lies between the pointer, at `pixel`, and the picture.
    pub fn covers(&self, context: &egui::Context, pixel: Vec2) -> bool {
        let point = egui::pos2(pixel.x, pixel.y) / context.pixels_per_point();
        let floats = context.layer_id_at(point).is_some_and(|layer| layer.order != egui::Order::Background);
        floats
            || (!self.hidden
                && (point.x < WIDTH || point.y > context.content_rect().bottom() - timeline::HEIGHT))
    }

    /// Returns the width that it takes from the picture.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        document: &mut Document,
        status: &Status,
        actions: &mut Vec<Action>,
    ) -> f32 {
        if !self.hidden {
            let frame = egui::Frame::NONE.inner_margin(egui::Margin {
                left: MARGIN as i8,
                right: 6,
                top: 10,
                bottom: 10,
            });
            let panel = egui::Panel::left("panel").exact_size(WIDTH).resizable(false).frame(frame);
            panel.show(ui, |ui| self.contents(ui, document, status, actions));
            let frame =
                egui::Frame::NONE.inner_margin(egui::Margin::symmetric(8, 3)).fill(ui.visuals().panel_fill);
            let below =
                egui::Panel::bottom("timeline").exact_size(timeline::HEIGHT).resizable(false).frame(frame);
            below.show_separator_line(false).show(ui, |ui| self.timeline.show(ui, document, actions));
            document.follow_tracks();
        }
        let (room, width) = (ui.available_rect_before_wrap(), if self.hidden { 0.0 } else { WIDTH });
        if document.draw_error.is_none() {
            let ([left, top], [across, down]) =
                picture_beside((width * ui.pixels_per_point()).round() as u32, status.size);
            let picture =
                egui::Rect::from_min_size([left as f32, top as f32].into(), vec2(across as f32, down as f32));
            inspect::paint_over(
                ui,
                &self.inspector,
                &document.scene,
                status.awaited.as_deref(),
                picture / ui.pixels_per_point(),
            );
            explanation::show(ui, &mut self.inspector, document.scene.color_space, room);
        }
        show_errors(ui, document, status.is_blank, room);
        let help = egui::Window::new("Keys and mouse")
            .open(&mut self.shows_help)
            .default_width(400.0)
            .collapsible(false)
            .resizable(false);
        help.anchor(Align2::RIGHT_TOP, [-10.0, 10.0]).show(ui, |ui| {
            // A grid knows its width only after a frame, and the window would be placed without it.
            ui.set_min_width(390.0);
            egui::Grid::new("controls").striped(true).spacing([24.0, 6.0]).show(ui, |ui| {
                for (control, effect) in CONTROLS {
                    ui.colored_label(ACCENT, *control);
                    ui.label(*effect);
                    ui.end_row();
                }
            });
        });
        width
    }

    fn contents(&mut self, ui: &mut Ui, document: &mut Document, status: &Status, actions: &mut Vec<Action>) {
        scene_menu(ui, document, actions);
        time_row(ui, document);
        document.follow_tracks();
        model::show(ui, document);
        ui.separator();
        ui.horizontal(|ui| {
            ui.spacing_mut().button_padding = vec2(4.0, 3.0);
            for tab in [Tab::Fog, Tab::Materials, Tab::Particles, Tab::Lights, Tab::Picture, Tab::Cost] {
                ui.selectable_value(&mut self.tab, tab, format!("{tab:?}"));
            }
        });
        ui.separator();

        let frame = egui::Frame::NONE.inner_margin(egui::Margin { top: 8, ..Default::default() });
        let footer = egui::Panel::bottom("footer").frame(frame).show(ui, |ui| {
            for warning in document.scene.check_settings().unwrap_or_default() {
                ui.colored_label(ui.visuals().warn_fg_color, warning);
            }
            if let Some(notice) = &self.notice {
                ui.colored_label(ACCENT, notice);
            }
            // The hint's area has a fixed height. Otherwise a long hint could push its own row from under the pointer.
            ui.scope(|ui| {
                ui.set_min_height(HINT_HEIGHT);
                match &self.hint {
                    Some(hint) => _ = ui.label(hint),
                    None => cost::summary(ui, status, &self.frame_times),
                }
            });
            ui.min_rect().height()
        });
        // egui places the footer by its height in the last pass, and no other frame may follow.
        if std::mem::replace(&mut self.footer_height, footer.inner) != footer.inner {
            ui.ctx().request_discard("the footer's height changed");
        }

        let camera = document.camera(status.size[0] as f32 / status.size[1] as f32);
        let time = document.clock.time();
        keying::begin(ui, &document.scene, time);
        egui::ScrollArea::vertical().id_salt(self.tab).auto_shrink(false).show(ui, |ui| match self.tab {
            Tab::Fog => self.fog.show(ui, &mut document.scene, &camera, time),
            Tab::Materials => self.materials.show(ui, &mut document.scene, camera.target_distance()),
            Tab::Particles => particles::show(ui, &mut document.scene, &camera, time),
            Tab::Lights => lights::show(ui, &mut document.scene, &camera, time),
            Tab::Picture => {
                inspect::show(ui, &mut self.inspector, &document.scene);
                if let Some(camera) = picture::show(ui, &mut document.scene, &camera, actions) {
                    document.move_camera(camera);
                }
            }
            Tab::Cost => cost::show(ui, status, &self.frame_times),
        });
        match keying::take_request(ui) {
            Some(keying::Request::Toggle { key, value }) => document.toggle_keyframe(&key, value),
            Some(keying::Request::Forget { list, index }) => document.forget_entry(list, index),
            None => {}
        }
        let hint = widgets::take_hint(ui);
        if std::mem::replace(&mut self.hint, hint) != self.hint {
            ui.ctx().request_repaint();
        }
    }
}

fn scene_menu(ui: &mut Ui, document: &Document, actions: &mut Vec<Action>) {
    let current = document.source.name();
    let menu = egui::ComboBox::from_id_salt("scene").width(ui.available_width()).truncate();
    menu.selected_text(RichText::new(&current).heading()).show_ui(ui, |ui| {
        for (name, summary) in Source::built_ins() {
            if ui.selectable_label(name == current, name).on_hover_text(summary).clicked() {
                actions.push(Action::Open(Source::new(name)));
            }
        }
        ui.weak("Drop a scene file or a model on the window to open it.");
    });
    ui.horizontal(|ui| {
        let buttons = [
            (
                "Screenshot",
                "Save the picture as a new PNG in the working folder (F12)",
                Action::SaveScreenshot,
            ),
            (
                "Save scene",
                "Save these settings as a new scene file in the working folder (Ctrl S)",
                Action::SaveScene,
            ),
            ("Reload", "Undo the changes made here (F5)", Action::Reload),
            ("Hide", "Tab brings the panel back", Action::TogglePanel),
            ("Help", "Keys and mouse (F1)", Action::ToggleHelp),
        ];
        for (label, hint, action) in buttons {
            actions.extend(ui.button(label).on_hover_text(hint).clicked().then_some(action));
        }
    });
}

fn time_row(ui: &mut Ui, document: &mut Document) {
    let moves = document.moves();
    let loops = document
        .scene
        .objects
        .iter()
        .filter_map(|object| Some(object.clip()?.animation.duration / object.animation_speed.abs()));
    let lap = loops.filter(|seconds| seconds.is_normal()).reduce(f32::max).map_or(60.0, f64::from);
    let clock = &mut document.clock;
    let row = |ui: &mut Ui| {
        let label = if clock.paused { "Play" } else { "Pause" };
        clock.paused ^= ui.add(Button::new(label).min_size(vec2(50.0, 0.0))).on_hover_text("Space").clicked();
        // The slider spans the present loop of the longest animation, or else the present minute and those before.
        let mut time = clock.time();
        let end = (time / lap).ceil().max(1.0) * lap;
        let span = if lap == 60.0 { 0.0..=end } else { end - lap + 0.001..=end - 0.001 };
        ui.spacing_mut().slider_width = 191.0;
        let slider = egui::Slider::new(&mut time, span).clamping(egui::SliderClamping::Never);
        if ui.add(slider.suffix(" s").fixed_decimals(if clock.paused { 3 } else { 1 })).changed() {
            clock.set(time);
            clock.paused = true;
        }
    };
    ui.add_enabled_ui(moves, |ui| ui.horizontal(row))
        .response
        .on_disabled_hover_text("Nothing moves in this scene");
}

/// Shown even while the panel is hidden, since the picture is then not what was asked for.
fn show_errors(ui: &Ui, document: &mut Document, is_blank: bool, picture: egui::Rect) {
    if document.file_error.is_none() && document.draw_error.is_none() {
        return;
    }
    let place = egui::Area::new("errors".into()).pivot(Align2::LEFT_BOTTOM).fade_in(false);
    place.fixed_pos(picture.left_bottom() + vec2(10.0, -10.0)).show(ui, |ui| {
        egui::Frame::NONE.fill(ERROR_FILL).corner_radius(4).inner_margin(10).show(ui, |ui| {
            ui.set_width((picture.width() - 40.0).max(100.0));
            for error in document.file_error.iter().chain(&document.draw_error) {
                ui.label(RichText::new(error.to_string()).monospace().color(Color32::WHITE));
            }
            ui.horizontal(|ui| {
                let only_saving_failed = document.draw_error.is_none()
                    && document.file_error.as_ref().is_some_and(|error| error.kind() == ErrorKind::Output);
                if is_blank {
                    ui.label("Nothing can be drawn until this is mended.");
                } else if !only_saving_failed {
                    ui.label("The last good scene stays on screen.");
                }
                ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                    document.file_error.take_if(|_| ui.button("Dismiss").clicked());
                });
            });
        });
    });
}
