//! Finds the instances that touch a volume.

use std::ops::Range;

use glam::{Affine3A, DVec3, Mat3A, Vec3A, Vec4};

use super::Viewpoint;
use super::grid::GridSearch;
use super::volume::{CullVolume, Extent};
use crate::render::prepare::PreparedScene;
use crate::render::prepare::primitive::RenderPhase;
use crate::scene::{Bounds, Geometry, Object, Scene};

/// Frustum culling, of each part of each copy of each object.
pub struct Culler<'a> {
    pub scene: &'a PreparedScene<'a>,
    /// The camera's, even where `volume` is a light's.
    pub viewpoint: &'a Viewpoint,
    pub volume: &'a CullVolume,
    /// For each primitive. `None` leaves it out.
    pub phases: &'a [Option<RenderPhase>],
}

pub(super) struct VisibleInstance {
    pub phase: RenderPhase,
    pub primitive: u32,
    /// By its transform or by the view, but not by both.
    pub mirrored: bool,
    pub offset_from_mesh: Affine3A,
    pub tint: Vec4,
    /// To its centre.
    pub distance: f32,
}

impl Culler<'_> {
    /// Calls `found` for the instances of some of the objects, in the scene's order, until it fails.
    pub(super) fn run<E>(
        &self,
        objects: Range<usize>,
        mut found: impl FnMut(VisibleInstance) -> Result<(), E>,
    ) -> Result<(), E> {
        let first_primitives = &self.scene.first_primitives[objects.clone()];
        let (Viewpoint { eye, pose, .. }, handedness) = (self.viewpoint, self.scene.source.handedness);
        let view_mirrors = self.volume.frustum.is_mirrored();
        for (object, &primitive) in self.scene.source.objects[objects].iter().zip(first_primitives) {
            let (model, scale) = (&*object.mesh.0, Vec3A::from(object.scale_in(handedness)));
            let position = (object.place() - eye).as_vec3a();
            let stays_put = object.grid.count == [1; 3] && object.orbit == [0.0; 3];
            // However it is turned, it lies in this sphere. Turning it is most of the work.
            let sphere = Extent::of_sphere(model.reach * scale.abs().max_element());
            if stays_put && !self.volume.touches(position, sphere) {
                continue;
            }
            let offset_from_model = object.offset_in_view(pose, self.scene.time, *eye, handedness);
            let tint = object.tint.resolve(self.scene.source.color_space);
            if !(stays_put && model.is_centred) {
                self.run_on_parts(object, primitive, &offset_from_model, view_mirrors, tint, &mut found)?;
            } else if let Some(phase) = self.phases[primitive as usize] {
                let (mirrored, distance) = (
                    (scale.is_negative_bitmask().count_ones() % 2 == 1) != view_mirrors,
                    self.volume.frustum.distance(position),
                );
                found(VisibleInstance {
                    phase,
                    primitive,
                    mirrored,
                    offset_from_mesh: offset_from_model,
                    tint,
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
            for placement in &part.placements {
                let transform = *offset_from_model * *placement;
                let mirrored = (transform.matrix3.determinant() < 0.0) != view_mirrors;
                let centre = transform.transform_point3a(part.geometry.centre.into());
                let sphere = Extent::of_sphere(part.geometry.radius * stretch(transform.matrix3));
                let mut copy_found = |shift: Vec3A| {
                    let offset_from_mesh =
                        Affine3A { translation: transform.translation + shift, ..transform };
                    let distance = self.volume.frustum.distance(centre + shift);
                    found(VisibleInstance { phase, primitive, mirrored, offset_from_mesh, tint, distance })
                };
                if object.grid.count != [1; 3] {
                    // All copies are turned alike, so a close fit is worked out once.
                    let extent = self.close_fit(&part.geometry, transform.matrix3, sphere);
                    let (grid, axes) = (object.grid, object.orbit_at(self.scene.time));
                    GridSearch { volume: self.volume, grid, axes, centre, extent }.run(&mut copy_found)?;
                } else if self.volume.touches(centre, sphere) {
                    copy_found(Vec3A::ZERO)?;
                }
            }
        }
        Ok(())
    }

    fn close_fit(&self, geometry: &Geometry, turn: Mat3A, sphere: Extent) -> Extent {
        let half_size = (geometry.bounds.max - geometry.centre).max(geometry.centre - geometry.bounds.min);
        let mut as_box = self.volume.extent_of_box([0, 1, 2].map(|axis| turn.col(axis) * half_size[axis]));
        as_box.radius = sphere.radius;
        as_box.within(sphere)
    }
}

/// The box around all of an object's copies, as offsets from `origin` along `axes`.
pub fn box_along(axes: Mat3A, scene: &Scene, object: &Object, time: f64, origin: DVec3) -> Bounds {
    if object.grid.copies() == 0 {
        return Bounds::EMPTY;
    }
    let local_from_offset = Affine3A { matrix3: axes.transpose(), translation: Vec3A::ZERO };
    let middle = object.room_for(
        object.mesh.0.bounds,
        &(local_from_offset * object.offset_from_mesh(time, origin, scene.handedness)),
    );
    if object.grid.copies() == 1 {
        return middle;
    }
    middle.grown((local_from_offset.matrix3 * object.orbit_at(time)).abs() * object.grid.half_span().abs())
}

/// The box along `axes` around one that holds sprites.
pub fn box_of_sprites_along(axes: Mat3A, bounds: Bounds) -> Bounds {
    bounds.transformed(&Affine3A { matrix3: axes.transpose(), translation: Vec3A::ZERO })
}

/// At least the most that `matrix` lengthens any vector, and just that if it has no shear.
#[inline]
fn stretch(matrix: Mat3A) -> f32 {
    let products = (matrix.transpose() * matrix).abs();
    (products.x_axis + products.y_axis + products.z_axis).max_element().sqrt()
}
