//! Finds the instances and sprites that a camera or a shadow map sees, and the order in which they are drawn.

mod culler;
mod fog_reach;
mod grid;
mod instance_list;
mod order;
mod owners;
mod sprite_list;
mod visible_set;
mod volume;

pub use culler::Culler;
pub use fog_reach::seen_volume;
pub use order::Batch;
pub use owners::{Owner, Owners};
#[cfg(test)]
pub use sprite_list::SpriteBlock;
pub use sprite_list::SpriteBuffer;
pub use visible_set::{ListPool, VisibleSet};
pub use volume::CullVolume;
