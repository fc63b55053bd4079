//! The ranges that keys can have, and the messages for values outside them.

use std::fmt::Display;
use std::ops::{Bound, RangeBounds};

use crate::scene::Warnings;
use crate::scene::limits::MAGNITUDE;
use crate::{Color, ColorSpace, Error, Result};

/// A colour this bright was probably meant as bytes.
pub const BYTE_LEVEL: f32 = 64.0;

/// The values that a number may have. Every range leaves out NaN and all beyond ±[`MAGNITUDE`].
#[derive(Clone, Copy)]
pub enum Range {
    Finite,
    NotNegative,
    Positive,
    /// Infinity is allowed too.
    PositiveOrInfinite,
    /// From 0 to 1.
    Fraction,
    /// The lower and the upper bound, and the words that follow "must be" in an error.
    Between(Bound<f32>, Bound<f32>, &'static str),
}

/// Whether `number` is finite and small enough to compute with. It is false for NaN.
#[inline]
pub fn is_usable(number: f32) -> bool {
    number.abs() <= MAGNITUDE
}

/// As a person would type it: `1e-9`, not `0.000000001`.
pub fn typed(number: f32) -> String {
    if number == 0.0 || (1e-4..1e9).contains(&number.abs()) {
        number.to_string()
    } else {
        format!("{number:e}")
    }
}

/// Checks the keys of one table. `name` is called only for a message, so sound scenes cost little.
pub struct Table<'a> {
    pub name: &'a dyn Fn() -> String,
}

impl Table<'_> {
    pub fn key(&self, key: &str) -> String {
        let table = (self.name)();
        if table.is_empty() { key.to_owned() } else { format!("{table}.{key}") }
    }

    pub fn require(&self, holds: bool, key: &str, problem: impl Display) -> Result<()> {
        if holds { Ok(()) } else { Err(Error::at_key(self.key(key), problem)) }
    }

    pub fn finite(&self, key: &str, numbers: &[f32]) -> Result<()> {
        let Some(&bad) = numbers.iter().find(|number| !is_usable(**number)) else { return Ok(()) };
        // A number that was written too large for 32 bits has become infinite.
        let found = if bad.is_infinite() { String::new() } else { format!(", not {}", typed(bad)) };
        self.require(false, key, format_args!("must be a finite number within ±{MAGNITUDE:e}{found}"))
    }

    pub fn in_range(&self, key: &str, value: f32, range: &Range) -> Result<()> {
        match *range {
            Range::Finite => self.finite(key, &[value]),
            Range::NotNegative => self.not_negative(key, value),
            Range::PositiveOrInfinite if value == f32::INFINITY => Ok(()),
            Range::Positive | Range::PositiveOrInfinite => self.positive(key, value),
            Range::Fraction => self.number(key, value, "from 0 to 1", |value| (0.0..=1.0).contains(&value)),
            Range::Between(min, max, rule) => {
                self.number(key, value, rule, |value| (min, max).contains(&value))
            }
        }
    }

    pub fn number(
        &self,
        key: &str,
        value: impl Into<Option<f32>>,
        rule: impl Display,
        holds: impl Fn(f32) -> bool,
    ) -> Result<()> {
        let Some(value) = value.into() else { return Ok(()) };
        self.finite(key, &[value])?;
        if holds(value) {
            Ok(())
        } else {
            self.require(false, key, format!("must be {rule}, not {}", typed(value)))
        }
    }

    pub fn not_negative(&self, key: &str, value: impl Into<Option<f32>>) -> Result<()> {
        self.number(key, value, "0 or more", |value| value >= 0.0)
    }

    pub fn positive(&self, key: &str, value: impl Into<Option<f32>>) -> Result<()> {
        let (value, least) = (value.into(), 1.0 / MAGNITUDE);
        self.number(key, value, "above 0", |value| value > 0.0)?;
        self.number(key, value, format_args!("at least {least:e}"), |value| value >= least)
    }

    pub fn color(&self, key: &str, color: impl Into<Option<Color>>) -> Result<()> {
        let Some(color) = color.into() else { return Ok(()) };
        let channels = color.to_array(ColorSpace::Gamma);
        channels.iter().try_for_each(|&channel| self.not_negative(key, channel))?;
        self.require(
            color.alpha() <= 1.0,
            key,
            format_args!("must have an alpha from 0 to 1, not {}", color.alpha()),
        )
    }

    /// Bright colours are allowed, but `[255, 128, 0]` is more likely a slip.
    pub fn warn_of_bytes(&self, key: &str, color: Option<Color>, warnings: &mut Warnings) {
        let Some([r, g, b, _]) = color.map(|color| color.to_array(ColorSpace::Gamma)) else { return };
        if (BYTE_LEVEL..=255.0).contains(&r.max(g).max(b))
            && [r, g, b].iter().all(|channel| channel.fract() == 0.0)
        {
            let [r, g, b] = [r, g, b].map(|channel| channel as u8);
            warnings.add(|| {
                let key = self.key(key);
                format!(
                    "`{key}` is far brighter than white, which is 1; did you mean \"#{r:02x}{g:02x}{b:02x}\"?"
                )
            });
        }
    }

    pub fn samples(&self, samples: u32) -> Result<()> {
        self.require(
            [1, 2, 4, 8].contains(&samples),
            "samples",
            format_args!("must be 1, 2, 4 or 8, not {samples}"),
        )
    }

    pub fn at_most(&self, key: &str, count: usize, max: usize, things: &str) -> Result<()> {
        self.require(count <= max, key, format_args!("has {count} {things}; the limit is {max}"))
    }
}
