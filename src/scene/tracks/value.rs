//! One value of a track.

use serde::{Deserialize, Serialize};

use crate::scene::{Color, ColorSpace, Matrix, shortest};

/// What a [`Track`](crate::Track) sets its key to: a number, a list of numbers, a colour or a matrix.
///
/// Make one with `into`, from `2.5`, `[0.0, 1.0, 8.0]` or a [`Color`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(transparent))]
#[serde(transparent)]
pub struct TrackValue(Form);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(inline))]
#[serde(
    untagged,
    expecting = "expected a number, a list of numbers, a matrix or a colour such as \"#ff8000\""
)]
enum Form {
    Number(f64),
    List(Vec<f64>),
    Rows(Vec<Vec<f64>>),
    Color(Color),
}

impl TrackValue {
    /// How many numbers it has.
    pub(super) fn width(&self) -> usize {
        match &self.0 {
            Form::Number(_) => 1,
            Form::List(numbers) => numbers.len(),
            Form::Rows(rows) => rows.iter().map(Vec::len).sum(),
            Form::Color(_) => 4,
        }
    }

    /// A single number stands for all, as in a `scale`. A list is padded with 1, which is a colour's missing alpha.
    pub(super) fn number(&self, index: usize, space: ColorSpace) -> f64 {
        match &self.0 {
            Form::Number(number) => Some(*number),
            Form::List(numbers) => numbers.get(index).copied(),
            Form::Rows(rows) => rows.iter().flatten().nth(index).copied(),
            Form::Color(color) => color.to_array(space).get(index).map(|&channel| channel.into()),
        }
        .unwrap_or(1.0)
    }

    pub(crate) fn numbers(&self, space: ColorSpace) -> Vec<f64> {
        (0..self.width()).map(|index| self.number(index, space)).collect()
    }
}

impl From<f64> for TrackValue {
    fn from(number: f64) -> Self {
        Self(Form::Number(number))
    }
}

impl From<f32> for TrackValue {
    fn from(number: f32) -> Self {
        shortest(number).into()
    }
}

impl<const N: usize> From<[f64; N]> for TrackValue {
    fn from(numbers: [f64; N]) -> Self {
        Self(Form::List(numbers.into()))
    }
}

impl<const N: usize> From<[f32; N]> for TrackValue {
    fn from(numbers: [f32; N]) -> Self {
        numbers.map(shortest).into()
    }
}

impl From<Matrix> for TrackValue {
    fn from(rows: Matrix) -> Self {
        Self(Form::Rows(rows.map(Vec::from).into()))
    }
}

impl From<Color> for TrackValue {
    fn from(color: Color) -> Self {
        match color.to_array(ColorSpace::Gamma) {
            _ if color.is_srgb() => Self(Form::Color(color)),
            [r, g, b, 1.0] => [r, g, b].into(),
            channels => channels.into(),
        }
    }
}
