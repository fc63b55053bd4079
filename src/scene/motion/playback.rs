//! Which animation an object plays, and which moment of it.

use super::pose::Pose;
use super::rig::Clip;
use crate::scene::{Object, Part};

impl Object {
    /// The animation that the object plays.
    #[inline]
    pub(crate) fn clip(&self) -> Option<Clip<'_>> {
        let (choice, rig) = (self.animation.as_ref()?, self.mesh.0.rig.as_ref()?);
        let index = choice.find(self.mesh.animations().map(|(name, _)| name))?;
        Some(Clip { rig, animation: &rig.animations[index] })
    }

    /// The parts that the object is drawn from: those of the rig if it is animated.
    #[inline]
    pub(crate) fn parts(&self) -> &[Part] {
        self.clip().map_or(&self.mesh.0.parts, |clip| &clip.rig.parts)
    }

    /// The moment of `clip` that it shows at the scene's `time`.
    pub(crate) fn time_in(&self, clip: Clip, time: f64) -> f32 {
        let played = time * f64::from(self.animation_speed) + f64::from(self.animation_offset);
        Some(played.rem_euclid(clip.animation.duration.into()) as f32)
            .filter(|time| time.is_finite())
            .unwrap_or(0.0)
    }

    pub(crate) fn pose(&self, time: f64) -> Option<Pose> {
        self.clip().map(|clip| clip.pose(self.time_in(clip, time)))
    }
}
