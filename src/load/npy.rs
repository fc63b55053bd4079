//! NumPy files.

use std::io::{BufRead, BufReader, Read};
use std::path::Path;

use half::f16;
use npyz::{DType, NpyFile, NpyHeader, Order, TypeChar};
use rayon::prelude::*;

use super::file;
use crate::scene::limits;
use crate::{Error, Result};

type Reader<'a> = NpyFile<BufReader<Box<dyn Read + 'a>>>;

/// A file of which only the header is read so far.
pub struct Array<'a> {
    file: Reader<'a>,
    /// The size of the whole file.
    bytes: u64,
}

fn damaged(error: impl std::fmt::Display) -> Error {
    Error::input(format!("not a whole .npy file, as `numpy.save` writes one: {error}"))
}

impl<'a> Array<'a> {
    pub fn open(path: &Path) -> Result<Self> {
        let file = file::open(path, limits::GRID_FILE_BYTES)?;
        Self::read(file.limit(), file)
    }

    /// `file` has so many `bytes`.
    pub fn read(bytes: u64, file: impl Read + 'a) -> Result<Self> {
        let mut source = BufReader::with_capacity(1 << 16, Box::new(file) as Box<dyn Read>);
        // From version 2 on, a header may claim 4 GiB, which the parser would allocate and read.
        if let [0x93, b'N', b'U', b'M', b'P', b'Y', 2 | 3, _, _, _, high, highest, ..] =
            *source.fill_buf().map_err(damaged)?
            && [high, highest] != [0; 2]
        {
            return Err(damaged("its header is longer than the limit of 64 KiB"));
        }
        let header = NpyHeader::from_reader(&mut source).map_err(damaged)?;
        Ok(Self { file: NpyFile::with_header(header, source), bytes })
    }

    /// Surplus axes of length 1 are dropped from the end and then from the start, where machine-learning
    /// libraries put the channel and the batch. `rule` ends the error for another rank.
    pub fn shape<const RANK: usize>(&self, rule: &str) -> Result<[u64; RANK]> {
        let stored = self.file.shape();
        let mut shape = stored;
        while shape.len() > RANK
            && let [rest @ .., 1] | [1, rest @ ..] = shape
        {
            shape = rest;
        }
        shape.try_into().map_err(|_| {
            Error::input(format!("the array has the shape {stored:?}, of rank {}; {rule}", stored.len()))
        })
    }

    /// NumPy's name for the type, unless it is one of floats.
    pub fn integer_type(&self) -> Option<String> {
        let dtype = self.file.dtype();
        (!matches!(&dtype, DType::Plain(plain) if plain.type_char() == TypeChar::Float))
            .then(|| dtype.descr())
    }

    /// With the last axis running fastest. The caller has checked the shape. `rule` is for the error about the type.
    pub fn into_floats(self, takes_bytes: bool, rule: &str) -> Result<Vec<f32>> {
        let Self { file, bytes } = self;
        let shape: Vec<_> = file.shape().iter().map(|&side| side as usize).collect();
        let (count, order, dtype) = (shape.iter().product::<usize>(), file.order(), file.dtype());
        let (kind, size) = match &dtype {
            DType::Plain(plain) if plain.size_field() > 1 || takes_bytes => {
                (plain.type_char(), plain.size_field() as usize)
            }
            _ => (TypeChar::RawData, 0),
        };
        if count.saturating_mul(size) as u64 > bytes {
            return Err(damaged(format_args!("it is cut off, with {bytes} bytes for {count} cells")));
        }
        fn converted<T: npyz::Deserialize>(file: Reader, convert: fn(T) -> f32) -> std::io::Result<Vec<f32>> {
            file.data().map_err(std::io::Error::other)?.map(|value| value.map(convert)).collect()
        }
        let values = match (kind, size) {
            (TypeChar::Float, 2) => converted::<f16>(file, f32::from),
            (TypeChar::Float, 4) => file.into_vec(),
            (TypeChar::Float, 8) => converted(file, |value: f64| value as f32),
            (TypeChar::Bool, 1) => converted::<bool>(file, f32::from),
            (TypeChar::Uint, 1) => converted::<u8>(file, f32::from),
            (TypeChar::Int, 1) => converted::<i8>(file, f32::from),
            (TypeChar::Uint, 8) => converted(file, |value: u64| value as f32),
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
