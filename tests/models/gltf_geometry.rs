//! glTF containers, nodes, accessors and poses, by the triangles and bounds that they give.

use std::f32::consts::FRAC_1_SQRT_2;

use serde_json::{Value, json};

use crate::builder::{Gltf, SQUARE, SQUARE_UVS};
use crate::folder::{Folder, assert_shape};

const QUARTER_TURN_ABOUT_Z: [f32; 4] = [0.0, 0.0, FRAC_1_SQRT_2, FRAC_1_SQRT_2];

#[track_caller]
pub fn assert_square(scene: &fogbank::Scene) {
    assert_shape(scene, 2, [-1.0, -1.0, 0.0], [1.0, 1.0, 0.0]);
}

#[test]
fn every_container_holds_the_same_model() {
    let (folder, model) = (Folder::new(), Gltf::square());
    folder.write("data.bin", &model.buffer);
    assert_square(&folder.load("binary.glb", model.glb()));
    assert_square(&folder.load("UPPER.GLB", model.glb()));
    assert_square(&folder.load("misnamed.gltf", model.glb()));
    assert_square(&folder.load("embedded.gltf", model.embedded()));
    assert_square(&folder.load("separate.gltf", model.text(Some("data.bin"))));
    folder.assert_warned_of(&[]);
}

#[test]
fn json_as_windows_saves_it() {
    let (folder, model) =
        (Folder::new(), Gltf::square().with(|model| model.json["nodes"][0]["name"] = "Würfel".into()));
    folder.write("données ❤.bin", &model.buffer);
    let text = model.text(Some("données ❤.bin")).replace('\n', "\r\n").replace("  ", "\t");
    assert_square(&folder.load("modèle.gltf", format!("\u{feff}{text}")));
}

#[test]
fn integers_may_be_written_as_decimals() {
    fn as_decimals(value: &mut Value) {
        match value {
            Value::Number(number) => *value = number.as_f64().into(),
            Value::Array(values) => values.iter_mut().for_each(as_decimals),
            Value::Object(map) => map.values_mut().for_each(as_decimals),
            _ => {}
        }
    }
    let model = instanced().with(|model| model.json["nodes"][0]["extras"] = json!({ "floor": 2 }));
    let (clean, decimal) = (model.load(), model.with(|model| as_decimals(&mut model.json)));
    assert!(decimal.text(None).contains("5126.0"));
    assert_eq!((decimal.load().triangles(), decimal.load().bounds()), (clean.triangles(), clean.bounds()));
}

#[test]
fn children_move_with_their_parents() {
    let mut model = Gltf::square();
    model.json["nodes"] = json!([
        { "children": [1], "matrix": [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 7, 1] },
        { "children": [2], "rotation": QUARTER_TURN_ABOUT_Z, "scale": [2, 1, 1] },
        { "mesh": 0, "translation": [3, 0, 0] },
    ]);
    assert_shape(&model.load(), 2, [-1.0, 4.0, 7.0], [1.0, 8.0, 7.0]);
}

#[test]
fn only_the_default_scene_is_drawn() {
    let mut model = Gltf::square();
    model.push("nodes", json!({ "mesh": 0, "translation": [10, 0, 0] }));
    assert_square(&model.load());
    model.json["scenes"] = json!([{ "name": "empty" }, { "nodes": [1] }]);
    model.json["scene"] = 1.into();
    assert_shape(&model.load(), 2, [9.0, -1.0, 0.0], [11.0, 1.0, 0.0]);
    model.json.as_object_mut().unwrap().retain(|key, _| !key.starts_with("scene"));
    assert_shape(&model.load(), 4, [-1.0, -1.0, 0.0], [11.0, 1.0, 0.0]);
}

