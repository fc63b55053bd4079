//! The diamond beside a row, which sets a keyframe for the row's key.
//!
//! Rows lie deep within the tabs, so they learn their table's path from egui's memory, and leave their requests there.

use std::sync::Arc;

use egui::{Color32, Id, Painter, Pos2, Rect, Sense, Shape, Stroke, Ui, vec2};

use super::style::{KEYED, MARGIN};
use crate::{Scene, Track, TrackValue};

const MEMORY: &str = "keying";

#[derive(Clone)]
pub(super) enum Request {
    Toggle {
        key: String,
        value: TrackValue,
    },
    /// An entry of a list has been removed.
    Forget {
        list: &'static str,
        index: usize,
    },
}

#[derive(Clone, Default)]
struct Keying {
    /// The path of the table whose rows are being shown, with a dot after each step.
    table: String,
    /// The path of each track, and whether it has a keyframe at the present time.
    tracked: Arc<Vec<(Vec<String>, bool)>>,
    request: Option<Request>,
}

fn with_memory<R>(ui: &Ui, access: impl FnOnce(&mut Keying) -> R) -> R {
    ui.data_mut(|data| access(data.get_temp_mut_or_default(Id::new(MEMORY))))
}

/// Call this before the rows are shown.
pub(super) fn begin(ui: &Ui, scene: &Scene, time: f64) {
    let tracked =
        Arc::new(scene.tracks.iter().map(|track| (track.steps(), track.times.contains(&time))).collect());
    with_memory(ui, |keying| *keying = Keying { tracked, ..Keying::default() });
}

pub(super) fn request(ui: &Ui, request: Request) {
    with_memory(ui, |keying| keying.request = Some(request));
}

pub(super) fn is_requested(ui: &Ui) -> bool {
    with_memory(ui, |keying| keying.request.is_some())
}

pub(super) fn take_request(ui: &Ui) -> Option<Request> {
    with_memory(ui, |keying| keying.request.take())
}

/// Shows `rows` as those of the table that `steps` lead to, from the present one.
pub(super) fn within<R>(ui: &mut Ui, steps: &str, rows: impl FnOnce(&mut Ui) -> R) -> R {
    let outer = with_memory(ui, |keying| {
        let inner = format!("{}{steps}.", keying.table);
        std::mem::replace(&mut keying.table, inner)
    });
    let shown = rows(ui);
    with_memory(ui, |keying| keying.table = outer);
    shown
}

/// Shows the diamond of the key `name` in the margin, left of the row that begins at `corner`.
pub(super) fn diamond(ui: &mut Ui, corner: Pos2, name: &str, value: TrackValue) {
    let (key, tracked) =
        with_memory(ui, |keying| (format!("{}{name}", keying.table), keying.tracked.clone()));
    let steps = Track::new(&key).steps();
    let is_keyed_now =
        tracked.iter().find(|(tracked, _)| *tracked == steps).map(|(_, is_keyed_now)| *is_keyed_now);

    let (area, clip) = (Rect::from_min_size(corner - vec2(MARGIN, 0.0), vec2(MARGIN, 18.0)), ui.clip_rect());
    ui.set_clip_rect(clip.with_min_x(area.left()));
    let response = ui.interact(area, ui.id().with((&key, corner.y as i32)), Sense::click());
    let color = match is_keyed_now {
        _ if response.hovered() => Color32::WHITE,
        Some(_) => KEYED,
        None => Color32::from_gray(95),
    };
    paint_diamond(ui.painter(), area.center(), color, is_keyed_now == Some(true));
    ui.set_clip_rect(clip);
    if response.on_hover_text(format!("Set or remove a keyframe for {key} at the present time")).clicked() {
        request(ui, Request::Toggle { key, value });
    }
}

pub(super) fn paint_diamond(painter: &Painter, centre: Pos2, color: Color32, is_filled: bool) {
    let corners = [vec2(0.0, -1.0), vec2(1.0, 0.0), vec2(0.0, 1.0), vec2(-1.0, 0.0)]
        .map(|corner| centre + 4.5 * corner);
    let fill = if is_filled { color } else { Color32::TRANSPARENT };
    painter.add(Shape::convex_polygon(corners.into(), fill, Stroke::new(1.0, color)));
}
