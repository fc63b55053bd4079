//! What a surface is made of. A new key goes into `keys.rs`, and nowhere else outside the renderer.

#[macro_use]
mod declare;
mod enums;
mod id;
mod keys;
mod surface;

pub use enums::{Cull, Shading};
pub use id::MaterialId;
pub use keys::Material;
pub(crate) use keys::{Need, Surface, material_keys, material_maps};
