//! What is on screen once the viewer rests.

use image::RgbImage;

use crate::desktop::Program;
use crate::{SIZE, STILL_SCENE, on_each_desktop, picture, with_still_scene};

const COST_TAB: [u32; 2] = [297, 109];

/// The rows of the cost tab with the draw calls, the instances and the triangles.
fn counts_at_rest(viewer: &mut Program) -> RgbImage {
    viewer.wait_for_rest();
    image::imageops::crop_imm(&viewer.wait_for_picture("the panel", |_| true), 0, 205, 300, 70).to_image()
}

#[test]
fn the_figures_are_those_of_the_scene_on_screen() {
    on_each_desktop(|desktop| {
        let mut viewer = desktop.view("still.toml");
        viewer.click(COST_TAB);
        let first = counts_at_rest(&mut viewer);
        desktop.write("still.toml", "object = [{ mesh = 'teapot', grid.count = [3, 1, 1] }]");
        viewer.wait_for_picture("the teapots", |shot| shot.get_pixel(639, 240).0 == [89; 3]);
        assert!(counts_at_rest(&mut viewer) != first);
        desktop.write("still.toml", STILL_SCENE);
        viewer.wait_for_picture("the first scene", |shot| shot.get_pixel(639, 240).0 != [89; 3]);
        assert!(counts_at_rest(&mut viewer) == first);
        viewer.quit();
    });
}

#[test]
fn a_moving_scene_that_cannot_be_drawn_shows_why_and_rests() {
    with_still_scene(|desktop, viewer| {
        let crowd = "object = [{ mesh = 'quad', spin = [0, 0, 9], grid = { count = [5000, 5000, 1], step = [1, 1, 1] } }]";
        desktop.write("still.toml", crowd);
        viewer.wait_for_picture("the error", picture::has_error_box);
        viewer.wait_for_rest();
        assert_eq!(viewer.log().matches("instances are in view").count(), 1, "{}", viewer.log());
        let output = desktop.fogbank("view still.toml", SIZE).output().unwrap();
        assert_eq!(output.status.code(), Some(2), "{output:?}");

        desktop.write("still.toml", STILL_SCENE);
        viewer.wait_to_show("still.toml");
    });
}
