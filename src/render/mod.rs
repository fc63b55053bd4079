//! Draws a scene. `docs/architecture.md` is a guided tour.
//!
//! A frame has three steps, which `frame.rs` takes in turn:
//!
//! 1. `prepare` culls, sorts, chooses passes, and gets pipelines and memory. It may fail.
//! 2. `record.rs` turns the result into commands. It cannot fail, and decides nothing.
//! 3. `gpu::Frames` submits them.

// What a frame is made from.
mod bvh;
mod environment;
mod frustum;
mod pipeline;
mod resources;
mod software;
mod threads;

// What all passes share.
mod culling;
mod snapshot;
mod view;

// The features. Each has its state, a `prepare` function and its passes.
mod film;
mod fog;
mod forward;
mod glass;
mod inspect;
mod oit;
mod post;
mod scattering;
mod shadows;
mod splats;
mod tracing;

// The steps of a frame.
mod external_frames;
#[cfg(feature = "viewer")]
mod for_viewer;
mod frame;
mod prepare;
mod record;
mod subframes;

// The public API.
mod blank;
mod devices;
mod options;
mod renderer;
mod stats;
mod window;

#[cfg(test)]
mod tests;

pub(crate) use devices::describe;
pub(crate) use external_frames::ExternalFrames;
pub use options::Options;
pub use renderer::Renderer;
pub(crate) use snapshot::ExternalImages;
pub use stats::{DeviceInfo, Stats};
#[cfg(feature = "viewer")]
pub(crate) use {
    for_viewer::{Overlay, ShownImage},
    post::SURROUND,
    snapshot::Request,
};
