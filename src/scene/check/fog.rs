//! Checks the fog and the volumes.

use crate::scene::keys::Table;
use crate::scene::{Named, Warnings, limits};
use crate::{Error, Fog, FogDistance, FogMode, FogStage, FogVolume, Light, LightKind, Result, Scene};

impl Scene {
    pub(super) fn check_fog(&self, warnings: &mut Warnings) -> Result<()> {
        if let Some(fog) = &self.fog {
            self.check_world_fog(fog, Table { name: &|| "fog".to_owned() }, warnings)?;
        }
        for (index, volume) in self.fog_volumes.iter().enumerate() {
            check_volume(volume, Table { name: &|| format!("fog_volume[{index}]") }, warnings)?;
        }
        let with_fires =
            self.fog_volumes.iter().map(|volume| 1 + usize::from(volume.temperature_map.is_some())).sum();
        Table { name: &String::new }.at_most(
            "fog_volume",
            with_fires,
            limits::FOG_VOLUMES,
            "volumes and fires",
        )
    }

    fn check_world_fog(&self, fog: &Fog, table: Table, warnings: &mut Warnings) -> Result<()> {
        fog.check_keys(&table)?;
        table.warn_of_bytes("color", Some(fog.color), warnings);

        let (is_lit, mode, stage) = (
            (fog.scatter > 0.0 && fog.mode != FogMode::None) || self.has_lit_fog(),
            fog.mode.name(),
            fog.stage.name(),
        );
        let advice = format_args!(
            "is \"{mode}\", which has no density to go with `fog.scatter`; use \"exp\" or \"height\", or add a `fog_volume`"
        );
        table.require(!is_lit || fog.is_medium() || !self.fog_volumes.is_empty(), "mode", advice)?;
        let media = [
            (!self.fog_volumes.is_empty(), "a `fog_volume`"),
            (is_lit, "`fog.scatter`"),
            (self.has_colored_fog(), "`fog.extinction`"),
            (self.has_multiple_scattering(), "`fog.multiple_scattering`"),
            (fog.active_noise().is_some(), "`fog.noise`"),
        ];
        if let Some((_, medium)) = media.into_iter().find(|(is_there, _)| *is_there) {
            let advice = format_args!("is \"{stage}\", which cannot show {medium}; use \"pixel\"");
            table.require(fog.stage == FogStage::Pixel, "stage", advice)?;
        }
        if self.has_atmosphere()
            && fog.distance == FogDistance::Depth
            && !matches!(fog.mode, FogMode::Linear | FogMode::Exp2)
        {
            warnings.add(|| {
                "`fog.distance` is ignored: height fog, volumes, noise and `scatter` follow each ray; remove it"
                    .to_owned()
            });
        }
        // A ray toward such a directional light never leaves the height fog.
        let is_smothered =
            |light: &Light| light.kind == LightKind::Directional && fog.falloff * light.direction[1] >= 0.0;
        let has_layer =
            self.has_self_shadow() && fog.mode == FogMode::Height && fog.density_in_effect() > 0.0;
        if let Some(index) = self.lights.iter().position(is_smothered).filter(|_| has_layer) {
            warnings.add(|| {
                format!(
                    "`light[{index}]` gives no light: under `fog.self_shadow` it comes through endless height fog; \
                     aim it downward, with `fog.falloff` above 0"
                )
            });
        }
        Ok(())
    }
}

fn check_volume(volume: &FogVolume, table: Table, warnings: &mut Warnings) -> Result<()> {
    volume.check_keys(&table)?;
    table.warn_of_bytes("color", Some(volume.color), warnings);
    for (key, name) in [
        ("density_map", &volume.name_of_map),
        ("density_grid", &volume.density_grid),
        ("temperature_map", &volume.name_of_temperatures),
        ("temperature_grid", &volume.temperature_grid),
    ] {
        table.require(
            name.is_none(),
            key,
            "is a name, which only a scene file can have; use `DensityMap::load`",
        )?;
    }
    let Some(map) = volume.density_map.as_ref().filter(|_| volume.color_map.is_none()) else { return Ok(()) };
    let unusable = |error| Error::at_key(table.key("density_map"), format!("cannot be used: {error}"));
    map.clone().checked(true).map_err(unusable)?;
    if map.0.range[1] == 0.0 && volume.temperature_map.is_none() {
        warnings.add(|| format!("`{}` is 0 in every cell, so the volume is empty", table.key("density_map")));
    }
    Ok(())
}
