//! Lists the instances that touch a region.

use glam::{Affine3A, Mat3A, Mat4, Vec3A, Vec4};

use super::Inventory;
use super::grid::GridSearch;
use super::region::{Extent, Region};
use crate::scene::{Geometry, Object, limits};
use crate::{Error, Result};

/// When a surface is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lane {
    Opaque,
    /// Next, one after another, with fixed-function blending.
    Ordered,
    /// Last, in any order: exact or weighted.
    Layered,
}

#[derive(Clone, Copy)]
pub(super) struct Sighting {
    /// Twice the kind, plus 1 if it is mirrored. A batch holds one group.
    pub group: u32,
    /// At first the bits of the distance to its centre, which order as the distance does.
    pub key: u32,
    /// Into `Visible::transforms`, so also its place in the scene's order.
    pub index: u32,
}

/// Kept from frame to frame for its memory.
#[derive(Default)]
pub struct Visible {
    /// From a mesh to offsets from the eye.
    pub(super) transforms: Vec<[Vec4; 3]>,
    pub(super) lanes: [Vec<Sighting>; 3],
}

#[inline]
pub fn rows_of(transform: &Affine3A) -> [Vec4; 3] {
    let rows = Mat4::from(*transform).transpose();
    [rows.x_axis, rows.y_axis, rows.z_axis]
}

/// At least the most that `matrix` lengthens any vector, and just that if it has no shear.
#[inline]
fn stretch(matrix: Mat3A) -> f32 {
    let products = (matrix.transpose() * matrix).abs();
    (products.x_axis + products.y_axis + products.z_axis).max_element().sqrt()
}

impl Visible {
    /// `lanes` has an entry for each kind; `None` leaves it out.
    pub fn gather(
        &mut self,
        inventory: &Inventory,
        eye: Vec3A,
        region: &Region,
        lanes: &[Option<Lane>],
    ) -> Result<()> {
        self.transforms.clear();
        self.lanes.iter_mut().for_each(Vec::clear);
        for (object, &first_kind) in inventory.scene.objects.iter().zip(&inventory.first_kinds) {
            let (model, lanes) = (&*object.mesh.0, &lanes[first_kind as usize..]);
            let (scale, position) = (Vec3A::from(object.scale), Vec3A::from(object.position) - eye);
            let stays_put = object.grid.count == [1; 3] && object.orbit == [0.0; 3];
            // However it is turned, it lies in this sphere. Turning it is most of the work.
            if stays_put
                && !region.touches(position, Extent::of_sphere(model.reach * scale.abs().max_element()))
            {
                continue;
            }
            let mut offset_from_model = object.world_from_mesh(inventory.time);
            offset_from_model.translation -= eye;
            if !(stays_put && model.is_centred) {
                self.add_parts(
                    inventory,
                    object,
                    &offset_from_model,
                    region,
                    lanes.iter().copied().zip(first_kind..),
                )?;
            } else if let Some(lane) = lanes[0] {
                let group = 2 * first_kind + scale.is_negative_bitmask().count_ones() % 2;
                self.add(lane, group, &offset_from_model, region.frustum.distance(position))?;
            }
        }
        Ok(())
    }

    /// `kinds` starts with the lane and the kind of the first part.
    #[inline(never)]
    fn add_parts(
        &mut self,
        inventory: &Inventory,
        object: &Object,
        offset_from_model: &Affine3A,
        region: &Region,
        kinds: impl Iterator<Item = (Option<Lane>, u32)>,
    ) -> Result<(), TooMany> {
        for (part, (lane, kind)) in object.mesh.0.parts.iter().zip(kinds) {
            let Some(lane) = lane else { continue };
            for placement in &part.placements {
                let transform = *offset_from_model * *placement;
                let group = 2 * kind + u32::from(transform.matrix3.determinant() < 0.0);
                let centre = transform.transform_point3a(part.geometry.centre.into());
                let extent = Extent::of_sphere(part.geometry.radius * stretch(transform.matrix3));
                if object.grid.count != [1; 3] {
                    let search =
                        grid_search(object, &part.geometry, inventory.time, region, &transform, extent);
                    search.run(&mut |shift| {
                        let copy = Affine3A { translation: transform.translation + shift, ..transform };
                        self.add(lane, group, &copy, region.frustum.distance(centre + shift))
                    })?;
                } else if region.touches(centre, extent) {
                    self.add(lane, group, &transform, region.frustum.distance(centre))?;
                }
            }
        }
        Ok(())
    }

    #[inline]
    fn add(&mut self, lane: Lane, group: u32, transform: &Affine3A, distance: f32) -> Result<(), TooMany> {
        let index = self.transforms.len();
        if index == limits::VISIBLE_INSTANCES {
            return Err(TooMany);
        }
        self.lanes[lane as usize].push(Sighting { group, key: distance.to_bits(), index: index as u32 });
        self.transforms.push(rows_of(transform));
        Ok(())
    }
}

fn grid_search<'a>(
    object: &Object,
    geometry: &Geometry,
    time: f64,
    region: &'a Region,
    transform: &Affine3A,
    sphere: Extent,
) -> GridSearch<'a> {
    // All copies are turned alike, so a close fit is worked out once.
    let half_size = (geometry.bounds.max - geometry.centre).max(geometry.centre - geometry.bounds.min);
    let mut as_box =
        region.extent_of_box([0, 1, 2].map(|axis| transform.matrix3.col(axis) * half_size[axis]));
    as_box.radius = sphere.radius;
    let centre = transform.transform_point3a(geometry.centre.into());
    GridSearch {
        region,
        grid: object.grid,
        axes: object.orbit_at(time),
        centre,
        extent: as_box.within(sphere),
    }
}

/// Smaller than an `Error`, for the innermost loop.
struct TooMany;

impl From<TooMany> for Error {
    fn from(_: TooMany) -> Self {
        let most = limits::VISIBLE_INSTANCES;
        Error::input(format!(
            "more than the limit of {most} instances are in view; lower `grid.count` or `camera.far`, or add fog"
        ))
    }
}
