//! Noise that breaks fog into wisps.

use serde::{Deserialize, Serialize};

/// Multiplies a fog's density by a smooth field of mean 1. The field lies in the world, so a
/// volume that moves passes through it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Noise {
    /// The field lies between `1 - amount` and `1 + amount`; 0 to 1. Default 0.5.
    pub amount: f32,
    /// The width of its largest features, above 0. Default 1.
    pub scale: f32,
    /// How far it moves in a second. Default `[0, 0, 0]`.
    pub wind: [f32; 3],
    /// Another number gives another field. Default 0.
    pub seed: u32,
}

impl Default for Noise {
    fn default() -> Self {
        Self { amount: 0.5, scale: 1.0, wind: [0.0; 3], seed: 0 }
    }
}

setters!(Noise {
    with_amount => amount: (f32),
    with_scale => scale: (f32),
    with_wind => wind: into([f32; 3]),
    with_seed => seed: (u32),
});
