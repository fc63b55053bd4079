//! Draws a scene. `docs/architecture.md` is a guided tour.
//!
//! A frame has three steps, which `frame.rs` takes in turn:
//!
//! 1. `prepare` culls, sorts, chooses passes, and gets pipelines and memory. It may fail.
//! 2. `record.rs` turns the result into commands. It cannot fail, and decides nothing.
//! 3. `gpu::Frames` submits them.
//!
//! Each module imports only those that are listed before it.

// What a frame is made from.
mod pipeline;

mod environment;
mod tracing;

mod resources;

mod oit;
mod passes;
mod software;

// The steps.
mod prepare;
mod record;

mod blank;
mod devices;
mod options;
mod stats;
mod window;

mod frame;
mod lent_frames;

mod inspect;

mod renderer;

#[cfg(test)]
mod tests;

pub(crate) use devices::describe;
pub(crate) use lent_frames::LentFrames;
pub use options::Options;
pub(crate) use prepare::Lent;
pub use renderer::Renderer;
pub use stats::{DeviceInfo, Stats};
#[cfg(feature = "viewer")]
pub(crate) use {frame::Pace, passes::Overlay, prepare::Request};
