//! No output replaces an input or another output, however the paths are spelled.
//!
//! These run without a driver, so a refusal with status 2 shows that it came before any work.

use crate::sandbox::{CUBE, Sandbox, TRIANGLE_OBJ};

const POINT_PLY: &str = "ply\nformat ascii 1.0\ncomment TextureFile side.png\nelement vertex 1\n\
    property float x\nproperty float y\nproperty float z\nend_header\n0 0 0\n";

#[track_caller]
fn assert_keeps(sandbox: &Sandbox, arguments: &str, input: &str) {
    let before = sandbox.read(input);
    sandbox.run(arguments).ends_with(2, &["cannot write", "choose another name"]);
    assert_eq!(sandbox.read(input), before, "{arguments}");
}

#[test]
fn every_kind_of_file_that_a_scene_reads_is_kept() {
    let sandbox = Sandbox::without_driver();
    sandbox.write_texture("side.png");
    sandbox.write("side.mtl", "newmtl paint\nmap_Kd side.png\n");
    let readers = [
        ("a.obj", format!("mtllib side.mtl\nusemtl paint\n{TRIANGLE_OBJ}")),
        ("b.gltf", r#"{ "asset": { "version": "2.0" }, "images": [{ "uri": "sid%65.png" }] }"#.to_owned()),
        ("c.ply", POINT_PLY.to_owned()),
        ("model.toml", "object = [{ mesh = 'a.obj' }]".to_owned()),
        ("inline.toml", "object = [{ mesh = 'cube', material.texture = 'side.png' }]".to_owned()),
        (
            "named.toml",
            format!("material.unused = {{ shading = 'pbr', normal_texture = 'side.png' }}\n{CUBE}"),
        ),
        ("sky.toml", format!("environment.map = 'side.png'\n{CUBE}")),
        ("photo.toml", "backdrop.image = 'side.png'".to_owned()),
    ];
    for (name, text) in readers {
        sandbox.write(name, text);
        assert_keeps(&sandbox, &format!("render {name} -o side.png"), "side.png");
    }
    assert_keeps(&sandbox, "render glass --set environment.map=side.png -o side.png", "side.png");
    sandbox.write("grid.npy", "a grid");
    sandbox.write("smoke.toml", "fog_volume = [{ density_map = 'grid.npy' }]");
    assert_keeps(&sandbox, "render smoke.toml -o new.png --layer depth=grid.npy", "grid.npy");
}

#[test]
fn one_scenes_output_does_not_replace_anothers_input() {
    let sandbox = Sandbox::without_driver();
    sandbox.write_texture("first.png");
    sandbox.write_texture("frame3.png");
    sandbox.write("first.toml", CUBE);
    sandbox.write("second.toml", "object = [{ mesh = 'cube', material.texture = 'first.png' }]");
    sandbox.write("film.toml", "object = [{ mesh = 'cube', material.texture = 'frame3.png' }]");
    assert_keeps(&sandbox, "render first.toml second.toml -o {name}.png", "first.png");
    assert_keeps(&sandbox, "render film.toml -o frame%d.png --frames 0..9", "frame3.png");
}

#[test]
#[cfg(unix)]
fn links_and_detours_lead_to_the_same_file() {
    use std::os::unix::fs::symlink;
    let sandbox = Sandbox::without_driver();
    sandbox.write_texture("in/sky.png");
    sandbox.write("in/a.toml", "environment.map = 'sky.png'");
    symlink("in/sky.png", sandbox.path("soft.png")).unwrap();
    symlink("in", sandbox.path("alias")).unwrap();
    std::fs::hard_link(sandbox.path("in/sky.png"), sandbox.path("hard.png")).unwrap();
    for output in ["soft.png", "hard.png", "alias/sky.png", "./in/../in/sky.png", "new/../in/sky.png"] {
        assert_keeps(&sandbox, &format!("render in/a.toml -o {output}"), "in/sky.png");
    }
    symlink("q.npy", sandbox.path("dangling.npy")).unwrap();
    for second in ["sub/../q.npy", "dangling.npy", "alias/../q.npy"] {
        sandbox
            .run(&format!("render glass -o a.png --layer depth=q.npy --layer id={second}"))
            .ends_with(2, &["would both write"]);
    }
}

#[test]
fn the_frames_of_one_scene_do_not_replace_those_of_another() {
    let sandbox = Sandbox::without_driver();
    sandbox.write("shot.toml", CUBE);
    sandbox.write("shot1.toml", CUBE);
    sandbox
        .run("render shot.toml shot1.toml -o {name}%d.png --frames 0..12")
        .ends_with(2, &["shot.toml and shot1.toml would both write shot10.png"]);
    sandbox.run("render shot.toml shot1.toml -o {name}%d.png --frames 0..9").ends_with(1, &["Vulkan"]);
}
