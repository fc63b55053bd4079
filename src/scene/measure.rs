//! How big a scene is.

use glam::{Affine3A, DVec3, Vec3};
use rayon::prelude::*;

use super::precise::{digits, is_far_out, shortest};
use super::{Bounds, Capture, Object, Part, Scene, Topology};

impl Scene {
    /// The number of the objects' triangles, every copy and instance counted.
    pub fn triangles(&self) -> u64 {
        let of_object = |object: &Object| {
            let parts = object.mesh.0.parts.iter();
            let of_copy: u64 =
                parts.map(|part| part.geometry.triangles() as u64 * part.placements.len() as u64).sum();
            of_copy.saturating_mul(object.grid.copies())
        };
        self.objects.iter().map(of_object).fold(0, u64::saturating_add)
    }

    /// The number of the objects' Gaussian splats, every copy and instance counted.
    pub fn splats(&self) -> u64 {
        let of_object = |object: &Object| {
            let of_copy: u64 = object.captures().map(|(capture, _)| capture.count() as u64).sum();
            of_copy.saturating_mul(object.grid.copies())
        };
        self.objects.iter().map(of_object).fold(0, u64::saturating_add)
    }

    /// The least and greatest coordinates of the triangles' vertices and the splats' centres in the world at time 0, or
    /// `None` without any. Visits the vertices of all but the inner instances. Sprites
    /// do not count, and billboards count unturned.
    pub fn bounds(&self) -> Option<[[f32; 3]; 2]> {
        self.precise_bounds().map(|corners| corners.map(|corner| corner.map(|at| at as f32)))
    }

    /// As [`bounds`](Self::bounds), with all the digits of what lies far from the origin, such as a
    /// model in survey coordinates.
    pub fn precise_bounds(&self) -> Option<[[f64; 3]; 2]> {
        self.bounds_at(0.0)
    }

    /// As [`precise_bounds`](Self::precise_bounds), with the turns, the poses and the tracks' values of `time`.
    pub fn bounds_at(&self, time: f64) -> Option<[[f64; 3]; 2]> {
        let moment = self.at(time);
        self.measured(&moment.as_deref().unwrap_or(self).objects, time, |object, offset_from_mesh| {
            match object.clip() {
                Some(clip) => {
                    let pose = clip.pose(object.time_in(clip, time));
                    let placed = clip
                        .parts_by_placement()
                        .zip(&pose.placed)
                        .filter(|((_, part), _)| part.geometry.triangles() > 0);
                    let exact = placed.map(|((_, Part { geometry, .. }), placed)| {
                        let to_offset = offset_from_mesh * placed.model_from_mesh;
                        let corners = geometry
                            .vertices
                            .indices
                            .iter()
                            .map(|&index| pose.vertex(geometry, placed, index as usize));
                        Bounds::around(corners.map(|corner| to_offset.transform_point3(corner)))
                    });
                    exact.fold(Bounds::EMPTY, Bounds::union)
                }
                None => object.captures().fold(
                    object.bounds_of_triangles(offset_from_mesh),
                    |bounds, (capture, place)| {
                        let to_offset = offset_from_mesh * *place;
                        let centres = capture
                            .spheres()
                            .map(|(centre, _)| Bounds::around([to_offset.transform_point3(centre)]));
                        bounds.union(centres.reduce(|| Bounds::EMPTY, Bounds::union))
                    },
                ),
            }
        })
    }

    /// The height of the objects' lowest point along the up axis, at time 0, in any pose of an animation, or anywhere on a track.
    pub(crate) fn floor(&self) -> Option<f64> {
        let Some(all) = self.envelope() else { return self.floor_of(&self.objects) };
        // Most copies of a tracked object need no visit to their vertices, because even their box is too high.
        let below = |object: &Object| {
            let placed = object.offset_from_mesh(0.0, object.place(), self.handedness);
            let Bounds { min, max } = object.spread(object.lasting_bounds().transformed(&placed), 0.0);
            let [a, b] =
                [min, max].map(|corner| self.up_axis().height_of(object.place() + corner.as_dvec3()));
            a.min(b) + 1e-6 * (a - b).abs()
        };
        let mut objects = Vec::from_iter(all.objects.iter().map(|object| (below(object), object)));
        objects.sort_by(|(a, _), (b, _)| a.total_cmp(b));
        objects.into_iter().fold(None, |floor, (below, object)| match floor {
            Some(floor) if floor <= below => Some(floor),
            _ => self.floor_of(std::slice::from_ref(object)).into_iter().chain(floor).reduce(f64::min),
        })
    }

