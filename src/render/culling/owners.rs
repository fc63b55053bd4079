//! Maps the rank that a shader sees back to its object.

use std::convert::Infallible;

use super::culler::Culler;
use super::visible_set::VisibleSet;

/// The object that one instance or sprite belongs to.
#[derive(Clone, Copy)]
pub struct Owner {
    /// The object's value in the `id` layer.
    pub id: u32,
    /// Its place among the copies of the object.
    pub copy: u32,
    pub primitive: u32,
    /// The instance's position in the drawing order.
    pub order: u32,
}

/// The owners of all instances and sprites in one [`VisibleSet`].
pub struct Owners {
    by_rank: Vec<Owner>,
    free_rank_bits: u32,
}

impl Owners {
    /// `visible` is what `culler` has found.
    pub fn new(culler: &Culler, visible: &VisibleSet) -> Self {
        let VisibleSet { instance_list: instances, sprite_list: sprites, batches, .. } = visible;
        let (scene, mut by_rank) = (culler.scene, Vec::new());
        let objects = scene.source.objects.len();
        for object in 0..objects {
            let Ok(()) = culler.run::<Infallible>(object..object + 1, |found| {
                by_rank.push(Owner {
                    id: object as u32 + 1,
                    copy: found.copy,
                    primitive: found.primitive,
                    order: 0,
                });
                Ok(())
            });
        }
        let first_sprite = by_rank.len() as u32;
        for (set, id) in scene.sprite_sets.iter().zip(objects as u32 + 1..) {
            by_rank.extend(std::iter::repeat_n(
                Owner { id, copy: 0, primitive: set.primitive, order: 0 },
                set.sprites.len(),
            ));
        }

        let drawn = batches.all().flat_map(|batch| {
            let is_sprite = scene.primitives[batch.primitive].sprites.is_some();
            batch.instances.clone().map(move |number| match is_sprite {
                true => first_sprite + sprites.place_in_scene(scene, number),
                false => instances.instance(number).rank >> batches.free_rank_bits,
            })
        });
        drawn.zip(0..).for_each(|(place, order)| by_rank[place as usize].order = order);
        Self { by_rank, free_rank_bits: batches.free_rank_bits }
    }

    pub fn of(&self, rank: u32) -> Owner {
        self.by_rank[(rank >> self.free_rank_bits) as usize]
    }
}
