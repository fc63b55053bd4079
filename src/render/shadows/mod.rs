//! Shadow maps, and tint maps for the light that passes blended surfaces.

mod backdrop;
mod fit;
mod pass;
mod prepare;
mod tint_pass;
mod tints;
mod uniforms;

pub use fit::ShadowFit;
pub use pass::ShadowPass;
pub use prepare::prepare;
pub use tint_pass::TintPass;
pub use tints::prepare_tints;
