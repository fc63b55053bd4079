//! glTF files as exporters write them and editors save them.

use fogbank::Scene;
use glam::Vec3;
use serde_json::{Value, json};

use crate::builder::{Gltf, unlit};
use crate::canvas::*;
use crate::common::shared::on_each_driver;
use crate::folder::{Folder, assert_shape, plain_png, quarters_png, utf16};
use crate::gltf_compression::meshopt_square;
use crate::gltf_geometry::assert_square;
use crate::gltf_materials::pbr;

#[test]
fn utf_16_and_vrm_are_read() {
    let (folder, model) = (Folder::new(), Gltf::square());
    assert_square(&folder.load("little.gltf", utf16(&model.embedded(), u16::to_le_bytes)));
    assert_square(&folder.load("big.gltf", utf16(&model.embedded(), u16::to_be_bytes)));
    assert_square(&Scene::load(folder.write("avatar.VRM", model.glb())).unwrap());
    let scene = utf16("[[object]]\r\nmesh = 'avatar.VRM'\r\n", u16::to_le_bytes);
    assert_square(&Scene::load(folder.write("scene.toml", scene)).unwrap());
}

#[test]
fn a_meshopt_fallback_buffer_needs_neither_its_tag_nor_its_file() {
    for buffer in [json!({ "byteLength": 1000 }), json!({ "byteLength": 1000, "uri": "fallback.bin" })] {
        assert_square(&meshopt_square().with(|model| model.json["buffers"] = json!([buffer])).load());
    }
}

#[test]
fn version_1_is_named() {
    for asset in [json!({ "version": "1.0" }), json!({ "version": 1 }), json!({})] {
        let old =
            json!({ "accessors": { "a": {} }, "meshes": { "cube": {} }, "scene": "main", "asset": asset });
        Folder::new().assert_refused("old.gltf", old.to_string(), "is glTF 1.0");
    }
}

#[test]
fn a_shared_node_is_drawn_once_for_each_parent() {
    let (folder, mut model) = (Folder::new(), Gltf::square());
    model.json["nodes"] = json!([
        { "mesh": 0 },
        { "children": [0], "translation": [0, 3, 0] },
        { "children": [1, 0], "translation": [10, 0, 0] },
        { "children": [1], "translation": [-10, 0, 0] },
    ]);
    model.json["scenes"][0]["nodes"] = json!([2, 3]);
    assert_shape(&folder.load("shared.glb", model.glb()), 6, [-11.0, -1.0, 0.0], [11.0, 4.0, 0.0]);
    folder.assert_warned_of(&["more than one parent"]);
    model.json["scenes"][0]["nodes"] = json!([3, 3, 1]);
    assert_shape(&folder.load("once.glb", model.glb()), 2, [-11.0, 2.0, 0.0], [-9.0, 4.0, 0.0]);
    folder.assert_warned_of(&[]);
}

#[test]
fn specular_and_glossiness_become_metalness_and_roughness() {
    let mut model = Gltf::square();
    model.require("KHR_materials_pbrSpecularGlossiness");
    let [quarters, dull, golden] = [quarters_png(), plain_png([0, 0, 0, 51]), plain_png([255, 188, 0, 51])]
        .map(|png| json!({ "index": model.texture(&png) }));
    let shaded = |color: [f32; 3], metallic| pbr(color, metallic, 0.8, Vec3::Z, Vec3::Z);
    let four = [RED, GREEN, BLUE, WHITE].map(|color| shaded(color, 0.0));
    let cases: [(Value, _); 5] = [
        (json!({ "diffuseTexture": quarters, "specularFactor": [0, 0, 0], "glossinessFactor": 0.2 }), four),
        (json!({ "diffuseTexture": quarters, "specularGlossinessTexture": dull }), four),
        (
            json!({ "diffuseFactor": [0.5, 0.2, 0, 1], "specularFactor": [0.04, 0.04, 0.04], "glossinessFactor": 0.2 }),
            [shaded([0.5, 0.2, 0.0], 0.0); 4],
        ),
        (
            json!({ "diffuseFactor": [0, 0, 0, 1], "specularFactor": [1, 0.5, 0], "glossinessFactor": 0.2 }),
            [shaded([1.0, 0.5, 0.0], 1.0); 4],
        ),
        (
            json!({ "diffuseFactor": [0, 0, 0, 1], "specularGlossinessTexture": golden }),
            [shaded([1.0, decode_srgb(188), 0.0], 1.0); 4],
        ),
    ];
    on_each_driver(|renderer| {
        for (keys, colors) in &cases {
            println!("{keys}");
            let material = json!({ "extensions": { "KHR_materials_pbrSpecularGlossiness": keys } });
            assert_quarters(&draw(renderer, &lit(model.with_material(material).load())), *colors);
        }
    });
}

#[test]
fn whatever_is_dropped_draws_one_warning() {
    let (folder, mut textured) = (Folder::new(), Gltf::square());
    let texture = textured.texture(&plain_png([255; 4]));
    let reading = |set: u32| {
        textured.with_material(unlit(json!({ "baseColorTexture": { "index": texture, "texCoord": set } })))
    };
    let add_empty = |model: &mut Gltf| {
        model.json["meshes"][0]["primitives"]
            .as_array_mut()
            .unwrap()
            .extend(vec![json!({ "attributes": {} }); 2]);
    };
    let cases = [
        (reading(1), "`TEXCOORD`"),
        (reading(0).with(|model| model.json["textures"][0] = json!({})), "`source`"),
        (Gltf::square().with(add_empty), "`POSITION`"),
    ];
    for (model, warning) in cases {
        assert_square(&folder.load("model.glb", model.glb()));
        folder.assert_warned_of(&[warning]);
    }
}
