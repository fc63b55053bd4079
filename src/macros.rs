//! Boilerplate shared by the public types.

/// Writes `with_x` setters. `some` marks an optional field, and `into` one that converts.
macro_rules! setters {
    ($owner:ident { $($setter:ident => $field:ident: $($how:ident)* ($type:ty),)* }) => {
        impl $owner {
            $(setters!(@one $setter $field $type, $($how)*);)*
        }
    };
    (@one $setter:ident $field:ident $type:ty,) => {
        setters!(@write $setter $field $type, $field);
    };
    (@one $setter:ident $field:ident $type:ty, some) => {
        setters!(@write $setter $field $type, Some($field));
    };
    (@one $setter:ident $field:ident $type:ty, into) => {
        setters!(@write $setter $field impl Into<$type>, $field.into());
    };
    (@one $setter:ident $field:ident $type:ty, some into) => {
        setters!(@write $setter $field impl Into<$type>, Some($field.into()));
    };
    (@write $setter:ident $field:ident $type:ty, $value:expr) => {
        #[doc = concat!("Sets [`", stringify!($field), "`](field@Self::", stringify!($field), ").")]
        #[must_use]
        pub fn $setter(mut self, $field: $type) -> Self {
            self.$field = $value;
            self
        }
    };
}

/// Declares an enum whose values have names in scene files. `aliases` is a function that turns
/// another spelling, already in lower case with dashes, into one of those names.
macro_rules! named_values {
    (
        $(#[$meta:meta])*
        pub enum $type:ident $(aliases $aliases:path)? {
            $($(#[$value_meta:meta])* $value:ident = $name:literal,)*
        }
    ) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum $type {
            $($(#[$value_meta])* $value,)*
        }

        impl $crate::scene::Named for $type {
            const ALL: &[Self] = &[$(Self::$value),*];

            fn name(self) -> &'static str {
                match self {
                    $(Self::$value => $name,)*
                }
            }

            $(fn from_alias(spelling: &str) -> String {
                $aliases(spelling)
            })?
        }

        impl $crate::scene::keys::Numbers for $type {}

        impl serde::Serialize for $type {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.serialize_str($crate::scene::Named::name(*self))
            }
        }

        impl<'de> serde::Deserialize<'de> for $type {
            fn deserialize<D: serde::Deserializer<'de>>(source: D) -> Result<Self, D::Error> {
                let text = <String as serde::Deserialize>::deserialize(source)?;
                $crate::scene::Named::parse(&text).map_err(serde::de::Error::custom)
            }
        }

        #[cfg(feature = "schema")]
        impl schemars::JsonSchema for $type {
            fn schema_name() -> std::borrow::Cow<'static, str> {
                stringify!($type).into()
            }

            fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
                schemars::json_schema!({ "type": "string", "enum": [$($name),*] })
            }
        }
    };
}
