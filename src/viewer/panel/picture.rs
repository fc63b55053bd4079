//! The picture tab: transparency, MSAA, output and the camera's lens.

use egui::Ui;

use super::keying;
use super::rows::Rows;
use super::widgets::{self, row, set};
use crate::viewer::action::Action;
use crate::{Camera, ColorSpace, Scene, Transparency};

/// The scene's keys that have a row in a place of their own, or none. All others are listed under Output.
const ELSEWHERE: &[&str] = &[
    "transparency",
    "samples",
    "quality",
    "color_space",
    "tone_map",
    "background",
    "background_tone_mapped",
    "ambient",
    "handedness",
    "pixel_center",
    "up",
];

/// Returns the camera if the user has changed it.
pub(super) fn show(
    ui: &mut Ui,
    scene: &mut Scene,
    camera: &Camera,
    actions: &mut Vec<Action>,
) -> Option<Camera> {
    let Scene { transparency, samples, color_space, .. } = *scene;
    let rows = Rows { space: color_space, length: camera.target_distance() };
    rows.only(ui, scene, Scene::KEYS, &["transparency"]);
    ui.weak(match transparency {
        Transparency::Exact => {
            "Every fragment of every sample is blended far to near, with its own blend and fog."
        }
        Transparency::Weighted => {
            "One pass that weighs layers by distance and alpha. It needs no order, and is approximate."
        }
        Transparency::Sorted => {
            "Whole objects and particles are drawn far to near, which goes wrong where they cross."
        }
        Transparency::Unsorted => {
            "Objects are drawn in the order of the file, as a plain Direct3D program does."
        }
    });
    let counts = [(1, "off"), (2, "2×"), (4, "4×"), (8, "8×")];
    set(
        &mut scene.samples,
        row(ui, "samples", "MSAA; lowered to what the device has").among(samples, counts),
    );

    let qualities = [(1, "1"), (4, "4"), (16, "16"), (64, "64"), (256, "256")];
    let quality = row(ui, "quality", "How many frames are averaged while nothing changes");
    let chosen = quality.among(scene.subframes(), qualities);
    set(&mut scene.quality, chosen);

    widgets::heading(ui, "Output");
    rows.only(ui, scene, Scene::KEYS, &["color_space"]);
    ui.add_enabled_ui(color_space == ColorSpace::Linear, |ui| {
        rows.only(ui, scene, Scene::KEYS, &["tone_map"])
    });
    rows.rest(ui, scene, Scene::KEYS, (), ELSEWHERE);
    let background = scene.background_or_default();
    set(
        &mut scene.background,
        row(ui, "background", "What shows where nothing is drawn")
            .keyed("background", background)
            .color(background, color_space),
    );
    if let Some(follows) = row(ui, "follows fog", "Whether the background takes the fog's colour")
        .switch(scene.background.is_none())
    {
        scene.background = (!follows).then_some(background);
    }

    if let Some(backdrop) = &mut scene.backdrop {
        let scale =
            row(ui, "depth_scale", "Multiplies the backdrop's depths").log_slider(backdrop.depth_scale, 10.0);
        set(&mut backdrop.depth_scale, scale.filter(|&scale| scale > 0.0));
    }

    widgets::heading(ui, "Camera");
    let mut lens = camera.clone();
    keying::within(ui, "camera", |ui| edit_lens(ui, &mut lens, camera, rows));
    rows.only(ui, scene, Scene::KEYS, &["handedness", "pixel_center"]);
    ui.horizontal(|ui| {
        actions
            .extend(ui.button("Frame the scene").on_hover_text("F").clicked().then_some(Action::FrameScene));
        actions.extend(
            ui.button("Reset the camera").on_hover_text("R").clicked().then_some(Action::ResetCamera),
        );
    });
    (lens != *camera).then_some(lens)
}

fn edit_lens(ui: &mut Ui, lens: &mut Camera, camera: &Camera, rows: Rows) {
    if let Some([fx, fy, cx, cy]) = camera.lens() {
        let focal = row(ui, "fx, fy", "The focal lengths of `intrinsics`, in pixels").vector([fx, fy], 1.0);
        let centre =
            row(ui, "cx, cy", "The pixel at which the view axis meets the picture").vector([cx, cy], 1.0);
        let ([fx, fy], [cx, cy]) =
            (focal.map_or([fx, fy], |it| it.map(|focal| focal.max(1.0))), centre.unwrap_or([cx, cy]));
        lens.intrinsics = Some([fx, fy, cx, cy]);
    } else if camera.orthographic.is_none() {
        rows.only(ui, lens, Camera::KEYS, &["fov"]);
    }
    if camera.orthographic.is_none() {
        rows.only(ui, lens, Camera::KEYS, &["aperture"]);
    }
    if camera.lens_radius() > 0.0 {
        let distance = camera.target_distance();
        let focus = row(ui, "focus", "The depth that is sharp")
            .keyed("focus", camera.focus.unwrap_or(distance))
            .log_slider(camera.focus.unwrap_or(distance), 10.0 * distance);
        set(&mut lens.focus, focus.filter(|&focus| focus > 0.0));
    }
    rows.only(ui, lens, Camera::KEYS, &["shutter", "orbit"]);
}
