//! Without a reader's Cargo feature, the error names that feature.
//!
//! Run these with `cargo test --no-default-features --test missing_features`.
#![cfg(not(any(feature = "basis", feature = "draco", feature = "openvdb")))]

use std::path::Path;

use fogbank::{DensityMap, EnvironmentMap, ErrorKind, Mesh, Result, Texture};

const ETC1S: &[u8] = include_bytes!("data/etc1s-normals.ktx2");

const DRACO_MODEL: &str = r#"{
    "asset": { "version": "2.0" },
    "extensionsUsed": ["KHR_draco_mesh_compression"],
    "extensionsRequired": ["KHR_draco_mesh_compression"],
    "scenes": [{ "nodes": [0] }],
    "nodes": [{ "mesh": 0 }],
    "meshes": [{ "primitives": [{
        "attributes": { "POSITION": 0 },
        "extensions": { "KHR_draco_mesh_compression": { "bufferView": 0, "attributes": { "POSITION": 0 } } }
    }] }],
    "accessors": [{ "componentType": 5126, "count": 3, "type": "VEC3" }],
    "bufferViews": [{ "buffer": 0, "byteLength": 5 }],
    "buffers": [{ "byteLength": 5, "uri": "data:application/octet-stream;base64,RFJBQ08=" }]
}"#;

#[track_caller]
fn assert_needs<T>(feature: &str, name: &str, content: &[u8], load: impl Fn(&Path) -> Result<T>) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(name);
    std::fs::write(&path, content).unwrap();
    let error = load(&path).err().expect("the file must be refused");
    let message = error.to_string();
    assert_eq!(error.kind(), ErrorKind::Input, "{message}");
    assert!(message.contains(name) && message.contains(&format!("Cargo feature `{feature}`")), "{message}");
}

#[test]
fn a_basis_texture_needs_basis() {
    assert_needs("basis", "a.ktx2", ETC1S, |path| Texture::load(path));
    assert_needs("basis", "a.ktx2", ETC1S, |path| EnvironmentMap::load(path));
}

#[test]
fn a_draco_mesh_needs_draco() {
    assert_needs("draco", "a.gltf", DRACO_MODEL.as_bytes(), |path| Mesh::load(path));
}

#[test]
fn a_vdb_grid_needs_openvdb() {
    assert_needs("openvdb", "a.vdb", b" BDV\0\0\0\0", |path| DensityMap::load(path));
}
