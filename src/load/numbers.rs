//! Keeps the counts and numbers that a model's file gives within what can be drawn.

use crate::scene::limits;
use crate::{Error, Result};

/// Fails if a model has more `things` than `limit`.
pub(super) fn at_most(count: u64, limit: u64, things: &str) -> Result<()> {
    if count > limit {
        return Err(Error::input(format!("has {count} {things}; the limit is {limit}")));
    }
    Ok(())
}

/// Brings a material's or a light's number, which may be anything, into the range that draws.
pub(super) fn not_negative(number: f32) -> f32 {
    if number > 0.0 { number.min(limits::MAGNITUDE) } else { 0.0 }
}

/// As [`not_negative`], for a number from 0 to 1.
pub(super) fn fraction(number: f32) -> f32 {
    not_negative(number).min(1.0)
}
