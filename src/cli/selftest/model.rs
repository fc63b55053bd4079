//! A glTF model for the check of animation.

use fogbank::{Object, Scene};
use serde_json::json;

use crate::cli::failure::{Failure, Outcome};

/// A red quad from x = -1 to 3. A morph target moves it right by 2, in two seconds.
pub fn add_to(scene: &mut Scene) -> Outcome {
    let corners: [[f32; 3]; 4] = [[-1.0, -2.0, 0.0], [3.0, -2.0, 0.0], [-1.0, 2.0, 0.0], [3.0, 2.0, 0.0]];
    let numbers =
        [corners.as_flattened(), [[2.0, 0.0, 0.0]; 4].as_flattened(), &[0.0, 2.0], &[0.0, 1.0]].concat();
    let accessor = |start: u32, count: u32, kind: &str, [min, max]: [&[i32]; 2]| json!({ "bufferView": 0, "byteOffset": 4 * start, "componentType": 5126, "count": count, "type": kind, "min": min, "max": max });
    let model = json!({
        "asset": { "version": "2.0" },
        "scenes": [{ "nodes": [0] }],
        "nodes": [{ "mesh": 0 }],
        "meshes": [{ "primitives": [{ "mode": 5, "attributes": { "POSITION": 0 }, "targets": [{ "POSITION": 1 }] }] }],
        "animations": [{
            "samplers": [{ "input": 2, "output": 3 }],
            "channels": [{ "sampler": 0, "target": { "node": 0, "path": "weights" } }],
        }],
        "accessors": [
            accessor(0, 4, "VEC3", [&[-1, -2, 0], &[3, 2, 0]]),
            accessor(12, 4, "VEC3", [&[2, 0, 0]; 2]),
            accessor(24, 2, "SCALAR", [&[0], &[2]]),
            accessor(26, 2, "SCALAR", [&[0], &[1]]),
        ],
        "bufferViews": [{ "buffer": 0, "byteLength": 4 * numbers.len() }],
        "buffers": [{ "uri": "quad.bin", "byteLength": 4 * numbers.len() }],
    });
    let write = || {
        let folder = tempfile::tempdir()?;
        std::fs::write(folder.path().join("quad.bin"), bytemuck::cast_slice(&numbers))?;
        std::fs::write(folder.path().join("quad.gltf"), model.to_string()).map(|()| folder)
    };
    let folder = write().map_err(|error| Failure::Other(format!("it needs a temporary file: {error}")))?;
    let mut quad = Object::new(fogbank::Mesh::load(folder.path().join("quad.gltf"))?).with_animation(0);
    quad.material = scene.find_material("red");
    scene.objects.push(quad);
    Ok(())
}
