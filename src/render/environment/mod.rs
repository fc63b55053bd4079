//! Turns an environment map into what `shaders/lib/environment.glsl` reads. No Vulkan.
//!
//! This is done once for a map, on the host, and by convolution rather than by sampling: a few
//! hundred samples either miss a sun or turn it into sparkles.

mod albedo;
mod atlas;
mod hammersley;
mod lights;
mod prefilter;
mod resample;
mod scattering;

pub use atlas::{Atlas, AtlasScales};
pub use scattering::scattered;
