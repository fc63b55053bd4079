//! Checks `quality`, and the camera's keys that depend on it.

use crate::scene::keys::Table;
use crate::scene::{Warnings, limits};
use crate::{Result, Scene};

impl Scene {
    pub(super) fn check_quality(&self, top: &Table, warnings: &mut Warnings) -> Result<()> {
        let (quality, limit) = (self.quality.unwrap_or(1), limits::QUALITY);
        let problem = format_args!("must be from 1 to {limit}, not {quality}");
        top.require((1..=limit).contains(&quality), "quality", problem)?;
        if self.quality == Some(1) && self.has_lens_blur() {
            warnings.add(|| {
                "`camera.aperture` and `camera.shutter` are ignored, because `quality` is 1; raise it, or remove it"
                    .to_owned()
            });
        }
        if let Some(camera) = &self.camera {
            if camera.aperture > 0.0 && camera.orthographic.is_some() {
                warnings.add(|| {
                    "`camera.aperture` is ignored, because the camera is orthographic; remove it".to_owned()
                });
            } else if camera.aperture == 0.0 && camera.focus.is_some() {
                warnings.add(|| {
                    "`camera.focus` is ignored, because `camera.aperture` is 0; raise that".to_owned()
                });
            }
        }
        for target in &self.targets {
            if target.camera.as_ref().is_some_and(|camera| camera.aperture > 0.0 || camera.shutter > 0.0) {
                warnings.add(|| {
                    let name = &target.name;
                    format!("`target.{name}.camera` has an `aperture` or a `shutter`, which only the picture's camera uses")
                });
            }
        }
        Ok(())
    }
}
