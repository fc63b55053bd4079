//! The picture tab: transparency, MSAA, output and the camera's lens.

use egui::Ui;

use super::widgets::{self, row, set};
use crate::viewer::action::Action;
use crate::{Camera, ColorSpace, Scene, Transparency};

/// Returns the camera if the user has changed it.
pub(super) fn show(
    ui: &mut Ui,
    scene: &mut Scene,
    camera: &Camera,
    actions: &mut Vec<Action>,
) -> Option<Camera> {
    let Scene { transparency, samples, color_space, tone_map, dither, handedness, pixel_center, .. } = *scene;
    set(
        &mut scene.transparency,
        row(ui, "transparency", "The order of blended surfaces").choice(transparency),
    );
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

    widgets::heading(ui, "Output");
    let hint =
        "Linear adds light as nature does. Gamma blends the stored values in 8 bits, as Direct3D 9 did";
    set(&mut scene.color_space, row(ui, "color_space", hint).choice(color_space));
    ui.add_enabled_ui(color_space == ColorSpace::Linear, |ui| {
        set(
            &mut scene.tone_map,
            row(ui, "tone_map", "How light brighter than white is brought into range").choice(tone_map),
        );
    });
    let exposure =
        row(ui, "exposure", "Scales the colour before the tone map").log_slider(scene.exposure, 16.0);
    set(&mut scene.exposure, exposure);
    set(
        &mut scene.dither,
        row(ui, "dither", "Hides the steps between 8-bit values in smooth fog").switch(dither),
    );
    let background = scene.background_or_default();
    set(
        &mut scene.background,
        row(ui, "background", "What shows where nothing is drawn").color(background, color_space),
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
    if let Some([fx, fy, cx, cy]) = camera.lens() {
        let focal = row(ui, "fx, fy", "The focal lengths of `intrinsics`, in pixels").vector([fx, fy], 1.0);
        let centre =
            row(ui, "cx, cy", "The pixel at which the view axis meets the picture").vector([cx, cy], 1.0);
        let ([fx, fy], [cx, cy]) =
            (focal.map_or([fx, fy], |it| it.map(|focal| focal.max(1.0))), centre.unwrap_or([cx, cy]));
        lens.intrinsics = Some([fx, fy, cx, cy]);
    } else if camera.orthographic.is_none() {
        set(
            &mut lens.fov,
            row(ui, "fov", "The vertical field of view in degrees").slider(camera.fov, 5.0..=140.0),
        );
    }
    set(&mut lens.orbit, row(ui, "orbit", "Degrees a second around the target").vector(camera.orbit, 0.2));
    let hint = "Left is the Direct3D way: +Z points away, and clockwise faces are front faces";
    set(&mut scene.handedness, row(ui, "handedness", hint).choice(handedness));
    let hint = "Integer is the Direct3D 9 way, which moves the picture by half a pixel";
    set(&mut scene.pixel_center, row(ui, "pixel_center", hint).choice(pixel_center));
    ui.horizontal(|ui| {
        actions
            .extend(ui.button("Frame the scene").on_hover_text("F").clicked().then_some(Action::FrameScene));
        actions.extend(
            ui.button("Reset the camera").on_hover_text("R").clicked().then_some(Action::ResetCamera),
        );
    });
    (lens != *camera).then_some(lens)
}
