//! The built-in scenes draw cleanly and look as they should.

use fogbank::{Scene, Source};

use crate::sandbox::Sandbox;
use crate::saving::content;

#[test]
fn each_is_listed_and_prints_as_a_file_that_gives_the_same_scene() {
    let sandbox = Sandbox::without_driver();
    let list = sandbox.run("scenes").text();
    let names: Vec<_> = list.lines().map(|line| line.split_once("  ").unwrap().0).collect();
    let promised = "showcase fog-cubes fog-sphere alpha-teapot render-target blend-ops blend-in-fog glass valley shafts \
        campfire dungeon crystal chapel clouds reef fire garden lighthouse";
    assert_eq!(names.join(" "), promised);
    for name in names {
        let printed = Scene::from_toml(&sandbox.run(&format!("scenes {name}")).text(), "").unwrap();
        assert_eq!(content(&printed), content(&Source::new(name.to_uppercase()).load().unwrap()));
        assert_eq!(printed.check().unwrap(), [""; 0], "{name}");
    }
}

#[test]
fn each_matches_its_golden_picture() {
    for (name, _) in Source::built_ins() {
        Sandbox::new().assert_draws(name, &format!("tests/cli/golden/{name}.png"));
    }
}

#[test]
fn a_small_target_works_inside_a_full_hd_frame() {
    let sandbox = Sandbox::new();
    sandbox.draw("render render-target -o a.png --size 1920x1080").succeeds();
    let picture = sandbox.picture("a.png");
    let shows_teapot = |x: u32, pixel: &image::Rgba<u8>| x > 960 && pixel[0] > 120 && pixel[1] < pixel[0] / 2;
    assert!(picture.enumerate_pixels().filter(|(x, _, pixel)| shows_teapot(*x, pixel)).count() > 5000);
}
