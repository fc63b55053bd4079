//! The window itself: its pixels, its size, its title and its life.

use x11rb::protocol::xproto::{ClientMessageEvent, ConnectionExt, EventMask};

use crate::{SIZE, on_each_desktop, picture, with_still_scene};

#[test]
fn the_picture_survives_resizing_and_hiding() {
    with_still_scene(|_, viewer| {
        for size in [[901, 333], [1, 1], [200, 700]] {
            viewer.resize(size);
            viewer.wait_to_show_at("still.toml", size);
        }
        // With the panel, and faster than frames are drawn.
        viewer.press("Tab");
        for step in 0..30 {
            viewer.resize([1 + step * 37 % 700, 1 + step * 53 % 500]);
        }
        viewer.press("Tab");
        viewer.control("windowunmap --sync");
        viewer.resize(SIZE);
        viewer.control("windowmap --sync");
        viewer.attach("fogbank");
        viewer.wait_to_show("still.toml");
    });
}

#[test]
fn every_built_in_scene_shows_the_bytes_of_its_png() {
    const SMALL: [u32; 2] = [200, 120];
    on_each_desktop(|desktop| {
        let names: Vec<_> = fogbank::Source::built_ins().map(|(name, _)| name).collect();
        let mut viewer = desktop.open(&mut desktop.fogbank("view still.toml", SMALL), "fogbank");
        viewer.wait_for_title("still.toml");
        viewer.press("Tab space");
        for name in &names {
            viewer.press("Next");
            viewer.wait_for_title(name);
            viewer.wait_to_show_at(name, SMALL);
        }
        viewer.press("Prior");
        viewer.wait_for_title(names[names.len() - 2]);
        viewer.quit();
    });
}

#[test]
fn a_still_scene_rests_with_the_panel_and_without() {
    with_still_scene(|desktop, viewer| {
        viewer.wait_for_rest();
        viewer.press("Tab");
        desktop.xdotool("mousemove 150 200");
        let plain = desktop.render("still.toml", SIZE);
        viewer.wait_for_picture("the panel", |shot| *shot != plain);
        viewer.wait_for_rest();
    });
}

#[test]
fn time_runs_pauses_and_rewinds() {
    on_each_desktop(|desktop| {
        let start = desktop.render("fog-cubes", SIZE);
        let mut viewer = desktop.view("fog-cubes");
        viewer.press("Tab");
        let corner = *start.get_pixel(0, 0);
        let first =
            viewer.wait_for_picture("a later time", |shot| *shot.get_pixel(0, 0) == corner && *shot != start);
        viewer.wait_for_picture("movement", |shot| *shot != first);

        viewer.press("space");
        viewer.wait_for_rest();
        viewer.save_scene("fog-cubes-1.toml");
        let time = viewer.wait("the time", |viewer| {
            Some(viewer.log().split_once("--time ")?.1.lines().next()?.to_owned())
        });
        viewer.wait_to_show(&format!("fog-cubes-1.toml --time {time}"));

        viewer.press("Home");
        viewer.wait_for_picture("time 0", |shot| *shot == start);
        viewer.quit();
    });
}

#[test]
fn the_panel_grows_with_the_scale_factor() {
    on_each_desktop(|desktop| {
        let size = [1000, 700];
        let plain = desktop.render("still.toml", size);
        let mut viewer = desktop
            .open(desktop.fogbank("view still.toml", size).env("WINIT_X11_SCALE_FACTOR", "2"), "fogbank");
        let small = desktop.render("still.toml", [320, 224]);
        viewer.wait_for_picture("a panel of 680 pixels", |shot| picture::is_beside_panel(shot, 680, &small));
        // Had this missed the panel, it would have turned the camera.
        viewer.drag(1, [670, 300], [675, 400]);
        viewer.press("Tab");
        viewer.wait_for_picture("the picture at full resolution", |shot| *shot == plain);
        viewer.quit();
    });
}

#[test]
fn the_close_button_ends_it() {
    on_each_desktop(|desktop| {
        let viewer = desktop.view("fog-cubes");
        let (server, _) = x11rb::connect(Some(&desktop.server.display)).unwrap();
        let atom = |name: &str| server.intern_atom(false, name.as_bytes()).unwrap().reply().unwrap().atom;
        let (window, close) = (viewer.window.parse().unwrap(), [atom("WM_DELETE_WINDOW"), 0, 0, 0, 0]);
        let message = ClientMessageEvent::new(32, window, atom("WM_PROTOCOLS"), close);
        server.send_event(false, window, EventMask::NO_EVENT, message).unwrap().check().unwrap();
        assert_eq!(viewer.succeed(), "");
    });
}

#[test]
fn a_count_of_frames_ends_even_a_still_scene() {
    on_each_desktop(|desktop| {
        for scene in ["still.toml", "fog-cubes"] {
            desktop.launch(&mut desktop.fogbank(&format!("view {scene} --frames 8"), [400, 200])).succeed();
        }
    });
}

#[test]
fn a_bad_scene_is_reported_before_the_lack_of_a_display() {
    on_each_desktop(|desktop| {
        for (words, status, cause) in
            [("view still.toml --set fog.density=-1", 2, "fog.density"), ("view still.toml", 1, "display")]
        {
            let output = desktop.fogbank(words, SIZE).env_remove("DISPLAY").output().unwrap();
            let message = String::from_utf8_lossy(&output.stderr);
            assert_eq!(output.status.code(), Some(status), "{message}");
            assert!(message.contains(cause) && !message.contains(".rs:"), "{message}");
        }
    });
}

#[test]
fn on_a_scaled_display_only_a_given_size_stays_in_pixels() {
    let desktop = crate::Desktop::start(&crate::common::devices()[0]);
    for (words, expected) in [("", "Geometry: 1920x1080"), ("--size 300x200", "Geometry: 300x200")] {
        let mut command = desktop.command(env!("CARGO_BIN_EXE_fogbank"));
        command
            .args(["view", "fog-cubes"])
            .args(words.split_whitespace())
            .env("WINIT_X11_SCALE_FACTOR", "1.5");
        let mut viewer = desktop.launch(&mut command);
        viewer.attach("fogbank");
        assert!(viewer.control("getwindowgeometry").ends_with(expected), "{words}");
        viewer.quit();
    }
}
