//! What all features share: a view's description, uniforms, descriptor set, pipelines and draw calls.

mod config;
mod context;
mod cull;
mod desc;
mod descriptors;
mod draw_list;
mod draws;
mod for_cpu_drivers;
mod grid_pass;
mod materials;
mod pipelines;
mod skip_output_pass;
mod surface_shaders;
mod uniforms;

pub use config::{FilmContent, PassConfig};
pub use context::{FrameContext, View};
pub use cull::cull;
pub use desc::{LightImages, ViewDesc, ViewId};
pub use descriptors::{ViewImages, view_set, view_set_with_light};
pub use draw_list::DrawList;
pub use draws::{draw_list, maps_of};
pub use for_cpu_drivers::{bind_before_clear, choose_points_for_cpu, may_be_points, trim_for_cpu};
pub use grid_pass::{GridPass, bands};
#[cfg(test)]
pub use materials::MapBlock;
pub use materials::{MaterialBlock, write_materials};
pub use pipelines::{DrawState, ViewPipelines, fullscreen};
pub use surface_shaders::SurfaceShaders;
pub use uniforms::LightBlock;
pub use uniforms::{NoiseBlock, ShadowBlock, ViewBlock, VolumeBlock};
