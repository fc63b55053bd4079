//! The particles tab.

use egui::Ui;

use super::rows::Rows;
use super::widgets::{self, row, set};
use crate::{Camera, ColorSpace, Emitter, Scene};

pub(super) fn show(ui: &mut Ui, scene: &mut Scene, camera: &Camera) {
    let (space, distance) = (scene.color_space, camera.target_distance());
    ui.weak("An emitter's texture, blend and soft edge are under Materials.");
    widgets::list(ui, "Emitter", &mut scene.emitters, |ui, emitter| edit(ui, emitter, space, distance));
    if ui.button("Add an emitter").clicked() {
        // A fountain where the camera looks, of a size that shows.
        let unit = camera.view_height() / 4.0;
        let mut emitter = Emitter::default()
            .with_velocity([0.0, unit, 0.0])
            .with_spread(unit / 2.0)
            .with_size([unit / 4.0, 0.0]);
        emitter.move_to(camera.ends().1);
        scene.emitters.push(emitter);
    }
}

fn edit(ui: &mut Ui, emitter: &mut Emitter, space: ColorSpace, distance: f32) {
    let hint = "The centre of the box in which the particles are born";
    let position = row(ui, "position", hint).vector(emitter.position, distance / 200.0);
    set(&mut emitter.position, position);
    Rows { space, length: distance }.rest(ui, emitter, Emitter::KEYS, (), &[]);

    widgets::heading(ui, "From birth to death");
    for (index, size) in emitter.size.iter_mut().enumerate() {
        let change =
            ui.push_id(index, |ui| row(ui, "size", "The side of the square").log_slider(*size, distance));
        set(size, change.inner);
    }
    for (index, color) in emitter.color.iter_mut().enumerate() {
        ui.push_id(("color", index), |ui| {
            set(color, row(ui, "color", "Multiplies the material's colour").color(*color, space));
            set(color, row(ui, "alpha", "Multiplies the material's alpha").alpha(*color, space));
        });
    }
}
