//! The editor of a volume's colour map, drawn over its grid's histogram.

use egui::{Color32, Pos2, Rect, Sense, Shape, Stroke, Ui, pos2, vec2};

use super::style::ACCENT;
use super::widgets::{row, set};
use crate::scene::{Densities, Named, TransferFunction};
use crate::viewer::false_color::on_screen;
use crate::{ColorMap, ColorSpace, Palette};

type Row = [f32; 5];

const HANDLE_RADIUS: f32 = 4.5;
const STRIP_HEIGHT: f32 = 10.0;

/// Maps between rows and places in the plot. Shares go by their square root, because small ones matter most.
struct Plot {
    area: Rect,
    range: [f32; 2],
}

impl Plot {
    fn value_at(&self, x: f32) -> f32 {
        egui::remap_clamp(x, self.area.x_range(), self.range[0]..=self.range[1])
    }

    fn share_at(&self, y: f32) -> f32 {
        egui::remap_clamp(y, self.area.y_range(), 1.0..=0.0).powi(2)
    }

    fn place_of(&self, value: f32, share: f32) -> Pos2 {
        let along = (value - self.range[0]) / (self.range[1] - self.range[0]);
        self.area.lerp_inside(vec2(along.clamp(0.0, 1.0), 1.0 - share.min(1.0).sqrt()))
    }
}

pub(super) fn edit(ui: &mut Ui, map: &mut Option<ColorMap>, grid: &Densities, space: ColorSpace) {
    let mut names = Vec::from_iter(Palette::ALL.iter().map(|palette| palette.name().to_owned()));
    let chosen = map.as_ref().map(|map| match map {
        ColorMap::Palette(palette) => Palette::ALL.iter().position(|it| it == palette).unwrap_or(0),
        ColorMap::Rows(_) => {
            names.push("your own".into());
            Palette::ALL.len()
        }
    });
    let picked = row(ui, "color_map", "Gives each value of the grid a colour and a share of the density")
        .pick(chosen, "none", names);
    set(map, picked.map(|index| index.map(|index| ColorMap::Palette(Palette::ALL[index]))));

    let Some(before) = map.as_ref().map(|map| map.rows(grid.range, space)).filter(|rows| !rows.is_empty())
    else {
        return;
    };
    let mut rows = before.clone();
    let id = ui.id().with("the chosen row");
    let mut chosen = ui.data(|data| data.get_temp(id)).unwrap_or(0_usize).min(rows.len() - 1);
    edit_in_plot(ui, &mut rows, &mut chosen, grid, space);
    ui.data_mut(|data| data.insert_temp(id, chosen));

    let [value, red, green, blue, share] = rows[chosen];
    let speed = (grid.range[1] - grid.range[0]) / 500.0;
    if let Some([value, share]) =
        row(ui, "  value, share", "Of the chosen point").vector([value, share], speed.min(0.005))
    {
        move_row(&mut rows, chosen, value, share.max(0.0));
    }
    if let Some(color) = row(ui, "  colour", "Of the chosen point").color([red, green, blue].into(), space) {
        rows[chosen][1..4].copy_from_slice(&color.to_array(space)[..3]);
    }
    if rows != before {
        *map = Some(rows.into());
    }
}

/// A row cannot pass its neighbours.
fn move_row(rows: &mut [Row], index: usize, value: f32, share: f32) {
    let least = index.checked_sub(1).map_or(f32::MIN, |before| rows[before][0]);
    let greatest = rows.get(index + 1).map_or(f32::MAX, |after| after[0]);
    (rows[index][0], rows[index][4]) = (value.max(least).min(greatest), share);
}

fn edit_in_plot(ui: &mut Ui, rows: &mut Vec<Row>, chosen: &mut usize, grid: &Densities, space: ColorSpace) {
    let (response, painter) = ui.allocate_painter(vec2(ui.available_width(), 120.0), Sense::click_and_drag());
    let area = response.rect.shrink(8.0).with_max_y(response.rect.bottom() - 12.0 - STRIP_HEIGHT);
    let [least, greatest] = grid.range;
    let plot =
        Plot { area, range: [least, if greatest > least { greatest } else { least + least.abs().max(1.0) }] };
    let place_of = |row: &Row| plot.place_of(row[0], row[4]);

    // A drag belongs to the point at which the button went down.
    let pressed_at = ui.input(|input| input.pointer.press_origin()).or(response.interact_pointer_pos());
    let nearest = pressed_at.and_then(|pointer| {
        rows.iter().map(|row| place_of(row).distance(pointer)).enumerate().min_by(|a, b| a.1.total_cmp(&b.1))
    });
    if let Some(((index, distance), pointer)) = nearest.zip(response.interact_pointer_pos()) {
        let (value, share) = (plot.value_at(pointer.x), plot.share_at(pointer.y));
        let is_on_point = distance < 3.0 * HANDLE_RADIUS;
        if response.secondary_clicked() && is_on_point && rows.len() > 1 {
            rows.remove(index);
            *chosen = index.saturating_sub(1);
        } else if (response.clicked() || response.drag_started()) && is_on_point {
            *chosen = index;
        } else if response.clicked() || response.drag_started() {
            let [red, green, blue] = color_at(rows, value);
            *chosen = rows.partition_point(|row| row[0] < value);
            rows.insert(*chosen, [value, red, green, blue, share]);
        }
        if response.dragged() {
            move_row(rows, *chosen, value, share);
        }
    }

    painter.rect_filled(response.rect, 3, ui.visuals().extreme_bg_color);
    let histogram = grid.histogram();
    let tallest = (histogram.iter().copied().max().unwrap_or(0) as f32).ln_1p();
    let x_of_bin = |bin: usize| {
        plot.place_of(egui::lerp(grid.ends[0]..=grid.ends[1], bin as f32 / histogram.len() as f32), 0.0).x
    };
    for (bin, &count) in histogram.iter().enumerate() {
        let top = area.bottom() - area.height() * (count as f32).ln_1p() / tallest;
        let bar = Rect::from_min_max(pos2(x_of_bin(bin), top), pos2(x_of_bin(bin + 1), area.bottom()));
        painter.rect_filled(bar, 0, ui.visuals().widgets.inactive.bg_fill);
    }
    let (function, columns) =
        (TransferFunction(rows.clone()), (0..=area.width() as usize).map(|x| area.left() + x as f32));
    let curve = columns.clone().map(|x| plot.place_of(plot.value_at(x), function.at(plot.value_at(x)).w));
    painter.add(Shape::line(curve.collect(), Stroke::new(1.5, ACCENT)));
    for x in columns {
        let strip = Rect::from_min_size(pos2(x, area.bottom() + 7.0), vec2(1.5, STRIP_HEIGHT));
        painter.rect_filled(strip, 0, on_screen(color_at(rows, plot.value_at(x)), space));
    }
    for (index, row @ &[_, red, green, blue, _]) in rows.iter().enumerate() {
        let outline = Stroke::new(1.5, if index == *chosen { Color32::WHITE } else { Color32::GRAY });
        painter.circle(place_of(row), HANDLE_RADIUS, on_screen([red, green, blue], space), outline);
    }
    response.on_hover_text("Drag a point. Click elsewhere to add one, and right-click to remove one");
}

fn color_at(rows: &[Row], value: f32) -> [f32; 3] {
    let opaque = rows.iter().map(|&[value, red, green, blue, _]| [value, red, green, blue, 1.0]);
    TransferFunction(opaque.collect()).at(value).truncate().into()
}
