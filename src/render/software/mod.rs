//! What only CPU drivers need: `Quirks::trim_triangles`. It yields ordinary meshes and draws.
//!
//! Such a driver takes many times as long as the host to reject a triangle, on one thread, and
//! longer still to start an instance. A GPU does both for next to nothing, and never comes here.

mod triangle_culler;
mod trim;

pub use triangle_culler::SampleGrid;
pub use trim::{TrimBatch, TrimmedMesh, TrimmedMeshes, Trimmer, may_merge, merged_pipeline};
