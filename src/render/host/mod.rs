//! The host's part of a frame: what there is, what is seen, and in which order. No Vulkan calls.

mod cull;
mod fog_reach;
mod frustum;
mod grid;
mod inventory;
mod kind;
mod order;
mod plan;
mod region;
mod shadow_fit;
mod sieve;
mod survey;
mod visible;

pub use cull::{Cull, Lane};
pub use fog_reach::seen_region;
pub use frustum::{Frustum, Viewpoint};
pub use inventory::Inventory;
pub use kind::Kind;
pub use order::{Batch, Batches, Instance};
pub use plan::{Layers, Plan, Subject};
pub use region::Region;
pub use shadow_fit::ShadowFit;
pub use sieve::{Faces, Raster, Sieve};
pub use visible::{Visible, rows_of};

/// How many of `items` one thread takes. Waking another is worth it only for a great many.
fn share_of_a_thread(items: usize) -> usize {
    items.div_ceil(rayon::current_num_threads()).max(16_384)
}
