//! A scene's meshes and textures on the device: uploaded once, freed when the scene lets go of them.

mod cut_outs;
mod meshes;
mod mips;
mod textures;

pub use meshes::{Attribute, DeviceMesh, Meshes};
pub use textures::{Role, Textures};
