//! The data layers, and the explanation of a pixel.
//!
//! | file | does |
//! | --- | --- |
//! | `prepare`, `layers_pass`, `explain_pass` | Prepares and records their passes |
//! | `layers` | Draws the frames that the layers need, and splits their images into layers |
//! | `explain` | Lists a pixel's fragments, and has the device blend them again step by step |
//! | `order` | Decides, for one sample, which fragments count and in which order |
//! | `describe` | Puts the result into words |

mod describe;
mod explain;
mod explain_pass;
mod layers;
mod layers_pass;
mod order;
mod prepare;
mod splats;

#[cfg(test)]
pub use explain_pass::{BlendStep, Record};
pub use explain_pass::{ExplainPass, ReplayPass};
pub use layers_pass::LayersPass;
pub use prepare::{Inspection, prepare_explanation, prepare_layers};
