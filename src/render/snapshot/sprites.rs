//! A scene's sprites at one moment: its emitters' particles, then its batches.

use std::borrow::Cow;

use glam::DVec3;
use rayon::prelude::*;

use super::primitive::{Primitive, SpriteSource};
use super::scene::{PreparedScene, SpriteSet};
use crate::Result;
use crate::render::threads::items_per_thread;
use crate::scene::{Material, MaterialId, Part, Sprite, SpriteLimits};

impl<'a> PreparedScene<'a> {
    pub(super) fn list_sprites(&mut self) -> Result<()> {
        let scene = self.source;
        for emitter in &scene.emitters {
            let (slots, particle) =
                (emitter.most_alive() as u32, emitter.particles(self.time, scene.color_space));
            let slots = (0..slots).into_par_iter().with_min_len(items_per_thread(slots as usize));
            // Threads can write in place only if every slot gives a sprite, so the empty slots are taken out afterwards.
            let unborn = Sprite { frame: u32::MAX, ..Sprite::default() };
            let mut particles: Vec<_> = slots.map(|slot| particle(slot).unwrap_or(unborn)).collect();
            if !emitter.is_steady() || emitter.lifetime_spread > 0.0 {
                particles.retain(|particle| particle.frame != unborn.frame);
            }
            let (source, limits) =
                (SpriteSource::Emitter { lifetime: emitter.lifetime }, emitter.limits(scene.color_space));
            self.add_set(source, emitter.material, particles.into(), emitter.place(), limits);
        }
        for (index, batch) in scene.sprite_batches.iter().enumerate() {
            let limits = scene.check_sprite_batch(index)?;
            self.add_set(SpriteSource::Batch, batch.material, (&batch.sprites).into(), DVec3::ZERO, limits);
        }
        Ok(())
    }

    fn add_set(
        &mut self,
        source: SpriteSource,
        material: Option<MaterialId>,
        sprites: Cow<'a, [Sprite]>,
        origin: DVec3,
        limits: SpriteLimits,
    ) {
        let material = material.and_then(|id| self.source.material(id)).unwrap_or(Material::for_sprites());
        let plain = Primitive::new(self.source, Part::of_sprites(), None, material);
        if !plain.surface.is_opaque() {
            self.widest_blended = self.widest_blended.max(2.0 * limits.radius);
        }
        let (primitive, earlier) = (self.primitives.len() as u32, self.sprite_count());
        self.primitives.push(Primitive { sprites: Some(source), max_tint: Some(limits.brightest), ..plain });
        self.sprite_sets.push(SpriteSet { sprites, origin, limits, primitive, earlier });
    }

    /// Whether sorting gives exact transparency. Sprites are parallel to the image plane, so their depth
    /// order holds at every pixel. But where sets interleave, each switch between them costs a draw call.
    pub(super) fn only_sprites_blend(&self) -> bool {
        const MAX_SET_SWITCHES: usize = 2000;
        let blends = |primitive: &Primitive| !primitive.surface.is_opaque();
        let sets = self.sprite_sets.iter().filter(|set| blends(&self.primitives[set.primitive as usize]));
        let counts = sets.map(|set| set.sprites.len());
        counts.clone().max().is_some_and(|largest| 2 * (counts.sum::<usize>() - largest) <= MAX_SET_SWITCHES)
            && self
                .primitives
                .iter()
                .filter(|it| blends(it))
                .all(|it| it.sprites.is_some() && !it.surface.depth_write)
    }

    /// The number of sprites, visible or not.
    pub fn sprite_count(&self) -> u32 {
        self.sprite_sets.last().map_or(0, |last| last.earlier + last.sprites.len() as u32)
    }
}
