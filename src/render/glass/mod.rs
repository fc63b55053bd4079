//! Refraction. Glass samples a refraction view, which shows what lies behind it from the same camera.

mod pass;
mod prepare;

pub use pass::GlassDepthPass;
pub use prepare::{layers_behind, prepare};
