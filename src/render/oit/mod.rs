//! Order-independent transparency (OIT). The exact kind keeps a linked list of fragments for each sample, and
//! draws in tiles when they do not all fit. The weighted kind keeps two sums. The GLSL is in `shaders/oit`.

mod buffers;
mod capture_pass;
mod prepare;
mod rounds;
mod tiling;
mod weighted_pass;

pub use buffers::{OitBuffers, OitFrame, TileBlock, TileConstants};
pub use capture_pass::CapturePass;
pub use prepare::{OitPass, prepare};
#[cfg(test)]
pub use tiling::Counters;
pub use weighted_pass::WeightedPass;
