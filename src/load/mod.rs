//! Scene files, models and images into a scene. No Vulkan.

mod file;
mod model;
mod texture;
