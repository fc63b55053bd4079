//! The environment and the ground, on the lights tab.

use egui::Ui;

use super::keying::within;
use super::rows::Rows;
use super::widgets::{self, row, set};
use crate::scene::MapOrigin;
use crate::{Environment, EnvironmentMap, Ground, Scene};

pub(super) fn show(ui: &mut Ui, scene: &mut Scene, rows: Rows) {
    widgets::heading(ui, "Environment");
    let is_on = row(ui, "environment", "Light from all round, as a picture gives it")
        .switch(scene.environment.is_some());
    set(&mut scene.environment, is_on.map(|is_on| is_on.then(Environment::default)));
    if let Some(environment) = &mut scene.environment {
        let map = environment.map.clone();
        let built_in = EnvironmentMap::BUILT_IN.iter().map(|(name, make)| (make(), *name));
        let own = matches!(map.0.origin, MapOrigin::Files(_) | MapOrigin::Code)
            .then(|| (map.clone(), "the scene's own"));
        set(
            &mut environment.map,
            row(ui, "map", "The picture that gives the light. A scene file can name an image")
                .among(map.clone(), built_in.chain(own)),
        );
        within(ui, "environment", |ui| rows.rest(ui, environment, Environment::KEYS, (), &[]));
    }

    let is_on = row(ui, "ground", "A plane that shows only the shadows on it").switch(scene.ground.is_some());
    set(&mut scene.ground, is_on.map(|is_on| is_on.then(Ground::default)));
    let Some(mut ground) = scene.ground.clone() else { return };
    within(ui, "ground", |ui| rows.rest(ui, &mut ground, Ground::KEYS, (), &["height"]));
    if let Some(follows) =
        row(ui, "under all", "Whether it lies at the scene's lowest point").switch(ground.height.is_none())
    {
        ground.height = (!follows).then(|| scene.bounds().map_or(0.0, |[least, _]| least[1]));
    }
    within(ui, "ground", |ui| rows.only(ui, &mut ground, Ground::KEYS, &["height"]));
    scene.ground = Some(ground);
}
