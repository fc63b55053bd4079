//! Finds the instances that touch a volume.

use std::ops::Range;

use glam::{Affine3A, Mat3A, Vec3, Vec3A, Vec4};

use super::grid::GridSearch;
use super::volume::{CullVolume, Extent};
use crate::render::frustum::Viewpoint;
use crate::render::snapshot::{PreparedScene, RenderPhase};
use crate::scene::matrix::largest_stretch;
use crate::scene::{Bounds, Geometry, Object};

/// Frustum culling, of each part of each copy of each object.
pub struct Culler<'a> {
    pub scene: &'a PreparedScene<'a>,
    /// The camera's viewpoint, even when `volume` belongs to a light.
    pub viewpoint: &'a Viewpoint,
    pub volume: &'a CullVolume,
    /// The render phase of each primitive. `None` skips the primitive.
    pub phases: &'a [Option<RenderPhase>],
}

pub(super) struct VisibleInstance {
    pub phase: RenderPhase,
    pub primitive: u32,
    /// The winding is flipped, by the transform or by the view but not by both.
    pub mirrored: bool,
    pub offset_from_mesh: Affine3A,
    pub tint: Vec4,
    /// See [`Instance`](crate::render::resources::Instance).
    pub pose_start: u32,
    /// Its place among the copies of its object's grid.
    pub copy: u32,
    /// The distance to the instance's centre.
    pub distance: f32,
}

impl VisibleInstance {
    /// An instance with no pose, whose distance is filled in later.
    #[inline]
    fn new(
        (phase, primitive): (RenderPhase, u32),
        offset_from_mesh: Affine3A,
        view_mirrors: bool,
        tint: Vec4,
    ) -> Self {
        let mirrored = (offset_from_mesh.matrix3.determinant() < 0.0) != view_mirrors;
        Self { phase, primitive, mirrored, offset_from_mesh, tint, pose_start: 0, copy: 0, distance: 0.0 }
    }
}

