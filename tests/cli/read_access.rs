//! A stranger's model reads only its own files.

use crate::sandbox::{Sandbox, TRIANGLE_OBJ};

const REMEDY: &str = "--allow-read";

/// With a picture and a material library in `private/`, and an OBJ in `pkg/` that uses `pkg/a.mtl`.
fn sandbox() -> Sandbox {
    let sandbox = Sandbox::without_driver();
    sandbox.write_texture("private/secret.png");
    sandbox.write("private/secret.mtl", "newmtl paint\nKd 1 0 0\n");
    sandbox.write("pkg/a.obj", format!("mtllib a.mtl\nusemtl paint\n{TRIANGLE_OBJ}"));
    sandbox
}

fn with_texture(name: &str) -> String {
    format!("newmtl paint\nmap_Kd {name}\n")
}

fn gltf(buffer: &str) -> String {
    let json = serde_json::json!({
        "asset": { "version": "2.0" },
        "scenes": [{ "nodes": [0] }],
        "nodes": [{ "mesh": 0 }],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 } }] }],
        "accessors": [{ "bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3" }],
        "bufferViews": [{ "buffer": 0, "byteLength": 36 }],
        "buffers": [{ "uri": buffer, "byteLength": 36 }],
    });
    json.to_string()
}

#[test]
fn no_format_reads_outside_the_models_folder_unless_that_is_allowed() {
    let sandbox = sandbox();
    let corners =
        sandbox.write("private/secret.bin", bytemuck::cast_slice(&[0.0_f32, 0., 0., 1., 0., 0., 0., 1., 0.]));
    sandbox.write("pkg/a.mtl", with_texture("../private/secret.png"));
    sandbox.write("pkg/library.obj", format!("mtllib ..\\private\\secret.mtl\nusemtl paint\n{TRIANGLE_OBJ}"));
    sandbox.write("pkg/relative.gltf", gltf("../private/secret.bin"));
    sandbox.write("pkg/escaped.gltf", gltf("%2E%2E%2Fprivate%2Fsecret.bin"));
    sandbox.write("pkg/absolute.gltf", gltf(corners.to_str().unwrap()));
    sandbox.write(
        "pkg/a.ply",
        "ply\nformat ascii 1.0\ncomment TextureFile ../private/secret.png\nelement vertex 3\nproperty float x\n\
         property float y\nproperty float z\nproperty float s\nproperty float t\nelement face 1\n\
         property list uchar int vertex_indices\nend_header\n0 0 0 0 0\n1 0 0 1 0\n0 1 0 0 1\n3 0 1 2\n",
    );
    for model in ["a.obj", "library.obj", "relative.gltf", "escaped.gltf", "absolute.gltf", "a.ply"] {
        sandbox.run(&format!("info pkg/{model}")).ends_with(2, &["secret.", REMEDY]);
        sandbox.run(&format!("info pkg/{model} --allow-read private")).succeeds();
        let path = sandbox.path(&format!("pkg/{model}"));
        assert!(fogbank::Mesh::load(&path).unwrap_err().to_string().contains(REMEDY), "{model}");
        fogbank::Mesh::load_with_readable_folders(&path, [sandbox.path("private")]).unwrap();
    }
}

#[test]
#[cfg(unix)]
fn links_are_resolved_first() {
    use std::os::unix::fs::symlink;
    let sandbox = sandbox();
    symlink("../private/secret.png", sandbox.path("pkg/link.png")).unwrap();
    symlink("../private", sandbox.path("pkg/textures")).unwrap();
    // The last is a path from another machine, which is looked for by its name.
    for name in ["link.png", "textures/secret.png", "C:\\art\\link.png"] {
        sandbox.write("pkg/a.mtl", with_texture(name));
        sandbox.run("info pkg/a.obj").ends_with(2, &["secret.png", REMEDY]);
    }
    symlink("pkg", sandbox.path("alias")).unwrap();
    sandbox.write_texture("pkg/own.png");
    sandbox.write("pkg/a.mtl", with_texture("../pkg/own.png"));
    sandbox.run("info alias/a.obj").succeeds();
}

#[test]
fn a_folder_whose_name_only_begins_alike_is_outside() {
    let sandbox = sandbox();
    sandbox.write_texture("pkg2/secret.png");
    sandbox.write("pkg/a.mtl", with_texture("../pkg2/secret.png"));
    sandbox.run("info pkg/a.obj").ends_with(2, &[REMEDY]);
}

#[test]
fn a_model_may_read_the_folder_of_the_scene_file_that_names_it() {
    let sandbox = sandbox();
    sandbox.write("pkg/a.mtl", with_texture("../private/secret.png"));
    sandbox.write("above.toml", "object = [{ mesh = 'pkg/a.obj' }]");
    sandbox.write("scenes/beside.toml", "object = [{ mesh = '../pkg/a.obj' }]");
    sandbox.run("info above.toml").succeeds();
    sandbox.run("info scenes/beside.toml").ends_with(2, &[REMEDY]);
}

#[test]
fn what_is_found_in_an_input_folder_is_held_to_that_folder() {
    let sandbox = Sandbox::new();
    sandbox.write_texture("private/secret.png");
    sandbox.write_texture("in/textures/shared.png");
    sandbox.write("in/models/a.obj", format!("mtllib a.mtl\nusemtl paint\n{TRIANGLE_OBJ}"));
    sandbox.write("in/models/a.mtl", with_texture("../textures/shared.png"));
    sandbox.write("in/spy.toml", "environment.map = '../private/secret.png'");
    sandbox.draw("render in -o out/{name}.png --size 16x16").ends_with(2, &["spy.toml", REMEDY, "1 of 2"]);
    assert!(sandbox.path("out/models/a.png").exists() && !sandbox.path("out/spy.png").exists());
    sandbox.run("info in/spy.toml").succeeds();
    sandbox.draw("render in -o out/{name}.png --size 16x16 --allow-read private").succeeds();
}
