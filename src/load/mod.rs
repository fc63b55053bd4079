//! Scene files, models and images into a scene. No Vulkan.

mod file;
mod gltf;
mod model;
mod normals;
mod numbers;
mod obj;
mod references;
mod scene_file;
mod texture;

pub use scene_file::Source;
