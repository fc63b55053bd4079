//! Makes a file's table from the keys that a scene type declares.

use serde::de::DeserializeOwned;

use super::blend::BlendKey;
use super::shapes::OneOrList;
use super::texture::TextureKey;
use crate::scene::Named;
use crate::{Blend, Color, Grid, Matrix, Texture};

/// Declares the table in which a file spells a scene type.
///
/// `..NAME_keys` stands for the keys that the type declares with `keys!`. Each becomes an optional field of its
/// [`InFile::Form`], and `apply_to` and `of` copy them in and out. The fields before and after are left to the
/// builder and the writer: they name files or materials, or need more than a copy.
macro_rules! file_table {
    (
        $(#[$meta:meta])*
        pub struct $name:ident for $type:ty {
            $($(#[$before_meta:meta])* pub $before:ident: $before_type:ty,)*
            ..$keys:ident,
            $($(#[$after_meta:meta])* pub $after:ident: $after_type:ty,)*
        }
    ) => {
        // The list macro calls the arm below, and adds the keys.
        crate::scene::$keys!(file_table {
            [$(#[$meta])*] $name $type
            [$($(#[$before_meta])* pub $before: $before_type,)*]
            [$($(#[$after_meta])* pub $after: $after_type,)*]
        });
    };
    (
        { [$($meta:tt)*] $name:ident $type:ty [$($before:tt)*] [$($after:tt)*] }
        { $($(#[doc = $doc:literal])+ $key:ident: $key_type:ty,)* }
    ) => {
        #[derive(Default, Serialize, Deserialize)]
        #[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
        $($meta)*
        #[serde(deny_unknown_fields)]
        pub struct $name {
            $($before)*
            $($(#[doc = $doc])+ pub $key: Option<<$key_type as InFile>::Form>,)*
            $($after)*
        }

        impl $name {
            /// Sets each declared key that the file gives.
            pub fn apply_to(&self, target: &mut $type) {
                $(if let Some(value) = self.$key.as_ref().and_then(<$key_type as InFile>::read) {
                    target.$key = value;
                })*
            }

            /// A table with those declared keys of `source` that differ from their `defaults`.
            pub fn of(source: &$type, defaults: &$type) -> Self {
                Self {
                    $($key: if source.$key == defaults.$key { None } else { InFile::write(&source.$key) },)*
                    ..Self::default()
                }
            }
        }
    };
}

/// How a file spells a key of this type.
pub trait InFile: Sized {
    type Form;

    fn read(form: &Self::Form) -> Option<Self>;

    fn write(&self) -> Option<Self::Form>;
}

/// A type that serde reads and writes as it is.
pub trait Plain: Clone {}

impl<T: Named + DeserializeOwned> Plain for T {}
impl Plain for bool {}
impl Plain for u32 {}
impl Plain for f32 {}
impl Plain for [f32; 3] {}
impl Plain for Box<Matrix> {}
impl Plain for String {}
impl Plain for Color {}
impl Plain for Grid {}

impl<T: Plain> InFile for T {
    type Form = Self;

    fn read(form: &Self) -> Option<Self> {
        Some(form.clone())
    }

    fn write(&self) -> Option<Self> {
        Some(self.clone())
    }
}

impl<T: InFile> InFile for Option<T> {
    type Form = T::Form;

    fn read(form: &T::Form) -> Option<Self> {
        T::read(form).map(Some)
    }

    fn write(&self) -> Option<T::Form> {
        self.as_ref()?.write()
    }
}

impl<T: Plain> InFile for Vec<T> {
    type Form = OneOrList<T>;

    fn read(form: &OneOrList<T>) -> Option<Self> {
        Some(form.0.clone())
    }

    fn write(&self) -> Option<OneOrList<T>> {
        Some(OneOrList(self.clone()))
    }
}

impl InFile for Blend {
    type Form = BlendKey;

    fn read(form: &BlendKey) -> Option<Self> {
        Some(form.0)
    }

    fn write(&self) -> Option<BlendKey> {
        Some(BlendKey(*self))
    }
}

/// A texture names a file, so it is not copied. The builder loads it, and the writer finds its path.
impl InFile for Texture {
    type Form = TextureKey;

    fn read(_: &TextureKey) -> Option<Self> {
        None
    }

    fn write(&self) -> Option<TextureKey> {
        None
    }
}
