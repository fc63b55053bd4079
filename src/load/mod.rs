//! Scene files, models and images into a scene. No Vulkan.

mod access;
mod anchor;
mod backdrop;
mod converters;
mod density;
mod doubled;
mod file;
mod gltf;
mod grid_choice;
#[cfg(not(all(feature = "basis", feature = "draco", feature = "openvdb")))]
mod missing_feature;
mod model;
mod normals;
mod npy;
mod numbers;
mod obj;
mod orientation;
mod ply;
mod polygon;
mod references;
mod scene_file;
mod single_mesh;
mod splats;
mod stamps;
mod stl;
mod tangents;
mod texture;
#[cfg(feature = "openvdb")]
mod vdb;
mod vertices;
mod words;

#[cfg(feature = "viewer")]
pub(crate) use scene_file::Caches;
#[cfg(feature = "binding")]
pub use scene_file::{Asset, Editor, MeshLists, Step, VertexColors};
pub use scene_file::{AssetCache, Source};
pub(crate) use stamps::FileStamps;
