//! The fog tab.

use egui::Ui;

use super::plot;
use super::widgets::{self, row, set};
use crate::scene::{Origin, limits};
use crate::{Camera, ColorSpace, DensityMap, Fog, FogMode, FogStage, FogVolume, Noise, Scene, VolumeShape};

#[derive(Default)]
pub(super) struct FogTab {
    /// The distance that the plot and the sliders span. It is chosen once for a scene, so that
    /// the curve moves when a setting does, and the axis does not.
    reach: Option<f32>,
}

impl FogTab {
    pub fn show(&mut self, ui: &mut Ui, scene: &mut Scene, camera: &Camera, time: f64) {
        let reach = *self.reach.get_or_insert_with(|| reach(scene, camera));
        let fitted =
            || Fog::default().with_mode(FogMode::None).with_end(reach / 1.5).with_density(4.0 / reach);
        let before = scene.fog.clone().unwrap_or_else(fitted);
        let mut fog = before.clone();

        set(&mut fog.mode, row(ui, "mode", "How fog thickens with distance").choice(before.mode));
        widgets::formula(ui, visibility(fog.mode));
        if plot::show(ui, scene, camera, time, reach).clicked() {
            self.reach = None;
        }
        settings(ui, &mut fog, scene, reach);
        // Only a medium with a density at each pixel can be lit. Whatever was clicked last wins.
        if (fog.mode, fog.stage) != (before.mode, before.stage) && !can_scatter(&fog, scene) {
            (fog.scatter, fog.noise) = (0.0, None);
        }
        if fog != before {
            scene.fog = Some(fog);
        }

        ui.add_space(6.0);
        let space = scene.color_space;
        widgets::list(ui, "Volume", &mut scene.fog_volumes, |ui, volume| {
            edit_volume(ui, volume, space, reach)
        });
        let allowed = scene.fog.as_ref().is_none_or(|fog| fog.stage == FogStage::Pixel)
            && scene.fog_volumes.len() < limits::FOG_VOLUMES;
        let button = ui.add_enabled(allowed, egui::Button::new("Add a volume"));
        if button.on_disabled_hover_text("Volumes need fog at the pixel stage").clicked() {
            let side = camera.target_distance() / 2.0;
            let mut volume = FogVolume::default().with_scale([side; 3]);
            volume.move_to(camera.ends().1);
            scene.fog_volumes.push(volume.with_density(1.5 / side));
        }
    }
}

fn visibility(mode: FogMode) -> &'static str {
    match mode {
        FogMode::Linear => "T = (end - d) / (end - start)",
        FogMode::Exp => "T = exp(-density·d)",
        FogMode::Exp2 => "T = exp(-(density·d)²)",
        FogMode::Height => "T = exp(-∫ σ ds), where\nσ = density·exp(-falloff·(y - height))",
        FogMode::None => "T = 1, outside volumes",
    }
}

fn can_scatter(fog: &Fog, scene: &Scene) -> bool {
    (!matches!(fog.mode, FogMode::Linear | FogMode::Exp2) || !scene.fog_volumes.is_empty())
        && fog.stage == FogStage::Pixel
}

/// A round distance that holds the whole curve, or the part of it that the camera can see.
fn reach(scene: &Scene, camera: &Camera) -> f32 {
    let view = camera.target_distance() * 3.0;
    let wanted = match scene.world_fog() {
        Some(fog) if fog.mode == FogMode::Linear => fog.start.max(fog.end) * 1.25,
        Some(fog) if fog.mode != FogMode::Height => (2.5 / fog.density).min(camera.far),
        _ => view,
    };
    let wanted = wanted.max(view / 2.0).max(1.0 / limits::MAGNITUDE);
    let power = 10f32.powf(wanted.log10().floor());
    power
        * [1.0, 1.2, 1.6, 2.0, 4.0, 6.0, 8.0]
            .into_iter()
            .find(|digit| digit * power >= wanted)
            .unwrap_or(10.0)
}

