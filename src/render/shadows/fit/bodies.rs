//! The scene as a short list of boxes, from which shadow maps are fitted.

use std::ops::Range;

use glam::{Affine3A, DMat3, DVec3, Mat3A, Vec3};

use super::hexahedron::{Hexahedron, distance};
use crate::render::frustum::{Frustum, box_along};
use crate::render::snapshot::{PreparedScene, Primitive};
use crate::scene::{Billboard, Bounds, Cull, Geometry};

/// The largest objects get boxes of their own. The rest share a few.
const MAX_SINGLE_OBJECTS: usize = 128;
/// A model gets a box for each of its instances, as long as the list stays within this length.
const MAX_BODIES: usize = 1024;

/// A box around some of the scene's surfaces.
pub struct Body {
    pub hull: Hexahedron,
    /// The primitives inside the box. Empty for a box that many objects share.
    pub primitives: Range<usize>,
    pub is_receiver: bool,
    pub casts_shadows: bool,
    pub tints_light: bool,
    /// A bit for each of the hull's faces that an opaque surface fills, seen from outside.
    pub solid_faces: u8,
    /// A point and a length that stay the same as the camera moves. A map's texel grid is tied to them.
    pub anchor: (DVec3, f64),
}

pub struct Bodies {
    /// Sorted by size, the largest first.
    pub list: Vec<Body>,
    /// For each primitive, whether it is in one of the shared boxes.
    pub is_shared: Vec<bool>,
}

impl Bodies {
    /// Positions are relative to `eye`. Of the shared boxes, only the one around objects in `frustum` is a receiver.
    pub fn new(scene: &PreparedScene, eye: DVec3, frustum: &Frustum) -> Self {
        let view = &Hexahedron::of_frustum(frustum);
        let mut bodies = Self { list: Vec::new(), is_shared: vec![false; scene.primitives.len()] };
        let world_box = |(index, object): (usize, &crate::Object)| {
            let model = scene.poses.of(index).map_or(object.mesh.0.bounds, |posed| posed.pose.bounds);
            (index, box_along(Mat3A::IDENTITY, scene.source, (object, model), scene.time, eye))
        };
        let mut boxes: Vec<_> = scene.source.objects.iter().enumerate().map(world_box).collect();
        boxes.retain(|(_, bounds)| !bounds.is_empty());
        if boxes.len() > MAX_SINGLE_OBJECTS {
            boxes.select_nth_unstable_by(MAX_SINGLE_OBJECTS, |a, b| {
                b.1.longest_side().total_cmp(&a.1.longest_side())
            });
            bodies.add_shared(scene, eye, view, &boxes.split_off(MAX_SINGLE_OBJECTS));
        }
        for (index, bounds) in boxes {
            bodies.add_object(scene, eye, index, bounds);
        }
        for set in scene.sprite_sets.iter().filter(|set| !set.limits.bounds.is_empty()) {
            let (origin, primitive) = (set.origin - eye, set.primitive as usize);
            let hull = Hexahedron::of_box(set.limits.bounds, DMat3::IDENTITY, origin);
            bodies.list.push(Body::new(
                scene,
                hull,
                primitive..primitive + 1,
                (origin, set.limits.radius.into()),
            ));
        }
        if let Some(backdrop) = scene.lit_backdrop() {
            let hull = Hexahedron::of_frustum(&frustum.up_to(1.1 * backdrop.deepest()));
            let anchor = (DVec3::ZERO, hull.diagonal());
            bodies.list.push(Body { casts_shadows: true, ..Body::new(scene, hull, 0..0, anchor) });
        }
        bodies.list.sort_by(|a, b| b.hull.diagonal().total_cmp(&a.hull.diagonal()));
        bodies
    }

    fn add_object(&mut self, scene: &PreparedScene, eye: DVec3, index: usize, world_box: Bounds) {
        let (object, primitives) = (&scene.source.objects[index], primitives_of(scene, index));
        let is_rigid =
            object.animation.is_none() && object.billboard == Billboard::None && object.grid.copies() == 1;
        if !is_rigid || self.list.len() as u64 + object.mesh.0.instances > MAX_BODIES as u64 {
            let hull = Hexahedron::of_box(world_box, DMat3::IDENTITY, DVec3::ZERO);
            return self.list.push(Body::new(scene, hull, primitives, anchor_of(scene, eye, index)));
        }
        let offset_from_model = object.offset_from_mesh(scene.time, eye, scene.source.handedness);
        for (part, primitive) in object.parts().iter().zip(primitives) {
            let solid_faces = solid_faces(&scene.primitives[primitive]);
            for placement in &part.placements {
                let Affine3A { matrix3, translation } = offset_from_model * *placement;
                let hull =
                    Hexahedron::of_box(part.geometry.bounds, matrix3.as_dmat3(), translation.as_dvec3());
                let anchor = (translation.as_dvec3(), hull.diagonal());
                self.list
                    .push(Body { solid_faces, ..Body::new(scene, hull, primitive..primitive + 1, anchor) });
            }
        }
    }

