//! How big a scene is.

use super::{Bounds, Object, Scene, Topology};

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
    /// `None` without triangles. Visits the vertices of all but the inner instances.
    pub fn bounds(&self) -> Option<[[f32; 3]; 2]> {
        let of_object = |object: &Object| {
            let world_from_mesh = object.offset_from_mesh(0.0, glam::DVec3::ZERO);
            let parts = object
                .mesh
                .0
                .parts
                .iter()
                .filter(|part| part.geometry.extras.topology == Topology::Triangles);
            let placed = parts.flat_map(|part| {
                part.placements.iter().map(move |place| (&part.geometry, world_from_mesh * *place))
            });
            let exact = placed.fold(Bounds::EMPTY, |so_far, (geometry, to_world)| {
                if so_far.union(geometry.bounds.transformed(&to_world)) == so_far {
                    return so_far;
                }
                so_far
                    .union(Bounds::around(geometry.corners().map(|corner| to_world.transform_point3(corner))))
            });
            object.spread(exact, 0.0)
        };
        let bounds = self.objects.iter().map(of_object).fold(Bounds::EMPTY, Bounds::union);
        (!bounds.is_empty()).then(|| [bounds.min.into(), bounds.max.into()])
    }

    /// A box that holds everything drawn at `time`, without visiting any vertex.
    pub(crate) fn loose_bounds(&self, time: f64) -> Bounds {
        let of_object = |object: &Object| {
            object.spread(
                object.mesh.0.bounds.transformed(&object.offset_from_mesh(time, glam::DVec3::ZERO)),
                time,
            )
        };
        self.objects.iter().map(of_object).fold(Bounds::EMPTY, Bounds::union)
    }
}
