//! The rows that show a layer and split the view, and what they lay over the picture.

use egui::{Align2, Color32, FontId, Pos2, Rect, Stroke, Ui, vec2};

use super::widgets::{row, set};
use crate::scene::Named;
use crate::viewer::inspector::{Comparison, Inspector};
use crate::{Layer, Scene, Transparency};

pub(super) fn show(ui: &mut Ui, inspector: &mut Inspector, scene: &Scene) {
    let layers = Layer::ALL.iter().map(|&layer| (Some(layer), layer.name()));
    let chosen = row(ui, "show", "The picture, or one of the layers that `render --layer` writes")
        .among(inspector.layer, [(None, "picture")].into_iter().chain(layers));
    set(&mut inspector.layer, chosen);

    let modes = Transparency::ALL.iter().map(|&mode| Comparison::Transparency(mode));
    let comparisons = [Comparison::WithoutFog, Comparison::Pinned]
        .into_iter()
        .chain(modes)
        .map(|it| (Some(it), name_of(it)));
    let hint = "What the right side shows. Pinned keeps the present settings there while you change them";
    if let Some(chosen) = row(ui, "compare with", hint)
        .among(inspector.comparison, [(None, "nothing")].into_iter().chain(comparisons))
    {
        (inspector.comparison, inspector.pinned) =
            (chosen, (chosen == Some(Comparison::Pinned)).then(|| scene.clone()));
    }
    if inspector.comparison.is_some() {
        let split = row(ui, "split", "Where the two sides meet").slider(inspector.split, 0.0..=1.0);
        set(&mut inspector.split, split.map(|split| split.clamp(0.0, 1.0)));
    }
    ui.separator();
}

fn name_of(comparison: Comparison) -> &'static str {
    match comparison {
        Comparison::WithoutFog => "no fog",
        Comparison::Transparency(mode) => mode.name(),
        Comparison::Pinned => "pinned",
    }
}

/// Paints the inspector's overlay, and what the picture is waiting for. `picture` is the picture's rectangle in the window.
pub(super) fn paint_over(
    ui: &Ui,
    inspector: &Inspector,
    scene: &Scene,
    awaited: Option<&str>,
    picture: Rect,
) {
    let painter = ui.painter().with_clip_rect(picture);
    let at = |x: f32, y: f32| picture.lerp_inside(vec2(x, y));
    let caption = |place: Pos2, anchor: Align2, text: &str| {
        let text = painter.layout_no_wrap(text.to_owned(), FontId::proportional(13.0), Color32::WHITE);
        let area = anchor.anchor_size(place, text.size() + vec2(10.0, 6.0));
        painter.rect_filled(area, 3, Color32::from_black_alpha(170));
        painter.galley(area.min + vec2(5.0, 3.0), text, Color32::WHITE);
    };
    if let Some(awaited) = awaited {
        caption(picture.left_top() + vec2(6.0, 6.0), Align2::LEFT_TOP, awaited);
    }
    if inspector.layer.is_some() {
        caption(picture.left_bottom() + vec2(6.0, -6.0), Align2::LEFT_BOTTOM, &inspector.legend);
    }
    if let Some(comparison) = inspector.comparison {
        let (top, own) = (
            at(inspector.split, 0.0),
            match comparison {
                Comparison::WithoutFog => "fog",
                Comparison::Transparency(_) => scene.transparency.name(),
                Comparison::Pinned => "now",
            },
        );
        painter.vline(top.x, picture.y_range(), Stroke::new(1.0, Color32::WHITE));
        caption(top + vec2(-6.0, 6.0), Align2::RIGHT_TOP, own);
        caption(top + vec2(6.0, 6.0), Align2::LEFT_TOP, name_of(comparison));
    }
    if let Some([x, y]) = inspector.picked {
        painter.circle_stroke(at(x, y), 6.0, Stroke::new(3.5, Color32::BLACK));
        painter.circle_stroke(at(x, y), 6.0, Stroke::new(1.5, Color32::WHITE));
    }
}
