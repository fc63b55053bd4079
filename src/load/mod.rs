//! Scene files, models and images into a scene. No Vulkan.

mod file;
mod model;
mod scene_file;
mod texture;

pub use scene_file::Source;
