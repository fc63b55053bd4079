//! The window that says why a pixel has its colour.

use egui::{Align2, Color32, Rect, RichText, Ui, vec2};

use crate::explanation::{list, number};
use crate::viewer::false_color::{on_screen, over_black};
use crate::viewer::inspector::Inspector;
use crate::{ColorSpace, Explanation, Fragment, LostFragment};

/// The number of entries shown of each list. More would slow every frame.
const MAX_LISTED: usize = 100;

/// Shows the explanation within `room`, on the side away from the picked pixel.
pub(super) fn show(ui: &Ui, inspector: &mut Inspector, space: ColorSpace, room: Rect) {
    let Some((explanation, [across, _])) = inspector.explanation.as_ref().zip(inspector.picked) else {
        return;
    };
    let (Explanation { pixel: [x, y], size: [width, height], .. }, mut is_open) = (explanation, true);
    let (corner, offset) = if across > 0.5 { (Align2::LEFT_TOP, 8.0) } else { (Align2::RIGHT_TOP, -8.0) };
    let window = egui::Window::new(RichText::new(format!("Pixel {x},{y} of {width}x{height}")).size(14.0))
        .id("explanation".into());
    let window = window
        .open(&mut is_open)
        .collapsible(false)
        .resizable(false)
        .constrain_to(room)
        .anchor(corner, [offset, 8.0]);
    window.show(ui, |ui| {
        ui.set_width(390.0_f32.min(room.width() - 30.0).max(100.0));
        let tallest = (room.height() - 70.0).max(50.0);
        egui::ScrollArea::vertical()
            .max_height(tallest)
            .min_scrolled_height(tallest)
            .show(ui, |ui| contents(ui, explanation, space));
    });
    if !is_open {
        (inspector.picked, inspector.explanation) = (None, None);
    }
}

fn contents(ui: &mut Ui, explanation: &Explanation, space: ColorSpace) {
    ui.spacing_mut().item_spacing.y = 3.0;
    let rgb = |[r, g, b, _]: [f32; 4]| on_screen([r, g, b], space);
    // The last fragments contribute most to the pixel, so the first ones are left out.
    let left_out = explanation.fragments.len().saturating_sub(MAX_LISTED);
    if left_out > 0 {
        ui.weak(format!("{left_out} fragments come before these. `fogbank explain` lists them all."));
    }
    for (fragment, step) in explanation.fragments.iter().zip(1..).skip(left_out) {
        let Fragment { name, material, distance, coverage, surface, blend, formula, equation, .. } = fragment;
        ui.strong(format!(
            "{step}. {}",
            explanation.heading(name, material.as_deref(), *distance, *coverage)
        ));
        swatch(ui, rgb(*surface), format!("S = {}, a = {}", list(&surface[..3]), number(surface[3])));
        swatch(
            ui,
            on_screen(fragment.fog_light, space),
            format!(
                "L = {}, T = {}",
                list(&fragment.fog_light),
                crate::explanation::number_or_list(fragment.transmittance_rgb)
            ),
        );
        ui.label(RichText::new(format!("{blend}: {formula}")).monospace().color(super::style::ACCENT));
        ui.label(RichText::new(equation).weak().size(11.0));
        swatch(ui, rgb(fragment.shown), format!("D = {}", list(&fragment.result)));
        ui.separator();
    }
    let [r, g, b, a] = explanation.color;
    ui.label(format!("Then {}:", explanation.output));
    swatch(ui, over_black([r, g, b], a), format!("{:?}", explanation.color));
    if !explanation.lost.is_empty() {
        ui.separator();
        ui.strong("Lost");
    }
    for LostFragment { name, material, distance, coverage, surface, cause, .. } in
        explanation.lost.iter().take(MAX_LISTED)
    {
        swatch(
            ui,
            rgb(*surface),
            format!("{}: {cause}", explanation.heading(name, material.as_deref(), *distance, *coverage)),
        );
    }
    if let Some(more @ 1..) = explanation.lost.len().checked_sub(MAX_LISTED) {
        ui.weak(format!("And {more} more."));
    }
    ui.separator();
    ui.weak(explanation.legend());
}

fn swatch(ui: &mut Ui, color: Color32, text: String) {
    ui.horizontal_top(|ui| {
        egui::color_picker::show_color(ui, color, vec2(26.0, 14.0));
        ui.add(egui::Label::new(text).wrap());
    });
}
