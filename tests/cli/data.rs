//! `explain`, `--layer`, `--camera` and `.exr` pictures.

use exr::prelude::read_first_flat_layer_from_file;
use serde_json::json;

use crate::sandbox::Sandbox;

const WALL: &str = "camera = { intrinsics = [10, 20, 3.5, 2] }
    fog = { mode = 'exp', density = 0.1, distance = 'depth' }
    material.paint = { shading = 'unlit', color = [4, 0.5, 0.25] }
    object = [{ mesh = 'cube', position = [0, 0, -9] }, { mesh = 'quad', scale = 50, material = 'paint' }]";

fn npy<T: npyz::Deserialize>(sandbox: &Sandbox, name: &str) -> (Vec<u64>, Vec<T>) {
    let bytes = sandbox.read(name);
    let file = npyz::NpyFile::new(&bytes[..]).unwrap();
    (file.shape().to_vec(), file.into_vec().unwrap())
}

#[test]
fn every_layer_is_the_same_as_npy_and_as_exr() {
    let sandbox = Sandbox::new();
    sandbox.write("wall.toml", WALL);
    let names = ["color", "clear", "depth", "range", "transmittance", "normal", "id"];
    let layers = names.map(|name| format!(" --layer {name}={name}.npy --layer {name}={name}.exr")).concat();
    sandbox.draw(&format!("render wall.toml -o a.exr --size 8x6 --camera a.json {layers}")).succeeds();
    assert_eq!(sandbox.read("a.exr"), sandbox.read("color.exr"));
    assert_eq!(npy::<u32>(&sandbox, "id.npy"), (vec![6, 8], vec![2; 48]));
    let passed = (-0.5_f32).exp();
    let expected: [(_, &[f32], &[_]); 4] = [
        ("clear", &[4.0, 0.5, 0.25, 1.0], &["R", "G", "B", "A"]),
        ("depth", &[5.0], &["Y"]),
        ("transmittance", &[passed], &["Y"]),
        ("normal", &[0.0, 0.0, 1.0], &["R", "G", "B"]),
    ];
    for (name, pixel, channels) in expected {
        let (shape, values) = npy::<f32>(&sandbox, &format!("{name}.npy"));
        assert_eq!(shape, if pixel.len() == 1 { vec![6, 8] } else { vec![6, 8, pixel.len() as u64] });
        assert!(
            values.iter().zip(pixel.iter().cycle()).all(|(a, b)| (a - b).abs() < 1e-4),
            "{name}: {values:?}"
        );
        let exr = read_first_flat_layer_from_file(sandbox.path(&format!("{name}.exr"))).unwrap().layer_data;
        for (index, channel) in channels.iter().enumerate() {
            let samples = &exr.channel_data.list.iter().find(|it| it.name == **channel).unwrap().sample_data;
            assert!(
                samples.values_as_f32().eq(values.iter().copied().skip(index).step_by(pixel.len())),
                "{name}"
            );
        }
    }
    let camera: serde_json::Value = serde_json::from_slice(&sandbox.read("a.json")).unwrap();
    assert_eq!(camera["K"], json!([[10.0, 0.0, 3.5], [0.0, 20.0, 2.0], [0.0, 0.0, 1.0]]));
    let pose =
        json!([[1.0, 0.0, 0.0, 0.0], [0.0, -1.0, 0.0, 0.0], [0.0, 0.0, -1.0, 5.0], [0.0, 0.0, 0.0, 1.0]]);
    assert_eq!(camera["world_from_camera"], pose);
}

#[test]
fn a_sequence_has_layers_and_a_camera_for_each_frame() {
    let sandbox = Sandbox::new();
    sandbox.write("wall.toml", WALL);
    let outputs = "-o %d.png --layer depth=%d.npy --camera %d.json";
    sandbox
        .draw(&format!(
            "render wall.toml --size 8x6 --frames 0..2 --fps 1 --set camera.orbit=[0,20,0] {outputs}"
        ))
        .succeeds();
    assert_eq!(sandbox.files(), ["0.json", "0.npy", "0.png", "1.json", "1.npy", "1.png", "wall.toml"]);
    assert!(
        sandbox.read("0.npy") != sandbox.read("1.npy") && sandbox.read("0.json") != sandbox.read("1.json")
    );
}

#[test]
fn mistaken_outputs_are_refused_before_any_work() {
    let sandbox = Sandbox::without_driver();
    for (options, cause) in [
        ("--layer depth", "write NAME=FILE"),
        ("--layer normals=n.npy", "did you mean `normal`?"),
        ("--layer depth=d.png", "end the name in .npy or .exr"),
        ("--layer depth=", "end the name in .npy or .exr"),
        ("--layer depth=d.npy --layer id=./d.npy", "two of the outputs would both write"),
        ("--layer depth=%d.npy", "say which frames"),
        ("--camera glass.toml", "end the name in .json"),
    ] {
        sandbox.run(&format!("render glass -o a.png {options}")).ends_with(2, &[cause]);
    }
    sandbox.run("render glass -o %d.png --frames 0..2 --camera c.json").ends_with(2, &["like 'f-%04d.json'"]);
    sandbox
        .run("render glass -o a.png --layer depth=no/d.npy")
        .ends_with(1, &["the folder no does not exist"]);
    sandbox.run("explain glass --pixel 3").ends_with(2, &["write X,Y"]);
    assert!(sandbox.files().is_empty());
}

