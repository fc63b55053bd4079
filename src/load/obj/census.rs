//! Counts the triangles of a file that is heading past the limit, before they fill the memory.

use std::io::{BufRead, BufReader};
use std::path::Path;

use crate::load::file;
use crate::load::numbers::at_most;
use crate::scene::limits;
use crate::{Error, Result};

/// How many elements there are between two looks at the pace.
const STRIDE: u64 = 1 << 19;

#[derive(Default)]
pub(super) struct Census {
    /// The elements and the bytes left at the last look.
    last: (u64, u64),
    is_taken: bool,
}

impl Census {
    /// Whether the file would pass the limit if it went on at its present pace. Says so only once.
    pub fn is_due(&mut self, elements: u64, bytes_left: u64) -> bool {
        if self.is_taken || elements < self.last.0 + STRIDE {
            return false;
        }
        let (then, left_then) = std::mem::replace(&mut self.last, (elements, bytes_left));
        let Some(read) = left_then.checked_sub(bytes_left) else { return false };
        let to_come = (elements - then) * bytes_left / read.max(1);
        // Indices grow longer or shorter along a file, so the pace is only a guide.
        self.is_taken = elements + to_come > limits::TRIANGLES as u64 * 9 / 10;
        self.is_taken
    }
}

/// Fails if the file has too many elements. To be quick it counts only plainly written ones, and
/// leaves the others to the reader.
pub(super) fn take(path: &Path) -> Result<()> {
    let mut source = BufReader::with_capacity(1 << 16, file::decoded(file::open(path, limits::MODEL_BYTES)?));
    let (mut elements, mut at, mut last) = (0, At::LineStart, b'\n');
    loop {
        let bytes = source.fill_buf().map_err(Error::input)?;
        for &byte in bytes {
            at = match (at, byte) {
                (_, b'\n' | b'\r') => At::LineStart,
                (At::LineStart, b'f') => At::Corners { to_skip: 2 },
                (At::LineStart, b'l') => At::Corners { to_skip: 1 },
                (At::LineStart, b'p') => At::Corners { to_skip: 0 },
                (At::Corners { to_skip }, b'0'..=b'9' | b'-') if last <= b' ' => {
                    elements += u64::from(to_skip == 0);
                    At::Corners { to_skip: to_skip.saturating_sub(1) }
                }
                (At::Corners { .. }, b'0'..=b'9' | b'-' | b'/' | b' ' | b'\t') => at,
                _ => At::Other,
            };
            last = byte;
        }
        match bytes.len() {
            0 => return Ok(()),
            length => source.consume(length),
        }
        check(elements)?;
    }
}

#[derive(Clone, Copy)]
enum At {
    LineStart,
    /// After the first few, each corner adds an element.
    Corners {
        to_skip: u8,
    },
    Other,
}

pub(super) fn check(elements: u64) -> Result<()> {
    at_most(elements, limits::TRIANGLES as u64, "triangles or more")
}
