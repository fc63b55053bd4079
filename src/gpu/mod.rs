//! A thin owning layer over ash. It knows nothing of scenes.
//!
//! Every Vulkan object is wrapped the moment it exists and freed in `Drop`, so an early return
//! leaks nothing. Whatever a command uses, the [`Recorder`] keeps alive until the frame's fence
//! signals.

mod bake;
mod barrier;
mod buffer;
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
mod owned;
mod pipeline;
mod recorder;
mod surface;
mod swapchain;
mod upload;
mod validation;

pub use bake::bake;
pub use barrier::{Barrier, Usage};
pub use buffer::{Buffer, Memory};
pub use capabilities::Capabilities;
pub use descriptors::{Descriptor, DescriptorSet, DescriptorSets, SetLayout};
pub use device::Device;
pub use frames::{FRAMES_IN_FLIGHT, Frames};
pub use image::{Image, ImageDescription, ImageView, Sampler};
pub use instance::Instance;
pub use pipeline::{BlendState, GraphicsState, Pipeline, PipelineLayout, VertexStream};
pub use recorder::{Attachment, Load, RasterState, Recorder};
pub use surface::{Surface, Window};
pub use swapchain::{Acquired, Swapchain};
pub use upload::Slice;
pub use validation::Messages;
