//! The particles tab.

use egui::Ui;

use super::rows::Rows;
use super::widgets::{self, row, set};
use crate::{Blend, Camera, ColorSpace, Emitter, EmitterShape, Material, Scene};

pub(super) fn show(ui: &mut Ui, scene: &mut Scene, camera: &Camera, time: f64) {
    let rows = Rows { space: scene.color_space, length: camera.target_distance() };
    ui.weak("An emitter's texture, blend and soft edge are under Materials.");
    let [fountain, firework, snow] = ui
        .horizontal(|ui| {
            ["Add a fountain", "Add a firework", "Add snow"].map(|label| ui.button(label).clicked())
        })
        .inner;
    widgets::list(ui, "Emitter", "emitter", &mut scene.emitters, |ui, emitter| {
        edit(ui, emitter, rows, time as f32)
    });

    // A new emitter lies where the camera looks, and has a size that shows.
    let (unit, up) = (camera.view_height() / 4.0, scene.up_axis().direction());
    let (mut emitter, height) = if fountain {
        (
            Emitter::default().with_velocity(up * unit).with_spread(unit / 2.0).with_size([unit / 4.0, 0.0]),
            0.0,
        )
    } else if firework {
        let sparks = scene.add_material(Material::for_sprites().clone().with_blend(Blend::Additive));
        (
            new_firework(unit, scene.color_space)
                .with_acceleration(-0.25 * unit * up)
                .with_material(sparks)
                .with_start(time as f32),
            0.8,
        )
    } else if snow {
        let flakes = Emitter::default()
            .with_count(3000)
            .with_lifetime(8.0)
            .with_size([unit / 22.0])
            .with_size_spread(0.6);
        let sheet = (1.0 - up.abs()) * 8.0 * unit;
        (
            flakes.with_extent(sheet).with_velocity(-0.7 * unit * up).with_velocity_spread([0.15 * unit; 3]),
            3.0,
        )
    } else {
        return;
    };
    emitter.move_to(camera.ends().1 + (height * unit * up).as_dvec3());
    scene.emitters.push(emitter);
}

/// One burst, with a radius of about `unit`.
fn new_firework(unit: f32, space: ColorSpace) -> Emitter {
    let bright = if space == ColorSpace::Linear { 4.0 } else { 1.0 };
    let fading = |[r, g, b]: [f32; 3]| [[bright; 3], [r, g, b].map(|it| it * bright), [r, g, b], [0.0; 3]];
    (Emitter::default().with_burst(true).with_count(500).with_lifetime(2.5).with_lifetime_spread(0.4))
        .with_shape(EmitterShape::Sphere)
        .with_outward(2.2 * unit)
        .with_spread(0.25 * unit)
        .with_drag(2.2)
        .with_size([unit / 14.0, unit / 24.0])
        .with_color(fading([1.0, 0.5, 0.08]))
        .with_other_color(fading([1.0, 0.1, 0.25]))
}

fn edit(ui: &mut Ui, emitter: &mut Emitter, rows: Rows, time: f32) {
    let Rows { space, length: distance } = rows;
    let position = row(ui, "position", "The centre of the shape in which the particles are born");
    let position = position.keyed("position", emitter.position).vector(emitter.position, distance / 200.0);
    set(&mut emitter.position, position);
    rows.rest(ui, emitter, Emitter::KEYS, (), &["start", "end", "interval"]);

    widgets::heading(ui, "When they are born");
    let first = emitter.start.unwrap_or(time);
    for (key, label, hint, usual) in [
        (&mut emitter.start, "has a start", "Whether births begin at a time", time),
        (&mut emitter.end, "has an end", "Whether births stop at a time", first.max(time) + 1.0),
    ] {
        let is_given = row(ui, label, hint).switch(key.is_some());
        set(key, is_given.map(|is_given| is_given.then_some(usual)));
    }
    rows.only(
        ui,
        emitter,
        Emitter::KEYS,
        if emitter.burst { &["start", "end", "interval"] } else { &["start", "end"] },
    );

    widgets::heading(ui, "From birth to death");
    for (index, size) in emitter.size.iter_mut().enumerate() {
        let key = format!("size.{index}");
        let change = ui.push_id(index, |ui| {
            row(ui, "size", "The side of the square").keyed(&key, *size).log_slider(*size, distance)
        });
        set(size, change.inner);
    }
    for (name, colors) in [("color", &mut emitter.color), ("other_color", &mut emitter.other_color)] {
        for (index, color) in colors.iter_mut().enumerate() {
            let key = format!("{name}.{index}");
            ui.push_id(&key, |ui| {
                set(
                    color,
                    row(ui, name, "Multiplies the material's colour")
                        .keyed(&key, *color)
                        .color(*color, space),
                );
                set(
                    color,
                    row(ui, "alpha", "Multiplies the material's alpha")
                        .keyed(&key, *color)
                        .alpha(*color, space),
                );
            });
        }
    }
}
