//! The built-in clouds: puffs on puffs on puffs, cut off flat below.

use glam::{UVec3, Vec3};
use rayon::prelude::*;

use super::patterns::smoothstep;

/// The size of the cloud's box, in the units of `BODY`.
const SIZE: UVec3 = UVec3::new(128, 80, 96);

/// The centres and radii of the largest puffs.
const BODY: [([f32; 3], f32); 8] = [
    ([62.0, 22.0, 48.0], 25.0),
    ([56.0, 46.0, 46.0], 18.0),
    ([36.0, 20.0, 52.0], 18.0),
    ([88.0, 21.0, 43.0], 19.0),
    ([76.0, 37.0, 54.0], 14.0),
    ([19.0, 13.0, 45.0], 10.0),
    ([108.0, 13.0, 50.0], 11.0),
    ([52.0, 15.0, 27.0], 13.0),
];

/// The grid's size, and its densities from 0 to 1. With more `cells_per_unit`, it has smaller puffs and a sharper edge.
pub fn cells(cells_per_unit: u32) -> ([u32; 3], Vec<f32>) {
    let (size, scale) = (SIZE * cells_per_unit, cells_per_unit as f32);
    let (mut puffs, mut count) = (Vec::new(), 0);
    for (centre, radius) in BODY {
        add_puff(&mut puffs, scale * Vec3::from(centre), scale * radius, &mut count);
    }
    let mut cells = vec![0.0; size.element_product() as usize];
    cells.par_chunks_mut((size.x * size.y) as usize).enumerate().for_each(|(z, slice)| {
        // First find how deep each cell lies inside a puff.
        for &(centre, radius) in puffs.iter().filter(|(centre, radius)| (centre.z - z as f32).abs() < *radius)
        {
            let (first, last) = ((centre - radius).as_uvec3(), (centre + radius).as_uvec3().min(size - 1));
            for y in first.y..=last.y {
                for x in first.x..=last.x {
                    let depth: &mut f32 = &mut slice[(y * size.x + x) as usize];
                    *depth = depth.max(radius - UVec3::new(x, y, z as u32).as_vec3().distance(centre));
                }
            }
        }
        for (value, index) in slice.iter_mut().zip(0..).filter(|(depth, _)| **depth > 0.0) {
            let cell = UVec3::new(index % size.x, index / size.x, z as u32);
            let from_sides = cell.min(size - 1 - cell).min_element() as f32;
            *value =
                smoothstep(0.0, 3.0, value.min(from_sides)) * smoothstep(4.0, 13.0, cell.y as f32 / scale);
        }
    });
    (size.into(), cells)
}

/// Adds a puff, and smaller puffs all over its surface. Lengths are in cells. `count` seeds the positions.
fn add_puff(puffs: &mut Vec<(Vec3, f32)>, centre: Vec3, radius: f32, count: &mut u32) {
    puffs.push((centre, radius));
    for _ in 0..if radius > 5.5 { 22 } else { 0 } {
        *count += 1;
        // This is Roberts's R3 low-discrepancy sequence, of which any run is evenly spread.
        let [up, turn, share] =
            [0.819_172_5, 0.671_043_6, 0.549_700_5].map(|step| (*count as f32 * step).fract());
        let ((sine, cosine), up) = ((turn * std::f32::consts::TAU).sin_cos(), 1.5 * up - 0.5);
        let outward = (Vec3::new(cosine, 0.0, sine) * (1.0 - up * up).sqrt()).with_y(up);
        add_puff(puffs, centre + 0.86 * radius * outward, radius * (0.28 + 0.22 * share), count);
    }
}
