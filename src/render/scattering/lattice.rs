//! A rectilinear grid along the world's axes, whose cells are small where the light changes fast.

use std::ops::Range;

use glam::{DVec3, USizeVec3, Vec3};

use crate::scene::Bounds;

/// How one axis is divided.
#[derive(Clone, PartialEq)]
pub struct Division {
    /// Places along the axis, each with the number of cells before it. The cells between two knots are of one size.
    pub knots: Vec<(f32, usize)>,
    pub centres: Vec<f32>,
    pub widths: Vec<f32>,
}

impl Division {
    pub fn new(knots: Vec<(f32, usize)>) -> Self {
        let cells = knots.array_windows().flat_map(|&[(start, first), (end, after)]| {
            let width = (end - start) / (after - first) as f32;
            (0..after - first).map(move |cell| (start + (cell as f32 + 0.5) * width, width))
        });
        let (centres, widths) = cells.unzip();
        Self { knots, centres, widths }
    }

    /// The number of cells that end at or before `place`, which is the index of its own cell.
    pub fn cells_before(&self, place: f32) -> usize {
        let after = self.centres.partition_point(|&centre| centre < place);
        after - usize::from(after > 0 && place < self.centres[after - 1] + 0.5 * self.widths[after - 1])
    }
}

#[derive(Clone, PartialEq)]
pub struct Lattice {
    /// The world-space point from which all its places count.
    pub origin: DVec3,
    pub axes: [Division; 3],
}

impl Lattice {
    pub fn size(&self) -> USizeVec3 {
        self.axes.each_ref().map(|axis| axis.centres.len()).into()
    }

    pub fn count(&self) -> usize {
        self.size().element_product()
    }

    /// How far the index of a cell is from that of its neighbour along each axis.
    pub fn strides(&self) -> USizeVec3 {
        let size = self.size();
        USizeVec3::new(1, size.x, size.x * size.y)
    }

    pub fn cell(&self, index: usize) -> USizeVec3 {
        index / self.strides() % self.size()
    }

    #[inline]
    pub fn centre(&self, cell: USizeVec3) -> Vec3 {
        Vec3::new(self.axes[0].centres[cell.x], self.axes[1].centres[cell.y], self.axes[2].centres[cell.z])
    }

    #[inline]
    pub fn widths(&self, cell: USizeVec3) -> Vec3 {
        Vec3::new(self.axes[0].widths[cell.x], self.axes[1].widths[cell.y], self.axes[2].widths[cell.z])
    }

    pub fn bounds(&self, cell: USizeVec3) -> Bounds {
        let (centre, half) = (self.centre(cell), 0.5 * self.widths(cell));
        Bounds { min: centre - half, max: centre + half }
    }

    /// The cell that holds `place`, or the nearest one.
    pub fn cell_at(&self, place: Vec3) -> USizeVec3 {
        USizeVec3::from([0, 1, 2].map(|axis| self.axes[axis].cells_before(place[axis]))).min(self.size() - 1)
    }

    /// The cells along `axis` whose centres lie from `start` to `end`.
    pub fn centres_within(&self, axis: usize, start: f32, end: f32) -> Range<usize> {
        let centres = &self.axes[axis].centres;
        centres.partition_point(|&centre| centre < start)..centres.partition_point(|&centre| centre <= end)
    }
}

/// The centres of the parts of a box that is cut into so many along each axis.
pub fn points_in(bounds: Bounds, counts: USizeVec3) -> impl Iterator<Item = Vec3> {
    let step = bounds.size() / counts.as_vec3();
    let parts = (0..counts.z).flat_map(move |z| {
        (0..counts.y).flat_map(move |y| (0..counts.x).map(move |x| USizeVec3::new(x, y, z)))
    });
    parts.map(move |part| bounds.min + (part.as_vec3() + 0.5) * step)
}
