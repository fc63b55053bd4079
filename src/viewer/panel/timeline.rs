//! The timeline below the picture: a ruler to scrub, and a lane of keyframes for each track.

use egui::{Align2, Color32, DragValue, FontId, Rangef, Rect, Response, Sense, Stroke, Ui, pos2, vec2};

use super::keying::paint_diamond;
use super::style::{ACCENT, KEYED};
use super::widgets::short;
use crate::scene::Named;
use crate::viewer::action::Action;
use crate::viewer::document::Document;
use crate::{Interpolation, Scene, Track};

/// It fits below a picture of 16:9.
pub(super) const HEIGHT: f32 = 94.0;
const LANE: f32 = 16.0;
/// The width of the tracks' names.
const NAMES: f32 = 170.0;

pub(in crate::viewer) struct Timeline {
    /// The seconds that the ruler spans, unless the tracks last longer.
    length: f64,
}

impl Default for Timeline {
    fn default() -> Self {
        Self { length: 10.0 }
    }
}

/// Converts between times and places along the ruler.
#[derive(Clone, Copy)]
struct Scale {
    across: Rangef,
    length: f64,
}

impl Scale {
    fn x_of(self, time: f64) -> f32 {
        egui::lerp(self.across, (time / self.length) as f32)
    }

    /// The round time under the pointer, while that presses or drags `response`.
    fn time_under(self, response: &Response) -> Option<f64> {
        let share = egui::remap_clamp(response.interact_pointer_pos()?.x, self.across, 0.0..=1.0);
        let steps_per_second = 10f64.powf(2.0 - self.length.log10().round()).min(1000.0);
        Some((f64::from(share) * self.length * steps_per_second).round() / steps_per_second)
    }
}

impl Timeline {
    fn length(&self, scene: &Scene) -> f64 {
        self.length.max(scene.tracks_end().unwrap_or(0.0))
    }

    /// The time after which playing starts again. A shot that comes to an end is played in a loop.
    pub fn lap(&self, scene: &Scene) -> Option<f64> {
        scene.tracks.iter().any(|track| !track.repeat).then(|| self.length(scene))
    }

    pub(super) fn show(&mut self, ui: &mut Ui, document: &mut Document, actions: &mut Vec<Action>) {
        let whole = ui.max_rect();
        let start = whole.left() + NAMES.min(whole.width() / 2.0);
        let scale = Scale {
            across: Rangef::new(start, (whole.right() - 14.0).max(start + 1.0)),
            length: self.length(&document.scene),
        };
        ui.spacing_mut().item_spacing.y = 0.0;
        ui.horizontal(|ui| {
            let hint = "Keep this view at the present time (K). Then choose another time, move the camera, and key it again";
            actions.extend(ui.button("Key the camera").on_hover_text(hint).clicked().then_some(Action::KeyCamera));
            let mut seconds = scale.length;
            let length = DragValue::new(&mut seconds).range(0.1..=86_400.0).speed(0.1).max_decimals(1).suffix(" s");
            if ui.add(length).on_hover_text("The length of the ruler. A video lasts for the part that is underlined").changed() {
                self.length = seconds;
            }
        });
        let ruler = Rect::from_x_y_ranges(scale.across.expand(6.0), whole.top()..=whole.top() + 20.0);
        paint_ruler(ui, ruler, scale);
        paint_events(ui, ruler, scale, &document.scene);
        if let Some(time) =
            scale.time_under(&ui.interact(ruler, ui.id().with("ruler"), Sense::click_and_drag()))
        {
            document.clock.set(time);
            document.clock.paused = true;
        }

        ui.add_space(3.0);
        if document.scene.tracks.is_empty() {
            ui.add_space(6.0);
            let advice = "Click the ruler to choose a time. Then key the camera, or click the diamond beside a slider.";
            ui.add(egui::Label::new(egui::RichText::new(advice).weak()).truncate());
        }
        let lanes = egui::ScrollArea::vertical().auto_shrink(false).min_scrolled_height(0.0);
        lanes.show_rows(ui, LANE, document.scene.tracks.len(), |ui, shown| {
            for index in shown {
                if index < document.scene.tracks.len() {
                    ui.push_id(index, |ui| lane(ui, document, index, scale));
                }
            }
        });
        let time = document.clock.time();
        if (0.0..=scale.length).contains(&time) {
            let area = if document.scene.tracks.is_empty() { ruler } else { whole };
            ui.painter().vline(scale.x_of(time), area.y_range(), Stroke::new(1.5, ACCENT));
        }
    }
}

