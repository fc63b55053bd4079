//! Damaged, inconsistent and oversized glTF files.

use serde_json::{Value, json};

use crate::builder::{Gltf, SQUARE, unlit};
use crate::folder::{Folder, plain_png, png_header};
use crate::gltf_geometry::{assert_square, instanced, skinned, sparse};

/// Sets the value at a path such as `nodes/0/mesh`.
fn changed(model: Gltf, path: &str, value: impl Into<Value>) -> Gltf {
    model.with(|model| {
        *path.split('/').fold(&mut model.json, |parent, step| match step.parse::<usize>() {
            Ok(index) => &mut parent[index],
            Err(_) => &mut parent[step],
        }) = value.into();
    })
}

fn textured(png: &[u8]) -> Gltf {
    let mut model = Gltf::square();
    let texture = model.texture(png);
    model.with_material(unlit(json!({ "baseColorTexture": { "index": texture } })))
}

#[test]
fn a_glb_cut_anywhere_is_refused() {
    let (folder, bytes) = (Folder::new(), Gltf::square().glb());
    for length in 4..bytes.len() {
        folder.assert_refused("cut.glb", &bytes[..length], "truncated");
    }
}

#[test]
fn other_files_are_named_for_what_they_are_not() {
    let (folder, model) = (Folder::new(), Gltf::square());
    folder.assert_refused("empty.glb", "", "not valid glTF");
    folder.assert_refused("wide.gltf", b"{\0}\0", "UTF-16");
    folder.assert_refused("page.gltf", "<html>", "line 1");
    folder.assert_refused("cut.gltf", &model.embedded()[..200], "EOF");
    folder.assert_refused(
        "deep.gltf",
        format!(r#"{{"accessors": [{{"min": {}"#, "[".repeat(100_000)),
        "recursion",
    );
    folder.assert_refused("old.gltf", r#"{ "asset": { "version": "1.0" } }"#, "glTF 1.0");
    folder.assert_refused("old.glb", b"glTF\x01\0\0\0\x0c\0\0\0", "version 1");
    folder.assert_refused("model.fbx", "", ".gltf, .glb, .obj, .stl or .ply");
    folder.assert_refused("typed.gltf", changed(model, "nodes/0/mesh", "cube").embedded(), "nodes[0].mesh");
}

#[test]
fn a_missing_or_short_buffer_is_named() {
    let (folder, model) = (Folder::new(), Gltf::square());
    folder.assert_refused("model.gltf", model.text(Some("data.bin")), "`data.bin`: no such file");
    folder.write("data.bin", &model.buffer[..10]);
    folder.assert_refused("model.gltf", model.text(Some("data.bin")), "`data.bin`: truncated");
    folder.assert_refused("model.gltf", model.text(Some("data:;base64,@@")), "base64");
    folder.assert_refused("model.gltf", model.text(None), "no `uri`");
}

#[test]
fn a_required_extension_is_named_with_a_way_out() {
    let requiring = |name| Gltf::square().with(|model| model.require(name));
    requiring("VENDOR_magic").assert_refused("VENDOR_magic, which is not supported; convert");
}

#[test]
fn every_reference_is_checked() {
    let references = [
        ("scene", "scene"),
        ("scenes/0/nodes/0", "node"),
        ("nodes/0/mesh", "mesh"),
        ("meshes/0/primitives/0/indices", "accessor"),
        ("meshes/0/primitives/0/attributes/POSITION", "accessor"),
        ("meshes/0/primitives/0/attributes/NORMAL", "accessor"),
        ("meshes/0/primitives/0/material", "material"),
        ("materials/0/pbrMetallicRoughness/baseColorTexture/index", "texture"),
        ("textures/0/source", "image"),
        ("textures/0/sampler", "sampler"),
        ("images/0/bufferView", "buffer view"),
        ("accessors/0/bufferView", "buffer view"),
        ("bufferViews/0/buffer", "buffer"),
        ("nodes/0/extensions/KHR_lights_punctual/light", "light"),
    ];
    for (path, kind) in references {
        changed(textured(&plain_png([255; 4])), path, 99)
            .assert_refused(&format!("{kind} 99 is out of range"));
    }
    changed(skinned(), "nodes/0/skin", 99).assert_refused("skin 99 is out of range");
    changed(skinned(), "skins/0/joints/1", 99).assert_refused("node 99 is out of range");
    changed(skinned(), "skins/0/joints", json!([1])).assert_refused("joint 1 is out of range");
    changed(skinned(), "skins/0/joints", json!([1, 2, 0])).assert_refused("too few inverse bind matrices");
}

#[test]
fn accessors_must_fit_their_data_and_each_other() {
    let square = |path, value: u64| changed(Gltf::square(), path, value);
    square("accessors/0/count", 5).assert_refused("ends at byte 60, but its buffer view has 48");
    square("accessors/0/byteOffset", u64::MAX).assert_refused("accessor 0: out of range");
    square("accessors/0/count", 3).assert_refused("index 3 is out of range for 3 vertices");
    square("accessors/1/count", 3).assert_refused("TEXCOORD_0: has 3 values for 4 positions");
    square("accessors/2/count", 5).assert_refused("no multiple of 3");
    square("accessors/2/componentType", 5122).assert_refused("unsigned");
    square("accessors/0/componentType", 1).assert_refused("`componentType`");
    square("bufferViews/0/byteLength", 1 << 40).assert_refused("buffer view 0: out of range");
    square("bufferViews/0/byteStride", 4).assert_refused("`byteStride`");
    square("meshes/0/primitives/0/mode", 7).assert_refused("`mode`");
    changed(Gltf::square(), "accessors/0/type", "VEC2").assert_refused("2 components, not 3");
    changed(sparse(), "accessors/0/count", 2).assert_refused("index 2 is out of range");
    changed(instanced(), "accessors/3/count", 1).assert_refused("differ in length");
}

#[test]
fn numbers_must_be_finite() {
    let positions = [SQUARE[0], SQUARE[1], SQUARE[2], [f32::NAN; 3]];
    Gltf::square().with(|model| _ = model.attribute("POSITION", &positions)).assert_refused("NaN");
    changed(Gltf::square(), "nodes/0/scale", json!([1e30, 1, 1])).assert_refused("node 0: its transform");
    let far_out = Gltf::square().with(|model| _ = model.attribute("POSITION", &[[1e11_f32; 3]; 4]));
    changed(far_out, "nodes/0/scale", json!([1e11, 1, 1])).assert_refused("reaches past ±1e12");
}

#[test]
fn cycles_and_nodes_that_multiply_are_refused() {
    let nodes = |nodes: Value| changed(Gltf::square(), "nodes", nodes);
    nodes(json!([{ "children": [0] }])).assert_refused("cycle");
    nodes(json!([{ "children": [1] }, { "children": [0] }])).assert_refused("cycle");
    nodes(json!([{ "children": [1] }, { "children": [2] }, { "children": [1] }])).assert_refused("cycle");
    let doubling = (1..64).map(|next| json!({ "children": [next, next] })).chain([json!({ "mesh": 0 })]);
    nodes(doubling.collect()).assert_refused("instances or more; the limit is 8000000");
    let empty = (1..64).map(|next| json!({ "children": [next, next] })).chain([json!({})]);
    nodes(empty.collect()).assert_refused("nodes to visit; the limit is 32000000");
}

#[test]
fn nodes_nest_up_to_the_limit() {
    let nested = |depth: usize| {
        let nodes = (1..depth).map(|next| json!({ "children": [next] })).chain([json!({ "mesh": 0 })]);
        changed(Gltf::square(), "nodes", nodes.collect::<Value>())
    };
    assert_square(&nested(4096).load());
    nested(4097).assert_refused("depth limit of 4096");
}

#[test]
fn huge_claims_are_refused_before_they_are_believed() {
    changed(Gltf::square(), "accessors/2/count", u64::MAX).assert_refused("triangles; the limit is 50000000");
    let zeros = json!({ "componentType": 5126, "count": 90_000_000, "type": "VEC3" });
    changed(Gltf::square(), "accessors/0", zeros).assert_refused("claims 90000000 elements");
    changed(Gltf::square(), "buffers", json!([{ "byteLength": 1_u64 << 40 }]))
        .assert_refused("bytes in its buffers");

    let copies = |count: u64| {
        (3..6).fold(instanced(), |model, i| changed(model, &format!("accessors/{i}/count"), count))
    };
    copies(u64::MAX).assert_refused("instances or more; the limit is 8000000");
    changed(copies(1_000_000), "accessors/2/count", 3_000_000)
        .assert_refused("triangles in all its instances");
}

#[test]
fn damaged_and_oversized_images_are_refused() {
    textured(&plain_png([255; 4])[..45]).assert_refused("image 0");
    textured(b"not a picture").assert_refused("image 0");
    textured(&png_header([16_385, 1])).assert_refused("16385x1; each side must be 1 to 16384");

    let mut model = Gltf::square();
    let primitives = (0..9).map(|_| {
        let texture = model.texture(&png_header([16_384; 2]));
        let material = model.push("materials", unlit(json!({ "baseColorTexture": { "index": texture } })));
        json!({ "attributes": { "POSITION": 0 }, "indices": 2, "material": material })
    });
    let primitives: Value = primitives.collect();
    changed(model, "meshes/0/primitives", primitives).assert_refused("texels in its textures");
}

#[test]
fn an_unused_image_is_not_even_read() {
    assert_square(&Gltf::square().with(|model| _ = model.texture(b"not a picture")).load());
}
