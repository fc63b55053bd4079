//! The macro that declares a table of keys.

/// Declares a public struct whose fields are the keys of a table in a scene file.
///
/// ```text
/// keys! {
///     /// Fog that fills the world.
///     #[derive(Clone)]
///     pub struct Fog {
///         // Ordinary fields, which are not plain values. Whoever needs them handles them by hand.
///         pub(crate) precise_height: Precise = Precise::default(),
///     }
///     keys by FogMode {
///         /// The first sentence is the panel's hint. All of it goes to rustdoc and to the JSON Schema.
///         density: f32 = 0.1 => with_density(f32), range(NotNegative), unit(PerLength), log_slider(100.0);
///     }
/// }
/// ```
///
/// A key has a name, a type, a default and a setter. Each rule after those calls the method of that name on
/// [`Key`](super::Key). `by` names the type that `used_by` takes, and then the one that `needs` takes.
///
/// Besides the struct and its setters, this makes:
///
/// - `Default`, or instead the constructor whose signature follows the keys;
/// - `KEYS`, the list of [`Key`](super::Key)s;
/// - `check_keys`, which checks each value against its range;
/// - `assign_key`, by which a track sets a key;
/// - with `listed by NAME;`, a macro `NAME!` that hands the keys to `file_table!` in the scene file's reader.
macro_rules! keys {
    (
        $(#[$meta:meta])*
        pub struct $table:ident {
            $(
                $(#[$field_meta:meta])*
                $visibility:vis $field:ident: $field_type:ty $(= $field_default:expr)?
                $(=> $field_setter:ident $field_parameter:tt)?,
            )*
        }
        keys $(by $($condition:ty),+)? {
            $(
                $(#[doc = $doc:literal])+
                $(#[serde $serde:tt])*
                $(#[cfg_attr $cfg_attr:tt])*
                $key:ident: $type:ty = $default:expr $(=> $setter:ident $parameter:tt)?
                $(, $rule:ident $arguments:tt)*;
            )*
        }
        $(listed by $list:ident;)?
        $($(#[doc = $new_doc:literal])+ pub fn new $new_parameters:tt;)?
    ) => {
        $(#[$meta])*
        #[non_exhaustive]
        pub struct $table {
            $($(#[$field_meta])* $visibility $field: $field_type,)*
            $($(#[doc = $doc])+ $(#[serde $serde])* $(#[cfg_attr $cfg_attr])* pub $key: $type,)*
        }

        keys!(@defaults $table [$($(#[doc = $new_doc])+ $new_parameters)?] {
            $($field $(: $field_default)?,)* $($key: $default,)*
        });
        keys!(@list [$($list)?] { $($(#[doc = $doc])+ $key: $type,)* });

        impl $table {
            $($(keys!(@setter $field $field_setter $field_parameter);)?)*
            $($(keys!(@setter $key $setter $parameter);)?)*

            /// Its keys, in the order of their declaration.
            pub(crate) const KEYS: &[$crate::scene::keys::Key<Self $($(, $condition)+)?>] = {
                #[allow(unused_imports, reason = "the rules may name any range or unit")]
                use $crate::scene::keys::{Key, KeyValue, Range::*, Unit::*};
                &[$(
                    Key::new(
                        stringify!($key),
                        concat!($($doc),+),
                        |table: &Self| table.$key.to_value(),
                        |table: &mut Self, value| {
                            if let Some(value) = KeyValue::from_value(value) {
                                table.$key = value;
                            }
                        },
                    )$(.$rule $arguments)*,
                )*]
            };

            /// Fails, naming the key, if a value is outside its range.
            ///
            /// This runs in every frame, so it reads the fields directly and not through `Key::get`.
            pub(crate) fn check_keys(&self, table: &$crate::scene::keys::Table) -> $crate::Result<()> {
                let [$($key),*] = Self::KEYS else { unreachable!("`KEYS` has one entry for each key") };
                $($crate::scene::keys::KeyValue::check(&self.$key, $key.name, &$key.range, table)?;)*
                Ok(())
            }

            /// Sets the key `name`, or the part of it that `path` leads to.
            pub(crate) fn assign_key(&mut self, name: &str, path: &[&str], numbers: &[f64]) -> $crate::scene::keys::Assigned {
                use $crate::scene::keys::{Refusal, assign_checked};
                let [$($key),*] = Self::KEYS else { unreachable!("`KEYS` has one entry for each key") };
                $(if name == $key.name {
                    return assign_checked(&mut self.$key, (name, &$key.range), path, numbers);
                })*
                Err(Refusal::unknown(name, Self::KEYS.iter().map(|key| key.name)))
            }
        }
    };

    (@defaults $table:ident [] $fields:tt) => {
        impl Default for $table {
            fn default() -> Self {
                Self $fields
            }
        }
    };
    (@defaults $table:ident [$(#[doc = $doc:literal])+ ($($parameters:tt)*)] $fields:tt) => {
        impl $table {
            $(#[doc = $doc])+
            pub fn new($($parameters)*) -> Self {
                Self $fields
            }
        }
    };

    (@list [] $keys:tt) => {};
    (@list [$list:ident] $keys:tt) => {
        macro_rules! $list {
            ($receiver:ident $context:tt) => {
                $receiver! { $context $keys }
            };
        }
        pub(crate) use $list;
    };

    // The last `into` wraps the value in `Some` if the field is optional.
    (@setter $field:ident $setter:ident (impl Into<$type:ty>)) => {
        setters!(@write $setter $field impl Into<$type>, Into::<$type>::into($field).into());
    };
    (@setter $field:ident $setter:ident ($type:ty)) => {
        setters!(@write $setter $field $type, $field.into());
    };
}
