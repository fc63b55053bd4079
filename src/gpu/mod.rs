//! A thin owning layer over ash. It knows nothing of scenes.
//!
//! Every Vulkan object is wrapped the moment it exists and freed in `Drop`, so an early return
//! leaks nothing. Whatever a command uses, the [`Recorder`] keeps alive until the frame's fence
//! signals.

mod arena;
mod barrier;
mod buffer;
mod call;
mod capabilities;
pub mod choose;
mod descriptors;
mod device;
mod failure;
#[cfg(test)]
pub mod faults;
mod frames;
mod image;
mod instance;
pub mod loader;
mod owned;
mod pipeline;
mod pipeline_cache;
pub mod quirks;
mod recorder;
pub mod specialize;
#[cfg(test)]
pub mod statistics;
mod surface;
mod swapchain;
mod validation;

pub use arena::{Arena, Slice};
pub use barrier::{Barrier, Scope, Usage};
pub use buffer::Buffer;
pub use capabilities::Capabilities;
pub use choose::FRAMES_IN_FLIGHT;
pub use descriptors::{Binding, Descriptor, DescriptorSet, DescriptorSets, SetLayout};
pub use device::{Device, Handles, Memory};
pub use frames::{Frames, MAX_SLOTS};
pub use image::{Image, ImageDescription, ImageView, Sampler};
pub use instance::Instance;
pub use pipeline::{BlendState, GraphicsState, Pipeline, PipelineLayout, VertexStream};
pub use pipeline_cache::PipelineCache;
pub use recorder::{Attachment, Load, RasterState, Recorder};
pub use surface::{Surface, Window};
pub use swapchain::{Acquired, Swapchain};
pub use validation::Messages;
