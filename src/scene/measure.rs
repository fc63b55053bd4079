//! How big a scene is, and the camera that sees all of it.

use glam::Vec3;

use super::{Bounds, Camera, Object, Scene, Topology};

/// Toward the eye of the default view: to the right of the front, and a little above.
const THREE_QUARTER_VIEW: Vec3 = Vec3::new(0.52, 0.4, 0.75);

impl Scene {
    /// The number of triangles, every copy and instance counted.
    pub fn triangles(&self) -> u64 {
        let of_object = |object: &Object| {
            let parts = object.mesh.0.parts.iter();
            let of_copy: u64 =
                parts.map(|part| part.geometry.triangles() as u64 * part.placements.len() as u64).sum();
            of_copy.saturating_mul(object.grid.copies())
        };
        self.objects.iter().map(of_object).fold(0, u64::saturating_add)
    }

    /// The least and greatest coordinates of the triangles' vertices in the world at time 0, or
    /// `None` without triangles. Visits every vertex.
    pub fn bounds(&self) -> Option<[[f32; 3]; 2]> {
        let of_object = |object: &Object| {
            let world_from_mesh = object.world_from_mesh(0.0);
            let parts = object
                .mesh
                .0
                .parts
                .iter()
                .filter(|part| part.geometry.extras.topology == Topology::Triangles);
            let placed = parts.flat_map(|part| {
                part.placements.iter().map(move |place| (&part.geometry, world_from_mesh * *place))
            });
            let boxes = placed.map(|(geometry, to_world)| {
                Bounds::around(geometry.corners().map(|corner| to_world.transform_point3(corner)))
            });
            object.spread(boxes.fold(Bounds::EMPTY, Bounds::union), 0.0)
        };
        let bounds = self.objects.iter().map(of_object).fold(Bounds::EMPTY, Bounds::union);
        (!bounds.is_empty()).then(|| [bounds.min.into(), bounds.max.into()])
    }

    /// A box that holds everything drawn at `time`, without visiting any vertex.
    pub(crate) fn loose_bounds(&self, time: f64) -> Bounds {
        let of_object = |object: &Object| {
            object.spread(object.mesh.0.bounds.transformed(&object.world_from_mesh(time)), time)
        };
        self.objects.iter().map(of_object).fold(Bounds::EMPTY, Bounds::union)
    }

    /// The camera that a scene without one gets, in a picture `aspect` times as wide as high.
    pub fn framing_camera(&self, aspect: f32) -> Camera {
        self.framed_with(&Camera::default(), aspect)
    }

    /// The default view through the field of view, projection and orbit of `lens`.
    pub(crate) fn framed_with(&self, lens: &Camera, aspect: f32) -> Camera {
        let unit_box = Bounds { min: Vec3::splat(-0.5), max: Vec3::splat(0.5) };
        let volumes = self.fog_volumes.iter().map(|volume| unit_box.transformed(&volume.world_from_volume()));
        let objects = self.loose_bounds(0.0);
        let bounds = if objects.is_empty() { volumes.fold(Bounds::EMPTY, Bounds::union) } else { objects };
        lens.framing(bounds, THREE_QUARTER_VIEW, aspect)
    }
}
