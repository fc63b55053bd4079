//! Checks emitters and sprite batches.

use crate::scene::keys::{Table, is_usable};
use crate::scene::limits::{self, MAGNITUDE};
use crate::scene::{SpriteLimits, Warnings};
use crate::{Emitter, Result, Scene};

impl Scene {
    /// Checks the emitters and the batches, but not the values of the batches' sprites.
    pub(super) fn check_sprites(&self, warnings: &mut Warnings) -> Result<()> {
        let mut total = 0_usize;
        let mut count = |table: &Table, key, more| {
            total = total.saturating_add(more);
            let problem =
                format_args!("takes the scene past the limit of {} particles and sprites", limits::SPRITES);
            table.require(total <= limits::SPRITES, key, problem)
        };
        for (index, emitter) in self.emitters.iter().enumerate() {
            let table = Table { name: &|| format!("emitter[{index}]") };
            emitter.check_keys(&table)?;
            let key =
                if emitter.count as usize <= limits::SPRITES && emitter.most_alive() > emitter.count.into() {
                    "interval"
                } else {
                    "count"
                };
            count(&table, key, emitter.most_alive() as usize)?;
            self.check_material_id(emitter.material, &table)?;
            self.check_emitter(emitter, table, warnings)?;
        }
        for (index, batch) in self.sprite_batches.iter().enumerate() {
            let table = Table { name: &|| format!("sprite_batches[{index}]") };
            count(&table, "sprites", batch.sprites.len())?;
            self.check_material_id(batch.material, &table)?;
        }
        Ok(())
    }

    fn check_emitter(&self, emitter: &Emitter, table: Table, warnings: &mut Warnings) -> Result<()> {
        if let Some((start, end)) = emitter.start.or(emitter.burst.then_some(0.0)).zip(emitter.end) {
            table.require(
                start < end,
                "end",
                format_args!("must be after `start`, but they are {end} and {start}"),
            )?;
        }
        table.finite("position", &emitter.position)?;
        table.require(!emitter.size.is_empty(), "size", "must have one number or more")?;
        table.require(!emitter.color.is_empty(), "color", "must have one colour or more")?;
        for &color in &emitter.color {
            table.warn_of_bytes("color", Some(color), warnings);
        }
        let bounds = emitter.limits(self.color_space).bounds;
        let stays_near =
            emitter.count == 0 || is_usable(bounds.min.abs().max(bounds.max.abs()).max_element());
        table.require(stays_near, "lifetime", format_args!("lets the particles fly past ±{MAGNITUDE:e}"))?;
        self.warn_of_emitter(emitter, &table, warnings);
        Ok(())
    }

    /// This runs in every frame, so a valid batch takes one pass over its sprites.
    pub(crate) fn check_sprite_batch(&self, index: usize) -> Result<SpriteLimits> {
        let batch = &self.sprite_batches[index];
        batch.limits().ok_or_else(|| {
            let place = batch.sprites.iter().position(|sprite| !sprite.is_sound()).unwrap_or_default();
            let problem = format!(
                "must have finite numbers within ±{MAGNITUDE:e}, and a colour of 0 or more, but is {:?}",
                batch.sprites[place]
            );
            crate::Error::at_key(format!("sprite_batches[{index}].sprites[{place}]"), problem)
        })
    }
}
