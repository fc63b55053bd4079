//! What only CPU drivers need: `Quirks::trim_triangles` and `Quirks::interpolates_unclipped`.
//! It yields ordinary meshes and draws.
//!
//! Such a driver takes many times as long as the host to reject a triangle, on one thread, and
//! longer still to start an instance. A GPU does both for next to nothing, and never comes here.

mod clip;
mod triangle_culler;
mod trim;

pub use clip::clip;
pub use triangle_culler::SampleGrid;
pub use trim::{TrimBatch, TrimmedMesh, TrimmedMeshes, Trimmer, may_merge, merged_pipeline};
