//! One transport sweep: follows the light that every cell sends out, in 32 directions, until it next meets a medium.

use glam::{USizeVec3, Vec3, Vec3A, Vec4};
use rayon::prelude::*;

use super::lattice::Lattice;
use super::media::Coefficients;
use super::walls::Walls;

/// For each channel, the mean of the radiance over all directions, and the mean of the radiance times its direction.
pub type Moments = [Vec4; 3];

/// For each channel, the radiance in the four directions of one octant, which are worked on side by side.
pub type Radiances = [Vec4; 3];

pub const OCTANTS: usize = 8;
pub const DIRECTIONS: usize = 4 * OCTANTS;

/// The directions of an octant: one near each axis, and the diagonal. With this `SMALL`, their mean cosine to any axis is one
/// half, so a surface reflects exactly what reaches it. Bit i of `octant` is set if they travel backward along axis i.
pub fn directions(octant: usize) -> [Vec3; 4] {
    const SMALL: f32 = 0.241_385;
    let signs = Vec3::from([1, 2, 4].map(|bit| if octant & bit == 0 { 1.0 } else { -1.0 }));
    let [x, y, z] = Vec3::AXES.map(|axis| SMALL + axis * ((1.0 - 2.0 * SMALL * SMALL).sqrt() - SMALL));
    [x, y, z, Vec3::ONE.normalize()].map(|direction| direction * signs)
}

/// The weighted diamond difference scheme: light leaves a cell with its mean radiance, plus this fraction of the amount by
/// which that exceeds what came in. `share` is the part of the cell's losses that flow out along the axis. The weight follows
/// that of an exponential profile, so the scheme is sharp where cells are thin, and does not ring where they are thick.
#[inline]
pub fn extrapolation(share: Vec4) -> Vec4 {
    share * (2.0 - share).min(1.0 + 3.0 * share)
}

pub struct Sweep<'a> {
    pub lattice: &'a Lattice,
    pub cells: &'a [Coefficients],
    pub walls: &'a Walls,
    /// The source function in each cell. In the direction d it is the first moment plus the dot product of d with the others.
    pub sources: &'a [Moments],
    /// The radiance that leaves each wall.
    pub from_walls: &'a [Vec3A],
    /// The radiance that enters the lattice.
    pub from_outside: &'a [Radiances; OCTANTS],
}

/// The sums of each thread. Their number is fixed, so that the result is the same on any machine.
pub type PartialSums = [Vec<Moments>; 4];

impl Sweep<'_> {
    /// Writes the light that arrives in each cell to `arriving`.
    pub fn run(&self, sums: &mut PartialSums, arriving: &mut Vec<Moments>) {
        let octants_each = OCTANTS / sums.len();
        sums.par_iter_mut().enumerate().for_each(|(thread, sums)| {
            sums.clear();
            sums.resize(self.cells.len(), Moments::default());
            (0..octants_each).for_each(|octant| self.octant(thread * octants_each + octant, sums));
        });
        let [a, b, c, d] = sums;
        let sum = |(((a, b), c), d): (((&Moments, &Moments), &Moments), &Moments)| {
            [a[0] + b[0] + c[0] + d[0], a[1] + b[1] + c[1] + d[1], a[2] + b[2] + c[2] + d[2]]
        };
        arriving.clear();
        arriving.extend(a.iter().zip(&*b).zip(&*c).zip(&*d).map(sum));
    }

    fn octant(&self, octant: usize, sums: &mut [Moments]) {
        let (size, directions, outside) =
            (self.lattice.size(), directions(octant), self.from_outside[octant]);
        let cosines = [0, 1, 2].map(|axis| Vec4::from(directions.map(|direction| direction[axis])));
        let weights = directions.map(|it| Vec4::new(1.0, it.x, it.y, it.z) / DIRECTIONS as f32);
        // The cells of each axis from upstream to downstream, with the rate at which light flows through each.
        let [along_x, along_y, along_z] = [0, 1, 2].map(|axis| {
            let rates = self.lattice.axes[axis].widths.iter().map(|width| cosines[axis].abs() / width);
            let mut cells = Vec::from_iter(rates.enumerate());
            if octant >> axis & 1 != 0 {
                cells.reverse();
            }
            cells
        });
        let entries = USizeVec3::from([0, 1, 2].map(|axis| 2 * axis + (octant >> axis & 1)));

        // What has left the last cell along each axis.
        let (mut from_plane, mut from_row) = (vec![outside; size.x * size.y], vec![outside; size.x]);
        for &(z, rate_z) in &along_z {
            from_row.fill(outside);
            for &(y, rate_y) in &along_y {
                let mut from_cell = outside;
                for &(x, rate_x) in &along_x {
                    let index = (z * size.y + y) * size.x + x;
                    let (in_x, in_y, in_z) =
                        (&mut from_cell, &mut from_row[x], &mut from_plane[y * size.x + x]);
                    self.stop_at_wall(index, entries.x, in_x);
                    self.stop_at_wall(index, entries.y, in_y);
                    self.stop_at_wall(index, entries.z, in_z);

                    let extinction = self.cells[index].extinction;
                    let inverse_loss = (rate_x + rate_y + rate_z + extinction.element_sum() / 3.0).recip();
                    let beyond_x = extrapolation(rate_x * inverse_loss);
                    let beyond_y = extrapolation(rate_y * inverse_loss);
                    let beyond_z = extrapolation(rate_z * inverse_loss);
                    let (flow_x, flow_y, flow_z) =
                        (rate_x * (1.0 + beyond_x), rate_y * (1.0 + beyond_y), rate_z * (1.0 + beyond_z));
                    let mut balance = |channel: usize, extinction: f32| {
                        let source = self.sources[index][channel];
                        let emitted =
                            source.x + source.y * cosines[0] + source.z * cosines[1] + source.w * cosines[2];
                        let entering =
                            flow_x * in_x[channel] + flow_y * in_y[channel] + flow_z * in_z[channel];
                        let mean = (emitted + entering) / (flow_x + flow_y + flow_z + extinction);
                        in_x[channel] = mean + beyond_x * (mean - in_x[channel]);
                        in_y[channel] = mean + beyond_y * (mean - in_y[channel]);
                        in_z[channel] = mean + beyond_z * (mean - in_z[channel]);
                        sums[index][channel] += mean.x * weights[0]
                            + mean.y * weights[1]
                            + mean.z * weights[2]
                            + mean.w * weights[3];
                    };
                    balance(0, extinction.x);
                    balance(1, extinction.y);
                    balance(2, extinction.z);
                }
            }
        }
    }

    #[inline]
    fn stop_at_wall(&self, cell: usize, face: usize, entering: &mut Radiances) {
        if let Some(wall) = self.walls.at(cell, face) {
            *entering = self.from_walls[wall].to_array().map(Vec4::splat);
        }
    }
}
