//! The result of multiple scattering, on the device.

use std::sync::Arc;

use glam::{DVec3, Vec3};

use crate::gpu::ImageView;
use crate::render::pipeline::constants::LATTICE_SEGMENTS;

/// `shaders/lib/diffuse_light.glsl` says what each part means.
pub struct DeviceDiffuseLight {
    pub image: Arc<ImageView>,
    pub scale: f32,
    /// In world space.
    pub knots: [DVec3; LATTICE_SEGMENTS as usize + 1],
    /// The cells per unit of length.
    pub slopes: [Vec3; LATTICE_SEGMENTS as usize],
    pub sky_mean: Vec3,
    pub sky_flow: Vec3,
}
