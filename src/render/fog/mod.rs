//! Volumetric fog. Fog with a closed form needs no pass, and is all in `shaders/lib/fog.glsl`.

mod images;
mod prepare;
mod uniforms;

pub use images::FogImages;
pub use prepare::prepare;
