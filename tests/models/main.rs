//! Reading glTF, OBJ and image files. Every test builds a small model of its own.
#![cfg_attr(not(target_os = "linux"), allow(unused_imports, reason = "some tests need Linux"))]

#[path = "../common/mod.rs"]
mod common;

mod animations;
mod builder;
mod canvas;
mod converters;
mod dds;
mod density_maps;
mod doubled;
mod environment_maps;
mod exported_gltf;
mod exported_obj;
mod far_away;
mod folder;
mod framing;
mod fuzz;
mod gltf_compression;
mod gltf_extensions;
mod gltf_geometry;
mod gltf_lights;
mod gltf_materials;
mod gltf_nodes;
mod gltf_refusals;
mod heavy;
mod ktx2;
mod obj_geometry;
mod obj_materials;
mod paths;
mod ply;
mod splats;
mod stl;
mod textures;
