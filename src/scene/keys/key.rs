//! What is known about one key.

use super::table::Range;
use super::value::Value;

/// What a number measures. The panel fits its sliders to the scene's size by this.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Unit {
    Unitless,
    /// In the scene's unit of length.
    Length,
    PerLength,
    /// Length per second.
    Speed,
    /// Length per second squared.
    Acceleration,
    Degrees,
    DegreesPerSecond,
    Seconds,
}

/// One key of the table `T`.
///
/// `Mode` is the enum that decides which of the table's keys have an effect, such as a fog's mode. `Need` is a
/// further condition for that.
#[cfg_attr(not(feature = "viewer"), allow(dead_code, reason = "only the panel reads some of the fields"))]
pub(crate) struct Key<T, Mode: 'static = (), Need: 'static = ()> {
    /// As a scene file spells it.
    pub name: &'static str,
    pub doc: &'static str,
    /// Returns `None` for an optional key that is not set.
    pub get: fn(&T) -> Option<Value>,
    /// Does nothing with a value of another type than the key's.
    pub set: fn(&mut T, Value),
    pub range: Range,
    pub unit: Unit,
    pub slider: Option<Slider>,
    pub label: &'static str,
    pub used_by: Option<&'static [Mode]>,
    pub needs: &'static [Need],
}

/// The values that the panel's slider spans. Where the unit has a length, they are for a view of size 1.
#[derive(Clone, Copy)]
#[cfg_attr(not(feature = "viewer"), allow(dead_code, reason = "only the panel reads it"))]
pub(crate) struct Slider {
    pub min: f32,
    pub max: f32,
    pub is_logarithmic: bool,
}

/// `new` and the rules that may follow a key in `keys!`.
impl<T, Mode, Need> Key<T, Mode, Need> {
    pub const fn new(
        name: &'static str,
        doc: &'static str,
        get: fn(&T) -> Option<Value>,
        set: fn(&mut T, Value),
    ) -> Self {
        let (range, unit) = (Range::Finite, Unit::Unitless);
        Self { name, doc, get, set, range, unit, slider: None, label: name, used_by: None, needs: &[] }
    }

    /// The values that pass the check. Default: any finite number. A fraction also gets a slider from 0 to 1.
    pub const fn range(self, range: Range) -> Self {
        let key = Self { range, ..self };
        if matches!(range, Range::Fraction) { key.slider(0.0, 1.0) } else { key }
    }

    /// What the number measures. Default: it has no unit.
    pub const fn unit(self, unit: Unit) -> Self {
        Self { unit, ..self }
    }

    /// Gives the panel's row a linear slider. Default: a box to drag or type in.
    pub const fn slider(self, min: f32, max: f32) -> Self {
        Self { slider: Some(Slider { min, max, is_logarithmic: false }), ..self }
    }

    /// Gives the panel's row a logarithmic slider from 0.
    pub const fn log_slider(self, max: f32) -> Self {
        Self { slider: Some(Slider { min: 0.0, max, is_logarithmic: true }), ..self }
    }

    /// A shorter label for the panel's row, which has room for about 14 letters. Default: the name.
    pub const fn label(self, label: &'static str) -> Self {
        Self { label, ..self }
    }

    /// The modes in which the key has an effect. In any other, the panel hides it and a file that sets it gets
    /// a warning. Default: all modes.
    pub const fn used_by(self, modes: &'static [Mode]) -> Self {
        Self { used_by: Some(modes), ..self }
    }

    /// Further conditions without which the key has no effect. They are treated as `used_by` is.
    pub const fn needs(self, needs: &'static [Need]) -> Self {
        Self { needs, ..self }
    }
}

impl<T, Mode: PartialEq, Need> Key<T, Mode, Need> {
    pub fn is_used_by(&self, mode: &Mode) -> bool {
        self.used_by.is_none_or(|modes| modes.contains(mode))
    }
}
