//! The first step of a frame, from a scene to a [`PreparedFrame`]. Everything that is decided or can fail happens
//! here, and no command is recorded. `view.rs` calls each feature in turn.

mod frame;
mod view;
mod warm_up;

pub use frame::{PreparedFrame, Preparer};
pub use view::PreparedView;
