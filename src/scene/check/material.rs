//! Checks materials and their textures.

use crate::scene::keys::Table;
use crate::scene::{Warnings, limits, suggestion};
use crate::{Blend, BlendFactor, BlendOp, Error, FogRule, Material, Result, Scene, Texture};

impl Scene {
    pub(super) fn check_material(
        &self,
        material: &Material,
        table: Table,
        warnings: &mut Warnings,
    ) -> Result<()> {
        material.check_keys(&table)?;
        table.warn_of_bytes("color", material.color, warnings);
        table.at_most("stages", material.stages.len(), limits::TEXTURE_STAGES, "stages")?;
        for (key, texture) in material.textures() {
            self.check_texture(texture, Table { name: &|| table.key(key) })?;
        }
        let Some(Blend::Equation(equation)) = material.blend else { return Ok(()) };
        table.color("blend.constant", equation.constant)?;
        let ignores =
            |(op, src, dst)| matches!(op, BlendOp::Min | BlendOp::Max) && [src, dst] != [BlendFactor::One; 2];
        let own_alpha_factors = equation.alpha_src.or(equation.alpha_dst).is_some();
        if ignores(equation.color_state()) || (own_alpha_factors && ignores(equation.alpha_state())) {
            warnings.add(|| {
                let key = table.key("blend");
                format!("`{key}`: min and max ignore the blend factors; remove them, or choose another `op`")
            });
        }
        if material.fog == Some(FogRule::Auto) && equation.fog_share().is_none() {
            warnings.add(|| {
                let key = table.key("fog");
                format!(
                    "`{key}`: this equation has no \"auto\" form, so \"classic\" is used; remove the key, or \
                     give `blend` a preset"
                )
            });
        }
        Ok(())
    }

    fn check_texture(&self, texture: &Texture, table: Table) -> Result<()> {
        let targets = || self.targets.iter().map(|target| target.name.as_str());
        if let Some(name) = texture.target_name()
            && !targets().any(|known| known == name)
        {
            let problem = format!("shows the unknown target `{name}`{}", suggestion(name, targets()));
            return Err(Error::at_key((table.name)(), problem));
        }
        table.require(texture.uv_set <= 1, "uv", format_args!("must be 0 or 1, not {}", texture.uv_set))?;
        table.finite("scale", &texture.scale())?;
        table.finite("offset", &texture.uv_transform.translation.to_array())?;
        table.finite("scroll", &texture.scroll)?;
        table.not_negative("fps", texture.fps)?;
        let (frames, max) = (texture.frames, limits::FLIPBOOK_SIDE);
        let fits = frames.iter().all(|count| (1..=max).contains(count));
        table.require(fits, "frames", format_args!("must be 1 to {max} columns and rows, not {frames:?}"))
    }
}
