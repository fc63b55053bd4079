//! Scene files, models and images into a scene. No Vulkan.

mod model;
mod texture;
