//! Culls the copies in an object's grid, in time proportional to the number that are visible.

use glam::{Mat3A, UVec3, Vec3, Vec3A};

use super::volume::{CullVolume, Extent};
use crate::scene::{Bounds, Grid};

pub struct GridSearch<'a> {
    pub volume: &'a CullVolume,
    pub grid: Grid,
    /// The grid's axes.
    pub axes: Mat3A,
    /// The centre of a copy in the middle of the grid.
    pub centre: Vec3A,
    pub extent: Extent,
}

impl GridSearch<'_> {
    /// Calls `found` with each visible copy's offset from the middle and its number, in that order. Stops at the first error.
    pub fn run<E>(&self, found: &mut impl FnMut(Vec3A, u32) -> Result<(), E>) -> Result<(), E> {
        let in_grid = |corner: Vec3| self.axes.transpose() * (corner - Vec3::from(self.centre));
        let around =
            Bounds::around(self.volume.frustum.corners().map(in_grid)).grown(Vec3::splat(self.extent.radius));
        let (mut first, mut end) = (UVec3::ZERO, UVec3::from(self.grid.count));
        for axis in (0..3).filter(|&axis| self.grid.step[axis] != 0.0) {
            let index =
                |place: f32| f64::from(place) / f64::from(self.grid.step[axis]) + f64::from(end[axis]) / 2.0;
            let (a, b) = (index(around.min[axis]), index(around.max[axis]));
            (first[axis], end[axis]) = ((a.min(b) - 1.0) as u32, end[axis].min((a.max(b) + 1.0) as u32));
        }
        if first.cmplt(end).all() { self.search(first, end, found) } else { Ok(()) }
    }

    /// Halves a block of copies until it lies wholly outside or inside.
    fn search<E>(
        &self,
        first: UVec3,
        end: UVec3,
        found: &mut impl FnMut(Vec3A, u32) -> Result<(), E>,
    ) -> Result<(), E> {
        let steps = self.axes * Mat3A::from_diagonal(self.grid.step.into());
        let from_middle = |doubled_index: UVec3| {
            (doubled_index.as_ivec3() + 1 - UVec3::from(self.grid.count).as_ivec3()).as_vec3a() / 2.0
        };
        let centre = self.centre + steps * from_middle(first + end - 1);
        let half_counts = (end - first - 1).as_vec3a() / 2.0;
        let block = self.volume.extent_of_box([0, 1, 2].map(|axis| steps.col(axis) * half_counts[axis]));
        if !self.volume.touches(centre, self.extent.plus(block)) {
            return Ok(());
        }
        let outermost = (0..3).find(|&axis| end[axis] - first[axis] > 1);
        if let Some(axis) =
            outermost.filter(|_| !self.volume.touches(centre, self.extent.plus(block.negated())))
        {
            let (mut first_end, mut second_first) = (end, first);
            first_end[axis] = first[axis].midpoint(end[axis]);
            second_first[axis] = first_end[axis];
            self.search(first, first_end, found)?;
            return self.search(second_first, end, found);
        }
        for x in first.x..end.x {
            for y in first.y..end.y {
                for z in first.z..end.z {
                    let number = (x * self.grid.count[1] + y) * self.grid.count[2] + z;
                    found(steps * from_middle(2 * UVec3::new(x, y, z)), number)?;
                }
            }
        }
        Ok(())
    }
}
