//! The panel under a real pointer. What each widget does is tested beside its code.

use crate::{STILL_SCENE, picture, with_still_scene};

// Places in the panel, in pixels.
const EXP2_MODE: [u32; 2] = [197, 147];
const VERTEX_STAGE: [u32; 2] = [168, 422];
const END_SLIDER: [u32; 2] = [180, 398];
const MATERIALS_TAB: [u32; 2] = [77, 109];
const ADDITIVE_BLEND: [u32; 2] = [131, 272];

#[test]
fn a_click_changes_the_picture_and_the_saved_scene() {
    with_still_scene(|desktop, viewer| {
        let (plain, small) = (viewer.wait_to_show("still.toml"), desktop.render("still.toml", [300, 225]));
        viewer.press("Tab");
        let shot = viewer.wait_for_picture("the panel", |shot| picture::is_beside_panel(shot, 340, &small));

        let on_sphere = |shot: &image::RgbImage| *shot.get_pixel(518, 249);
        let mut sphere = on_sphere(&shot);
        for place in [END_SLIDER, EXP2_MODE, MATERIALS_TAB, ADDITIVE_BLEND] {
            viewer.click(place);
            if place == MATERIALS_TAB {
                viewer.wait_for_rest();
            } else {
                sphere = on_sphere(&viewer.wait_for_picture("a change", |shot| on_sphere(shot) != sphere));
            }
        }
        let scene = viewer.save_scene("still-1.toml");
        let (fog, glass) =
            (scene.fog.as_ref().unwrap(), scene.material(scene.find_material("glass").unwrap()));
        assert_eq!(
            (fog.mode, glass.unwrap().blend),
            (fogbank::FogMode::Exp2, Some(fogbank::Blend::Additive))
        );
        assert_ne!(fog.end, 9.0);
        assert_eq!(scene.camera.unwrap().position, [0.0, 1.0, 4.0]);

        viewer.press("Tab");
        viewer.wait_to_show("still-1.toml");
        viewer.press("F5");
        viewer.wait_for_picture("the file's own settings", |shot| *shot == plain);
    });
}

#[test]
fn a_setting_that_cannot_be_drawn_is_explained_and_can_be_undone() {
    with_still_scene(|desktop, viewer| {
        desktop.write("still.toml", STILL_SCENE.replace("start = 1", "mode = 'exp2'") + "fog_volume = [{}]");
        let good = viewer.wait_to_show("still.toml");
        viewer.press("Tab");
        viewer.wait_for_picture("the panel", |shot| *shot != good);
        // Volumes do not go with fog at the vertices.
        viewer.click(VERTEX_STAGE);
        viewer.wait_for_picture("the error", picture::has_error_box);
        viewer.press("Tab");
        viewer.wait_for_picture("the error over the last good scene", |shot| {
            picture::has_error_box(shot)
                && picture::covered(shot, &good).is_some_and(|[_, top, ..]| top > 240)
        });
        viewer.wait_for_rest();
        viewer.press("F5");
        viewer.wait_for_picture("the scene alone", |shot| *shot == good);
    });
}

#[test]
fn escape_closes_the_help_before_the_window() {
    with_still_scene(|_, viewer| {
        let plain = viewer.wait_to_show("still.toml");
        viewer.press("F1");
        viewer.wait_for_picture("the help", |shot| {
            picture::covered(shot, &plain).is_some_and(|[_, top, _, bottom]| bottom - top > 300)
        });
        viewer.press("Escape");
        viewer.wait_for_picture("the scene alone", |shot| *shot == plain);
    });
}
