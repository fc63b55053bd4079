//! The result of one cull.

use std::sync::{Arc, Mutex};

use super::culler::Culler;
use super::instance_list::InstanceList;
use super::order::Batches;
use super::sprite_list::{SpriteBuffer, SpriteList};
use crate::Result;
use crate::gpu::{Arena, Slice};
use crate::render::frustum::Frustum;
use crate::render::resources::Instance;
use crate::render::snapshot::{PreparedScene, Primitive};
use crate::render::software::{PointSprites, TrimmedMeshes};

/// The instances and sprites that a camera or a shadow map sees, in drawing order.
pub struct VisibleSet {
    pub frustum: Frustum,
    pub instance_list: InstanceList,
    pub sprite_list: SpriteList,
    pub batches: Batches,
    /// The vertex buffer that holds the batches' instances.
    pub instances: Slice,
    /// `None` if no sprite is seen.
    pub sprites: Option<SpriteBuffer>,
    /// `trimmed` and `points` are empty except on a CPU driver.
    pub trimmed: TrimmedMeshes,
    pub points: Option<PointSprites>,
    pool: ListPool,
}

/// The lists of dropped sets. Later culls reuse their memory, which may be many megabytes.
#[derive(Clone, Default)]
pub struct ListPool(Arc<Mutex<Vec<(InstanceList, SpriteList)>>>);

impl VisibleSet {
    /// Culls, sorts and batches.
    pub fn new(culler: &Culler, pool: &ListPool, arena: &mut Arena) -> Result<Self> {
        let spare = pool.0.lock().ok().and_then(|mut lists| lists.pop());
        let (mut instance_list, mut sprite_list) = spare.unwrap_or_default();
        instance_list.gather(culler)?;
        instance_list.sort(&culler.scene.primitives, culler.scene.transparency);
        let bytes = instance_list.count() * size_of::<Instance>();
        let instances = arena.write(bytes, |bytes| instance_list.write(bytemuck::cast_slice_mut(bytes)))?;
        let (mut batches, mut sprites) = (instance_list.batches(), None);
        sprite_list.gather(culler);
        if sprite_list.count() > 0 {
            sprites = Some(sprite_list.write(culler, &instance_list, arena)?);
            sprite_list.add_batches(culler.scene, &instance_list, &mut batches);
        }
        let (frustum, trimmed, pool) = (culler.volume.frustum, TrimmedMeshes::default(), pool.clone());
        Ok(Self {
            frustum,
            instance_list,
            sprite_list,
            batches,
            instances,
            sprites,
            trimmed,
            points: None,
            pool,
        })
    }

    pub fn primitives<'a>(&self, scene: &'a PreparedScene<'a>) -> impl Iterator<Item = &'a Primitive<'a>> {
        self.batches.all().map(|batch| &scene.primitives[batch.primitive])
    }
}

impl Drop for VisibleSet {
    fn drop(&mut self) {
        if let Ok(mut lists) = self.pool.0.lock() {
            lists.push((std::mem::take(&mut self.instance_list), std::mem::take(&mut self.sprite_list)));
        }
    }
}
