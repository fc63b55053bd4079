//! The viewer and the examples in real windows, with real key and mouse events, on both drivers
//! and under validation. Each test starts an X server or a Wayland compositor of its own.
#![cfg(all(feature = "cli", target_os = "linux"))]

#[path = "../common/mod.rs"]
mod common;
#[path = "../common/x11.rs"]
mod server;

mod camera;
mod desktop;
mod drop;
mod examples;
mod files;
mod folders;
mod inspect;
mod panel;
mod picture;
mod rest;
mod shot;
mod soak;
mod wayland;
mod x11;

use desktop::{Desktop, Program};

/// Nothing moves in it. It has fog, a texture and blending.
const STILL_SCENE: &str = r#"
background = [0.1, 0.3, 0.6]
camera = { position = [0, 1, 4] }
fog = { start = 1, end = 9, color = [0.6, 0.6, 0.7] }
material.glass = { color = [0.9, 0.3, 0.1, 0.5] }
object = [
    { mesh = "cube", position = [0.8, 0, -1], material = { texture = "builtin:crate" } },
    { mesh = "sphere", position = [0.4, 0, 0.5], material = "glass" },
]
"#;

const SIZE: [u32; 2] = [640, 480];

/// Runs `test` on each driver, in a fresh X server whose working folder holds `still.toml`.
fn on_each_desktop(test: impl Fn(&Desktop)) {
    for device in common::devices() {
        println!("on {device}");
        let desktop = Desktop::start(device);
        desktop.write("still.toml", STILL_SCENE);
        test(&desktop);
    }
}

/// Runs `test` with `still.toml` on screen and the panel hidden, then quits.
fn with_still_scene(test: impl Fn(&Desktop, &mut Program)) {
    on_each_desktop(|desktop| {
        let mut viewer = desktop.view("still.toml");
        viewer.press("Tab");
        viewer.wait_to_show("still.toml");
        test(desktop, &mut viewer);
        viewer.quit();
    });
}
