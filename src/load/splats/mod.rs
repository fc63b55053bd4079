//! The files that hold nothing but Gaussian splats. The readers of PLY and glTF have their own modules for them.

pub mod antimatter;
pub mod sog;
pub mod spz;

use glam::Quat;

use super::references::References;
use crate::scene::{CaptureBuilder, Contents};
use crate::{Axis, Result};

/// Trainers keep the axes of COLMAP's cameras, whose Y points down.
pub const UP_OF_TRAINERS: Axis = Axis::NegativeY;

pub fn contents(capture: CaptureBuilder, up: Axis, references: &mut References) -> Result<Contents> {
    Ok(Contents { up, ..capture.into_contents(|warning| references.warn(warning))? })
}

pub fn from_wxyz([w, x, y, z]: [f32; 4]) -> Quat {
    Quat::from_xyzw(x, y, z, w)
}

/// Completes a unit quaternion from its three smallest components, which are in order.
pub fn with_largest(smallest: [f32; 3], place: usize) -> [f32; 4] {
    let largest = (1.0 - smallest.iter().map(|it| it * it).sum::<f32>()).max(0.0).sqrt();
    std::array::from_fn(|at| if at == place { largest } else { smallest[at - usize::from(at > place)] })
}