#[test]
fn an_empty_model_loads_with_a_warning() {
    let folder = Folder::new();
    assert_eq!(folder.load("empty.gltf", r#"{ "asset": { "version": "2.0" } }"#).triangles(), 0);
    folder.assert_warned_of(&["nothing to draw"]);
}

#[test]
fn whatever_is_ignored_draws_one_warning() {
    let (folder, mut model) = (Folder::new(), Gltf::square());
    model.json["extensionsUsed"] =
        json!(["KHR_materials_dispersion", "KHR_texture_transform", "KHR_animation_pointer"]);
    model.json["animations"] =
        json!([{ "channels": [{ "sampler": 0, "target": { "path": "pointer" } }], "samplers": [] }]);
    model.json["nodes"][0]["extras"] = "anything".into();
    model.attribute("_TEMPERATURE", &[[20.0_f32]; 4]);
    assert_square(&folder.load("model.glb", model.glb()));
    folder.assert_warned_of(&["ignoring KHR_materials_dispersion, KHR_animation_pointer"]);
}

pub fn instanced() -> Gltf {
    let mut model = Gltf::square();
    model.require("EXT_mesh_gpu_instancing");
    let translations = model.accessor(&[[0.0_f32, 0.0, 0.0], [10.0, 0.0, 0.0]]);
    let rotations = model.accessor(&[[0_i16, 0, 0, 32_767], [0, 0, 23_170, 23_170]]);
    model.json["accessors"][rotations]["normalized"] = true.into();
    let scales = model.accessor(&[[1.0_f32; 3], [3.0, 1.0, 1.0]]);
    let attributes = json!({ "TRANSLATION": translations, "ROTATION": rotations, "SCALE": scales });
    model.json["nodes"][0]["extensions"] = json!({ "EXT_mesh_gpu_instancing": { "attributes": attributes } });
    model
}

#[test]
fn instances_are_placed_within_their_node() {
    let model = instanced().with(|model| model.json["nodes"][0]["scale"] = json!([2, 1, 1]));
    assert_shape(&model.load(), 4, [-2.0, -3.0, 0.0], [22.0, 3.0, 0.0]);
}

#[test]
fn strips_and_fans_count_as_triangles_but_lines_and_points_do_not() {
    let mut model = Gltf::new();
    model.attribute("POSITION", &[SQUARE[0], SQUARE[1], SQUARE[2], SQUARE[3], [0.0; 3], [0.5; 3]]);
    let triangles =
        |mode: u32| model.with(|model| model.primitive()["mode"] = mode.into()).load().triangles();
    assert_eq!([0, 1, 2, 3, 4, 5, 6].map(triangles), [0, 0, 0, 0, 2, 4, 4]);
}

#[test]
fn indices_of_every_width_pick_their_vertices() {
    let mut model = Gltf::new();
    model.attribute("POSITION", &[[9.0; 3], SQUARE[0], [-9.0; 3], SQUARE[2], SQUARE[1]]);
    let widths = [
        model.accessor(&[[1_u8], [4], [3]]),
        model.accessor(&[[1_u16], [4], [3]]),
        model.accessor(&[[1_u32], [4], [3]]),
    ];
    for indices in widths {
        model.primitive()["indices"] = indices.into();
        assert_shape(&model.load(), 1, [-1.0, -1.0, 0.0], [1.0, 1.0, 0.0]);
    }
}

pub fn interleaved() -> Gltf {
    let mut model = Gltf::square();
    let vertices: Vec<f32> =
        SQUARE_UVS.iter().zip(SQUARE).flat_map(|(uv, position)| [&uv[..], &position].concat()).collect();
    let view = model.view(bytemuck::cast_slice(&vertices));
    model.json["bufferViews"][view]["byteStride"] = 20.into();
    model.json["accessors"][0]["bufferView"] = view.into();
    model.json["accessors"][0]["byteOffset"] = 8.into();
    model.json["accessors"][1]["bufferView"] = view.into();
    model
}

#[test]
fn interleaved_attributes_are_told_apart() {
    assert_square(&interleaved().load());
}

/// Moves vertex 2 to (5, 6, 7).
pub fn sparse() -> Gltf {
    let mut model = interleaved();
    let (indices, values) = (model.view(&[2]), model.view(bytemuck::cast_slice(&[5.0_f32, 6.0, 7.0])));
    model.json["accessors"][0]["sparse"] = json!({
        "count": 1,
        "indices": { "bufferView": indices, "componentType": 5121 },
        "values": { "bufferView": values },
    });
    model
}

#[test]
fn sparse_values_replace_stored_ones_or_zeros() {
    let mut model = sparse();
    assert_shape(&model.load(), 2, [-1.0, -1.0, 0.0], [5.0, 6.0, 7.0]);
    model.json["accessors"][0].as_object_mut().unwrap().remove("bufferView");
    assert_shape(&model.load(), 2, [0.0; 3], [5.0, 6.0, 7.0]);
}

#[test]
fn quantized_positions_are_whole_or_normalized() {
    let mut model = Gltf::new();
    model.require("KHR_mesh_quantization");
    model.attribute("POSITION", &[[-32_768_i16, 0, 0], [32_767, 0, 0], [0, 300, 0]]);
    assert_shape(&model.load(), 1, [-32_768.0, 0.0, 0.0], [32_767.0, 300.0, 0.0]);
    model.json["accessors"][0]["normalized"] = true.into();
    assert_shape(&model.load(), 1, [-1.0, 0.0, 0.0], [1.0, 300.0 / 32_767.0, 0.0]);
    model.attribute("POSITION", &[[0_u8, 0, 0], [255, 0, 0], [0, 51, 0]])["normalized"] = true.into();
    assert_shape(&model.load(), 1, [0.0; 3], [1.0, 0.2, 0.0]);
}

/// The target lifts the square by 4, and the mesh's weight is a half.
pub fn morphed() -> Gltf {
    let mut model = Gltf::square();
    model.primitive()["targets"] = json!([{ "POSITION": model.accessor(&[[0.0_f32, 0.0, 4.0]; 4]) }]);
    model.json["meshes"][0]["weights"] = json!([0.5]);
    model
}

#[test]
fn a_nodes_morph_weights_win_over_its_meshs() {
    let mut model = morphed();
    model.push("nodes", json!({ "mesh": 0, "weights": [-1] }));
    model.json["scenes"][0]["nodes"] = json!([0, 1]);
    assert_shape(&model.load(), 4, [-1.0, -1.0, -4.0], [1.0, 1.0, 2.0]);
}

/// The bottom edge follows a joint that is where it was bound. The top edge follows, by half, one
/// that has risen by 4.
pub fn skinned() -> Gltf {
    let mut model = Gltf::square();
    model.attribute("JOINTS_0", &[[0_u8, 1, 0, 0]; 4]);
    model.attribute(
        "WEIGHTS_0",
        &[[1.0_f32, 0.0, 0.0, 0.0], [1.0, 0.0, 0.0, 0.0], [0.5, 0.5, 0.0, 0.0], [0.5, 0.5, 0.0, 0.0]],
    );
    let lowered_by = |y: f32| [1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, -y, 0.0, 1.0];
    let inverse_binds = model.accessor(&[lowered_by(1.0), lowered_by(2.0)]);
    model.json["skins"] = json!([{ "joints": [1, 2], "inverseBindMatrices": inverse_binds }]);
    model.json["nodes"] = json!([
        { "mesh": 0, "skin": 0, "translation": [100, 0, 0] },
        { "children": [2], "translation": [0, 1, 0] },
        { "translation": [0, 5, 0] },
    ]);
    model.json["scenes"][0]["nodes"] = json!([0, 1]);
    model
}

#[test]
fn a_skinned_mesh_follows_its_joints_and_not_its_node() {
    assert_shape(&skinned().load(), 2, [-1.0, -1.0, 0.0], [1.0, 3.0, 0.0]);
}
