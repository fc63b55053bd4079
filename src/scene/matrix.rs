//! A transform that is written as a matrix.

use glam::{DMat4, DVec3, Mat3A};

use super::keys::{KeyValue, Range, Table};
use crate::Result;

/// A 4x4 matrix for column vectors, as a list of rows. The last column is the translation, and the last row is 0, 0, 0, 1.
pub type Matrix = [[f64; 4]; 4];

#[inline]
pub(crate) fn linear_part(rows: &Matrix) -> Mat3A {
    Mat3A::from_cols_array_2d(&std::array::from_fn(|column| {
        std::array::from_fn(|row| rows[row][column] as f32)
    }))
}

#[inline]
pub(crate) fn translation(rows: &Matrix) -> DVec3 {
    DVec3::new(rows[0][3], rows[1][3], rows[2][3])
}

pub(crate) fn matrix_of(linear: Mat3A, translation: DVec3) -> Matrix {
    let matrix = DMat4::from_mat3_translation(linear.as_dmat3(), translation);
    matrix.transpose().to_cols_array_2d()
}

/// An upper bound on the factor by which `matrix` stretches a length. It is exact if there is no shear.
#[inline]
pub(crate) fn largest_stretch(matrix: Mat3A) -> f32 {
    let products = (matrix.transpose() * matrix).abs();
    (products.x_axis + products.y_axis + products.z_axis).max_element().sqrt()
}

impl KeyValue for Matrix {
    fn check(&self, key: &str, _: &Range, table: &Table) -> Result<()> {
        self.iter().try_for_each(|row| table.finite(key, &row.map(|number| number as f32)))?;
        // A matrix that was inverted or stored in 32 bits is not exact.
        let is_last_row = |row: [f64; 4]| glam::DVec4::from(row).abs_diff_eq(glam::DVec4::W, 1e-5);
        let hint = if is_last_row(self.map(|row| row[3])) { "; it looks transposed" } else { "" };
        let problem = format_args!("must have the last row [0, 0, 0, 1], not {:?}{hint}", self[3]);
        table.require(is_last_row(self[3]), key, problem)
    }
}

impl KeyValue for Box<Matrix> {
    fn check(&self, key: &str, range: &Range, table: &Table) -> Result<()> {
        (**self).check(key, range, table)
    }
}
