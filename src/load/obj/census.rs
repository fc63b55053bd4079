//! Counts the triangles of a file that is heading past the limit, before they fill the memory.

use std::path::Path;

use super::text::{self, Statement};
use crate::Result;
use crate::load::numbers::at_most;
use crate::scene::limits;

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

/// Fails if the file has too many elements.
pub(super) fn take(path: &Path) -> Result<()> {
    let mut elements = 0;
    text::read(path, |Statement { keyword, words, .. }| {
        let shared_corners = match keyword {
            b"f" => 2,
            b"l" => 1,
            b"p" => 0,
            _ => return Ok(()),
        };
        elements += words.count().saturating_sub(shared_corners) as u64;
        check(elements)
    })
}

pub(super) fn check(elements: u64) -> Result<()> {
    at_most(elements, limits::TRIANGLES as u64, "triangles or more")
}
