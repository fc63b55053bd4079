//! Picks one grid of a file that may hold several.

use crate::scene::suggestion;
use crate::{Error, Result};

#[derive(Clone, Debug, PartialEq)]
pub enum GridChoice {
    Named(String),
    /// The grid that is usually so called, or else the only one.
    Density,
    Temperature,
}

impl GridChoice {
    /// Its index among `names`.
    pub fn among(&self, names: &[String]) -> Result<usize> {
        let (wanted, key): (&[&str], _) = match self {
            Self::Named(name) => (&[name], None),
            Self::Density => (&["density"], Some("density_grid")),
            Self::Temperature => (&["temperature", "flame", "flames", "heat"], Some("temperature_grid")),
        };
        let exact = wanted.iter().find_map(|wanted| names.iter().position(|name| name == wanted));
        let in_any_case =
            wanted.iter().find_map(|wanted| names.iter().position(|name| name.eq_ignore_ascii_case(wanted)));
        exact.or(in_any_case).or((names.len() == 1 && key.is_some()).then_some(0)).ok_or_else(|| {
            let advice = match key {
                Some(key) => format!("; pick one with `{key}`"),
                None => suggestion(wanted[0], names.iter().map(String::as_str)),
            };
            Error::input(format!("of its grids of floats, {names:?}, none is named {:?}{advice}", wanted[0]))
        })
    }
}
