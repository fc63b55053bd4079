//! The output pass, which resolves and tone-maps a view, and the picture's readback or presentation.

mod destination;
mod output_pass;
mod prepare;
mod present_pass;

pub use destination::{Destination, Readback, Readbacks, prepare_destination};
pub use output_pass::OutputPass;
pub use prepare::prepare;
#[cfg(test)]
pub use present_pass::PresentConstants;
#[cfg(feature = "viewer")]
pub use present_pass::{PresentPass, SURROUND};
