//! Ray-traced occlusion of the environment's light.

mod occluders;
mod pass;
mod prepare;

pub use pass::OcclusionPass;
#[cfg(test)]
pub use prepare::RoundBlock;
pub use prepare::{OcclusionState, prepare};
