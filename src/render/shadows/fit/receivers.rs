//! The parts of the scene on which the camera can see a shadow.

use glam::{DMat3, DVec3, Vec3};

use super::bodies::{Bodies, Body};
use super::hexahedron::Hexahedron;
use crate::render::frustum::{Frustum, Viewpoint};
use crate::render::snapshot::PreparedScene;
use crate::scene::Bounds;

/// The visible parts of all shadow receivers, as the vertices of convex hulls.
pub struct Receivers<'a> {
    pub bodies: &'a Bodies,
    pub frustum: Frustum,
    /// The ground, and then the lit fog.
    pub others: Vec<Hexahedron>,
    /// The vertices of each body in turn, and then of each of `others`.
    pub points: Vec<DVec3>,
    /// The index in `points` at which each hull starts, and then the total.
    pub starts: Vec<usize>,
}

impl<'a> Receivers<'a> {
    pub fn new(scene: &PreparedScene, eye: DVec3, bodies: &'a Bodies, frustum: Frustum) -> Self {
        let (source, mut others) = (scene.source, Vec::new());
        // Fog begins at the eye, and not at the near plane.
        let frustum =
            if scene.scatter() > 0.0 { Frustum { near: frustum.near.min(0.0), ..frustum } } else { frustum };
        let view = bodies.unoccluded(&frustum);
        if let Some(level) = scene.ground_level {
            let (up, reach) =
                (source.up_axis(), view.corners.iter().map(|it| it.length()).fold(0.0, f64::max) as f32);
            let square = Bounds { min: Vec3::new(-reach, 0.0, -reach), max: Vec3::new(reach, 0.0, reach) };
            let below_eye = up.direction().as_dvec3() * (level - up.height_of(eye));
            others.push(Hexahedron::of_box(square, up.world_from_upright().as_dmat3(), below_eye));
        }
        if scene.scatter() > 0.0 && source.world_fog().is_some_and(|fog| fog.is_medium()) {
            others.push(view.clone());
        } else if scene.scatter() > 0.0 {
            others.extend(scene.volumes.iter().filter(|volume| !volume.is_fire).map(|volume| {
                let placed = volume.offset_from_volume(eye);
                Hexahedron::of_box(Bounds::UNIT, placed.matrix3.as_dmat3(), placed.translation.as_dvec3())
            }));
        }
        let mut receivers = Self { bodies, frustum, others, points: Vec::new(), starts: Vec::new() };
        (receivers.points, receivers.starts) = receivers.within(&view);
        receivers
    }

    pub fn within(&self, view: &Hexahedron) -> (Vec<DVec3>, Vec<usize>) {
        let (mut points, mut starts) = (Vec::new(), vec![0]);
        let of_bodies = self.bodies.list.iter().map(|body: &Body| body.is_receiver.then_some(&body.hull));
        for hull in of_bodies.chain(self.others.iter().map(Some)) {
            hull.inspect(|hull| hull.intersect(view, &mut points));
            starts.push(points.len());
        }
        (points, starts)
    }

    pub fn points_up_to(&self, depth: f32) -> Vec<DVec3> {
        self.within(&Hexahedron::of_frustum(&self.frustum.up_to(depth))).0
    }

    /// The depth of the nearest surface in view, and at most that of the focus.
    pub fn nearest_surface(&self, scene: &PreparedScene, viewpoint: &Viewpoint) -> f32 {
        let surfaces = self.bodies.list.len() + usize::from(scene.ground_level.is_some());
        let depths =
            self.points[..self.starts[surfaces]].iter().map(|it| it.as_vec3a().dot(self.frustum.forward));
        depths.fold(viewpoint.focus, f32::min).max(0.0)
    }

    /// The distance to the farthest surface in view. Lit fog gets most of its froxels before that.
    pub fn farthest_surface(&self, scene: &PreparedScene, viewpoint: &Viewpoint) -> f32 {
        let farthest_of =
            |points: &[DVec3]| points.iter().map(|point| point.length()).fold(0.0, f64::max) as f32;
        let count = self.bodies.list.len();
        let mut farthest = farthest_of(&self.points[..self.starts[count]]).max(2.0 * viewpoint.focus);
        if scene.ground_level.is_some() {
            // The ground is infinite, but the shadows on it stay near their casters.
            let of_volumes =
                scene.volumes.iter().map(|it| it.centre.distance(viewpoint.eye) as f32 + it.sides().length());
            let of_bodies = self.bodies.list.iter().map(|body| farthest_of(&body.hull.corners));
            let shadows = 4.0 * of_volumes.chain(of_bodies).fold(0.0, f32::max);
            farthest = farthest
                .max(farthest_of(&self.points[self.starts[count]..self.starts[count + 1]]).min(shadows));
        }
        let deepest = scene.source.backdrop.as_ref().map_or(0.0, |backdrop| backdrop.deepest());
        // Only the device knows how far the caller's surfaces lie.
        let deepest = if scene.external_depth().is_some() { 200.0 * viewpoint.focus } else { deepest };
        farthest.max(deepest * self.frustum.slant())
    }
}

/// The box along `axes` around `points`.
pub fn bounds_along(axes: DMat3, points: &[DVec3]) -> Bounds {
    Bounds::around(points.iter().map(|&point| (axes.transpose() * point).as_vec3()))
}
