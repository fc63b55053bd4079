//! The types that a key can have.

use super::table::{Range, Table};
use crate::Result;
use crate::scene::{Choice, Color, ColorSpace, Named, Texture};

/// The value of a key, for code that loops over keys without knowing their types.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(not(feature = "viewer"), allow(dead_code, reason = "only the panel reads some of the values"))]
pub(crate) enum Value {
    Bool(bool),
    Integer(u32),
    Number(f32),
    Vector([f32; 3]),
    Color(Color),
    /// One value of an enum, with a function that lists the names of all of them.
    Name(&'static str, fn() -> Vec<&'static str>),
    /// A list, a table, a texture or the like, which can be read and set only through its field.
    Other,
}

/// A type that a key can have. The provided methods suit a type that has no [`Value`] and nothing to check.
pub(crate) trait KeyValue: Sized {
    fn to_value(&self) -> Option<Value> {
        Some(Value::Other)
    }

    fn from_value(_: Value) -> Option<Self> {
        None
    }

    /// Fails unless every number in it is in `range`.
    fn check(&self, _key: &str, _range: &Range, _table: &Table) -> Result<()> {
        Ok(())
    }
}

/// Implements `to_value` and `from_value` for the type that one variant of [`Value`] holds.
macro_rules! held_by {
    ($variant:path) => {
        fn to_value(&self) -> Option<Value> {
            Some($variant(*self))
        }

        fn from_value(value: Value) -> Option<Self> {
            if let $variant(value) = value { Some(value) } else { None }
        }
    };
}

impl KeyValue for bool {
    held_by!(Value::Bool);
}

impl KeyValue for u32 {
    held_by!(Value::Integer);
}

impl KeyValue for f32 {
    held_by!(Value::Number);

    fn check(&self, key: &str, range: &Range, table: &Table) -> Result<()> {
        table.in_range(key, *self, range)
    }
}

impl KeyValue for [f32; 3] {
    held_by!(Value::Vector);

    fn check(&self, key: &str, range: &Range, table: &Table) -> Result<()> {
        self.iter().try_for_each(|number| number.check(key, range, table))
    }
}

impl KeyValue for [f32; 4] {
    fn check(&self, key: &str, range: &Range, table: &Table) -> Result<()> {
        self.iter().try_for_each(|number| number.check(key, range, table))
    }
}

impl KeyValue for Color {
    held_by!(Value::Color);

    /// No channel of any colour may be negative. `range` is for the largest channel.
    fn check(&self, key: &str, range: &Range, table: &Table) -> Result<()> {
        table.color(key, *self)?;
        table.in_range(key, self.resolve(ColorSpace::Gamma).max_element(), range)
    }
}

impl<T: Named> KeyValue for T {
    fn to_value(&self) -> Option<Value> {
        Some(Value::Name(self.name(), || T::ALL.iter().map(|value| value.name()).collect()))
    }

    fn from_value(value: Value) -> Option<Self> {
        if let Value::Name(name, _) = value { T::parse(name).ok() } else { None }
    }
}

impl<T: KeyValue> KeyValue for Option<T> {
    fn to_value(&self) -> Option<Value> {
        self.as_ref()?.to_value()
    }

    fn from_value(value: Value) -> Option<Self> {
        T::from_value(value).map(Some)
    }

    #[inline]
    fn check(&self, key: &str, range: &Range, table: &Table) -> Result<()> {
        self.as_ref().map_or(Ok(()), |value| value.check(key, range, table))
    }
}

impl<T: KeyValue> KeyValue for Vec<T> {
    fn check(&self, key: &str, range: &Range, table: &Table) -> Result<()> {
        self.iter().try_for_each(|value| value.check(key, range, table))
    }
}

impl KeyValue for String {}

impl KeyValue for Choice {}

impl KeyValue for Texture {}

/// For `skip_serializing_if`, on a key that a saved scene lists only when it is used.
pub(crate) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
