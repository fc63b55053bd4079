//! Puts the diffuse light into the image that `shaders/lib/diffuse_light.glsl` reads.

use ash::vk::ImageUsageFlags as Use;
use glam::{DVec3, USizeVec3, Vec3, Vec4, Vec4Swizzles};
use half::f16;
use half::slice::HalfFloatSliceExt;

use super::lattice::Lattice;
use super::sky::Sky;
use super::solver::Solution;
use super::sweep::Moments;
use super::walls::{Wall, Walls};
use crate::Result;
use crate::gpu::ImageDescription;
use crate::render::resources::{DeviceDiffuseLight, FLOAT16_FORMAT, Resources};
use crate::scene::luminance;

/// The brightest texel has this value, which leaves 16-bit floats the most room for dim light.
const BRIGHTEST: f32 = 16_384.0;

/// The mean radiance, and the flux of its luminance.
fn mean_and_flux(moments: &Moments) -> (Vec3, Vec3) {
    let weights = Vec3::AXES.map(luminance);
    let flux = (weights[0] * moments[0] + weights[1] * moments[1] + weights[2] * moments[2]).yzw();
    let mean = Vec3::new(moments[0].x, moments[1].x, moments[2].x).max(Vec3::ZERO);
    if mean.is_finite() && flux.is_finite() {
        (mean, flux.clamp_length_max(luminance(mean)))
    } else {
        Default::default()
    }
}

pub struct Lit<'a> {
    pub lattice: &'a Lattice,
    pub walls: &'a Walls,
    pub solution: &'a Solution,
    pub sky: &'a Sky,
    pub up: Vec3,
}

impl Lit<'_> {
    /// `eye` is the camera's cell.
    pub fn upload(&self, eye: USizeVec3, resources: &mut Resources) -> Result<DeviceDiffuseLight> {
        let Self { lattice, solution, sky, .. } = self;
        let (means, fluxes): (Vec<_>, Vec<_>) = solution.diffuse.iter().map(mean_and_flux).unzip();
        let scale = means.iter().fold(1e-30, |max: f32, mean| max.max(mean.max_element())) / BRIGHTEST;
        // On open ground, half of the environment is in sight, and that counts as all of it.
        let open_sky = sky.brighter_half(self.up).max(1e-30);
        let visibilities =
            solution.unscattered_sky.iter().map(|&it| (luminance(it) / open_sky).clamp(0.0, 1.0));
        let mut texels =
            Vec::from_iter(means.iter().zip(visibilities).map(|(mean, sky)| (mean / scale).extend(sky)));
        texels.extend(fluxes.iter().map(|flux| (flux / scale).extend(0.0)));
        for half in texels.chunks_mut(lattice.count()) {
            self.extend_through_walls(eye, half);
        }

        let mut halves = vec![f16::ZERO; 4 * texels.len()];
        halves.convert_from_f32_slice(bytemuck::cast_slice(&texels));
        let size = lattice.size().as_uvec3();
        let flat = ImageDescription::new([size.x, size.y], FLOAT16_FORMAT, Use::SAMPLED | Use::TRANSFER_DST);
        let description = ImageDescription { slices: Some(2 * size.z), ..flat };
        let Resources { device, uploads, .. } = resources;
        let image = uploads.texture(
            device,
            "the diffuse light",
            description,
            &[bytemuck::cast_slice(&halves)],
            true,
        )?;

        let knot = |axis: usize, index: usize| {
            let knots = &lattice.axes[axis].knots;
            knots[index.min(knots.len() - 1)]
        };
        let slope = |axis: usize, index: usize| {
            let ((start, first), (end, after)) = (knot(axis, index), knot(axis, index + 1));
            if after > first { (after - first) as f32 / (end - start) } else { 0.0 }
        };
        let (sky_mean, sky_flux) = mean_and_flux(&sky.moments());
        Ok(DeviceDiffuseLight {
            image,
            scale,
            knots: std::array::from_fn(|index| {
                lattice.origin + DVec3::from([0, 1, 2].map(|axis| f64::from(knot(axis, index).0)))
            }),
            slopes: std::array::from_fn(|index| [0, 1, 2].map(|axis| slope(axis, index)).into()),
            sky_mean,
            sky_flow: sky_flux / luminance(sky_mean).max(1e-30),
        })
    }

    /// Interpolation would mix the light on both sides of a wall. So a cell on the side that is not seen takes the light from
    /// the other side. That is the buried side, or else the one away from the camera.
    fn extend_through_walls(&self, eye: USizeVec3, texels: &mut [Vec4]) {
        let (original, strides) = (texels.to_vec(), self.lattice.strides());
        let seen_beyond = |wall: &Wall| {
            let (axis, is_ahead) = (wall.face / 2, wall.face % 2 == 1);
            let other = if is_ahead { wall.cell + strides[axis] } else { wall.cell - strides[axis] };
            let other_side = &self.walls.list[self.walls.at(other, wall.face ^ 1)?];
            let own = self.lattice.cell(wall.cell)[axis];
            let is_toward_eye = if is_ahead { eye[axis] > own } else { eye[axis] < own };
            (!other_side.is_buried && (wall.is_buried || is_toward_eye)).then(|| original[other])
        };
        for walls in self.walls.list.chunk_by(|a, b| a.cell == b.cell) {
            let (sum, count) = walls
                .iter()
                .filter_map(seen_beyond)
                .fold((Vec4::ZERO, 0.0), |(sum, count), it| (sum + it, count + 1.0));
            if count > 0.0 {
                texels[walls[0].cell] = sum / count;
            }
        }
    }
}
