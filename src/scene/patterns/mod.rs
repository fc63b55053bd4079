//! The built-in textures, each painted texel by texel when it is first used.

mod catalog;
mod functions;
mod light_map;
mod sea_life;
mod sprites;
mod surfaces;
mod window;

pub use catalog::{ALL, WITH_ALPHA};
pub use functions::smoothstep;
