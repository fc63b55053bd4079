//! A picture that shows nothing of its scene says why, once.

use crate::harness::*;

const CUBE: &str = "object = [{ mesh = 'cube' }]";

#[test]
fn a_blank_picture_draws_one_warning_that_names_the_key() {
    let cases = [
        ("camera.position = [0, 0, 4000]", "past `camera.far` (1000)"),
        ("camera.near = 9", "before `camera.near` (9)"),
        ("camera.target = [0, 0, 9]", "`camera.target`"),
        ("camera = {}\nfog = { mode = 'exp2', density = 3 }", "lower `fog.density`"),
        ("camera = {}\nfog = { mode = 'height', density = 30 }", "lower `fog.density`"),
        ("camera = {}\nfog = { end = 2 }", "`fog.end`"),
        ("camera = {}\nfog_volume = [{ scale = 20, density = 9 }]", "`fog_volume[0].density`"),
        ("camera.near = 9\nfog_volume = [{ density = 0.5 }]", "only fog: the objects are at most"),
        ("camera.far = 2\nfog_volume = [{ scale = 7, position = [3, 0, 2] }]", "past `camera.far` (2)"),
        (
            "camera.target = [0, 0, 9]\nbackground = '#000000'\nfog.mode = 'height'",
            "only fog: no object is in",
        ),
        ("camera.position = [0, 0, 0.1]", "`cull = \"none\"`"),
    ];
    for (keys, words) in cases {
        let scene = scene(&format!("{CUBE}\n{keys}"));
        crate::common::shared::on_each_driver(|renderer| {
            let warnings = warnings_during(|| (0..2).for_each(|_| drop(draw(renderer, &scene))));
            assert!(warnings.contains(words) && warnings.lines().count() == 1, "{keys}: {warnings:?}");
        });
    }
}

#[test]
fn a_frame_that_is_not_read_back_warns_too() {
    on_each_driver(|renderer| {
        let warnings =
            warnings_during(|| renderer.draw(&scene(&format!("{CUBE}\ncamera.far = 2")), SIZE, 0.0).unwrap());
        assert!(warnings.contains("`camera.far`"), "{warnings:?}");
    });
}

#[test]
fn a_wall_that_fills_the_view_is_not_blank_nor_is_a_scene_without_objects() {
    let mut filled = stage();
    add(&mut filled, wall(0.0), unlit([0.5; 3]));
    on_each_driver(|renderer| {
        for scene in [&filled, &filled.clone().with_fog(fogbank::Fog::default()), &stage()] {
            assert_eq!(warnings_during(|| drop(draw(renderer, scene))), "");
        }
    });
}
