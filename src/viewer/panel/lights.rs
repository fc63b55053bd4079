//! The lights tab.

use egui::Ui;
use glam::Vec3;

use super::rows::Rows;
use super::widgets::{self, row, set};
use crate::scene::limits;
use crate::{Camera, Light, LightKind, Scene};

pub(super) fn show(ui: &mut Ui, scene: &mut Scene, camera: &Camera, time: f64) {
    let distance = camera.target_distance();
    let rows = Rows { space: scene.color_space, length: distance };
    rows.only(ui, scene, Scene::KEYS, &["ambient"]);
    if scene.objects.iter().any(|object| !object.mesh.0.lights.is_empty()) {
        ui.weak("A model brings lights of its own, which are not listed.");
    } else if scene.lights.is_empty() && scene.environment.is_none() {
        ui.weak("With no light listed, a white one shines from over the camera's shoulder.");
    }
    widgets::list(ui, "Light", "light", &mut scene.lights, |ui, light| edit(ui, light, rows));
    if ui.add_enabled(scene.lights.len() < limits::LIGHTS, egui::Button::new("Add a light")).clicked() {
        // A new light is aimed at the camera's target, so that it shows at once, whichever kind it becomes.
        let axes = camera.pose(time).1;
        let toward_light = Vec3::from(axes.x_axis + axes.y_axis + axes.z_axis).normalize();
        let mut light = Light::default().with_direction(-toward_light);
        light.move_to(camera.ends().1 + (toward_light * distance / 2.0).as_dvec3());
        scene.lights.push(light);
    }
    super::environment::show(ui, scene, rows);
}

/// The keys whose rows are made by hand, because their ranges or defaults depend on other keys.
const BY_HAND: &[&str] =
    &["specular", "intensity", "direction", "radius", "range", "attenuation", "inner_angle", "outer_angle"];

fn edit(ui: &mut Ui, light: &mut Light, rows: Rows) {
    let Light {
        kind, direction, range, inner_angle, outer_angle, color, intensity, specular, radius, ..
    } = *light;
    let Rows { space, length: distance } = rows;
    rows.only(ui, light, Light::KEYS, &["kind", "color"]);
    set(
        &mut light.specular,
        row(ui, "specular", "The colour of its highlights")
            .keyed("specular", specular.unwrap_or(color))
            .color(specular.unwrap_or(color), space),
    );
    let brightest = if kind == LightKind::Directional { 20.0 } else { 20.0 * distance * distance };
    set(
        &mut light.intensity,
        row(ui, "intensity", "Scales both colours")
            .keyed("intensity", intensity)
            .log_slider(intensity, brightest),
    );
    if kind != LightKind::Point {
        set(&mut light.direction, edit_direction(ui, direction.into()));
    }
    rows.rest(ui, light, Light::KEYS, kind, &[&["kind", "color"], BY_HAND].concat());
    if light.casts_shadows() {
        let (hint, max) = match kind {
            LightKind::Directional => ("Softens shadows: half the sun's angle, in degrees", 15.0),
            _ => ("Softens shadows: the lamp's radius", distance / 8.0),
        };
        set(&mut light.radius, row(ui, "radius", hint).keyed("radius", radius).slider(radius, 0.0..=max));
    }
    if kind != LightKind::Directional {
        let hint = "Where the light has faded out; 0 for nowhere";
        let range_row =
            range.into_iter().fold(row(ui, "range", hint), |row, range| row.keyed("range", range));
        let range = range_row.slider(range.unwrap_or(0.0), 0.0..=distance * 4.0);
        set(&mut light.range, range.map(|range| (range > 0.0).then_some(range)));
        let hint = "Falls off as 1 / (a + b·d + c·d²), as in Direct3D, and not by the inverse square";
        let is_classic = row(ui, "attenuation", hint).switch(light.attenuation.is_some());
        set(&mut light.attenuation, is_classic.map(|is_classic| is_classic.then_some([1.0, 0.0, 0.0])));
        if let Some(terms) = &mut light.attenuation {
            let change =
                row(ui, "a, b, c", hint).vector(*terms, 0.005).map(|terms| terms.map(|term| term.max(0.0)));
            set(terms, change.filter(|terms| *terms != [0.0; 3]));
        }
    }
    if kind == LightKind::Spot {
        let hint = "Degrees from the axis where the light starts to fade";
        set(
            &mut light.inner_angle,
            row(ui, "inner_angle", hint)
                .keyed("inner_angle", inner_angle)
                .slider(inner_angle, 0.0..=outer_angle),
        );
        if let Some(angle) = row(ui, "outer_angle", "Degrees from the axis where it ends")
            .keyed("outer_angle", outer_angle)
            .slider(outer_angle, 1.0..=90.0)
        {
            (light.outer_angle, light.inner_angle) = (angle, inner_angle.min(angle));
        }
    }
}

/// Edits the direction as two angles, which are easier to steer than three coordinates.
fn edit_direction(ui: &mut Ui, direction: Vec3) -> Option<Vec3> {
    let toward_light = -direction.normalize_or(Vec3::NEG_Y);
    let bearing = toward_light.x.atan2(toward_light.z).to_degrees();
    let elevation = toward_light.y.clamp(-1.0, 1.0).asin().to_degrees();
    let hint = "Where the light comes from: degrees from +Z toward +X";
    let new_bearing =
        row(ui, "bearing", hint).keyed("direction", direction.to_array()).slider(bearing, -179.9..=179.9);
    let new_elevation = row(ui, "elevation", "Degrees above the horizon")
        .keyed("direction", direction.to_array())
        .slider(elevation, -89.0..=89.0);
    new_bearing.or(new_elevation)?;
    let (sideways, forward) = new_bearing.unwrap_or(bearing).to_radians().sin_cos();
    let (up, level) = new_elevation.unwrap_or(elevation.clamp(-89.0, 89.0)).to_radians().sin_cos();
    Some(-Vec3::new(sideways * level, up, forward * level))
}
