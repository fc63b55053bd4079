//! The bounding volume hierarchies (BVHs) that shaders trace rays through. They are stored in images and
//! traversed by ordinary loops, so they need no ray-tracing hardware.

mod build;
mod occluders;
mod solids;

pub use build::Texel;
pub use occluders::{InstanceBvh, MeshBvhs, Occluder, OccluderMesh};
pub use solids::solid_bvh;
