//! The bounding volume hierarchies that shaders trace rays through. No Vulkan.
//!
//! They are plain images, read by plain loops, so they need no ray tracing hardware.

mod blockers;
mod bvh;
mod solids;

pub use blockers::{Blocker, BlockerMesh, InstanceTree, MeshTrees};
pub use bvh::Texel;
pub use solids::solid_tree;