#[test]
fn explain_gives_the_bytes_that_render_writes() {
    let sandbox = Sandbox::new();
    sandbox.write("wall.toml", WALL);
    sandbox.draw("render wall.toml -o a.png --size 8x6").succeeds();
    let told = sandbox.draw("explain wall.toml --pixel 3,2 --size 8x6 --set object.0.scale=3 --json").json();
    assert_eq!(told["color"], json!(sandbox.picture("a.png").get_pixel(3, 2).0));
    let (wall, hidden) = (&told["fragments"][0], &told["lost"][0]);
    assert_eq!(
        json!([wall["object"], wall["material"], wall["blend"], wall["surface"]]),
        json!([2, "paint", "opaque", [4.0, 0.5, 0.25, 1.0]])
    );
    assert!(
        ["distance", "transmittance"].iter().all(|key| wall[key].is_number())
            && wall["fog_light"][2].is_number()
            && wall["result"][3] == 1.0
    );
    assert_eq!(json!([hidden["object"], hidden["reason"], hidden["lost_to"]]), json!([1, "depth-test", 2]));
    let text = sandbox.draw("explain wall.toml --pixel 3,2 --size 8x6").text();
    assert!(
        text.contains("1. object[1] (quad), material `paint`") && text.contains("opaque: T·S + L"),
        "{text}"
    );
    sandbox.draw("explain wall.toml --pixel 8,2 --size 8x6").ends_with(2, &["outside a picture of 8x6"]);
}

#[test]
fn the_manuals_wrong_blend_is_explained_as_it_says() {
    let (sandbox, page) = (Sandbox::new(), include_str!("../../docs/explain.md"));
    let block = |kind: &str| page.split(&format!("```{kind}\n")).nth(1).unwrap().split("```").next().unwrap();
    sandbox.write("glow.toml", block("toml"));
    let text = sandbox.draw(block("sh").trim().trim_start_matches("fogbank")).text();
    let without_numbers =
        |text: &str| text.replace(|letter: char| letter.is_ascii_digit() || letter == '.', "");
    assert!(without_numbers(&text).starts_with(&without_numbers(block("text"))), "{text}");
}

#[test]
fn masks_are_png_files_and_instances_are_json() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "a.toml",
        "camera = { orthographic = 6 }
        object = [{ mesh = 'quad', scale = [2, 4, 1], label = 300, grid = { count = [2, 1, 1], step = [4, 0, 0] } }]",
    );
    sandbox.draw("render a.toml -o a.png --size 8x6 --layer label=label.png --instances a.json").succeeds();
    let mask = image::open(sandbox.path("label.png")).unwrap().into_luma16();
    assert_eq!(mask.as_raw()[8..16], [0, 300, 300, 0, 0, 300, 300, 0]);
    let instances: serde_json::Value = serde_json::from_slice(&sandbox.read("a.json")).unwrap();
    let pose =
        json!([[2.0, 0.0, 0.0, 2.0], [0.0, 4.0, 0.0, 0.0], [0.0, 0.0, 1.0, 0.0], [0.0, 0.0, 0.0, 1.0]]);
    assert_eq!(
        instances[1],
        json!({ "instance": 2, "id": 1, "label": 300, "world_from_object": pose, "bbox": [5, 1, 2, 4], "pixels": 8 })
    );
    sandbox
        .draw("render a.toml -o b.png --size 8x6 --layer label=b-label.png --set object.0.label=70000")
        .ends_with(2, &["at most 65535"]);
}

#[test]
fn a_wrong_matrix_is_refused_with_its_cause() {
    let sandbox = Sandbox::without_driver();
    for (keys, cause) in [
        (
            "object = [{ mesh = 'cube', matrix = [[1,0,0,0],[0,1,0,0],[0,0,1,0],[5,0,0,1]] }]",
            "looks transposed",
        ),
        ("camera.world_from_camera = [[2,0,0,0],[0,2,0,0],[0,0,2,0],[0,0,0,1]]", "no scale or shear"),
        ("camera.world_from_camera = [[1,0,0,0],[0,1,0,0],[0,0,-1,0],[0,0,0,1]]", "other handedness"),
        ("object = [{ mesh = 'cube', fit = 0 }]", "`object[0].fit`"),
    ] {
        sandbox.write("a.toml", keys);
        sandbox.run("info a.toml").ends_with(2, &[cause]);
    }
}

#[test]
fn the_keys_for_data_sets_keep_their_picture_and_survive_saving() {
    let sandbox = Sandbox::new();
    sandbox.write("backdrop-image.png", include_bytes!("../compatibility/backdrop-image.png"));
    sandbox.write("backdrop-depth.png", include_bytes!("../compatibility/backdrop-depth.png"));
    sandbox.write("a.toml", crate::DATA_KEYS);
    fogbank::Scene::load(sandbox.path("a.toml")).unwrap().save(sandbox.path("saved.toml")).unwrap();
    for file in ["a.toml", "saved.toml"] {
        sandbox.assert_draws(file, "tests/compatibility/data-v1.png");
    }
}
