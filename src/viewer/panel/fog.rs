//! The fog tab.

use egui::Ui;

use super::rows::Rows;
use super::widgets::{self, row, set};
use super::{color_map, keying, plot};
use crate::scene::{Origin, limits};
use crate::{Camera, DensityMap, Fog, FogMode, FogStage, FogVolume, Noise, Scene, VolumeShape};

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

        let rows = Rows { space: scene.color_space, length: reach };
        rows.only(ui, &mut fog, Fog::KEYS, &["mode"]);
        widgets::formula(ui, visibility(fog.mode));
        if plot::show(ui, scene, camera, time, reach).clicked() {
            self.reach = None;
        }
        keying::within(ui, "fog", |ui| settings(ui, &mut fog, scene, rows));
        // Only a medium with a density at each pixel can be lit. Whatever was clicked last wins.
        if (fog.mode, fog.stage) != (before.mode, before.stage) && !can_scatter(&fog, scene) {
            (fog.scatter, fog.albedo, fog.noise, fog.multiple_scattering) = (0.0, None, None, false);
        }
        if fog != before || keying::is_requested(ui) {
            scene.fog = Some(fog);
        }

        ui.add_space(6.0);
        widgets::list(ui, "Volume", "fog_volume", &mut scene.fog_volumes, |ui, volume| {
            edit_volume(ui, volume, rows)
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
        Some(fog) if fog.mode != FogMode::Height => (2.5 / fog.density_in_effect()).min(camera.far),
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

fn settings(ui: &mut Ui, fog: &mut Fog, scene: &Scene, rows: Rows) {
    let (mode, stage) = (fog.mode, fog.stage);
    if mode == FogMode::None && scene.fog_volumes.is_empty() {
        return;
    }
    rows.rest(
        ui,
        fog,
        Fog::KEYS,
        mode,
        &[
            "mode",
            "distance",
            "stage",
            "extinction",
            "scatter",
            "albedo",
            "anisotropy",
            "self_shadow",
            "multiple_scattering",
        ],
    );
    rows.only(ui, fog, Fog::KEYS, &["distance", "stage"]);
    ui.add_enabled_ui(can_scatter(fog, scene), |ui| {
        rows.only(ui, fog, Fog::KEYS, &["scatter", "anisotropy"])
    })
    .response
    .on_disabled_hover_text("Lit fog needs the exp or height mode, or a volume, at the pixel stage");
    if mode == FogMode::Height || !scene.fog_volumes.is_empty() {
        rows.only(ui, fog, Fog::KEYS, &["self_shadow"]);
    }
    if stage == FogStage::Pixel && (fog.is_medium() || !scene.fog_volumes.is_empty()) {
        rows.only(ui, fog, Fog::KEYS, &["multiple_scattering"]);
    }
    if stage == FogStage::Pixel && (fog.is_medium() || mode == FogMode::Exp2) {
        rows.only(ui, fog, Fog::KEYS, &["extinction"]);
    }
    if fog.is_medium() && stage == FogStage::Pixel {
        let is_own = row(ui, "own albedo", "Gives it an albedo for each channel, in place of scatter")
            .switch(fog.albedo.is_some());
        set(&mut fog.albedo, is_own.map(|is_own| is_own.then_some([1.0; 3])));
        rows.only(ui, fog, Fog::KEYS, &["albedo"]);
        edit_noise(ui, &mut fog.noise, Rows { length: rows.length / 20.0, ..rows });
    }
}

fn edit_volume(ui: &mut Ui, volume: &mut FogVolume, rows: Rows) {
    let placed_below = ["albedo", "anisotropy", "placement", "fps", "shaded", "temperature", "glow"];
    rows.rest(ui, volume, FogVolume::KEYS, (), &placed_below);
    let hint = "Gives it an albedo and an anisotropy, in place of the fog's scatter and anisotropy";
    if let Some(is_own) = row(ui, "own albedo", hint).switch(volume.albedo.is_some()) {
        (volume.albedo, volume.anisotropy) = (is_own.then_some([1.0; 3]), is_own.then_some(0.0));
    }
    rows.only(ui, volume, FogVolume::KEYS, &["albedo", "anisotropy"]);
    if volume.density_map.as_ref().is_none_or(|map| matches!(map.0.origin, Origin::BuiltIn(_))) {
        let is_cloud = row(ui, "cloud", "Gives it the built-in cloud as its density map")
            .switch(volume.density_map.is_some());
        if let Some(is_cloud) = is_cloud {
            // The cloud reaches into the corners that a sphere would cut off.
            (volume.density_map, volume.shape) = (is_cloud.then(DensityMap::cloud), VolumeShape::Box);
        }
    }
    edit_grids(ui, volume, rows);
    let length = volume.lasting_bounds(volume.place()).longest_side().max(1e-6) / 5.0;
    edit_noise(ui, &mut volume.noise, Rows { length, ..rows });
}

fn edit_grids(ui: &mut Ui, volume: &mut FogVolume, rows: Rows) {
    if volume.maps().any(|map| matches!(map.0.origin, Origin::File(_))) {
        rows.only(ui, volume, FogVolume::KEYS, &["placement"]);
    }
    if volume.maps().any(|map| map.0.sequence.is_some()) {
        rows.only(ui, volume, FogVolume::KEYS, &["fps"]);
    }
    if let Some(DensityMap(grid)) = &volume.density_map {
        color_map::edit(ui, &mut volume.color_map, grid, rows.space);
    }
    if volume.color_map.is_some() {
        rows.only(ui, volume, FogVolume::KEYS, &["shaded"]);
    }
    if volume.temperature_map.is_some() {
        let kelvins = row(ui, "temperature", "The kelvins of the hottest cell")
            .keyed("temperature", volume.hottest())
            .slider(volume.hottest(), 1000.0..=8000.0);
        set(&mut volume.temperature, kelvins.filter(|&kelvins| kelvins > 0.0));
        rows.only(ui, volume, FogVolume::KEYS, &["glow"]);
    }
}

/// New noise gets `rows.length` as its scale.
fn edit_noise(ui: &mut Ui, noise: &mut Option<Noise>, rows: Rows) {
    let is_on = row(ui, "noise", "Breaks the fog into wisps").switch(noise.is_some());
    set(noise, is_on.map(|is_on| is_on.then(|| Noise::default().with_amount(0.8).with_scale(rows.length))));
    if let Some(noise) = noise {
        keying::within(ui, "noise", |ui| rows.rest(ui, noise, Noise::KEYS, (), &[]));
    }
}