fn paint_ruler(ui: &Ui, ruler: Rect, scale: Scale) {
    ui.painter().rect_filled(ruler, 3, ui.visuals().extreme_bg_color);
    let least = scale.length * 50.0 / f64::from(scale.across.span());
    let power = 10f64.powf(least.log10().floor());
    let step = [1.0, 2.0, 5.0]
        .map(|digit| digit * power)
        .into_iter()
        .find(|&step| step >= least)
        .unwrap_or(10.0 * power);
    for time in (0..).map(|tick| f64::from(tick) * step).take_while(|&time| time <= scale.length * 1.000_001)
    {
        let (x, color) = (scale.x_of(time), ui.visuals().weak_text_color());
        ui.painter().vline(x, ruler.bottom() - 4.0..=ruler.bottom(), Stroke::new(1.0, color));
        ui.painter().text(
            pos2(x, ruler.top() + 2.0),
            Align2::CENTER_TOP,
            short(time),
            FontId::proportional(11.0),
            color,
        );
    }
}

/// Underlines the time that the tracks last, and marks each emitter's start.
fn paint_events(ui: &Ui, ruler: Rect, scale: Scale, scene: &Scene) {
    let painter = ui.painter().with_clip_rect(ruler.expand(3.0));
    if let Some(end) = scene.tracks_end() {
        painter.hline(scale.x_of(0.0)..=scale.x_of(end.max(0.0)), ruler.bottom(), Stroke::new(2.0, KEYED));
    }
    for start in scene.emitters.iter().filter_map(|emitter| emitter.start) {
        painter.circle_filled(pos2(scale.x_of(start.into()), ruler.bottom() - 2.0), 3.5, Color32::LIGHT_RED);
    }
}

fn lane(ui: &mut Ui, document: &mut Document, index: usize, scale: Scale) {
    let (area, _) = ui.allocate_exact_size(vec2(ui.available_width(), LANE), Sense::hover());
    let (track, name) = (document.scene.tracks[index].clone(), area.with_max_x(scale.across.min - 8.0));
    let response = ui.interact(name, ui.id().with("name"), Sense::click());
    let color = if response.hovered() { Color32::WHITE } else { ui.visuals().text_color() };
    ui.painter().with_clip_rect(name).text(
        name.left_center(),
        Align2::LEFT_CENTER,
        &track.key,
        FontId::proportional(12.0),
        color,
    );
    ui.painter().hline(scale.across, area.center().y, Stroke::new(1.0, Color32::from_gray(60)));
    let mut edited = Some(track.clone());
    egui::Popup::menu(&response).show(|ui| menu(ui, &mut edited));

    let mut removed = None;
    for (keyframe, &time) in
        track.times.iter().enumerate().filter(|(_, time)| (0.0..=scale.length).contains(time))
    {
        let centre = pos2(scale.x_of(time), area.center().y);
        let response = ui.interact(
            Rect::from_center_size(centre, vec2(11.0, LANE)),
            ui.id().with(keyframe),
            Sense::click_and_drag(),
        );
        paint_diamond(ui.painter(), centre, if response.hovered() { Color32::WHITE } else { KEYED }, true);
        let response =
            response.on_hover_text("Click to go to this keyframe, drag to move it, right-click to remove it");
        // A keyframe stays between its neighbours.
        let is_free = |new: &f64| {
            track.times[..keyframe].iter().all(|it| it < new)
                && track.times[keyframe + 1..].iter().all(|it| it > new)
        };
        let moved = scale
            .time_under(&response)
            .filter(|new| response.dragged_by(egui::PointerButton::Primary) && is_free(new));
        if let Some(time) = moved.or(response.clicked().then_some(time)) {
            edited.iter_mut().for_each(|track| track.times[keyframe] = time);
            document.clock.set(time);
            document.clock.paused = true;
        }
        removed = removed.or(response.secondary_clicked().then_some(keyframe));
    }
    match (edited, removed) {
        (_, Some(keyframe)) => document.remove_keyframe(index, keyframe),
        (None, _) => _ = document.scene.tracks.remove(index),
        (Some(edited), _) if edited != track => {
            (document.scene.tracks[index], document.followed_time) = (edited, None)
        }
        _ => {}
    }
}

/// Sets `track` to `None` if it is to be removed.
fn menu(ui: &mut Ui, track: &mut Option<Track>) {
    let Some(Track { interpolation, repeat, .. }) = track else { return };
    for &choice in Interpolation::ALL {
        ui.radio_value(interpolation, choice, choice.name());
    }
    ui.checkbox(repeat, "repeat");
    if ui.button("Remove the track").clicked() {
        *track = None;
    }
}
