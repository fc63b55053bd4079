//! One of a model's animations or cameras.

use std::sync::Arc;

use serde::de::{Error as _, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::suggestion;

/// One of a model's animations or cameras, by its name or by its number from 0: `"Walk".into()` or `1.into()`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Choice(Arc<Key>);

#[derive(Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(untagged)]
enum Key {
    Name(String),
    Number(usize),
}

impl From<&str> for Choice {
    fn from(name: &str) -> Self {
        Self(Key::Name(name.to_owned()).into())
    }
}

impl From<usize> for Choice {
    fn from(number: usize) -> Self {
        Self(Key::Number(number).into())
    }
}

impl Choice {
    /// The index of the chosen one among `names`.
    pub(crate) fn find<'a>(&self, mut names: impl Iterator<Item = Option<&'a str>>) -> Option<usize> {
        match &*self.0 {
            Key::Name(name) => names.position(|known| known == Some(name)),
            Key::Number(number) => names.nth(*number).map(|_| *number),
        }
    }

    /// The error message for a choice that is not among `names`. `kind` is "animation" or "camera".
    pub(crate) fn not_among<'a>(&self, names: impl Iterator<Item = Option<&'a str>>, kind: &str) -> String {
        let names: Vec<_> = names.collect();
        let (given, hint) = match &*self.0 {
            Key::Name(name) => (format!("\"{name}\""), suggestion(name, names.iter().flatten().copied())),
            Key::Number(number) => (number.to_string(), String::new()),
        };
        let known = names
            .iter()
            .enumerate()
            .map(|(number, name)| name.map_or(number.to_string(), |name| format!("{number} \"{name}\"")));
        match known.collect::<Vec<_>>().join(", ") {
            none if none.is_empty() => format!("is {given}, but the model has no {kind}; remove it"),
            all => format!("names the unknown {kind} {given}{hint} (the model has {all})"),
        }
    }

    /// Deserializes an optional choice, where `false` means none.
    pub(crate) fn read<'de, D: Deserializer<'de>>(source: D) -> Result<Option<Self>, D::Error> {
        struct Any;

        impl Visitor<'_> for Any {
            type Value = Option<Choice>;

            fn expecting(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
                formatter.write_str("a name, a number from 0, or false")
            }

            fn visit_str<E>(self, name: &str) -> Result<Self::Value, E> {
                Ok(Some(name.into()))
            }

            fn visit_i64<E: serde::de::Error>(self, number: i64) -> Result<Self::Value, E> {
                let unexpected = serde::de::Unexpected::Signed(number);
                usize::try_from(number)
                    .map(|number| Some(number.into()))
                    .map_err(|_| E::invalid_value(unexpected, &self))
            }

            fn visit_u64<E: serde::de::Error>(self, number: u64) -> Result<Self::Value, E> {
                self.visit_i64(number.try_into().unwrap_or(i64::MAX))
            }

            fn visit_bool<E: serde::de::Error>(self, is_on: bool) -> Result<Self::Value, E> {
                if is_on { Err(E::invalid_value(serde::de::Unexpected::Bool(true), &self)) } else { Ok(None) }
            }

            fn visit_unit<E>(self) -> Result<Self::Value, E> {
                Ok(None)
            }
        }

        source.deserialize_any(Any)
    }
}

impl Serialize for Choice {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Choice {
    fn deserialize<D: Deserializer<'de>>(source: D) -> Result<Self, D::Error> {
        Self::read(source)?.ok_or_else(|| D::Error::custom("expected a name or a number"))
    }
}

#[cfg(feature = "schema")]
impl schemars::JsonSchema for Choice {
    fn schema_name() -> std::borrow::Cow<'static, str> {
        "Choice".into()
    }

    fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
        schemars::json_schema!({ "anyOf": [{ "type": "string" }, { "type": "integer", "minimum": 0 }, { "type": "boolean", "const": false }] })
    }
}
