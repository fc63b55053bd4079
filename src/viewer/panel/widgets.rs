//! One labelled row for each kind of value.
//!
//! Each takes the value in effect and returns a new one only when the user has changed it. So
//! looking at a scene never rounds its numbers or fills in its defaults.

use std::ops::RangeInclusive;

use egui::{Color32, DragValue, Id, RichText, Slider, SliderClamping, Ui, vec2};

use super::keying;
use crate::scene::{Named, decode_srgb};
use crate::viewer::false_color;
use crate::{Color, ColorSpace, TrackValue};

const LABEL_WIDTH: f32 = 84.0;

const HINT: &str = "the hint of the row under the pointer";

/// Takes the hint of the row under the pointer. Call this after the rows have been shown.
pub(super) fn take_hint(ui: &Ui) -> Option<String> {
    ui.data_mut(|data| data.remove_temp(Id::new(HINT)))
}

/// Stores what a row returned.
pub(super) fn set<T, V: Into<T>>(place: &mut T, change: Option<V>) {
    if let Some(value) = change {
        *place = value.into();
    }
}

/// `key` is the setting's name in a scene file, and `hint` says in a line what it does.
pub(super) struct Row<'a> {
    ui: &'a mut Ui,
    key: &'a str,
    hint: &'a str,
}

pub(super) fn row<'a>(ui: &'a mut Ui, key: &'a str, hint: &'a str) -> Row<'a> {
    Row { ui, key, hint }
}

impl Row<'_> {
    /// Gives the row a diamond, which sets a keyframe with `value` for the key `name` of the present table.
    pub fn keyed(self, name: &str, value: impl Into<TrackValue>) -> Self {
        keying::diamond(self.ui, self.ui.cursor().min, name, value.into());
        self
    }

    pub fn with<R>(self, contents: impl FnOnce(&mut Ui) -> R) -> R {
        let row = self.ui.horizontal_top(|ui| {
            let size = vec2(LABEL_WIDTH, ui.spacing().interact_size.y);
            ui.allocate_ui_with_layout(size, egui::Layout::left_to_right(egui::Align::Center), |ui| {
                ui.set_min_size(size);
                ui.label(self.key);
            });
            ui.push_id(self.key, |ui| ui.horizontal_wrapped(contents).inner).inner
        });
        if self.ui.rect_contains_pointer(row.response.rect.expand2(vec2(super::style::WIDTH, 3.0))) {
            self.ui.data_mut(|data| data.insert_temp(Id::new(HINT), self.hint.to_owned()));
        }
        row.inner
    }

    /// The slider spans `range`, but any number can be typed beside it.
    pub fn slider(self, value: f32, range: RangeInclusive<f32>) -> Option<f32> {
        self.any_slider(value, range, false)
    }

    /// As [`slider`](Self::slider), from 0, with as much room for thousandths as for ones.
    pub fn log_slider(self, value: f32, max: f32) -> Option<f32> {
        self.any_slider(value, 0.0..=max, true)
    }

    fn any_slider(self, mut value: f32, range: RangeInclusive<f32>, logarithmic: bool) -> Option<f32> {
        let least = f64::from(*range.end()) / 1000.0;
        let slider = Slider::new(&mut value, range)
            .clamping(SliderClamping::Never)
            .custom_formatter(|value, _| short(value));
        let slider = slider.logarithmic(logarithmic).smallest_positive(least);
        self.with(|ui| ui.add(slider)).changed().then_some(value)
    }

    pub fn vector<const N: usize>(self, mut value: [f32; N], speed: f32) -> Option<[f32; N]> {
        self.with(|ui| numbers(ui, &mut value, speed, f32::MIN)).then_some(value)
    }

    pub fn switch(self, mut value: bool) -> Option<bool> {
        self.with(|ui| ui.checkbox(&mut value, "")).changed().then_some(value)
    }

    /// Every named value side by side, so that trying the next one takes one click.
    pub fn choice<T: Named + PartialEq>(self, value: T) -> Option<T> {
        self.among(value, T::ALL.iter().map(|option| (*option, option.name())))
    }

    pub fn among<T: PartialEq>(
        self,
        value: T,
        options: impl IntoIterator<Item = (T, impl Into<egui::WidgetText>)>,
    ) -> Option<T> {
        self.with(|ui| {
            ui.spacing_mut().item_spacing = vec2(3.0, 3.0);
            let mut chosen = None;
            for (option, name) in options {
                let chip =
                    egui::Button::new(name).selected(option == value).wrap_mode(egui::TextWrapMode::Extend);
                if ui.add(chip).clicked() && option != value {
                    chosen = Some(option);
                }
            }
            chosen
        })
    }

    pub fn menu<T: Named + PartialEq>(self, value: T) -> Option<T> {
        let mut chosen = value;
        self.with(|ui| {
            egui::ComboBox::from_id_salt("menu").width(200.0).selected_text(value.name()).show_ui(ui, |ui| {
                for option in T::ALL {
                    ui.selectable_value(&mut chosen, *option, option.name());
                }
            })
        });
        (chosen != value).then_some(chosen)
    }

    /// A menu of `names`, after one entry for `none` of them.
    pub fn pick(self, value: Option<usize>, none: &str, names: Vec<String>) -> Option<Option<usize>> {
        let mut chosen = value;
        self.with(|ui| {
            let menu = egui::ComboBox::from_id_salt("pick").width(200.0).truncate();
            menu.selected_text(value.map_or(none, |index| &names[index])).show_ui(ui, |ui| {
                ui.selectable_value(&mut chosen, None, none);
                for (index, name) in names.iter().enumerate() {
                    ui.selectable_value(&mut chosen, Some(index), name);
                }
            })
        });
        (chosen != value).then_some(chosen)
    }

    /// A picker, and the numbers that the scene computes with, which may exceed 1. Keeps alpha.
    pub fn color(self, value: Color, space: ColorSpace) -> Option<Color> {
        let [r, g, b, alpha] = value.to_array(space);
        let mut channels = [r, g, b];
        let [r, g, b, _] = on_screen(value, space).to_array();
        let mut bytes = [r, g, b];
        let changed = self.with(|ui| {
            let picked = ui.color_edit_button_srgb(&mut bytes).changed();
            if picked {
                let decode = if space == ColorSpace::Linear { decode_srgb } else { std::convert::identity };
                channels = bytes.map(|byte| decode(f32::from(byte) / 255.0));
            }
            numbers(ui, &mut channels, 0.005, 0.0) || picked
        });
        let [r, g, b] = channels;
        changed.then(|| [r, g, b, alpha].into())
    }

    /// The alpha of `value`, which keeps its colour.
    pub fn alpha(self, value: Color, space: ColorSpace) -> Option<Color> {
        let [r, g, b, alpha] = value.to_array(space);
        self.slider(alpha, 0.0..=1.0).map(|alpha| [r, g, b, alpha].into())
    }
}

