//! Rows for declared keys. A key's type chooses the widget, and its unit and range size it.

use egui::Ui;

use super::widgets::{Row, row};
use crate::ColorSpace;
use crate::scene::keys::{Key, Range, Unit, Value};
use crate::scene::limits::MAGNITUDE;

/// What rows need to know about the scene.
#[derive(Clone, Copy)]
pub(super) struct Rows {
    pub space: ColorSpace,
    /// The size of the view in the scene's units, by which sliders for lengths are scaled.
    pub length: f32,
}

impl Rows {
    /// Shows the keys with these names.
    pub fn only<T, Mode, Need>(
        self,
        ui: &mut Ui,
        table: &mut T,
        keys: &[Key<T, Mode, Need>],
        names: &[&str],
    ) {
        debug_assert!(names.iter().all(|name| keys.iter().any(|key| key.name == *name)), "{names:?}");
        self.show(ui, table, keys, |key| names.contains(&key.name));
    }

    /// Shows every key that `mode` uses, except those that the tab places or draws itself. A new key appears here.
    pub fn rest<T, Mode: PartialEq, Need>(
        self,
        ui: &mut Ui,
        table: &mut T,
        keys: &[Key<T, Mode, Need>],
        mode: Mode,
        except: &[&str],
    ) {
        self.show(ui, table, keys, |key| key.is_used_by(&mode) && !except.contains(&key.name));
    }

    fn show<T, Mode, Need>(
        self,
        ui: &mut Ui,
        table: &mut T,
        keys: &[Key<T, Mode, Need>],
        is_shown: impl Fn(&Key<T, Mode, Need>) -> bool,
    ) {
        for key in keys.iter().filter(|key| is_shown(key)) {
            if let Some(value) = self.edit(ui, key, table) {
                (key.set)(table, value);
            }
        }
    }

    /// Shows the value of `key` in `table`, and returns a new one if the user has changed it.
    ///
    /// There is no row for an optional key that is not set, nor for a list, a table or a texture.
    pub fn edit<T, Mode, Need>(self, ui: &mut Ui, key: &Key<T, Mode, Need>, table: &T) -> Option<Value> {
        let (value, hint) = ((key.get)(table)?, hint(key));
        let row = match (row(ui, key.label, &hint), value) {
            (row, Value::Integer(value)) => row.keyed(key.name, f64::from(value)),
            (row, Value::Number(value)) if value.is_finite() => row.keyed(key.name, value),
            (row, Value::Vector(value)) => row.keyed(key.name, value),
            (row, Value::Color(value)) => row.keyed(key.name, value),
            (row, _) => row,
        };
        let (scale, speed) = match key.unit {
            Unit::Length | Unit::Speed | Unit::Acceleration => (self.length, self.length / 200.0),
            Unit::PerLength => (1.0 / self.length, 0.005 / self.length),
            Unit::Degrees => (1.0, 0.5),
            Unit::DegreesPerSecond => (1.0, 0.2),
            Unit::Unitless | Unit::Seconds => (1.0, 0.01),
        };
        let number = |row: Row, value: f32, speed: f32| match key.slider {
            Some(slider) if slider.is_logarithmic => row.log_slider(value, slider.max * scale),
            Some(slider) => row.slider(value, slider.min * scale..=slider.max * scale),
            None => row.vector([value], speed).map(|[value]| value),
        };
        Some(match (value, key.range) {
            (Value::Bool(value), _) => Value::Bool(row.switch(value)?),
            (Value::Integer(value), _) => Value::Integer(number(row, value as f32, 0.1)?.round() as u32),
            // The slider's 0 stands for infinity.
            (Value::Number(value), Range::PositiveOrInfinite) => {
                let value = number(row, if value.is_finite() { value } else { 0.0 }, speed)?;
                Value::Number(if value >= 1.0 / MAGNITUDE { value } else { f32::INFINITY })
            }
            (Value::Number(value), Range::Positive) => {
                Value::Number(number(row, value, speed).filter(|&value| value > 0.0)?)
            }
            (Value::Number(value), _) => Value::Number(number(row, value, speed)?),
            (Value::Vector(value), Range::NotNegative) => {
                Value::Vector(row.vector(value, speed)?.map(|number| number.max(0.0)))
            }
            (Value::Vector(value), _) => Value::Vector(row.vector(value, speed)?),
            (Value::Color(value), Range::Fraction) => {
                Value::Color(row.color(value, self.space)?.to_array(self.space).map(|it| it.min(1.0)).into())
            }
            (Value::Color(value), _) => Value::Color(row.color(value, self.space)?),
            (Value::Name(name, all), _) => {
                Value::Name(row.among(name, all().into_iter().map(|name| (name, name)))?, all)
            }
            (Value::Other, _) => return None,
        })
    }
}

/// The first sentence of the key's doc. If the row's label is not the key's name, the name comes first.
fn hint<T, Mode, Need>(key: &Key<T, Mode, Need>) -> String {
    let sentence = key.doc.split(". ").next().unwrap_or_default().trim().replace('`', "");
    let sentence = sentence.trim_end_matches('.');
    let infinity = if matches!(key.range, Range::PositiveOrInfinite) { "; 0 for endless" } else { "" };
    match key.label.trim() == key.name {
        true => format!("{sentence}{infinity}"),
        false => format!("{}. {sentence}{infinity}", key.name),
    }
}