impl Culler<'_> {
    /// Calls `found` for each visible instance of `objects`, in the scene's order. Stops at the first error.
    pub(super) fn run<E>(
        &self,
        objects: Range<usize>,
        mut found: impl FnMut(VisibleInstance) -> Result<(), E>,
    ) -> Result<(), E> {
        let first_primitives = &self.scene.first_primitives[objects.clone()];
        let (Viewpoint { eye, pose, .. }, handedness) = (self.viewpoint, self.scene.source.handedness);
        let view_mirrors = self.volume.frustum.is_mirrored();
        for ((object, &primitive), index) in
            self.scene.source.objects[objects.clone()].iter().zip(first_primitives).zip(objects)
        {
            if object.animation.is_some() {
                self.run_on_pose(object, index, primitive, view_mirrors, &mut found)?;
                continue;
            }
            let model = &*object.mesh.0;
            let position = (object.place() - eye).as_vec3a();
            let stays_put = object.grid.count == [1; 3] && object.orbit == [0.0; 3];
            // This sphere bounds the object in any orientation, so it can be tested before the costly rotation.
            let sphere = Extent::of_sphere(model.reach * object.largest_scale());
            if stays_put && !self.volume.touches(position, sphere) {
                continue;
            }
            let offset_from_model = object.offset_in_view(pose, self.scene.time, *eye, handedness);
            let tint = object.tint.resolve(self.scene.source.color_space);
            if !(stays_put && model.is_centred) {
                self.run_on_parts(object, primitive, &offset_from_model, view_mirrors, tint, &mut found)?;
            } else if let Some(phase) = self.phases[primitive as usize] {
                let (mirrored, distance) =
                    (object.mirrors(handedness) != view_mirrors, self.volume.frustum.distance(position));
                found(VisibleInstance {
                    phase,
                    primitive,
                    mirrored,
                    offset_from_mesh: offset_from_model,
                    tint,
                    pose_start: 0,
                    copy: 0,
                    distance,
                })?;
            }
        }
        Ok(())
    }

    #[inline(never)]
    fn run_on_parts<E>(
        &self,
        object: &Object,
        first_primitive: u32,
        offset_from_model: &Affine3A,
        view_mirrors: bool,
        tint: Vec4,
        found: &mut impl FnMut(VisibleInstance) -> Result<(), E>,
    ) -> Result<(), E> {
        for (part, primitive) in object.mesh.0.parts.iter().zip(first_primitive..) {
            let Some(phase) = self.phases[primitive as usize] else { continue };
            let Geometry { bounds, centre, radius, .. } = *part.geometry;
            for placement in &part.placements {
                let offset_from_mesh = *offset_from_model * *placement;
                let instance = VisibleInstance::new((phase, primitive), offset_from_mesh, view_mirrors, tint);
                self.run_on_copies(object, instance, MeshBounds { bounds, centre, radius }, found)?;
            }
        }
        Ok(())
    }

    #[inline(never)]
    fn run_on_pose<E>(
        &self,
        object: &Object,
        index: usize,
        first_primitive: u32,
        view_mirrors: bool,
        found: &mut impl FnMut(VisibleInstance) -> Result<(), E>,
    ) -> Result<(), E> {
        let Some((posed, clip)) = self.scene.poses.of(index).zip(object.clip()) else { return Ok(()) };
        let (Viewpoint { eye, pose: view, .. }, source) = (self.viewpoint, self.scene.source);
        let offset_from_model = object.offset_in_view(view, self.scene.time, *eye, source.handedness);
        let tint = object.tint.resolve(source.color_space);
        for (((part, _), placed), &pose_start) in
            clip.parts_by_placement().zip(&posed.pose.placed).zip(&posed.starts)
        {
            let primitive = first_primitive + part as u32;
            let Some(phase) = self.phases[primitive as usize] else { continue };
            let (offset_from_mesh, bounds) = (offset_from_model * placed.model_from_mesh, placed.bounds);
            let rigid = VisibleInstance::new((phase, primitive), offset_from_mesh, view_mirrors, tint);
            let instance =
                VisibleInstance { pose_start, mirrored: rigid.mirrored != placed.is_turned_over, ..rigid };
            self.run_on_copies(
                object,
                instance,
                MeshBounds { bounds, centre: bounds.centre(), radius: bounds.size().length() / 2.0 },
                found,
            )?;
        }
        Ok(())
    }

    /// Calls `found` for each copy of `middle` in the object's grid that intersects the volume.
    #[inline]
    fn run_on_copies<E>(
        &self,
        object: &Object,
        middle: VisibleInstance,
        mesh_bounds: MeshBounds,
        found: &mut impl FnMut(VisibleInstance) -> Result<(), E>,
    ) -> Result<(), E> {
        let transform = middle.offset_from_mesh;
        let centre = transform.transform_point3a(mesh_bounds.centre.into());
        let sphere = Extent::of_sphere(mesh_bounds.radius * largest_stretch(transform.matrix3));
        let mut copy_found = |shift: Vec3A, copy: u32| {
            let offset_from_mesh = Affine3A { translation: transform.translation + shift, ..transform };
            found(VisibleInstance {
                offset_from_mesh,
                copy,
                distance: self.volume.frustum.distance(centre + shift),
                ..middle
            })
        };
        if object.grid.count != [1; 3] {
            // All copies have the same orientation, so tight bounds are computed once.
            let extent = self.tight_extent(&mesh_bounds, transform.matrix3, sphere);
            let (grid, axes) = (object.grid, object.orbit_at(self.scene.time));
            GridSearch { volume: self.volume, grid, axes, centre, extent }.run(&mut copy_found)
        } else if self.volume.touches(centre, sphere) {
            copy_found(Vec3A::ZERO, 0)
        } else {
            Ok(())
        }
    }

    fn tight_extent(
        &self,
        &MeshBounds { bounds, centre, .. }: &MeshBounds,
        linear: Mat3A,
        sphere: Extent,
    ) -> Extent {
        let half_size = (bounds.max - centre).max(centre - bounds.min);
        let mut as_box = self.volume.extent_of_box([0, 1, 2].map(|axis| linear.col(axis) * half_size[axis]));
        as_box.radius = sphere.radius;
        as_box.within(sphere)
    }
}

/// A mesh's bounding box and bounding sphere.
struct MeshBounds {
    bounds: Bounds,
    centre: Vec3,
    radius: f32,
}
