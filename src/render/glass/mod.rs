//! The refraction view, which shows what lies behind glass from the same camera. Under `exact`, paths from `tracing`
//! find the meshes there, and the view holds only the rest: sprites, lines and the backdrop.

mod pass;
mod prepare;

pub use pass::GlassDepthPass;
pub use prepare::{is_seen_behind_glass, needs_refraction_view, occluders_beside_paths, prepare};
