//! Noise that breaks fog into wisps.

use serde::{Deserialize, Serialize};

use super::keys::{KeyValue, Range, Table};
use crate::Result;

keys! {
    /// Multiplies a fog's density by a smooth field of mean 1. The field lies in the world, so a
    /// volume that moves passes through it.
    #[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
    #[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
    #[serde(default, deny_unknown_fields)]
    pub struct Noise {}
    keys {
        /// How far the density strays from its mean, 0 to 1. The field lies between `1 - amount` and
        /// `1 + amount`. Default 0.5.
        amount: f32 = 0.5 => with_amount(f32), range(Fraction), label("  amount");
        /// The width of the largest wisps, above 0. Default 1.
        scale: f32 = 1.0 => with_scale(f32), range(Positive), unit(Length), log_slider(10.0), label("  scale");
        /// How far the wisps move in a second. Default `[0, 0, 0]`.
        wind: [f32; 3] = [0.0; 3] => with_wind(impl Into<[f32; 3]>), unit(Speed), label("  wind");
        /// Another number gives another field. Default 0.
        seed: u32 = 0 => with_seed(u32), label("  seed");
    }
}

impl KeyValue for Noise {
    fn check(&self, key: &str, _: &Range, table: &Table) -> Result<()> {
        self.check_keys(&Table { name: &|| table.key(key) })
    }
}
