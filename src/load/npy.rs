//! NumPy files.

use half::f16;
use npyz::{DType, NpyFile, Order, TypeChar};
use rayon::prelude::*;

use crate::{Error, Result};

/// A file of which only the header is read so far.
pub struct Array<'a> {
    file: NpyFile<&'a [u8]>,
    bytes: usize,
}

fn damaged(error: std::io::Error) -> Error {
    Error::input(format!("not a whole .npy file, as `numpy.save` writes one: {error}"))
}

impl<'a> Array<'a> {
    pub fn open(bytes: &'a [u8]) -> Result<Self> {
        Ok(Self { file: NpyFile::new(bytes).map_err(damaged)?, bytes: bytes.len() })
    }

    /// `rule` ends the error for another rank.
    pub fn shape<const RANK: usize>(&self, rule: &str) -> Result<[u64; RANK]> {
        let shape = self.file.shape();
        shape.try_into().map_err(|_| {
            Error::input(format!("the array has the shape {shape:?}, of rank {}; {rule}", shape.len()))
        })
    }

    /// With the last axis running fastest. The caller has checked the shape. `rule` is for the error about the type.
    pub fn into_floats(self, takes_integers: bool, rule: &str) -> Result<Vec<f32>> {
        let Self { file, bytes } = self;
        let shape: Vec<_> = file.shape().iter().map(|&side| side as usize).collect();
        let (count, order, dtype) = (shape.iter().product::<usize>(), file.order(), file.dtype());
        let (kind, size) = match &dtype {
            DType::Plain(plain) if plain.type_char() == TypeChar::Float || takes_integers => {
                (plain.type_char(), plain.size_field() as usize)
            }
            _ => (TypeChar::RawData, 0),
        };
        if count.saturating_mul(size) > bytes {
            return Err(Error::input(format!("the file is cut off: it has {bytes} bytes for {count} cells")));
        }
        fn converted<T: npyz::Deserialize>(
            file: NpyFile<&[u8]>,
            convert: fn(T) -> f32,
        ) -> std::io::Result<Vec<f32>> {
            Ok(file.into_vec()?.into_iter().map(convert).collect())
        }
        let values = match (kind, size) {
            (TypeChar::Float, 2) => converted::<f16>(file, f32::from),
            (TypeChar::Float, 4) => file.into_vec(),
            (TypeChar::Float, 8) => converted(file, |value: f64| value as f32),
            (TypeChar::Uint, 2) => converted::<u16>(file, f32::from),
            (TypeChar::Uint, 4) => converted(file, |value: u32| value as f32),
            (TypeChar::Int, 2) => converted::<i16>(file, f32::from),
            (TypeChar::Int, 4) => converted(file, |value: i32| value as f32),
            (TypeChar::Int, 8) => converted(file, |value: i64| value as f32),
            _ => {
                let advice = "save `array.astype(\"float32\")`";
                return Err(Error::input(format!(
                    "the array has the type {}; {rule}: {advice}",
                    dtype.descr()
                )));
            }
        };
        let values = values.map_err(damaged)?;
        // In Fortran's order, the first axis runs fastest.
        let stored = |index: usize| {
            shape
                .iter()
                .rev()
                .fold((0, index), |(stored, rest), side| (stored * side + rest % side, rest / side))
                .0
        };
        Ok(if order == Order::Fortran {
            (0..count).into_par_iter().map(|index| values[stored(index)]).collect()
        } else {
            values
        })
    }
}
