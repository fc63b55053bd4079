//! Ray tracing: the occlusion of the environment's light, and the paths through glass and off mirrors.
//!
//! Both start from a G-buffer and traverse the same BVH, in compute shaders, so they need no ray-tracing hardware.

mod g_buffer;
mod occlusion;
mod optics;
mod pass;
mod paths;
mod paths_pass;
mod scene_bvh;

pub use g_buffer::GBufferPass;
pub use occlusion::{OcclusionPass, OcclusionState, prepare as prepare_occlusion};
pub use pass::FilterStep;
pub use paths::{PathResources, prepare as prepare_paths};
pub use paths_pass::PathsPass;
pub use scene_bvh::TracedScene;
#[cfg(test)]
pub use {pass::TraceConstants, paths::HIT_BYTES};
