//! Turns an environment map into what `shaders/lib/environment.glsl` reads. No Vulkan.
//!
//! This is done once for a map, on the host, and by convolution rather than by sampling: a few
//! hundred samples either miss a sun or turn it into sparkles.

mod albedo;
mod atlas;
mod lights;
mod prefilter;
mod resample;
mod scattering;

pub use atlas::{Atlas, AtlasScales};
pub use scattering::scattered;

use glam::Vec2;

/// Hammersley's set: `count` points that cover the unit square evenly.
fn even_point(index: u32, count: u32) -> Vec2 {
    Vec2::new(
        (index as f32 + 0.5) / count as f32,
        (index.reverse_bits() as f32 + 0.5 * (u32::MAX / count) as f32) / u32::MAX as f32,
    )
}
