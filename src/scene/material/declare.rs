//! The macro that declares a material's keys.

/// As [`keys!`], for a table whose keys are all optional and are laid over a model's own material.
///
/// Each key becomes an `Option` in `Material`, and a field in `Surface` with its default filled in. A key without
/// a default stays an `Option` there too. `maps` are the keys that hold a texture.
macro_rules! material {
    (
        $(#[$meta:meta])*
        keys {
            $(
                $(#[doc = $doc:literal])+
                $key:ident: $type:ty $(= $default:expr)? => $setter:ident $parameter:tt
                $(, $rule:ident $arguments:tt)*;
            )*
        }
        maps {
            $($(#[doc = $map_doc:literal])+ $map:ident => $map_setter:ident $(, $map_rule:ident $map_arguments:tt)*;)*
        }
    ) => {
        keys! {
            $(#[$meta])*
            #[derive(Clone, Debug, PartialEq)]
            pub struct Material {
                /// Up to three more textures, laid over the lit and textured colour in turn. Default: none.
                pub stages: Vec<TextureStage> = Vec::new() => with_stages(impl Into<Vec<TextureStage>>),
                pub(crate) imported: Option<Box<Imported>> = None,
            }
            keys by Shading, Need {
                $($(#[doc = $doc])+ $key: Option<$type> = None => $setter $parameter $(, $rule $arguments)*;)*
                $(
                    $(#[doc = $map_doc])+
                    $map: Option<Texture> = None => $map_setter(Texture) $(, $map_rule $map_arguments)*;
                )*
            }
            listed by material_keys;
        }

        keys!(@list [material_maps] { $($map)* });

        /// A material with every default filled in. [`Material::over`] makes it.
        #[derive(Clone, Debug)]
        pub(crate) struct Surface<'a> {
            $(pub $key: material!(@filled_in $type $(, $default)?),)*
            $(pub $map: Option<&'a Texture>,)*
            pub stages: &'a [TextureStage],
            /// Whether it is glass, which tints the light that passes. That replaces `blend`.
            pub transmits: bool,
            /// The mesh's own material.
            pub own: &'a Material,
            pub imported: &'a Imported,
        }

        impl<'a> Surface<'a> {
            /// Takes each key from `given`, or else from `own`, or else its default.
            #[inline]
            pub(super) fn key_by_key(given: &'a Material, own: &'a Material) -> Self {
                static NOTHING: Imported = Imported::NOTHING;
                Self {
                    $($key: given.$key.or(own.$key)$(.unwrap_or($default))?,)*
                    $($map: given.$map.as_ref().or(own.$map.as_ref()),)*
                    stages: &given.stages,
                    transmits: false,
                    own,
                    imported: own.imported.as_deref().unwrap_or(&NOTHING),
                }
            }

            /// A material that spells out this surface's values, without its textures.
            #[cfg(feature = "viewer")]
            pub fn values(&self) -> Material {
                Material { $($key: self.$key.into(),)* ..Material::default() }
            }
        }

        impl Material {
            /// The names of the keys that hold a texture.
            pub(crate) const MAPS: &[&str] = &[$(stringify!($map)),*];

            /// Those keys, each with its texture.
            pub(crate) fn maps(&self) -> [(&'static str, Option<&Texture>); Self::MAPS.len()] {
                [$((stringify!($map), self.$map.as_ref())),*]
            }

            /// The fields of those keys, in the same order.
            pub(crate) fn maps_mut(&mut self) -> [&mut Option<Texture>; Self::MAPS.len()] {
                [$(&mut self.$map),*]
            }

            /// Every texture, with those of the stages and of a model's extensions.
            pub(crate) fn textures_mut(&mut self) -> impl Iterator<Item = &mut Texture> {
                let imported = self.imported.iter_mut().flat_map(|imported| &mut imported.maps);
                let stages = self.stages.iter_mut().map(|stage| &mut stage.texture);
                [$(&mut self.$map),*].into_iter().chain(imported).flatten().chain(stages)
            }
        }
    };

    (@filled_in $type:ty) => { Option<$type> };
    (@filled_in $type:ty, $default:expr) => { $type };
}
