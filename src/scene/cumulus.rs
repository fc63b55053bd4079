//! The built-in cloud: puffs on puffs on puffs, cut off flat below.

use glam::{UVec3, Vec3};

use super::patterns::smoothstep;

pub const SIZE: [u32; 3] = [128, 80, 96];

/// The centres and radii of the largest puffs, measured in cells.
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

/// The cloud's densities from 0 to 1, with x running fastest.
pub fn cells() -> Vec<f32> {
    let size = UVec3::from(SIZE);
    // For each cell, how deep it lies inside a puff, measured in cells.
    let mut depths = vec![0.0; size.element_product() as usize];
    let mut count = 0;
    for (centre, radius) in BODY {
        add_puff(&mut depths, centre.into(), radius, &mut count);
    }
    let density = |(depth, index): (f32, u32)| {
        let cell = UVec3::new(index % size.x, index / size.x % size.y, index / (size.x * size.y));
        let from_sides = cell.min(size - 1 - cell).min_element() as f32;
        smoothstep(0.0, 3.0, depth.min(from_sides)) * smoothstep(4.0, 13.0, cell.y as f32)
    };
    depths.into_iter().zip(0..).map(density).collect()
}

/// Adds a puff, and smaller puffs all over its surface. `count` counts the puffs so far, and seeds their positions.
fn add_puff(depths: &mut [f32], centre: Vec3, radius: f32, count: &mut u32) {
    let size = UVec3::from(SIZE);
    let (first, last) = ((centre - radius).as_uvec3(), (centre + radius).as_uvec3().min(size - 1));
    for z in first.z..=last.z {
        for y in first.y..=last.y {
            for x in first.x..=last.x {
                let depth = &mut depths[((z * size.y + y) * size.x + x) as usize];
                *depth = depth.max(radius - UVec3::new(x, y, z).as_vec3().distance(centre));
            }
        }
    }
    for _ in 0..if radius > 5.5 { 22 } else { 0 } {
        *count += 1;
        // This is Roberts's R3 low-discrepancy sequence, of which any run is evenly spread.
        let [up, turn, share] =
            [0.819_172_5, 0.671_043_6, 0.549_700_5].map(|step| (*count as f32 * step).fract());
        let ((sine, cosine), up) = ((turn * std::f32::consts::TAU).sin_cos(), 1.5 * up - 0.5);
        let outward = (Vec3::new(cosine, 0.0, sine) * (1.0 - up * up).sqrt()).with_y(up);
        add_puff(depths, centre + 0.86 * radius * outward, radius * (0.28 + 0.22 * share), count);
    }
}
