//! Under Wayland the window chooses its own size, and is not asked to draw while it is hidden.

use std::process::{Command, Stdio};

use image::RgbImage;

use crate::desktop::{Desktop, Program, eventually};
use crate::server::Process;
use crate::{on_each_desktop, picture};

const SOCKET: &str = "weston";
const SCREEN: [u32; 2] = [800, 600];
const WINDOW: [u32; 2] = [400, 300];
/// Weston draws its pointer into the picture, so that waits in the last corner.
const PARK_POINTER: &str = "mousemove 799 599";

fn start_weston(desktop: &Desktop, backend: &str) -> Process {
    start_scaled_weston(desktop, backend, 1)
}

fn start_scaled_weston(desktop: &Desktop, backend: &str, scale: u32) -> Process {
    let plain = "[core]\nidle-time=0\n[input-method]\npath=\n[shell]\npanel-position=none\nstartup-animation=none\nclose-animation=none\n";
    desktop.write("weston.ini", plain);
    let mut command = desktop.command("weston");
    // Weston 10's pixman renderer crashes when the title bar's memory pool grows. So what is to
    // be looked at is drawn with OpenGL, and the headless backend draws nothing.
    command.args([format!("--backend={backend}-backend.so"), format!("--socket={SOCKET}")]);
    command.args([format!("--width={}", SCREEN[0] / scale), format!("--height={}", SCREEN[1] / scale)]);
    command.arg(format!("--scale={scale}"));
    command.arg(format!("--config={}", desktop.path("weston.ini").display()));
    let weston = Process::start(command.stdout(Stdio::null()).stderr(Stdio::null()));
    eventually(|| desktop.path(SOCKET).exists().then_some(())).expect("Weston did not start");
    weston
}

fn view(desktop: &Desktop, words: &str) -> Command {
    let mut command = desktop.fogbank(&format!("view {words}"), WINDOW);
    command.env("WAYLAND_DISPLAY", SOCKET).env_remove("DISPLAY");
    command
}

/// Where the pixels of `window` are on the screen, if they are all there.
fn find(screen: &RgbImage, window: &RgbImage) -> Option<[u32; 2]> {
    let [left, top, ..] = picture::extent(screen, |_, _, pixel| pixel == window.get_pixel(0, 0).0)?;
    let part = image::imageops::crop_imm(screen, left, top, window.width(), window.height()).to_image();
    (part == *window).then_some([left, top])
}

fn wait_to_find(viewer: &mut Program, window: &RgbImage) -> [u32; 2] {
    find(&viewer.wait_for_picture("the window", |screen| find(screen, window).is_some()), window).unwrap()
}

#[test]
fn frames_are_presented_to_headless_weston() {
    on_each_desktop(|desktop| {
        let _weston = start_weston(desktop, "headless");
        for scene in ["still.toml", "fog-cubes", "glass"] {
            desktop.launch(&mut view(desktop, &format!("{scene} --frames 20"))).succeed();
        }
    });
}

/// The title bar's library logs an error when no desktop portal tells it the colour scheme.
#[test]
fn the_lack_of_a_desktop_portal_is_no_error() {
    use std::os::unix::fs::PermissionsExt;
    on_each_desktop(|desktop| {
        let _weston = start_weston(desktop, "headless");
        desktop.write("dbus-send", "#!/bin/sh\nexit 1\n");
        std::fs::set_permissions(desktop.path("dbus-send"), PermissionsExt::from_mode(0o755)).unwrap();
        let mut command = view(desktop, "still.toml --frames 1");
        command.env("PATH", desktop.path(""));
        assert_eq!(desktop.launch(command.env_remove("FOGBANK_LOG")).succeed(), "");
        let asked_for = desktop.launch(command.env("FOGBANK_LOG", "warn")).succeed();
        assert!(asked_for.contains("note: sctk_adwaita") && !asked_for.contains("error:"), "{asked_for}");
    });
}

/// Weston runs in an X window here, which gives it a keyboard, a mouse and a screen to read.
#[test]
fn the_picture_survives_full_screen_resizing_and_minimising() {
    on_each_desktop(|desktop| {
        let _weston = start_weston(desktop, "x11");
        let mut viewer = desktop.launch(&mut view(desktop, "still.toml"));
        viewer.attach("Weston");
        desktop.xdotool(PARK_POINTER);
        let small = desktop.render("still.toml", WINDOW);
        // A busy machine shows only drafts of a moving scene, and those may round the other way.
        let is_background = |pixel: &image::Rgb<u8>| {
            (0..3).all(|channel| pixel[channel].abs_diff(small[(0, 0)][channel]) <= 1)
        };
        let shows_background = |screen: &RgbImage| screen.pixels().any(is_background);
        viewer.wait_for_picture("the window", shows_background);
        viewer.press("Tab");
        wait_to_find(&mut viewer, &small);

        viewer.press("F11");
        let full = desktop.render("still.toml", SCREEN);
        viewer.wait_for_picture("the full screen, but for the pointer", |screen| {
            picture::covered(screen, &full).is_none_or(|[left, top, ..]| left > 790 && top > 590)
        });
        viewer.press("F11");
        let [left, top] = wait_to_find(&mut viewer, &small);

        // The third button from the right in the title bar. A hidden window rests, moving or not.
        desktop.write(
            "still.toml",
            crate::STILL_SCENE.replace("position = [0.8", "spin = [0, 9, 0], position = [0.8"),
        );
        viewer.wait_for_picture("movement", |screen| find(screen, &small).is_none());
        viewer.click([left + WINDOW[0] - 92, top - 17]);
        viewer.wait_for_picture("no window", |screen| !shows_background(screen));
        viewer.wait_for_rest();
        desktop.xdotool(PARK_POINTER);
        viewer.press("super+Tab");
        viewer.wait_for_picture("the window", shows_background);
        viewer.press("space Home");
        wait_to_find(&mut viewer, &small);
        viewer.quit();
    });
}

/// A window learns its scale only after it has opened.
#[test]
fn a_given_size_stays_in_pixels_on_a_scaled_display() {
    let desktop = &Desktop::start(&crate::common::devices()[0]);
    desktop.write("still.toml", crate::STILL_SCENE);
    let _weston = start_scaled_weston(desktop, "x11", 2);
    let mut viewer = desktop.launch(&mut view(desktop, "still.toml"));
    viewer.attach("Weston");
    desktop.xdotool(PARK_POINTER);
    // At this scale the panel covers the whole window.
    viewer.wait_for_picture("the panel", |screen| screen.pixels().any(|pixel| pixel.0 == [0, 92, 128]));
    viewer.press("Tab");
    viewer.wait_for_picture("the scene", |screen| screen.pixels().any(|pixel| pixel.0 == [89, 149, 203]));
    wait_to_find(&mut viewer, &desktop.render("still.toml", WINDOW));
    viewer.quit();
}
