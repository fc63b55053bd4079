//! Solves the equation of radiative transfer on the lattice.
//!
//! The scattered light x satisfies x = b + K x, where b has scattered once and K is one more scattering and a sweep. Repeating
//! that would take a sweep for every order of scattering, and a cloud has hundreds. BiCGSTAB (van der Vorst 1992) takes about
//! the square root of that.

use glam::{Vec3, Vec3A, Vec4};

use super::beams::direct_light;
use super::lattice::Lattice;
use super::media::{Cells, Coefficients};
use super::sky::Sky;
use super::sweep::{Moments, PartialSums, Sweep};
use super::walls::{Wall, Walls};
use crate::render::view::LightBlock;

/// The residual at which a channel is done, relative to b.
const TOLERANCE: f32 = 1e-3;
/// The tiny cells around a lamp are so bright that they hide the residual of all others. So with a lamp, the power that is
/// unaccounted for must also fall to this fraction.
const POWER_TOLERANCE: f32 = 0.02;
const MAX_ITERATIONS: u32 = 30;

pub struct Problem<'a> {
    pub lattice: &'a Lattice,
    pub cells: &'a Cells,
    pub walls: &'a Walls,
    /// Each light, and whether surfaces block it.
    pub lights: &'a [(LightBlock, bool)],
    pub sky: &'a Sky,
}

pub struct Solution {
    /// All the light in each cell that has not come straight from a light.
    pub diffuse: Vec<Moments>,
    /// The part of its mean radiance that has come straight from the environment.
    pub unscattered_sky: Vec<Vec3>,
    pub sweeps: u32,
}

/// What the media and the walls send out.
#[derive(Default)]
struct Sources {
    of_cells: Vec<Moments>,
    of_walls: Vec<Vec3A>,
}

impl Problem<'_> {
    pub fn solve(&self) -> Solution {
        let (count, mut sums) = (self.lattice.count(), PartialSums::default());
        let (mut sources, mut sky) = (Sources::default(), vec![Moments::default(); count]);
        sources.clear(self);
        if *self.sky != Sky::default() {
            let distant = self.cells.for_distant_light();
            Sweep { cells: distant, from_outside: &self.sky.0, ..self.sweep(&sources) }
                .run(&mut sums, &mut sky);
            sources.add(self.walls, distant, &sky, true, diffuse_on_wall);
        }
        for (light, has_shadows) in self.lights.iter().filter(|(light, _)| light.color != Vec3::ZERO) {
            let cells = if light.is_local == 0 { self.cells.for_distant_light() } else { &self.cells.all };
            let direct = direct_light(self.lattice, cells, has_shadows.then_some(self.walls), light);
            sources.add(self.walls, cells, &direct, true, |light, outward| 4.0 * light.dot(outward).max(0.0));
        }
        let mut once = Vec::new();
        self.sweep(&sources).run(&mut sums, &mut once);

        let mut sweeps = 1;
        let mut diffuse = bicgstab(once, &self.cross_sections(), |light, result| {
            sources.clear(self);
            sources.add(self.walls, &self.cells.all, light, false, diffuse_on_wall);
            self.sweep(&sources).run(&mut sums, result);
            update(result, light, |scattered, light, _| light - scattered);
            sweeps += 1;
        });
        update(&mut diffuse, &sky, |scattered, sky, _| scattered + sky);
        Solution {
            diffuse,
            unscattered_sky: sky.iter().map(|it| Vec3::new(it[0].x, it[1].x, it[2].x)).collect(),
            sweeps,
        }
    }

    /// The area with which each cell stops light. It is empty unless there is a lamp.
    fn cross_sections(&self) -> Vec<f32> {
        let has_lamp = self.lights.iter().any(|(light, _)| light.is_local != 0);
        let of_cell = |(index, cell): (usize, &Coefficients)| {
            cell.extinction.max_element() * self.lattice.widths(self.lattice.cell(index)).element_product()
        };
        self.cells.all.iter().enumerate().filter(|_| has_lamp).map(of_cell).collect()
    }

    fn sweep<'a>(&'a self, sources: &'a Sources) -> Sweep<'a> {
        let Self { lattice, cells, walls, .. } = self;
        let from_outside = &[[Vec4::ZERO; 3]; _];
        Sweep {
            lattice,
            cells: &cells.all,
            walls,
            sources: &sources.of_cells,
            from_walls: &sources.of_walls,
            from_outside,
        }
    }
}

/// The irradiance over π on a wall, from light that varies linearly with its direction.
fn diffuse_on_wall(light: Vec4, outward: Vec4) -> f32 {
    light.x + 2.0 * light.dot(outward)
}

