//! The light that reaches each cell straight from a directional light or a lamp.

use glam::{USizeVec3, Vec3, Vec3A, Vec4};
use rayon::prelude::*;

use super::lattice::{Lattice, points_in};
use super::media::Coefficients;
use super::sweep::{Moments, extrapolation};
use super::walls::Walls;
use crate::render::view::LightBlock;

/// How much the flow along the other two axes counts among a cell's losses. At 1 no radiance is negative, but a slanted beam's
/// shadow blurs by several cells. At 0 the shadow is sharp, and rings.
const SIDEWAYS_LOSS: f32 = 0.15;

/// `walls` is `None` for a light without shadows.
pub fn direct_light(
    lattice: &Lattice,
    cells: &[Coefficients],
    walls: Option<&Walls>,
    light: &LightBlock,
) -> Vec<Moments> {
    let transmittances = transmittances(lattice, cells, walls, light);
    let arriving = transmittances.into_par_iter().enumerate().map(|(index, transmittance)| {
        // A light of 1 has an irradiance of π, which is a mean radiance of a quarter.
        let color = 0.25 * Vec3A::from(light.color) * transmittance.max(Vec3A::ZERO);
        let unblocked = match light.is_local {
            0 => Vec4::new(1.0, -light.backward.x, -light.backward.y, -light.backward.z),
            _ => mean_over_cell(lattice, lattice.cell(index), light),
        };
        [color.x * unblocked, color.y * unblocked, color.z * unblocked]
    });
    arriving.collect()
}

/// A lamp's attenuation, and that times its direction. Near the lamp, or across a narrow cone, a cell takes several samples.
fn mean_over_cell(lattice: &Lattice, cell: USizeVec3, light: &LightBlock) -> Vec4 {
    let bounds = lattice.bounds(cell);
    let (to_light, radius) = (light.position - bounds.centre(), 0.5 * bounds.size().length());
    let cone = (light.cone_offset / light.cone_scale).sqrt();
    let distance = to_light.length();
    if distance > radius && (to_light / distance).distance(light.backward) > cone + 1.5 * radius / distance {
        return Vec4::ZERO;
    }
    let nearest = light.position.clamp(bounds.min, bounds.max).distance(light.position);
    let counts = (bounds.size() / (nearest * (0.5 * cone).min(0.5)))
        .ceil()
        .min(Vec3::splat(6.0))
        .max(Vec3::ONE)
        .as_usizevec3();
    // This is the mean of the inverse square over a cube around the lamp.
    let least_square = (bounds.size() / counts.as_vec3()).max_element().powi(2) / 7.67;
    let sample = |point: Vec3| {
        let (direction, square) = (
            (point - light.position).normalize_or_zero(),
            point.distance_squared(light.position).max(least_square),
        );
        Vec4::new(1.0, direction.x, direction.y, direction.z)
            * (light.range_and_cone(-direction, square) / square)
    };
    points_in(bounds, counts).map(sample).sum::<Vec4>() / counts.element_product() as f32
}

/// The mean transmittance from the light to each cell. It is swept outward from the light with the scheme of `sweep.rs`, so
/// the media scatter exactly the energy that they take from it.
fn transmittances(
    lattice: &Lattice,
    cells: &[Coefficients],
    walls: Option<&Walls>,
    light: &LightBlock,
) -> Vec<Vec3A> {
    let (size, strides) = (lattice.size(), lattice.strides());
    // The cells of each axis in their order, each with the way that the light crosses it: 1, -1, or 0 beside a lamp.
    let [along_x, along_y, along_z] = [0, 1, 2].map(|axis| {
        let place =
            if light.is_local == 0 { light.backward[axis].signum() * f32::MAX } else { light.position[axis] };
        let (division, first) = (&lattice.axes[axis], lattice.axes[axis].cells_before(place));
        let holds_lamp = |cell: usize| cell == first && place >= division.knots[0].0;
        let forward = (first..size[axis]).map(|cell| (cell, isize::from(!holds_lamp(cell))));
        Vec::from_iter(forward.chain((0..first).rev().map(|cell| (cell, -1))))
    });
    let (mut means, mut leaving) = (vec![Vec3A::ZERO; cells.len()], vec![[Vec3A::ZERO; 3]; cells.len()]);
    for &(z, way_z) in &along_z {
        for &(y, way_y) in &along_y {
            for &(x, way_x) in &along_x {
                let (cell, ways) = (USizeVec3::new(x, y, z), [way_x, way_y, way_z]);
                let (index, widths) = (cell.dot(strides), lattice.widths(cell));
                let entering = |axis: usize| match cell[axis]
                    .checked_add_signed(-ways[axis])
                    .filter(|&it| it < size[axis])
                {
                    None => Vec3A::ONE,
                    Some(_)
                        if walls.is_some_and(|it| {
                            it.at(index, 2 * axis + usize::from(ways[axis] < 0)).is_some()
                        }) =>
                    {
                        Vec3A::ZERO
                    }
                    Some(_) => leaving[index.wrapping_add_signed(-ways[axis] * strides[axis] as isize)][axis],
                };
                let entering = [entering(0), entering(1), entering(2)];
                let direction =
                    if light.is_local == 0 { light.backward } else { lattice.centre(cell) - light.position };
                let direction = (direction * Vec3::new(way_x as f32, way_y as f32, way_z as f32))
                    .abs()
                    .normalize_or_zero();
                let (rates, extinction) = (direction / widths, cells[index].extinction);
                if rates == Vec3::ZERO {
                    means[index] = (-0.3 * widths.min_element() * extinction).exp();
                    leaving[index] = [0, 1, 2].map(|axis| (-0.5 * widths[axis] * extinction).exp());
                    continue;
                }
                let losses = rates.lerp(Vec3::splat(rates.element_sum()), SIDEWAYS_LOSS)
                    + extinction.element_sum() / 3.0;
                let beyond = extrapolation((rates / losses.max(Vec3::splat(f32::MIN_POSITIVE))).extend(0.0))
                    .truncate();
                let flows = rates * (1.0 + beyond);
                let mean = (flows.x * entering[0] + flows.y * entering[1] + flows.z * entering[2])
                    / (flows.element_sum() + extinction);
                means[index] = mean;
                leaving[index] = [0, 1, 2].map(|axis| mean + beyond[axis] * (mean - entering[axis]));
            }
        }
    }
    means
}
