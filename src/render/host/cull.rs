//! Finds the instances that touch a region.

use std::ops::Range;

use glam::{Affine3A, Mat3A, Vec3A};

use super::Inventory;
use super::grid::GridSearch;
use super::region::{Extent, Region};
use crate::scene::{Geometry, Object};

/// When a surface is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lane {
    Opaque,
    /// Next, one after another, with fixed-function blending.
    Ordered,
    /// Last, in any order: exact or weighted.
    Layered,
}

pub struct Cull<'a> {
    pub inventory: &'a Inventory<'a>,
    pub eye: Vec3A,
    pub region: &'a Region,
    /// For each kind. `None` leaves it out.
    pub lanes: &'a [Option<Lane>],
}

pub(super) struct Found {
    pub lane: Lane,
    pub kind: u32,
    pub mirrored: bool,
    pub offset_from_mesh: Affine3A,
    /// To its centre.
    pub distance: f32,
}

impl Cull<'_> {
    /// Calls `found` for the instances of some of the objects, in the scene's order, until it fails.
    pub(super) fn run<E>(
        &self,
        objects: Range<usize>,
        mut found: impl FnMut(Found) -> Result<(), E>,
    ) -> Result<(), E> {
        let first_kinds = &self.inventory.first_kinds[objects.clone()];
        for (object, &kind) in self.inventory.scene.objects[objects].iter().zip(first_kinds) {
            let (model, scale) = (&*object.mesh.0, Vec3A::from(object.scale));
            let position = Vec3A::from(object.position) - self.eye;
            let stays_put = object.grid.count == [1; 3] && object.orbit == [0.0; 3];
            // However it is turned, it lies in this sphere. Turning it is most of the work.
            let sphere = Extent::of_sphere(model.reach * scale.abs().max_element());
            if stays_put && !self.region.touches(position, sphere) {
                continue;
            }
            let mut offset_from_model = object.world_from_mesh(self.inventory.time);
            offset_from_model.translation -= self.eye;
            if !(stays_put && model.is_centred) {
                self.run_on_parts(object, kind, &offset_from_model, &mut found)?;
            } else if let Some(lane) = self.lanes[kind as usize] {
                let (mirrored, distance) = (
                    scale.is_negative_bitmask().count_ones() % 2 == 1,
                    self.region.frustum.distance(position),
                );
                found(Found { lane, kind, mirrored, offset_from_mesh: offset_from_model, distance })?;
            }
        }
        Ok(())
    }

    #[inline(never)]
    fn run_on_parts<E>(
        &self,
        object: &Object,
        first_kind: u32,
        offset_from_model: &Affine3A,
        found: &mut impl FnMut(Found) -> Result<(), E>,
    ) -> Result<(), E> {
        for (part, kind) in object.mesh.0.parts.iter().zip(first_kind..) {
            let Some(lane) = self.lanes[kind as usize] else { continue };
            for placement in &part.placements {
                let transform = *offset_from_model * *placement;
                let mirrored = transform.matrix3.determinant() < 0.0;
                let centre = transform.transform_point3a(part.geometry.centre.into());
                let sphere = Extent::of_sphere(part.geometry.radius * stretch(transform.matrix3));
                let mut copy_found = |shift: Vec3A| {
                    let offset_from_mesh =
                        Affine3A { translation: transform.translation + shift, ..transform };
                    let distance = self.region.frustum.distance(centre + shift);
                    found(Found { lane, kind, mirrored, offset_from_mesh, distance })
                };
                if object.grid.count != [1; 3] {
                    // All copies are turned alike, so a close fit is worked out once.
                    let extent = self.close_fit(&part.geometry, transform.matrix3, sphere);
                    let (grid, axes) = (object.grid, object.orbit_at(self.inventory.time));
                    GridSearch { region: self.region, grid, axes, centre, extent }.run(&mut copy_found)?;
                } else if self.region.touches(centre, sphere) {
                    copy_found(Vec3A::ZERO)?;
                }
            }
        }
        Ok(())
    }

    fn close_fit(&self, geometry: &Geometry, turn: Mat3A, sphere: Extent) -> Extent {
        let half_size = (geometry.bounds.max - geometry.centre).max(geometry.centre - geometry.bounds.min);
        let mut as_box = self.region.extent_of_box([0, 1, 2].map(|axis| turn.col(axis) * half_size[axis]));
        as_box.radius = sphere.radius;
        as_box.within(sphere)
    }
}

/// At least the most that `matrix` lengthens any vector, and just that if it has no shear.
#[inline]
fn stretch(matrix: Mat3A) -> f32 {
    let products = (matrix.transpose() * matrix).abs();
    (products.x_axis + products.y_axis + products.z_axis).max_element().sqrt()
}