    fn floor_of(&self, objects: &[Object]) -> Option<f64> {
        let bounds = self.measured(objects, 0.0, |object, offset_from_mesh| match object.clip() {
            Some(clip) => clip
                .room()
                .boxes
                .iter()
                .map(|it| it.transformed(&offset_from_mesh))
                .fold(Bounds::EMPTY, Bounds::union),
            None => object.captures().fold(
                object.bounds_of_triangles(offset_from_mesh),
                |bounds, (capture, place)| {
                    bounds.union(capture.core.transformed(&(offset_from_mesh * *place)))
                },
            ),
        });
        bounds.map(|corners| corners.map(|corner| self.up_axis().height_of(corner))).map(|[a, b]| a.min(b))
    }

    /// The bounds of `objects`. `measure` gives those of one copy of an object, under a transform.
    fn measured(
        &self,
        objects: &[Object],
        time: f64,
        measure: impl Fn(&Object, Affine3A) -> Bounds,
    ) -> Option<[[f64; 3]; 2]> {
        let (mut min, mut max) = (DVec3::INFINITY, DVec3::NEG_INFINITY);
        let (mut any_far_out, mut largest) = (false, 0.0_f32);
        for object in objects {
            let loose = object.mesh.0.bounds.transformed(&object.offset_from_mesh(
                time,
                DVec3::ZERO,
                self.handedness,
            ));
            let centre = loose.centre().as_dvec3();
            let has_more_digits = object.mesh.0.anchor != DVec3::ZERO
                || object.place() != Vec3::from(object.position).as_dvec3();
            let is_far = has_more_digits || is_far_out(centre, loose.longest_side());
            let origin = if is_far { centre } else { DVec3::ZERO };
            let bounds =
                object.spread(measure(object, object.offset_from_mesh(time, origin, self.handedness)), time);
            if !bounds.is_empty() {
                min = min.min(origin + bounds.min.as_dvec3());
                max = max.max(origin + bounds.max.as_dvec3());
                any_far_out |= is_far;
                largest = largest.max(bounds.min.abs().max(bounds.max.abs()).max_element());
            }
        }
        let tidy = |at: f64| if any_far_out { digits(at, largest) } else { shortest(at as f32) };
        min.cmple(max).all().then(|| [min, max].map(|corner| corner.to_array().map(tidy)))
    }
}

impl Object {
    /// Each placement of each capture in its model.
    fn captures(&self) -> impl Iterator<Item = (&Capture, &Affine3A)> {
        let captures =
            self.mesh.0.parts.iter().filter_map(|part| Some((&**part.capture()?, &part.placements)));
        captures.flat_map(|(capture, places)| places.iter().map(move |place| (capture, place)))
    }

    /// The exact bounds of the object's triangles in its default pose.
    fn bounds_of_triangles(&self, offset_from_mesh: Affine3A) -> Bounds {
        let parts =
            self.mesh.0.parts.iter().filter(|part| part.geometry.attributes.topology == Topology::Triangles);
        let placed = parts.flat_map(|part| {
            part.placements.iter().map(move |place| (&part.geometry, offset_from_mesh * *place))
        });
        placed.fold(Bounds::EMPTY, |so_far, (geometry, to_offset)| {
            if so_far.union(geometry.bounds.transformed(&to_offset)) == so_far {
                return so_far;
            }
            so_far.union(Bounds::around(geometry.corners().map(|corner| to_offset.transform_point3(corner))))
        })
    }
}
