//! The particles tab.

use egui::Ui;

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
    let Emitter { count, lifetime, position, extent, velocity, spread, acceleration, spin, seed, .. } =
        *emitter;
    let (whole, step) = (|number: f32| number.round() as u32, distance / 200.0);
    set(
        &mut emitter.count,
        row(ui, "count", "How many are alive at any moment").log_slider(count as f32, 10_000.0).map(whole),
    );
    set(
        &mut emitter.lifetime,
        row(ui, "lifetime", "How long each one lives, in seconds").slider(lifetime, 0.1..=10.0),
    );
    set(
        &mut emitter.position,
        row(ui, "position", "The centre of the box in which they are born").vector(position, step),
    );
    let sides = row(ui, "extent", "The sides of that box").vector(extent, step);
    set(&mut emitter.extent, sides.map(|sides| sides.map(|side| side.max(0.0))));
    set(
        &mut emitter.velocity,
        row(ui, "velocity", "How fast, and which way, they move at birth").vector(velocity, step),
    );
    set(
        &mut emitter.spread,
        row(ui, "spread", "Adds a random velocity of at most this").log_slider(spread, distance),
    );
    set(
        &mut emitter.acceleration,
        row(ui, "acceleration", "Gravity, lift or wind").vector(acceleration, step),
    );
    set(
        &mut emitter.spin,
        row(ui, "spin", "How fast they turn at most, in degrees a second").slider(spin, 0.0..=360.0),
    );
    set(
        &mut emitter.seed,
        row(ui, "seed", "Another gives other random numbers").slider(seed as f32, 0.0..=100.0).map(whole),
    );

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