    /// One box for the receivers among these objects, one for the opaque casters and one for the tinting ones.
    fn add_shared(
        &mut self,
        scene: &PreparedScene,
        eye: DVec3,
        view: &Hexahedron,
        objects: &[(usize, Bounds)],
    ) {
        let mut unions = [Bounds::EMPTY; 3];
        for &(index, bounds) in objects {
            let (centre, radius) = (bounds.centre().as_dvec3(), f64::from(bounds.size().length()) / 2.0);
            let primitives = &scene.primitives[primitives_of(scene, index)];
            let roles = [
                view.planes.iter().all(|&plane| distance(plane, centre) <= radius),
                primitives.iter().any(Primitive::casts_shadows),
                primitives.iter().any(Primitive::tints_light),
            ];
            for (union, _) in unions.iter_mut().zip(roles).filter(|(_, has_role)| *has_role) {
                *union = union.union(bounds);
            }
            self.is_shared[primitives_of(scene, index)].fill(true);
        }
        let first = objects.iter().map(|&(index, _)| index).min().unwrap_or_default();
        let boxes = unions.into_iter().enumerate().filter(|(_, bounds)| !bounds.is_empty());
        self.list.extend(boxes.map(|(role, bounds)| Body {
            hull: Hexahedron::of_box(bounds, DMat3::IDENTITY, DVec3::ZERO),
            primitives: 0..0,
            is_receiver: role == 0,
            casts_shadows: role == 1,
            tints_light: role == 2,
            solid_faces: 0,
            anchor: anchor_of(scene, eye, first),
        }));
    }

    /// The view frustum, cut off at any floor or wall that fills it and so occludes the rest.
    pub fn unoccluded(&self, frustum: &Frustum) -> Hexahedron {
        let (whole, rays) = (Hexahedron::of_frustum(frustum), Hexahedron::corner_rays(frustum));
        let cut_at = |hull: &Hexahedron, face: usize| {
            let (plane, mut view) = (hull.planes[face], whole.clone());
            for (index, (origin, direction)) in rays.into_iter().enumerate() {
                let depth = -distance(plane, origin) / plane.truncate().dot(direction);
                let hit = origin + depth * direction;
                let is_on_face =
                    (0..6).all(|side| side / 2 == face / 2 || distance(hull.planes[side], hit) <= 0.0);
                let is_in_range = (f64::from(frustum.near)..f64::from(frustum.far)).contains(&depth);
                (plane.truncate().dot(direction) < 0.0 && is_on_face && is_in_range).then_some(())?;
                // A little further, so that the face itself stays inside.
                view.corners[4 + index] = hit - plane.truncate() * 1e-9 * hull.diagonal();
            }
            view.planes[5] = -plane - glam::DVec4::W * 1e-9 * hull.diagonal();
            Some(view)
        };
        let faces = self.list.iter().flat_map(|body| (0..6).map(move |face| (body, face)));
        let solid = faces.filter(|(body, face)| body.solid_faces >> face & 1 != 0);
        let cuts = solid.filter_map(|(body, face)| cut_at(&body.hull, face));
        cuts.min_by(|a, b| a.diagonal().total_cmp(&b.diagonal())).unwrap_or(whole.clone())
    }
}

impl Body {
    fn new(scene: &PreparedScene, hull: Hexahedron, primitives: Range<usize>, anchor: (DVec3, f64)) -> Self {
        let held = &scene.primitives[primitives.clone()];
        Self {
            hull,
            primitives,
            is_receiver: true,
            casts_shadows: held.iter().any(Primitive::casts_shadows),
            tints_light: held.iter().any(Primitive::tints_light),
            solid_faces: 0,
            anchor,
        }
    }

    /// Whether the body is a closed box. That is convex, so from outside it casts no shadow on itself.
    pub fn is_solid_box(&self) -> bool {
        self.solid_faces == 0b11_1111
    }
}

fn primitives_of(scene: &PreparedScene, object: usize) -> Range<usize> {
    let first = scene.first_primitives[object] as usize;
    first..first + scene.source.objects[object].parts().len()
}

fn anchor_of(scene: &PreparedScene, eye: DVec3, object: usize) -> (DVec3, f64) {
    let object = &scene.source.objects[object];
    let scale =
        if object.matrix.is_some() { Vec3::splat(object.largest_scale()) } else { object.scale.into() };
    (object.place() - eye, (object.mesh.0.bounds.size() * scale).as_dvec3().length())
}

/// Computes [`Body::solid_faces`], for a quad or a box only.
fn solid_faces(primitive: &Primitive) -> u8 {
    const TRIANGLES_OF_A_BOX: usize = 12;
    let (surface, geometry @ Geometry { bounds, .. }) = (&primitive.surface, &*primitive.part.geometry);
    let hides_all_behind = primitive.casts_shadows()
        && primitive.uses_depth_as_usual()
        && (surface.alpha_cutoff, surface.depth_bias) == (None, 0.0)
        && surface.cull != Cull::Front;
    if !hides_all_behind || geometry.triangles() > TRIANGLES_OF_A_BOX {
        return 0;
    }
    let (corners, size): (Vec<_>, _) = (geometry.corners().collect(), bounds.size());
    let is_filled = |face: &usize| {
        let (n, outward) = (face / 2, if face % 2 == 1 { 1.0 } else { -1.0 });
        let level = if outward > 0.0 { bounds.max[n] } else { bounds.min[n] };
        let on_face =
            corners.as_chunks().0.iter().filter(|triangle| triangle.iter().all(|it: &Vec3| it[n] == level));
        let area: f32 = on_face.map(|&[a, b, c]| outward * (b - a).cross(c - a)[n] / 2.0).sum();
        let area = if surface.cull == Cull::None { area.abs() } else { area };
        (area / (size[(n + 1) % 3] * size[(n + 2) % 3]) - 1.0).abs() < 1e-4
    };
    (0..6).filter(is_filled).fold(0, |bits, face| bits | 1 << face)
}