fn settings(ui: &mut Ui, fog: &mut Fog, scene: &Scene, reach: f32) {
    let Fog {
        mode, color, start, end, density, height, falloff, distance, stage, scatter, anisotropy, ..
    } = *fog;
    if mode == FogMode::None && scene.fog_volumes.is_empty() {
        return;
    }
    if mode != FogMode::None {
        set(
            &mut fog.color,
            row(ui, "color", "The colour that far things take").color(color, scene.color_space),
        );
    }
    if mode == FogMode::Linear {
        set(&mut fog.start, row(ui, "start", "Where the fog begins").slider(start, 0.0..=reach));
        set(&mut fog.end, row(ui, "end", "Where the fog is full").slider(end, 0.0..=reach));
    } else if mode != FogMode::None {
        set(
            &mut fog.density,
            row(ui, "density", "Thickness per unit of length").log_slider(density, 100.0 / reach),
        );
    }
    if mode == FogMode::Height {
        let hint = "The level at which the fog has the density above";
        set(&mut fog.height, row(ui, "height", hint).slider(height, -reach / 4.0..=reach / 4.0));
        set(
            &mut fog.falloff,
            row(ui, "falloff", "How quickly the fog thins upward").log_slider(falloff, 200.0 / reach),
        );
    }
    let hint =
        "Range is from the eye. Depth is along the view axis, so things leave the fog as the camera turns";
    set(&mut fog.distance, row(ui, "distance", hint).choice(distance));
    let hint =
        "Fog is computed for each pixel, for each vertex, or mixed into the vertex colour before texturing";
    set(&mut fog.stage, row(ui, "stage", hint).choice(stage));
    ui.add_enabled_ui(can_scatter(fog, scene), |ui| {
        let hint = "How strongly the lights light the fog: halos, cones and shafts";
        set(&mut fog.scatter, row(ui, "scatter", hint).log_slider(scatter, 5.0));
        let hint = "Above 0, lit fog glows toward a light; below 0, away from it";
        set(&mut fog.anisotropy, row(ui, "anisotropy", hint).slider(anisotropy, -0.95..=0.95));
    })
    .response
    .on_disabled_hover_text("Lit fog needs the exp or height mode, or a volume, at the pixel stage");
    if mode == FogMode::Height || !scene.fog_volumes.is_empty() {
        let hint = "Whether volumes and height fog dim the light, and so cast shadows";
        let change = row(ui, "self_shadow", hint).switch(fog.self_shadow);
        set(&mut fog.self_shadow, change);
    }
    if fog.is_medium() && stage == FogStage::Pixel {
        edit_noise(ui, &mut fog.noise, reach / 20.0);
    }
}

fn edit_volume(ui: &mut Ui, volume: &mut FogVolume, space: ColorSpace, reach: f32) {
    let FogVolume { shape, density, color, position, rotation, scale, softness, .. } = *volume;
    set(&mut volume.shape, row(ui, "shape", "Sized like the mesh of that name").choice(shape));
    set(&mut volume.color, row(ui, "color", "The colour of this body of fog").color(color, space));
    set(
        &mut volume.density,
        row(ui, "density", "Thickness per unit of length").log_slider(density, 400.0 / reach),
    );
    set(
        &mut volume.position,
        row(ui, "position", "Where the volume's centre is").vector(position, reach / 500.0),
    );
    set(&mut volume.rotation, row(ui, "rotation", "Degrees about X, then Y, then Z").vector(rotation, 0.5));
    set(&mut volume.scale, row(ui, "scale", "The size along each axis").vector(scale, reach / 500.0));
    let hint = "The share of the way in from its edge over which the density rises";
    set(&mut volume.softness, row(ui, "softness", hint).slider(softness, 0.0..=1.0));
    if volume.density_map.as_ref().is_none_or(|map| matches!(map.0.origin, Origin::BuiltIn(_))) {
        let is_cloud = row(ui, "cloud", "Gives it the built-in cloud as its density map")
            .switch(volume.density_map.is_some());
        if let Some(is_cloud) = is_cloud {
            // The cloud reaches into the corners that a sphere would cut off.
            (volume.density_map, volume.shape) = (is_cloud.then(DensityMap::cloud), VolumeShape::Box);
        }
    }
    edit_noise(ui, &mut volume.noise, scale.into_iter().map(f32::abs).fold(1e-6, f32::max) / 5.0);
}

/// `fitting_scale` is what new noise gets.
fn edit_noise(ui: &mut Ui, noise: &mut Option<Noise>, fitting_scale: f32) {
    let is_on = row(ui, "noise", "Breaks the fog into wisps").switch(noise.is_some());
    set(noise, is_on.map(|is_on| is_on.then(|| Noise::default().with_amount(0.8).with_scale(fitting_scale))));
    let Some(noise) = noise else { return };
    let Noise { amount, scale, wind, seed, .. } = *noise;
    set(
        &mut noise.amount,
        row(ui, "  amount", "How far the density strays from its mean").slider(amount, 0.0..=1.0),
    );
    let change = row(ui, "  scale", "The width of the largest wisps").log_slider(scale, 10.0 * fitting_scale);
    set(&mut noise.scale, change.filter(|&scale| scale > 0.0));
    set(
        &mut noise.wind,
        row(ui, "  wind", "How far the wisps move in a second").vector(wind, fitting_scale / 200.0),
    );
    let change = row(ui, "  seed", "Another number gives other wisps").vector([seed as f32], 0.1);
    set(&mut noise.seed, change.map(|[seed]| seed.round() as u32));
}
