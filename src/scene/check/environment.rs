//! Checks the environment and the ground.

use crate::scene::Warnings;
use crate::scene::keys::Table;
use crate::{Light, ModelLights, Result, Scene};

impl Scene {
    pub(super) fn check_environment(&self, warnings: &mut Warnings) -> Result<()> {
        if let Some(environment) = &self.environment {
            environment.check_keys(&Table { name: &|| "environment".to_owned() })?;
            if environment.occlusion && environment.intensity == 0.0 {
                warnings.add(|| {
                    "`environment.occlusion` is ignored, because `environment.intensity` is 0; raise that, or \
                     remove it"
                        .to_owned()
                });
            }
        }
        let Some(ground) = &self.ground else { return Ok(()) };
        ground.check_keys(&Table { name: &|| "ground".to_owned() })?;
        if !self.occludes_environment()
            && !self.has_self_shadow()
            && !self.lights.iter().any(Light::casts_shadows)
            && self.objects.iter().all(|object| object.lights != ModelLights::Shadows)
        {
            warnings.add(|| {
                "`ground` shows only shadows, and nothing casts one; set `environment.occlusion`, or a light's \
                 `shadows`, to true"
                    .to_owned()
            });
        }
        Ok(())
    }
}
