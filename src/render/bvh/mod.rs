//! The bounding volume hierarchies (BVHs) that shaders trace rays through. They are stored in images and
//! traversed by ordinary loops, so they need no ray-tracing hardware.

mod build;
mod instances;
mod meshes;

pub use build::Texel;
pub use instances::{InstanceTexels, Optics, ThumbnailPlace, TracedInstance};
pub use meshes::{MeshPlace, MeshTexels, Thumbnail};
