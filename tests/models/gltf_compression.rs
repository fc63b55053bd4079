//! Meshopt and Draco.

use serde_json::{Value, json};

use crate::builder::{Gltf, SQUARE, SQUARE_INDICES};
use crate::gltf_geometry::assert_square;

const MESHOPT: &str = "EXT_meshopt_compression";
const DRACO: &str = "KHR_draco_mesh_compression";

/// Moves `view` into a fallback buffer, and returns its extension.
fn compress<'a>(model: &'a mut Gltf, view: usize, bytes: &[u8], mut layout: Value) -> &'a mut Value {
    let stored = model.view(bytes);
    for key in ["buffer", "byteOffset", "byteLength"] {
        layout[key] = model.json["bufferViews"][stored][key].clone();
    }
    model.json["buffers"] = json!([{ "byteLength": 1000, "extensions": { MESHOPT: { "fallback": true } } }]);
    model.json["bufferViews"][view]["buffer"] = 1.into();
    model.json["bufferViews"][view]["extensions"] = json!({ MESHOPT: layout });
    &mut model.json["bufferViews"][view]["extensions"][MESHOPT]
}

pub fn meshopt_square() -> Gltf {
    let mut model = Gltf::square();
    model.require(MESHOPT);
    let filtered = meshopt::encode_filter_exp(&SQUARE, 15, meshopt::EncodeExpMode::Separate);
    let layout = json!({ "mode": "ATTRIBUTES", "filter": "EXPONENTIAL", "byteStride": 12, "count": 4 });
    compress(&mut model, 0, &meshopt::encode_vertex_buffer(&filtered).unwrap(), layout);
    let indices = meshopt::encode_index_buffer(&SQUARE_INDICES.map(|[index]| index.into()), 4).unwrap();
    compress(&mut model, 2, &indices, json!({ "mode": "TRIANGLES", "byteStride": 2, "count": 6 }));
    model
}

#[test]
fn meshopt_vertices_and_indices_are_decompressed() {
    let mut model = meshopt_square();
    assert_square(&model.load());
    let indices = meshopt::encode_index_sequence(&SQUARE_INDICES.map(|[index]| index.into()), 4).unwrap();
    compress(&mut model, 2, &indices, json!({ "mode": "INDICES", "byteStride": 2, "count": 6 }));
    assert_square(&model.load());
}

#[test]
fn meshopt_layouts_that_the_decoder_cannot_take_are_refused() {
    let changed = |view: usize, key: &str, value: Value| {
        meshopt_square().with(|model| model.json["bufferViews"][view]["extensions"][MESHOPT][key] = value)
    };
    changed(0, "byteStride", 6.into()).assert_refused("`byteStride`");
    changed(0, "filter", "QUATERNION".into()).assert_refused("`byteStride`");
    changed(2, "count", 7.into()).assert_refused("`count`");
    changed(0, "byteLength", 5.into()).assert_refused("damaged");
    changed(0, "count", 100_000_000.into()).assert_refused("damaged");
    changed(0, "count", 4_000_000_000_u32.into()).assert_refused("the limit");
}

/// The simplest stream that Draco has: faces and one attribute, both as they are.
pub fn draco_square() -> Gltf {
    let header = b"DRACO\x02\x02\x01\x00\x00\x00";
    let faces = [2, 4, 1, 0, 1, 2, 0, 2, 3];
    let positions_with_id_7 = [1, 1, 0, 9, 3, 0, 7, 0];
    let mut model = Gltf::new();
    model.require(DRACO);
    let view =
        model.view(&[&header[..], &faces, &positions_with_id_7, bytemuck::cast_slice(&SQUARE)].concat());
    model.json["accessors"] = json!([
        { "componentType": 5126, "count": 4, "type": "VEC3" },
        { "componentType": 5123, "count": 6, "type": "SCALAR" },
    ]);
    *model.primitive() = json!({
        "attributes": { "POSITION": 0 },
        "indices": 1,
        "extensions": { DRACO: { "bufferView": view, "attributes": { "POSITION": 7 } } },
    });
    model
}

#[test]
fn draco_primitives_are_decompressed() {
    assert_square(&draco_square().load());
}

#[test]
fn damaged_draco_is_refused() {
    let model = draco_square();
    model.with(|model| model.json["bufferViews"][0]["byteLength"] = 30.into()).assert_refused("Draco");
    model.with(|model| model.buffer[14] = 9).assert_refused("mesh 0");
    let unknown =
        |model: &mut Gltf| model.primitive()["extensions"][DRACO]["attributes"]["POSITION"] = 3.into();
    model.with(unknown).assert_refused("no attribute 3");
}