fn numbers(ui: &mut Ui, values: &mut [f32], speed: f32, least: f32) -> bool {
    let mut changed = false;
    for value in values {
        let number =
            DragValue::new(value).speed(speed).range(least..=f32::MAX).clamp_existing_to_range(false);
        changed |= ui.add_sized([52.0, 18.0], number.custom_formatter(|value, _| short(value))).changed();
    }
    changed
}

/// About three significant digits, without trailing zeros.
pub(super) fn short(value: f64) -> String {
    let decimals = (2.0 - value.abs().log10().floor()).clamp(0.0, 6.0);
    let scale = 10f64.powf(decimals);
    ((value * scale).round() / scale + 0.0).to_string()
}

pub(super) fn on_screen(color: Color, space: ColorSpace) -> Color32 {
    let [r, g, b, _] = color.to_array(space);
    false_color::on_screen([r, g, b], space)
}

pub(super) fn formula(ui: &mut Ui, text: &str) {
    egui::Frame::NONE.fill(ui.visuals().extreme_bg_color).corner_radius(3).inner_margin(6).show(ui, |ui| {
        ui.set_width(ui.available_width());
        ui.label(RichText::new(text).monospace().color(super::style::ACCENT));
    });
}

pub(super) fn heading(ui: &mut Ui, text: &str) {
    ui.add_space(6.0);
    ui.strong(text);
}

/// A folding section for each of `items`, with a button that removes it. `list` is their key in a scene file.
pub(super) fn list<T>(
    ui: &mut Ui,
    noun: &str,
    list: &'static str,
    items: &mut Vec<T>,
    mut edit: impl FnMut(&mut Ui, &mut T),
) {
    let (mut removed, count) = (None, items.len());
    // The count is kept only from a pass with a click, so that an entry which a file brings does not move the panel.
    let count_before = ui.data_mut(|data| data.remove_temp::<usize>(Id::new(list)));
    if ui.input(|input| input.pointer.any_click()) {
        ui.data_mut(|data| data.insert_temp(Id::new(list), count));
    }
    for (index, item) in items.iter_mut().enumerate() {
        let id = ui.make_persistent_id((noun, index));
        // An entry that has just been added is opened, and scrolled into view.
        let is_new = index + 1 == count && count_before.is_some_and(|before| before + 1 == count);
        let mut section = egui::collapsing_header::CollapsingState::load_with_default_open(ui, id, index < 2);
        if is_new {
            section.set_open(true);
            ui.scroll_to_cursor(Some(egui::Align::TOP));
        }
        let header = section.show_header(ui, |ui| {
            ui.strong(format!("{noun} {index}"));
            if ui.small_button("Remove").clicked() {
                removed = Some(index);
            }
        });
        header.body_unindented(|ui| {
            ui.push_id(id, |ui| keying::within(ui, &format!("{list}.{index}"), |ui| edit(ui, item)))
        });
    }
    if let Some(index) = removed {
        items.remove(index);
        keying::request(ui, keying::Request::Forget { list, index });
    }
}
