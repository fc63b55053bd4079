//! The programs in `examples/`, run as a user would run them.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Once;

use image::RgbImage;

use crate::desktop::Desktop;
use crate::{common, on_each_desktop, picture};

/// Plain `cargo test` has built them already, but `cargo test --test window` has not.
fn example(name: &str) -> PathBuf {
    static BUILD: Once = Once::new();
    BUILD.call_once(|| {
        let profile = if cfg!(debug_assertions) { "dev" } else { "release" };
        let built =
            Command::new(env!("CARGO")).args(["build", "--examples", "--profile", profile]).output().unwrap();
        assert!(built.status.success(), "{}", String::from_utf8_lossy(&built.stderr));
    });
    Path::new(env!("CARGO_BIN_EXE_fogbank")).with_file_name("examples").join(name)
}

/// What the example prints, and the picture that it writes.
fn run(name: &str) -> (String, RgbImage) {
    let desktop = Desktop::start(&common::devices()[0]);
    let printed = desktop.launch(desktop.command(example(name)).env_remove("DISPLAY")).succeed();
    (printed, picture::from_png(&desktop.path(&format!("{name}.png"))))
}

fn share(picture: &RgbImage, counts: impl Fn([i32; 3]) -> bool) -> f64 {
    picture.pixels().filter(|pixel| counts(pixel.0.map(i32::from))).count() as f64
        / picture.pixels().len() as f64
}

#[test]
fn a_picture_takes_twenty_lines() {
    assert!(include_str!("../../examples/picture.rs").lines().count() <= 20);
    let (printed, picture) = run("picture");
    assert_eq!(printed, "", "the library prints nothing");
    assert_eq!(picture.get_pixel(0, 0).0, [188; 3], "the fog");
    assert!(share(&picture, |[red, _, blue]| blue > red + 20) > 0.02, "the teapot");
    assert!(share(&picture, |[red, _, blue]| red > blue + 10) > 0.05, "the crates");
}

#[test]
fn a_hundred_thousand_sprites_take_one_draw_call() {
    let (printed, picture) = run("sprites");
    let figures: Vec<u32> =
        printed.lines().next().unwrap().split(' ').filter_map(|word| word.parse().ok()).collect();
    assert!(matches!(figures[..], [90_000..=100_000, 1..=2]), "{printed}");
    assert!(share(&picture, |[red, _, blue]| red > blue + 40) > 0.002, "the orange arm");
    assert!(share(&picture, |[red, _, blue]| blue > red + 80) > 0.002, "the blue arm");
}

#[test]
fn the_port_in_rust_gives_the_picture_of_its_scene_file() {
    let desktop = Desktop::start(&common::devices()[0]);
    let scene = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/port/scene.toml");
    desktop.launch(desktop.command(example("port")).env_remove("DISPLAY")).succeed();
    assert!(picture::from_png(&desktop.path("port.png")) == desktop.render(scene, [432, 324]));
}

#[test]
fn the_program_with_its_own_device_gets_fog_and_glass_under_validation() {
    let desktop = Desktop::start(&common::devices()[0]);
    let mut command = desktop.command(example("own_device"));
    command.env("VK_INSTANCE_LAYERS", "VK_LAYER_KHRONOS_validation");
    command.env("VK_LAYER_ENABLES", "VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT");
    assert_eq!(desktop.launch(&mut command).succeed(), "");
    let picture = picture::from_png(&desktop.path("own_device.png"));
    assert!(share(&picture, |[red, green, _]| red > green + 80) > 0.02, "the triangle");
    assert_eq!(
        share(&picture, |[red, _, blue]| blue > red + 100 && red < 60),
        0.0,
        "its far corner is in fog"
    );
}

#[test]
fn the_custom_equation_makes_a_negative() {
    let (_, picture) = run("blend_equation");
    let (background, through_lens) = (picture.get_pixel(1270, 360).0, picture.get_pixel(950, 360).0);
    assert_eq!(through_lens, background.map(|channel| 255 - channel));
}

#[test]
fn the_callers_own_window_survives_resizing_and_hiding() {
    on_each_desktop(|desktop| {
        let fog = *desktop.render("fog-cubes", [64, 64]).get_pixel(0, 0);
        let mut program = desktop
            .open(desktop.command(example("own_window")).args([desktop.device, "--validate"]), "My.own");
        for size in [[300, 200], [1, 1], [1001, 333], [240, 640]] {
            program.control("windowunmap --sync");
            program.control("windowmap --sync");
            program.resize(size);
            program.wait_for_picture("every pixel drawn", |shot| {
                let has_cubes = size == [1, 1] || shot.pixels().any(|pixel| *pixel != fog);
                shot.dimensions() == size.into() && has_cubes && shot.pixels().all(|pixel| pixel.0 != [0; 3])
            });
        }
        program.attach("My.own");
        assert_eq!(program.quit(), "");
    });
}
