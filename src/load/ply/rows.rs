//! Reads a PLY file's rows in blocks, so that a large binary file is never in memory whole.

use std::io::Read;
use std::path::Path;

use rayon::prelude::*;

use super::header::{self, Body, Element, Header};
use crate::load::file;
use crate::load::words::cut_off;
use crate::scene::limits;
use crate::{Error, Result};

const BLOCK_NUMBERS: usize = 1 << 21;

#[derive(Clone, Copy)]
pub(super) struct Rows<'a> {
    pub path: &'a Path,
    /// The start of the file, which holds `header`.
    pub start: &'a [u8],
    pub header: &'a Header<'a>,
}

impl Rows<'_> {
    /// Hands `take` whole rows of one element at a time, with a number for each property. A list counts as its first number.
    pub fn each_block(self, mut take: impl FnMut(&Element, &[f64])) -> Result<()> {
        let elements = self.header.elements.iter().filter(|it| it.count > 0 && !it.properties.is_empty());
        let has_lists = elements.clone().flat_map(|it| &it.properties).any(|it| it.length.is_some());
        let (Body::Binary { bytes: read_ahead, is_big_endian }, false) =
            (header::read(self.start)?.1, has_lists)
        else {
            return self.row_by_row(take);
        };
        let mut source = file::decoded(file::open(self.path, limits::MODEL_BYTES)?);
        let (mut bytes, mut numbers) = (vec![0; self.start.len() - read_ahead.len()], Vec::new());
        source.read_exact(&mut bytes).map_err(Error::input)?;
        for element @ Element { count, properties, .. } in elements {
            let row_bytes: usize = properties.iter().map(|it| it.kind.bytes()).sum();
            let block_rows = BLOCK_NUMBERS.div_ceil(properties.len());
            for first in (0..*count).step_by(block_rows) {
                let rows = block_rows.min(count - first);
                bytes.resize(rows * row_bytes, 0);
                numbers.resize(rows * properties.len(), 0.0);
                source.read_exact(&mut bytes).map_err(|_| cut_off())?;
                numbers.par_chunks_mut(properties.len()).zip(bytes.par_chunks(row_bytes)).for_each(
                    |(row, mut bytes)| {
                        for (number, property) in row.iter_mut().zip(properties) {
                            *number = property.kind.number(bytes, is_big_endian);
                            bytes = &bytes[property.kind.bytes()..];
                        }
                    },
                );
                take(element, &numbers);
            }
        }
        Ok(())
    }

    fn row_by_row(self, mut take: impl FnMut(&Element, &[f64])) -> Result<()> {
        let bytes = file::read_decoded(self.path, limits::MODEL_BYTES)?;
        let (mut body, mut numbers) = (header::read(&bytes)?.1, Vec::new());
        for element in self.header.elements.iter().filter(|it| !it.properties.is_empty()) {
            body.each_row(element, |row| {
                numbers.extend(row.iter().map(|list| list.first().copied().unwrap_or_default()));
                if numbers.len() >= BLOCK_NUMBERS {
                    take(element, &std::mem::take(&mut numbers));
                }
                Ok(())
            })?;
            take(element, &std::mem::take(&mut numbers));
        }
        Ok(())
    }
}
