//! The keys for animations and cameras, from files and from the command line.

use serde_json::json;

use crate::sandbox::{CUBE, Sandbox};
use crate::{MOTION_KEYS, TENTACLE};

fn with_tentacle(sandbox: Sandbox) -> Sandbox {
    sandbox.write("tentacle.gltf", TENTACLE);
    sandbox
}

#[test]
fn the_keys_keep_their_picture_and_are_saved() {
    let sandbox = with_tentacle(Sandbox::new());
    fogbank::Scene::load(sandbox.write("a.toml", MOTION_KEYS))
        .unwrap()
        .save(sandbox.path("saved.toml"))
        .unwrap();
    sandbox.assert_draws("a.toml", "tests/compatibility/motion-v1.png");
    sandbox.assert_draws("saved.toml", "tests/compatibility/motion-v1.png");
}

#[test]
fn a_model_by_itself_plays_its_first_animation_and_in_a_scene_file_none() {
    let sandbox = with_tentacle(Sandbox::without_driver());
    sandbox.write("a.toml", "object = [{ mesh = 'tentacle.gltf' }]");
    let info = |arguments: &str| sandbox.run(&format!("info {arguments} --json")).json();
    let (still, bent) = (info("a.toml --time 1"), info("tentacle.gltf --time 1"));
    assert_eq!(
        [&still["animations"], &still["cameras"], &still["variants"]],
        [&json!(["curl", "swell"]), &json!(["front"]), &json!([])]
    );
    assert!((still["bounds"]["max"][1].as_f64().unwrap() - 2.0).abs() < 1e-5);
    assert!(bent["bounds"]["min"][0].as_f64().unwrap() < -1.0, "{bent}");
    assert_eq!(info("tentacle.gltf --time 1 --set object.animation=false")["bounds"], still["bounds"]);
    assert_eq!(info("a.toml --time 3 --set object.animation=curl")["bounds"], bent["bounds"]);
}

#[test]
fn a_choice_that_the_model_lacks_is_refused_with_those_that_it_has() {
    let sandbox = with_tentacle(Sandbox::without_driver());
    for (set, phrase) in [
        ("object.animation=curly", "did you mean"),
        ("object.animation=2", "0 \"curl\", 1 \"swell\""),
        ("object.animation=true", "a name, a number"),
        ("camera.model=back", "0 \"front\""),
        ("camera.elevation=91", "from -90 to 90"),
    ] {
        sandbox.run(&format!("info tentacle.gltf --set {set}")).ends_with(2, &[phrase]);
    }
    sandbox
        .run("info tentacle.gltf --set camera.azimuth=9 --set camera.position=[0,0,9]")
        .ends_with(0, &["`camera.azimuth` is ignored"]);
}

#[test]
fn angles_and_a_models_camera_place_the_eye() {
    let sandbox = with_tentacle(Sandbox::new());
    sandbox.write("cube.toml", CUBE);
    // The eye's place, and the direction in which it looks.
    let view = |arguments: &str| {
        sandbox.draw(&format!("render {arguments} -o a.png --size 16x16 --camera c.json")).succeeds();
        let camera: serde_json::Value = serde_json::from_slice(&sandbox.read("c.json")).unwrap();
        [3, 2].map(|column| {
            glam::DVec3::from([0, 1, 2].map(|row| camera["world_from_camera"][row][column].as_f64().unwrap()))
        })
    };
    for (arguments, backward) in [
        ("cube.toml --set camera.azimuth=90 --set camera.elevation=30", [0.75_f64.sqrt(), 0.5, 0.0]),
        ("cube.toml --set camera.azimuth=0 --set camera.elevation=90", [0.0, 1.0, 0.0]),
        (
            "cube.toml --set camera.azimuth=180 --set camera.elevation=0 --set camera.orbit=[0,9,0]",
            [0.0, 0.0, -1.0],
        ),
        (
            "cube.toml --set camera.azimuth=0 --set camera.elevation=0 --set camera.up=[0,0,1]",
            [0.0, -1.0, 0.0],
        ),
    ] {
        let [_, forward] = view(arguments);
        assert!((-forward).abs_diff_eq(backward.into(), 1e-4), "{arguments}: {forward}");
    }
    let [eye, forward] = view("tentacle.gltf --set camera.model=front --set object.position=[5,0,0]");
    assert!(
        eye.abs_diff_eq([5.0, 1.0, 3.5].into(), 1e-5) && forward.abs_diff_eq(glam::DVec3::NEG_Z, 1e-5),
        "{eye} {forward}"
    );
}

#[test]
fn a_model_is_framed_for_its_whole_animation() {
    let sandbox = with_tentacle(Sandbox::new());
    sandbox
        .draw("render tentacle.gltf -o %d.png --frames 0..8 --fps 4 --size 40x40 --set background=[0,0,0,0]")
        .succeeds();
    for frame in 0..8 {
        let picture = sandbox.picture(&format!("{frame}.png"));
        let drawn: Vec<_> = picture.enumerate_pixels().filter(|(.., pixel)| pixel[3] > 0).collect();
        assert!(
            drawn.len() > 30 && drawn.iter().all(|(x, y, _)| (1..39).contains(x) && (1..39).contains(y)),
            "frame {frame}"
        );
    }
}
