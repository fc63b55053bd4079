//! What only CPU drivers need: `Quirks::trim_triangles`, `Quirks::point_sprites` and
//! `Quirks::interpolates_unclipped`. It yields ordinary meshes and draws.
//!
//! Such a driver takes many times as long as the host to reject a triangle, on one thread, and
//! longer still to start an instance. A GPU does both for next to nothing, and never comes here.

mod clip;
mod points;
mod triangle_culler;
mod trim;

pub use clip::clip;
pub use points::{PointSprites, PointTally, may_be_points, point_pipeline};
pub use triangle_culler::SampleGrid;
pub use trim::{TrimBatch, TrimmedMesh, TrimmedMeshes, Trimmer, may_merge, merged_pipeline};
