//! Converts transforms between single and double precision.

use glam::{Affine3A, DAffine3, DMat4};

use crate::scene::limits;
use crate::{Error, Result};

/// Fails if a number is too big to draw with.
pub(super) fn narrowed(transform: DAffine3) -> Result<Affine3A> {
    let numbers = transform.to_cols_array().map(|number| number as f32);
    if numbers.iter().all(|number| number.abs() <= limits::MAGNITUDE) {
        Ok(Affine3A::from_cols_array(&numbers))
    } else {
        Err(Error::input(format!("its transform is not finite or is past ±{:e}", limits::MAGNITUDE)))
    }
}

/// A matrix as glTF stores it.
pub(super) fn widened(columns: &[impl Copy + Into<f64>; 16]) -> DAffine3 {
    DAffine3::from_mat4(DMat4::from_cols_array(&columns.map(Into::into)))
}
