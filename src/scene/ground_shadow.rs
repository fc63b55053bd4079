//! Where the ground's shadow lies, when it fades away from the objects.

use glam::{DVec3, Vec3};

use super::extent::Extent;
use super::sweep::Sweep;
use super::{Bounds, Scene};

impl Scene {
    /// The rectangle of the ground that the objects stand or move over, if the shadow fades away from it.
    pub(crate) fn shadow_footprint(&self) -> Option<Extent> {
        let ground = self.ground.as_ref().filter(|ground| ground.fade > 0.0)?;
        let Extent { origin, bounds } = self.extent_of_objects()?;
        let up = self.up_axis().direction();
        let lowest = up.dot(bounds.min).min(up.dot(bounds.max));
        let height = ground
            .height
            .map_or(lowest, |height| (f64::from(height) - self.up_axis().height_of(origin)) as f32);
        let [min, max] = [bounds.min, bounds.max].map(|corner| corner + (height - corner.dot(up)) * up);
        Some(Extent { origin, bounds: Bounds { min, max } })
    }

    /// All of the ground that has a fading shadow on it, relative to `origin`.
    pub(super) fn sweep_of_shadow(&self, origin: DVec3) -> Option<Sweep> {
        let [min, max] = self.shadow_footprint()?.corners_from(origin);
        Some(
            Sweep::of_box(Bounds { min, max })
                .widened(self.up_axis().direction(), self.ground.as_ref()?.fade),
        )
    }

    /// A `ground.fade` that leaves room for the objects' soft shadow, without making them small in the picture.
    pub(crate) fn fitting_fade(&self) -> f32 {
        let size = self.extent_of_objects().map_or(Vec3::ZERO, |extent| extent.bounds.size());
        let height = size.dot(self.up_axis().direction().abs());
        (0.4 * height).clamp(0.08 * size.max_element(), 0.3 * size.max_element())
    }

    /// The bounds of the objects at all times.
    fn extent_of_objects(&self) -> Option<Extent> {
        let origin = self.extent(0.0).origin;
        let bounds = self.sweeps_of_objects(origin).map(|sweep| sweep.bounds()).reduce(Bounds::union)?;
        Some(Extent { origin, bounds })
    }
}