impl Sources {
    fn clear(&mut self, problem: &Problem) {
        self.of_cells.clear();
        self.of_cells.resize(problem.lattice.count(), Moments::default());
        self.of_walls = vec![Vec3A::ZERO; problem.walls.list.len()];
    }

    fn add(
        &mut self,
        walls: &Walls,
        cells: &[Coefficients],
        arriving: &[Moments],
        is_first: bool,
        on_wall: fn(Vec4, Vec4) -> f32,
    ) {
        for ((source, cell), light) in self.of_cells.iter_mut().zip(cells).zip(arriving) {
            let gains = cell.gains(is_first);
            *source = [
                source[0] + gains[0] * light[0],
                source[1] + gains[1] * light[1],
                source[2] + gains[2] * light[2],
            ];
        }
        for (source, wall @ Wall { cell, albedo, .. }) in self.of_walls.iter_mut().zip(&walls.list) {
            let outward = Vec4::new(0.0, wall.outward().x, wall.outward().y, wall.outward().z);
            *source += *albedo * Vec3A::from(arriving[*cell].map(|light| on_wall(light, outward)));
        }
    }
}

/// Sets each value from itself, that of `other`, and its channel.
#[inline]
fn update(values: &mut [Moments], other: &[Moments], new: impl Fn(Vec4, Vec4, usize) -> Vec4) {
    for (value, other) in values.iter_mut().zip(other) {
        *value = [new(value[0], other[0], 0), new(value[1], other[1], 1), new(value[2], other[2], 2)];
    }
}

fn dot(first: &[Moments], second: &[Moments]) -> Vec3 {
    let mut sums = Moments::default();
    for (a, b) in first.iter().zip(second) {
        sums = [sums[0] + a[0] * b[0], sums[1] + a[1] * b[1], sums[2] + a[2] * b[2]];
    }
    sums.map(Vec4::element_sum).into()
}

/// Solves A x = b in each channel. `apply` writes A times its first argument to its second.
fn bicgstab(
    mut b: Vec<Moments>,
    cross_sections: &[f32],
    mut apply: impl FnMut(&[Moments], &mut Vec<Moments>),
) -> Vec<Moments> {
    // The squares of very bright or dim light would leave the range of a float.
    let brightest =
        b.iter().fold(Vec3::splat(1e-30), |max, it| max.max(Vec3::new(it[0].x, it[1].x, it[2].x)));
    b.iter_mut().for_each(|it| *it = [0, 1, 2].map(|channel| it[channel] / brightest[channel]));
    let ratio = |above: Vec3, below: Vec3| (above / below).map(|it| if it.is_finite() { it } else { 0.0 });
    let (mut x, mut residual, mut direction) = (vec![Moments::default(); b.len()], b.clone(), b.clone());
    let (mut of_direction, mut of_residual, mut rho) = (Vec::new(), Vec::new(), dot(&b, &b));
    let power = |light: &[Moments]| {
        light
            .iter()
            .zip(cross_sections)
            .map(|(it, area)| area * Vec3::new(it[0].x, it[1].x, it[2].x).abs())
            .sum::<Vec3>()
    };
    let (small_enough, weak_enough) = (TOLERANCE * TOLERANCE * rho, POWER_TOLERANCE * power(&b));
    for _ in 0..MAX_ITERATIONS {
        let is_active = dot(&residual, &residual).cmpgt(small_enough) | power(&residual).cmpgt(weak_enough);
        if !is_active.any() {
            break;
        }
        apply(&direction, &mut of_direction);
        let alpha = Vec3::select(is_active, ratio(rho, dot(&b, &of_direction)), Vec3::ZERO);
        update(&mut x, &direction, |x, step, channel| x + alpha[channel] * step);
        update(&mut residual, &of_direction, |residual, change, channel| residual - alpha[channel] * change);

        apply(&residual, &mut of_residual);
        let omega = Vec3::select(
            is_active,
            ratio(dot(&of_residual, &residual), dot(&of_residual, &of_residual)),
            Vec3::ZERO,
        );
        update(&mut x, &residual, |x, step, channel| x + omega[channel] * step);
        update(&mut residual, &of_residual, |residual, change, channel| residual - omega[channel] * change);

        let next_rho = dot(&b, &residual);
        let beta = ratio(next_rho, rho) * ratio(alpha, omega);
        update(&mut direction, &of_direction, |direction, change, channel| {
            direction - omega[channel] * change
        });
        update(&mut direction, &residual, |direction, residual, channel| {
            residual + beta[channel] * direction
        });
        rho = next_rho;
    }
    update(&mut x, &residual, |x, residual, channel| (x + residual) * brightest[channel]);
    x
}
