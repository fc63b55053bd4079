//! The keys that adjust a model, and what a model gets when it is opened by itself.

use serde_json::json;

use crate::sandbox::{Sandbox, TRIANGLE_OBJ};
use crate::{LAMP, MODEL_KEYS};

/// A box of this size on the origin, as triangles that face outward.
fn box_corners(size: [f32; 3]) -> impl Iterator<Item = [f32; 3]> {
    let faces = [[0, 2, 3, 1], [4, 5, 7, 6], [0, 1, 5, 4], [2, 6, 7, 3], [0, 4, 6, 2], [1, 3, 7, 5]];
    let corners = faces.into_iter().flat_map(|[a, b, c, d]| [a, b, c, a, c, d]);
    corners.map(move |corner: u32| [0, 1, 2].map(|axis| size[axis] * (corner >> axis & 1) as f32))
}

fn box_stl(size: [f32; 3]) -> String {
    let corners: Vec<_> = box_corners(size).map(|[x, y, z]| format!("vertex {x} {y} {z}\n")).collect();
    let facet = |corners: &[String]| {
        format!("facet normal 0 0 0\nouter loop\n{}endloop\nendfacet\n", corners.concat())
    };
    format!("solid\n{}endsolid\n", corners.chunks(3).map(facet).collect::<String>())
}

#[test]
fn the_keys_keep_their_picture_and_are_saved() {
    let sandbox = Sandbox::new();
    sandbox.write("lamp.gltf", LAMP);
    let scene = fogbank::Scene::load(sandbox.write("a.toml", MODEL_KEYS)).unwrap();
    scene.save(sandbox.path("saved.toml")).unwrap();
    sandbox.assert_draws("a.toml", "tests/compatibility/model-keys-v1.png");
    sandbox.assert_draws("saved.toml", "tests/compatibility/model-keys-v1.png");
}

#[test]
fn info_counts_a_models_lights_and_names_its_nodes() {
    let sandbox = Sandbox::without_driver();
    sandbox.write("lamp.gltf", LAMP);
    let info = |keys: &str| sandbox.run(&format!("info lamp.gltf --json {keys}")).json();
    assert_eq!([&info("")["lights"], &info("")["nodes"]], [&json!(1), &json!(["shade", "bulb", "dust"])]);
    assert_eq!(info("--set object.0.lights=shadows")["lights"], 1);
    assert_eq!(info("--set object.0.lights=false")["lights"], 0);
    assert_eq!(info("--set object.0.hide=['bulb']")["lights"], 0);
    sandbox.run("info lamp.gltf --set object.0.hide=['shad']").ends_with(2, &["shad", "shade"]);
    sandbox.run("info lamp.gltf --set object.0.lights=sometimes").ends_with(2, &["shadows"]);
    sandbox.run("info lamp.gltf --set object.0.point_size=-1").ends_with(2, &["point_size"]);
}

#[test]
fn the_background_of_a_model_by_itself_comes_out_as_written() {
    let sandbox = Sandbox::new();
    sandbox.write("a.obj", TRIANGLE_OBJ);
    sandbox.write("a.stl", box_stl([1.0; 3]));
    for (model, keys, written, expected) in [
        ("a.obj", "", "#336699", [0x33, 0x66, 0x99]),
        ("a.obj", "--set exposure=3 --set samples=4", "#ffffff", [255; 3]),
        ("a.stl", "--set color_space=gamma", "#0a0b0c", [10, 11, 12]),
    ] {
        sandbox
            .draw(&format!("render {model} -o a.png --size 32x32 --set background={written} {keys}"))
            .succeeds();
        assert_eq!(sandbox.picture("a.png")[(0, 0)].0[..3], expected, "{model} {keys}");
    }
}

const ON_GROUND: &str = "--set ground={} --set environment.occlusion=true";

#[test]
fn the_ground_the_studio_and_the_camera_share_the_up_axis() {
    let sandbox = Sandbox::new();
    let posts =
        [("y", [1.0, 2.0, 1.0]), ("z", [1.0, 1.0, 2.0]), ("x", [2.0, 1.0, 1.0]), ("-z", [1.0, 1.0, 2.0])];
    for (up, size) in posts {
        sandbox.write("post.stl", box_stl(size));
        let key = if up == "z" { String::new() } else { format!("--set up={up}") };
        sandbox.draw(&format!("render post.stl -o up{up}.png --size 48x48 {ON_GROUND} {key}")).succeeds();
        sandbox.run(&format!("diff upy.png up{up}.png --tolerance 12")).succeeds();
    }
    let picture = sandbox.picture("upz.png");
    let darkest = picture.pixels().map(|pixel| pixel[0]).min().unwrap();
    assert!(darkest < picture[(0, 0)][0] / 2 && picture[(24, 24)][0] > 150, "no shadow, or a dark post");
}

#[test]
fn a_model_meets_its_shadow_without_a_gap() {
    let sandbox = Sandbox::new();
    sandbox.write("box.stl", box_stl([1.0; 3]));
    let scene = format!("render box.stl --size 256x256 --set background=[0,0,0,0] {ON_GROUND}");
    sandbox.draw(&format!("{scene} -o a.png")).succeeds();
    let picture = sandbox.picture("a.png");
    let mut contacts = 0;
    for x in 2..254 {
        let alpha = |x, y| picture[(x, y)][3];
        let Some(foot) = (0..250).rev().find(|&y| alpha(x, y) == 255) else { continue };
        // A pixel at the box's foot is no clearer than the shadow just beyond it, but for the rays' noise.
        let at_foot = alpha(x, foot + 1).min(alpha(x, foot + 2));
        let further = (x - 2..=x + 2).map(|x| alpha(x, foot + 3)).min().unwrap();
        assert!(
            at_foot.saturating_add(3) >= further,
            "column {x}: {at_foot} at the foot, {further} below it"
        );
        contacts += usize::from(further > 30);
    }
    assert!(contacts > 60, "{contacts}");
}

#[test]
fn a_point_cloud_by_itself_has_points_as_wide_as_their_spacing() {
    let sandbox = Sandbox::new();
    for spacing in [0.001, 50.0] {
        let points = (0..400).map(|index| {
            format!("{} {} 0\n", f64::from(index % 20) * spacing, f64::from(index / 20) * spacing)
        });
        let header =
            "ply\nformat ascii 1.0\nelement vertex 400\nproperty float x\nproperty float y\nproperty float z";
        sandbox.write("a.ply", format!("{header}\nend_header\n{}", points.collect::<String>()));
        let covered = |keys: &str| {
            sandbox
                .draw(&format!("render a.ply -o a.png --size 160x160 --set background=[0,0,0,0] {keys}"))
                .succeeds();
            let picture = sandbox.picture("a.png");
            (0..1600).filter(|index| picture[(60 + index % 40, 60 + index / 40)][3] > 0).count()
        };
        assert_eq!(covered(""), 1600);
        assert!(covered("--set object.0.point_size=0") < 200);
    }
}
