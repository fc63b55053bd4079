//! Each command does its job.

use std::collections::HashSet;

use serde_json::json;

use crate::common::devices;
use crate::sandbox::{CUBE, Run, Sandbox, TRIANGLE_OBJ, validated};

#[test]
fn help_has_examples_that_parse() {
    let sandbox = Sandbox::without_driver();
    for command in ["", "view", "render", "bench", "info", "scenes", "schema", "completions"] {
        let help = sandbox.run(&format!("{command} --help")).text();
        assert!(help.contains("Example"), "{help}");
        if ["view", "render", "bench", "info"].contains(&command) {
            let examples: Vec<_> = help.lines().filter_map(|line| line.strip_prefix("  fogbank ")).collect();
            assert!(!examples.is_empty(), "{help}");
            for example in examples {
                let run = sandbox.run(&example.replace('\'', ""));
                assert!(!run.stderr.contains("--help") && !run.stderr.contains("--set"), "{}", run.stderr);
            }
        }
    }
    assert!(sandbox.run("--version").text().contains(env!("CARGO_PKG_VERSION")));
}

#[test]
fn completions_know_the_commands_and_options() {
    for shell in ["bash", "zsh", "fish", "powershell"] {
        let script = Sandbox::without_driver().run(&format!("completions {shell}")).text();
        assert!(["render", "bench", "validate"].iter().all(|word| script.contains(word)), "{shell}");
    }
}

#[test]
fn info_counts_every_copy_without_vulkan() {
    let sandbox = Sandbox::without_driver();
    sandbox.write(
        "a.toml",
        format!("{CUBE}position = [1, 0, 0]\ngrid = {{ count = [3, 2, 1], step = [2, 4, 0] }}"),
    );
    let info = sandbox.run("info a.toml --json").json();
    assert_eq!([&info["objects"], &info["copies"], &info["triangles"]], [1, 6, 72]);
    assert_eq!(info["bounds"], json!({ "min": [-1.5, -2.5, -0.5], "max": [3.5, 2.5, 0.5] }));
    assert!(
        sandbox
            .run("info a.toml")
            .text()
            .lines()
            .any(|line| line.starts_with("triangles") && line.ends_with(" 72"))
    );

    sandbox.write("empty.toml", "");
    assert_eq!(sandbox.run("info empty.toml --json").json()["bounds"], json!(null));
    sandbox.write("MODEL.OBJ", TRIANGLE_OBJ);
    assert_eq!(
        sandbox.run("info MODEL.OBJ --json --set object.scale=2").json()["bounds"]["max"],
        json!([4.0, 2.0, 0.0])
    );
}

#[test]
fn devices_can_be_chosen_by_name_and_by_number() {
    let sandbox = Sandbox::new();
    let (listed, text) = (sandbox.run("devices --json").json(), sandbox.run("devices").text());
    for wanted in devices() {
        let is_it = |device: &&serde_json::Value| device["name"].as_str().unwrap().contains(wanted);
        let device = listed.as_array().unwrap().iter().find(is_it).expect(wanted);
        assert!(text.contains(wanted) && device["usable"] == true && device["lacks"].is_array());
        for choice in [wanted.to_uppercase(), device["index"].to_string()] {
            let report = sandbox
                .run(&format!("bench fog-cubes --size 8x8 --frames 1 --json --validate --device {choice}"));
            assert_eq!(report.json()["device"], device["name"]);
        }
    }
    sandbox.run("render fog-cubes -o a.png --device abacus").ends_with(2, &["abacus", &devices()[0]]);
}

#[test]
fn bench_reports_what_a_frame_costs() {
    let sandbox = Sandbox::new();
    let report = sandbox.draw("bench glass --size 64x36 --frames 4 --json").json();
    assert_eq!([&report["frames"], &report["size"]], [&json!(4), &json!([64, 36])]);
    for key in ["ms_per_frame", "cpu_ms", "gpu_ms", "draw_calls", "instances", "triangles", "memory_bytes"] {
        assert!(report[key].as_f64().unwrap() > 0.0, "{key} in {report}");
    }
    assert!(report["passes"][0]["name"].is_string(), "{report}");
    assert!(sandbox.draw("bench fog-cubes --size 64x36 --frames 2").text().contains("frames a second"));
}

