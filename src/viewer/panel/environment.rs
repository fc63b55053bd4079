//! The environment and the ground, on the lights tab.

use egui::Ui;

use super::widgets::{self, row, set};
use crate::scene::MapOrigin;
use crate::{Environment, EnvironmentMap, Ground, Scene};

pub(super) fn show(ui: &mut Ui, scene: &mut Scene, distance: f32) {
    widgets::heading(ui, "Environment");
    let is_on = row(ui, "environment", "Light from all round, as a picture gives it")
        .switch(scene.environment.is_some());
    set(&mut scene.environment, is_on.map(|is_on| is_on.then(Environment::default)));
    if let Some(environment) = &mut scene.environment {
        let Environment { ref map, intensity, rotation, visible, occlusion } = environment.clone();
        let built_in = EnvironmentMap::BUILT_IN.iter().map(|(name, make)| (make(), *name));
        let own = matches!(map.0.origin, MapOrigin::Files(_) | MapOrigin::Code)
            .then(|| (map.clone(), "the scene's own"));
        set(
            &mut environment.map,
            row(ui, "map", "The picture that gives the light. A scene file can name an image")
                .among(map.clone(), built_in.chain(own)),
        );
        set(
            &mut environment.intensity,
            row(ui, "intensity", "Scales its light. 0 makes a skybox that lights nothing")
                .log_slider(intensity, 10.0),
        );
        set(
            &mut environment.rotation,
            row(ui, "rotation", "Turns the map, in degrees about Y").slider(rotation, -180.0..=180.0),
        );
        set(&mut environment.visible, row(ui, "visible", "Whether it is the background").switch(visible));
        let hint = "Whether the scene blocks its light. It is refined while the view rests";
        set(&mut environment.occlusion, row(ui, "occlusion", hint).switch(occlusion));
    }

    let is_on = row(ui, "ground", "A plane that shows only the shadows on it").switch(scene.ground.is_some());
    set(&mut scene.ground, is_on.map(|is_on| is_on.then(Ground::default)));
    let Some(Ground { height, opacity }) = scene.ground else { return };
    let mut ground = Ground { height, opacity };
    set(&mut ground.opacity, row(ui, "opacity", "The alpha of a full shadow").slider(opacity, 0.0..=1.0));
    if let Some(follows) =
        row(ui, "under all", "Whether it lies at the scene's lowest point").switch(height.is_none())
    {
        ground.height = (!follows).then(|| scene.bounds().map_or(0.0, |[least, _]| least[1]));
    }
    if let Some(height) = height {
        set(
            &mut ground.height,
            row(ui, "height", "The level at which the ground lies")
                .vector([height], distance / 200.0)
                .map(|[height]| height),
        );
    }
    scene.ground = Some(ground);
}
