//! Keyframes under a real pointer, and a slow scene that is drafted while it is dragged.

use crate::{SIZE, on_each_desktop, picture, with_still_scene};

// Places in the window, in pixels.
const KEY_THE_CAMERA: [u32; 2] = [395, 398];
const FIVE_SECONDS: [u32; 2] = [554, 398];
const DIAMOND_OF_END: [u32; 2] = [8, 398];
const END_SLIDER: [u32; 2] = [160, 398];

#[test]
fn a_shot_is_keyed_with_the_mouse_and_saved() {
    with_still_scene(|_, viewer| {
        viewer.press("Tab");
        for step in [KEY_THE_CAMERA, DIAMOND_OF_END, FIVE_SECONDS, END_SLIDER, DIAMOND_OF_END] {
            viewer.wait_for_rest();
            viewer.click(step);
        }
        viewer.wait_for_rest();
        viewer.drag(1, [400, 200], [500, 200]);
        viewer.press("k");
        let scene = viewer.save_scene("still-1.toml");
        let tracks = Vec::from_iter(
            scene.tracks.iter().map(|it| (it.key.as_str(), &it.times[..], it.values[0] != it.values[1])),
        );
        let times = &[0.0, 5.0][..];
        assert_eq!(
            tracks,
            [("camera.position", times, true), ("camera.target", times, false), ("fog.end", times, true)]
        );

        viewer.press("Tab");
        viewer.wait_to_show("still-1.toml --time 5");
        viewer.press("Home");
        viewer.wait_to_show("still.toml");

        // A keyframe that no file has is not lost to another scene.
        viewer.press("f k Prior");
        viewer.wait_for_file("still-2.toml");
        viewer.wait_for_title("lighthouse");
    });
}

#[test]
fn a_slow_scene_is_drafted_while_it_is_dragged_and_then_refined_to_its_png() {
    on_each_desktop(|desktop| {
        let panes = "{ mesh = 'quad', scale = 4, grid = { count = [1, 1, 60], step = [0, 0, 0.01] }, material.color = [0, 1, 0, 0.02] }";
        desktop.write(
            "slow.toml",
            format!("quality = 2\ncamera = {{}}\nobject = [{{ mesh = 'teapot' }}, {panes}]"),
        );
        let mut command = desktop.fogbank("view slow.toml", SIZE);
        let mut viewer = desktop.open(command.env("FOGBANK_LOG", "fogbank=debug"), "fogbank");
        viewer.press("Tab");
        let before = viewer.wait_to_show("slow.toml");
        viewer.wait_for_rest();
        let drafts = viewer.log().matches("a draft of").count();
        viewer.drag(1, [300, 200], [380, 200]);
        viewer.wait("a draft", |viewer| (viewer.log().matches("a draft of").count() > drafts).then_some(()));
        viewer.save_scene("slow-1.toml");
        assert!(picture::covered(&viewer.wait_to_show("slow-1.toml"), &before).is_some());
        viewer.quit();
    });
}