#[test]
fn render_writes_the_bytes_that_the_library_draws() {
    let sandbox = Sandbox::new();
    for (alpha, channels) in [(1, png::ColorType::Rgb), (0, png::ColorType::Rgba)] {
        let background = format!("background=[0,0,0,{alpha}]");
        let source = fogbank::Source::new("fog-cubes").with_override(&background);
        let mut devices = devices().iter();
        crate::common::on_each_driver(|renderer| {
            let options =
                format!("--size 61x37 --time -2.5 --set {background} --device {}", devices.next().unwrap());
            assert_eq!(sandbox.run(&format!("render fog-cubes -o a.png --validate {options}")).text(), "");
            let image = renderer.render(&source.load().unwrap(), [61, 37], -2.5).unwrap();
            assert!(sandbox.picture("a.png").as_raw() == image.rgba());
        });
        let reader = png::Decoder::new(std::io::Cursor::new(sandbox.read("a.png"))).read_info().unwrap();
        assert_eq!(reader.info().color_type, channels);
        assert!(reader.info().srgb.is_some());
    }
}

#[test]
fn a_picture_of_8192_by_8192_works() {
    let sandbox = Sandbox::new();
    sandbox.write("a.toml", format!("background = '#000000'\n{CUBE}material.shading = 'unlit'"));
    sandbox.draw("render a.toml -o a.png --size 8192x8192").succeeds();
    let picture = image::open(sandbox.path("a.png")).unwrap().into_rgb8();
    assert_eq!(picture.dimensions(), (8192, 8192));
    assert_eq!([picture[(4096, 4096)].0, picture[(8191, 8191)].0], [[255; 3], [0; 3]]);
}

#[test]
fn the_bare_command_writes_the_showcase_where_there_is_no_display() {
    let sandbox = Sandbox::new();
    assert!(sandbox.run("").text().contains("showcase.png"));
    assert_eq!(sandbox.picture("showcase.png").dimensions(), (1280, 720));
}

#[test]
fn view_without_a_display_fails_but_reports_bad_input_first() {
    let sandbox = Sandbox::new();
    sandbox.run("view fog-cubes --frames 1").ends_with(1, &["display"]);
    sandbox.run("view fog-cubes --set fog.density=-1").ends_with(2, &["fog.density"]);
}

#[test]
fn without_a_driver_the_message_says_what_to_install() {
    let sandbox = Sandbox::without_driver();
    for arguments in ["render fog-cubes -o a.png", "bench fog-cubes", "devices", ""] {
        sandbox.run(arguments).ends_with(1, &["lavapipe", "mesa-vulkan-drivers"]);
    }
    assert!(sandbox.files().is_empty());
}

#[test]
fn validation_fails_without_its_layer() {
    let sandbox = Sandbox::new();
    let arguments = validated("render fog-cubes -o a.png");
    let output = sandbox.command(&arguments).env("VK_LAYER_PATH", sandbox.path("")).output().unwrap();
    Run::new(&arguments, output).ends_with(1, &["validation"]);
    assert!(sandbox.files().is_empty());
}

#[test]
fn each_warning_goes_to_standard_error_once() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "a.toml",
        format!(
            "background = [255, 128, 0]\ncamera.orbit = [0, 180, 0]\ntarget.tv.samples = 8\n\
             {CUBE}material.blend = {{ op = 'min', src = 'src-alpha' }}\n\
             {CUBE}position = [0, 0, -6]\nmaterial.texture = 'target:tv'"
        ),
    );
    let info = sandbox.run("info a.toml --json");
    // The camera turns away from the screen and back, so its target is drawn only now and then.
    let render = sandbox.draw("render a.toml --size 8x8 -o %d.png --frames 0..5 --fps 1");
    for run in [&info, &render, &sandbox.draw("bench a.toml --size 8x8 --frames 3")] {
        run.ends_with(0, &["warning: `object[0].material.blend`: min and max", "did you mean \"#ff8000\"?"]);
        let warnings: Vec<_> = run.stderr.lines().filter(|line| line.starts_with("warning: ")).collect();
        assert_eq!(warnings.iter().collect::<HashSet<_>>().len(), warnings.len(), "{}", run.stderr);
    }
    assert!(info.json().is_object());
}
