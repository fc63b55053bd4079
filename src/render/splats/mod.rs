//! Gaussian splats. They never meet the rasteriser: compute shaders project them, sort them into a list for each tile of the
//! picture, and composite each list from near to far. The output pass then merges them with the blended fragments.

mod buffers;
mod pass;
mod prepare;

pub use buffers::{SplatBuffers, SplatUse};
#[cfg(test)]
pub use pass::{CompositeConstants, ProjectionConstants, SortConstants};
pub use pass::{Dispatch, SortedSplats, SplatPass};
pub use prepare::{Face, prepare, prepare_for_inspection, prepare_for_light};
