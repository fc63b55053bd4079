//! What a participating medium does to light, whatever its density.

use std::ops::Bound::Excluded;

use glam::Vec3;

use super::keys::Range;

pub(super) const ANISOTROPIES: Range = Range::Between(Excluded(-1.0), Excluded(1.0), "above -1 and below 1");

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Medium {
    /// Multiplies the density in each channel.
    pub extinction: Vec3,
    /// The single-scattering albedo. It may exceed 1, because `fog.scatter` may exceed 0.25.
    pub albedo: Vec3,
    /// The g of the Henyey-Greenstein phase function.
    pub anisotropy: f32,
}

pub(super) fn is_grey(extinction: &[f32; 3]) -> bool {
    *extinction == [1.0; 3]
}
