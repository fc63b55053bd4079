//! Checks the lights.

use crate::scene::keys::Table;
use crate::scene::{Warnings, limits};
use crate::{Light, LightKind, Result, Scene};

impl Scene {
    pub(super) fn check_lights(&self, warnings: &mut Warnings) -> Result<()> {
        let max = limits::SHADOWED_LIGHTS;
        let shadowed = self.lights.iter().enumerate().filter(|(_, light)| light.casts_shadows());
        let (points, others): (Vec<_>, Vec<_>) =
            shadowed.partition(|(_, light)| light.kind == LightKind::Point);
        Table { name: &String::new }.at_most("light", others.len(), max, "lights with shadows")?;
        for (index, light) in points.into_iter().skip(max - others.len()) {
            let key = if light.shadows { "shadows" } else { "tinted_shadows" };
            warnings.add(|| {
                format!(
                    "`light[{index}].{key}` is ignored: the limit is {max} lights with shadows, and point lights \
                     come last; remove it, or another light's"
                )
            });
        }
        for (index, light) in self.lights.iter().enumerate() {
            check_light(light, Table { name: &|| format!("light[{index}]") }, warnings)?;
        }
        Ok(())
    }
}

fn check_light(light: &Light, table: Table, warnings: &mut Warnings) -> Result<()> {
    light.check_keys(&table)?;
    table.require(
        light.kind == LightKind::Point || light.direction != [0.0; 3],
        "direction",
        "must not be zero",
    )?;
    table.require(
        light.attenuation != Some([0.0; 3]),
        "attenuation",
        "must not be all 0; [1, 0, 0] does not fade",
    )?;
    let rule = format_args!("from 0 to `outer_angle`, which is {}", light.outer_angle);
    table
        .number("inner_angle", light.inner_angle, rule, |angle| (0.0..=light.outer_angle).contains(&angle))?;
    // Point and spot lights need large values to reach far, so only a directional light gets this warning.
    table.warn_of_bytes("color", (light.kind == LightKind::Directional).then_some(light.color), warnings);
    table.number("radius", light.radius, "at most 45 degrees for a directional light", |radius| {
        radius <= 45.0 || light.kind != LightKind::Directional
    })
}
