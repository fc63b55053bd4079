//! Which instances and sprites a camera or a shadow map sees, and in which order they are drawn.

mod culler;
mod fog_reach;
mod frustum;
mod grid;
mod instance_list;
mod order;
mod owners;
mod sprite_list;
mod volume;

pub use culler::{Culler, box_along, box_of_sprites_along};
pub use fog_reach::seen_volume;
pub use frustum::{Frustum, Viewpoint};
pub use instance_list::{InstanceList, rows_of};
pub use order::{Batch, Batches};
pub use owners::{Owner, Owners};
#[cfg(test)]
pub use sprite_list::SpriteBlock;
pub use sprite_list::{SpriteBuffer, SpriteList};
pub use volume::CullVolume;

use super::PreparedScene;
use super::primitive::Primitive;
use crate::Result;
use crate::gpu::{Arena, Slice};
use crate::render::resources::Instance;
use crate::render::software::{PointSprites, TrimmedMeshes};

/// The instances that a camera or a shadow map sees, in drawing order.
pub struct VisibleSet {
    pub frustum: Frustum,
    pub batches: Batches,
    /// The vertex buffer that the batches' instances are in.
    pub instances: Slice,
    /// `None` if none is seen.
    pub sprites: Option<SpriteBuffer>,
    /// Empty but for a CPU driver.
    pub trimmed: TrimmedMeshes,
    /// Likewise.
    pub points: Option<PointSprites>,
}

impl VisibleSet {
    /// Culls, sorts and batches. The lists are working memory, and are left with the result.
    pub fn new(
        culler: &Culler,
        list: &mut InstanceList,
        sprite_list: &mut SpriteList,
        arena: &mut Arena,
    ) -> Result<Self> {
        list.gather(culler)?;
        list.sort(&culler.scene.primitives, culler.scene.transparency);
        let bytes = list.count() * size_of::<Instance>();
        let instances = arena.write(bytes, |bytes| list.write(bytemuck::cast_slice_mut(bytes)))?;
        let (mut batches, mut sprites) = (list.batches(), None);
        sprite_list.gather(culler);
        if sprite_list.count() > 0 {
            sprites = Some(sprite_list.write(culler, list, arena)?);
            sprite_list.add_batches(culler.scene, list, &mut batches);
        }
        let frustum = culler.volume.frustum;
        Ok(Self { frustum, batches, instances, sprites, trimmed: Default::default(), points: None })
    }

    /// That of each batch.
    pub fn primitives<'a>(&self, scene: &'a PreparedScene<'a>) -> impl Iterator<Item = &'a Primitive<'a>> {
        self.batches.all().map(|batch| &scene.primitives[batch.primitive])
    }
}
