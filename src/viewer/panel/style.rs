//! The panel's width, colours and spacing.

use egui::{Color32, vec2};

/// The panel's width. Like every length in the panel, it is in egui's points.
pub(super) const WIDTH: f32 = 340.0;

/// The room left of the rows, in which their diamonds lie.
pub(super) const MARGIN: f32 = 16.0;

/// The colour of a keyframe.
pub(super) const KEYED: Color32 = Color32::from_rgb(240, 190, 80);
pub(super) const ACCENT: Color32 = Color32::from_rgb(110, 185, 240);

pub(in crate::viewer) fn set_style(context: &egui::Context) {
    context.set_theme(egui::Theme::Dark);
    // egui times a click by frames, which may take a second on a CPU driver.
    context.options_mut(|options| options.input_options.max_click_duration = f64::INFINITY);
    context.global_style_mut(|style| {
        // The frames of an animation would take their time from the pictures.
        style.animation_time = 0.0;
        style.scroll_animation = egui::style::ScrollAnimation::none();
        style.visuals.text_cursor.blink = false;
        style.interaction.selectable_labels = false;
        style.spacing.item_spacing = vec2(6.0, 6.0);
        style.spacing.slider_width = 156.0;
        style.spacing.scroll.dormant_handle_opacity = 0.6;
        style.spacing.combo_height = 400.0;
        style.visuals.weak_text_color = Some(Color32::from_gray(150));
        style.visuals.slider_trailing_fill = true;
        style.visuals.widgets.noninteractive.fg_stroke.color = Color32::from_gray(190);
        style.visuals.widgets.inactive.fg_stroke.color = Color32::from_gray(215);
    });
}
