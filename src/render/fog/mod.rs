//! Volumetric fog. Fog with a closed form needs no pass, and is all in `shaders/lib/fog.glsl`.

mod prepare;
mod uniforms;

pub use prepare::prepare;
