//! Pipelines: their shaders, descriptor set layouts, specialization and blend state, and their cache.

mod blend;
mod cache;
pub mod constants;
mod layouts;
mod oit_mode;
pub mod shaders;
mod specialization;

pub use blend::{Blending, OVER, SUM};
pub use cache::{PipelineKey, Pipelines, Program};
pub use layouts::{LayoutKey, Layouts, SetKind};
pub use oit_mode::OitMode;
pub use specialization::Specialization;
