//! Files that change under the viewer, and files that it writes.

use std::fs;

use crate::{STILL_SCENE, on_each_desktop, picture, with_still_scene};

fn with_glass(color: &str) -> String {
    STILL_SCENE.replace("0.9, 0.3, 0.1, 0.5", color)
}

#[test]
fn saving_the_file_reloads_it_and_keeps_the_camera() {
    with_still_scene(|desktop, viewer| {
        // Until the user moves, the camera is the file's.
        desktop.write("still.toml", STILL_SCENE.replace("[0, 1, 4]", "[2, 1, 3]"));
        viewer.wait_to_show("still.toml");

        viewer.drag(1, [300, 200], [340, 240]);
        let position = viewer.save_scene("still-1.toml").camera.unwrap().position;
        let moved = format!("still.toml --set camera.position={position:?}").replace(", ", ",");
        // The second rename finds a file that the watch has never seen.
        for color in ["0, 1, 0, 0.5", "0, 0, 1, 0.8"] {
            desktop.write_by_renaming("still.toml", with_glass(color));
            viewer.wait_to_show(&moved);
        }
        viewer.press("r");
        viewer.wait_to_show("still.toml");
    });
}

#[test]
fn a_broken_file_keeps_the_last_good_scene_and_shows_why() {
    with_still_scene(|desktop, viewer| {
        let good = viewer.wait_to_show("still.toml");
        desktop.write_by_renaming("still.toml", STILL_SCENE.replace("start =", "strat ="));
        let shot = viewer.wait_for_picture("the error", picture::has_error_box);
        assert!(picture::covered(&shot, &good).unwrap()[1] > 240, "the upper half is the old scene");
        assert!(viewer.log().contains("strat"), "{}", viewer.log());
        viewer.wait_for_rest();

        desktop.write("still.toml", with_glass("1, 1, 0"));
        viewer.wait_to_show("still.toml");
        fs::remove_file(desktop.path("still.toml")).unwrap();
        viewer.wait_for_picture("the error", picture::has_error_box);
        desktop.write("still.toml", STILL_SCENE);
        viewer.wait_for_picture("the first scene", |shot| *shot == good);
    });
}

#[test]
fn models_and_textures_reload_too() {
    with_still_scene(|desktop, viewer| {
        let paint = |color: [u8; 3]| {
            image::RgbImage::from_pixel(2, 2, color.into()).save(desktop.path("art/paint.png")).unwrap()
        };
        fs::create_dir(desktop.path("art")).unwrap();
        desktop.write("art/shape.obj", "v -1 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
        let scene =
            "camera = {}\nobject = [{ mesh = 'art/shape.obj', material = { texture = 'art/paint.png' } }]";
        desktop.write("still.toml", scene);
        viewer.wait_for_picture("the missing texture's error", picture::has_error_box);
        paint([255, 0, 0]);
        let red = viewer.wait_to_show("still.toml");
        paint([0, 255, 0]);
        let green = viewer.wait_to_show("still.toml");
        desktop.write_by_renaming("art/shape.obj", "v -2 -1 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
        assert!(red != green && green != viewer.wait_to_show("still.toml"));
    });
}

#[test]
fn a_linked_file_reloads_with_the_overrides_of_the_command_line() {
    on_each_desktop(|desktop| {
        fs::create_dir(desktop.path("links")).unwrap();
        std::os::unix::fs::symlink("../still.toml", desktop.path("links/scene.toml")).unwrap();
        let mut viewer = desktop.view("links/scene.toml --set fog.end=5");
        viewer.press("Tab");
        desktop.write_by_renaming("still.toml", with_glass("0, 1, 1"));
        viewer.wait_to_show("still.toml --set fog.end=5");
        viewer.quit();
    });
}

#[test]
fn saving_never_overwrites() {
    with_still_scene(|desktop, viewer| {
        let taken = ["still-1.png", "still-3.png", "still-1.toml"];
        taken.iter().for_each(|name| desktop.write(name, "precious"));
        let plain = viewer.wait_to_show("still.toml");
        viewer.press("Tab F12 p Tab");
        for name in ["still-2.png", "still-4.png"] {
            assert!(
                picture::from_png(&viewer.wait_for_file(name)) == plain,
                "{name} lacks the panel and nothing else"
            );
        }
        viewer.save_scene("still-2.toml");
        viewer.wait_to_show("still-2.toml");
        assert_eq!(taken.map(|name| fs::read_to_string(desktop.path(name)).unwrap()), ["precious"; 3]);
        assert_eq!(fs::read_to_string(desktop.path("still.toml")).unwrap(), STILL_SCENE);
    });
}

#[test]
fn a_screenshot_that_cannot_be_written_is_a_message() {
    on_each_desktop(|desktop| {
        fs::create_dir(desktop.path("gone")).unwrap();
        let mut command = desktop.fogbank("view fog-cubes", crate::SIZE);
        let mut viewer = desktop.open(command.current_dir(desktop.path("gone")), "fogbank");
        fs::remove_dir(desktop.path("gone")).unwrap();
        viewer.press("space F12");
        viewer.wait_for_picture("the error", picture::has_error_box);
        assert!(viewer.quit().contains("fog-cubes-1.png"));
    });
}
