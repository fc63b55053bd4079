//! Where the ground's shadow lies, when it fades away from the objects.

use std::f32::consts::{FRAC_PI_4, SQRT_2};

use glam::{DVec3, Vec2, Vec3};

use super::sweep::Sweep;
use super::{Bounds, Scene};

/// The octagon of the ground that the objects stand or move over.
pub(crate) struct Footprint {
    origin: DVec3,
    /// The outward normal of each side, and how far the side lies from `origin` along it. The first normal is the upright
    /// x axis, and each is turned 45 degrees further toward z.
    sides: [(Vec3, f32); 8],
    /// From `origin` straight up or down to the ground.
    to_ground: Vec3,
}

impl Footprint {
    /// How far each side lies from `point`, along its normal.
    pub fn reaches_from(&self, point: DVec3) -> [f32; 8] {
        self.sides
            .map(|(normal, reach)| (f64::from(reach) + (self.origin - point).dot(normal.as_dvec3())) as f32)
    }

    /// The corners relative to `point`, once all sides have moved out by `margin`.
    fn corners(&self, point: DVec3, margin: f32) -> [Vec3; 8] {
        std::array::from_fn(|index| {
            let [(normal, reach), (_, next_reach), (along, _)] =
                [0, 1, 2].map(|it| self.sides[(index + it) % 8]);
            let (outward, next) = (reach + margin, next_reach + margin);
            (self.origin - point).as_vec3()
                + self.to_ground
                + outward * normal
                + (SQRT_2 * next - outward) * along
        })
    }
}

impl Scene {
    /// `None` unless the ground's shadow fades away from the objects.
    pub(crate) fn shadow_footprint(&self) -> Option<Footprint> {
        let ground = self.ground.as_ref().filter(|ground| ground.fade > 0.0)?;
        let ((origin, sweeps), up) = (self.lasting_sweeps(), self.up_axis());
        let reach = |normal: Vec3| {
            sweeps.iter().map(|it| it.reach(normal.into(), Default::default())).reduce(f32::max)
        };
        let lowest = -reach(-up.direction())?;
        let height = ground.height.map_or(lowest, |height| (f64::from(height) - up.height_of(origin)) as f32);
        let sides = std::array::from_fn(|index| {
            let Vec2 { x, y } = Vec2::from_angle(index as f32 * FRAC_PI_4);
            let normal = up.world_from_upright() * Vec3::new(x, 0.0, y);
            (normal, reach(normal).unwrap_or_default())
        });
        Some(Footprint { origin, sides, to_ground: height * up.direction() })
    }

    /// The points around the ground's fading shadow, relative to `origin`. Its faint rim may lie in a picture's margin.
    pub(super) fn sweeps_of_shadow(&self, origin: DVec3) -> impl Iterator<Item = Sweep> {
        let corners = self.shadow_footprint().zip(self.ground.as_ref()).map(|(footprint, ground)| {
            let rim = (0.25 * ground.fade).min(0.04 * self.size_of_objects().max_element());
            footprint.corners(origin, ground.fade - rim)
        });
        corners.into_iter().flatten().map(|corner| Sweep::of_box(Bounds { min: corner, max: corner }))
    }

    /// A `ground.fade` that leaves room for the objects' soft shadow, without making them small in the picture.
    pub(crate) fn fitting_fade(&self) -> f32 {
        let size = self.size_of_objects();
        let height = size.dot(self.up_axis().direction().abs());
        (0.35 * height).clamp(0.08 * size.max_element(), 0.24 * size.max_element())
    }

    /// The size of the objects' bounds at all times.
    fn size_of_objects(&self) -> Vec3 {
        let bounds = self.lasting_sweeps().1.into_iter().map(|sweep| sweep.bounds());
        bounds.reduce(Bounds::union).map_or(Vec3::ZERO, |bounds| bounds.size())
    }

    /// An origin near the objects, and their room at all times, with their tracks.
    fn lasting_sweeps(&self) -> (DVec3, Vec<Sweep>) {
        let all = self.envelope();
        let scene = all.as_deref().unwrap_or(self);
        let origin = scene.extent(0.0).origin;
        (origin, scene.sweeps_of_objects(origin).collect())
    }
}
