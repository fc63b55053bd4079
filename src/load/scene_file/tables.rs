//! The tables of a scene file, where they differ from the scene's own types.
//!
//! The comments on their keys are what editors show, through the JSON Schema.

use std::marker::PhantomData;

use serde::de::value::MapAccessDeserializer;
use serde::de::{MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::blend::BlendKey;
use crate::scene::Scale;
use crate::{
    Camera, Color, ColorSpace, Cull, Fog, FogRule, FogVolume, Grid, Light, Shading, ToneMap, Transparency,
};

/// The keys that are written `[[key]]`.
pub const LISTS: [&str; 3] = ["fog_volume", "light", "object"];
/// The keys that are written `[key.NAME]`.
pub const BY_NAME: [&str; 2] = ["material", "target"];

/// A fogbank scene. Space is right-handed with Y up, and angles are degrees.
#[derive(Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "fogbank scene"))]
#[serde(deny_unknown_fields)]
pub struct SceneTable {
    /// The version of the file format. Default 1.
    pub version: Option<u32>,
    /// The space in which light is added and blended; gamma is the Direct3D 9 way. Default linear.
    pub color_space: Option<ColorSpace>,
    /// The order in which blended surfaces are drawn. Default exact.
    pub transparency: Option<Transparency>,
    /// MSAA: 1, 2, 4 or 8; lowered, with a warning, to what the device has. Default 1.
    pub samples: Option<u32>,
    /// How light brighter than white is brought into range. Default none.
    pub tone_map: Option<ToneMap>,
    /// Whether fixed noise hides the steps between 8-bit values. Default false.
    pub dither: Option<bool>,
    /// See-through with an alpha below 1. Default: the fog's colour, or 0.1 grey without fog.
    pub background: Option<Color>,
    /// Light that comes from everywhere. Default 0.2 grey.
    pub ambient: Option<Color>,
    /// Default: a view that frames the whole scene.
    pub camera: Option<Camera>,
    /// Default: no fog.
    pub fog: Option<Fog>,
    /// Bodies of even fog, added to exp or height fog, or alone.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub fog_volume: Vec<FogVolume>,
    /// Default: one white light from over the camera's shoulder.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub light: Vec<Light>,
    /// Materials that objects share, by name.
    #[cfg_attr(
        feature = "schema",
        schemars(with = "Option<std::collections::BTreeMap<String, MaterialTable>>")
    )]
    pub material: Option<ByName<MaterialTable>>,
    /// What is drawn.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub object: Vec<ObjectTable>,
    /// The scene drawn to textures, by name. A material shows one as "target:NAME".
    #[cfg_attr(
        feature = "schema",
        schemars(with = "Option<std::collections::BTreeMap<String, TargetTable>>")
    )]
    pub target: Option<ByName<TargetTable>>,
}

/// What a surface is made of. On a model, the keys given override its own materials.
#[derive(Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "Material"))]
#[serde(deny_unknown_fields)]
pub struct MaterialTable {
    /// How the surface answers light. Default phong.
    pub shading: Option<Shading>,
    /// Multiplies the vertex colour and the texture. Default opaque white.
    pub color: Option<Color>,
    /// An image's path, "builtin:checker", "builtin:crate" or "target:NAME". Default: none.
    pub texture: Option<String>,
    /// How much of the ambient light is reflected. Default: `color`.
    pub ambient: Option<Color>,
    /// Phong: the colour of the highlight. Default black.
    pub specular: Option<Color>,
    /// Phong: the highlight's exponent, 0 or more. Default 32.
    pub shininess: Option<f32>,
    /// Phong and pbr: light that the surface gives off. Default black.
    pub emissive: Option<Color>,
    /// Pbr: 0 for paint or plastic, 1 for metal. Default 0.
    pub metallic: Option<f32>,
    /// Pbr: 0 for polished, 1 for matt. Default 0.5.
    pub roughness: Option<f32>,
    /// A preset or an equation. Default: alpha where the alpha of `color` is below 1, else opaque.
    pub blend: Option<BlendKey>,
    /// How fog acts on the surface. Default: auto for a preset, classic for an equation.
    pub fog: Option<FogRule>,
    /// Which faces are left out. Default back.
    pub cull: Option<Cull>,
    /// Whether nearer surfaces hide this one. Default true.
    pub depth_test: Option<bool>,
    /// Whether this surface hides what is drawn behind it later. Default: true if opaque.
    pub depth_write: Option<bool>,
    /// Fragments with a lower alpha are discarded; 0 to 1. Default: none are.
    pub alpha_cutoff: Option<f32>,
}

/// A mesh in a material, at a place.
#[derive(Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "Object"))]
#[serde(deny_unknown_fields)]
pub struct ObjectTable {
    /// "cube", "quad", "sphere", "teapot", or the path of a .gltf, .glb or .obj model.
    pub mesh: String,
    /// The name of a material, or a table of its own.
    pub material: Option<NameOr<Box<MaterialTable>>>,
    /// Default `[0, 0, 0]`.
    pub position: Option<[f64; 3]>,
    /// Degrees about the fixed X, then Y, then Z axis. Default `[0, 0, 0]`.
    pub rotation: Option<[f32; 3]>,
    /// One number or `[x, y, z]`. A negative one mirrors. Default 1.
    #[serde(default, deserialize_with = "some_scale", skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "schema", schemars(with = "Option<Scale>"))]
    pub scale: Option<[f32; 3]>,
    /// Degrees a second, added to `rotation`. Default `[0, 0, 0]`.
    pub spin: Option<[f32; 3]>,
    /// Degrees a second about the world's origin, applied last. Default `[0, 0, 0]`.
    pub orbit: Option<[f32; 3]>,
    /// Copies, centred on `position`. Default: one.
    pub grid: Option<Grid>,
}

fn some_scale<'de, D: Deserializer<'de>>(source: D) -> Result<Option<[f32; 3]>, D::Error> {
    Scale::read(source).map(Some)
}

/// The scene drawn to a texture. Objects that show it are left out of it.
#[derive(Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "Target"))]
#[serde(deny_unknown_fields)]
pub struct TargetTable {
    /// Width and height in pixels, 1 to 8192. Default `[256, 256]`.
    pub size: Option<[u32; 2]>,
    /// Default: the scene's.
    pub camera: Option<Camera>,
    /// Default: the scene's.
    pub background: Option<Color>,
    /// MSAA: 1, 2, 4 or 8. Default: the scene's.
    pub samples: Option<u32>,
}

/// A name, or a table in its place.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(inline))]
#[serde(untagged)]
pub enum NameOr<T> {
    Name(String),
    Table(T),
}

// Serde's own untagged reading would swallow the errors inside the table.
impl<'de, T: Deserialize<'de>> Deserialize<'de> for NameOr<T> {
    fn deserialize<D: Deserializer<'de>>(source: D) -> Result<Self, D::Error> {
        struct Either<T>(PhantomData<T>);

        impl<'de, T: Deserialize<'de>> Visitor<'de> for Either<T> {
            type Value = NameOr<T>;

            fn expecting(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
                formatter.write_str("a name or a table")
            }

            fn visit_str<E>(self, name: &str) -> Result<Self::Value, E> {
                Ok(NameOr::Name(name.to_owned()))
            }

            fn visit_map<A: MapAccess<'de>>(self, table: A) -> Result<Self::Value, A::Error> {
                T::deserialize(MapAccessDeserializer::new(table)).map(NameOr::Table)
            }
        }

        source.deserialize_any(Either(PhantomData))
    }
}

/// `[key.NAME]` tables, in the file's order.
pub struct ByName<T>(pub Vec<(String, T)>);

impl<T: Serialize> Serialize for ByName<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(name, table)| (name, table)))
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for ByName<T> {
    fn deserialize<D: Deserializer<'de>>(source: D) -> Result<Self, D::Error> {
        struct Entries<T>(PhantomData<T>);

        impl<'de, T: Deserialize<'de>> Visitor<'de> for Entries<T> {
            type Value = ByName<T>;

            fn expecting(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
                formatter.write_str("tables with names")
            }

            fn visit_map<A: MapAccess<'de>>(self, mut tables: A) -> Result<Self::Value, A::Error> {
                std::iter::from_fn(|| tables.next_entry().transpose()).collect::<Result<_, _>>().map(ByName)
            }
        }

        source.deserialize_map(Entries(PhantomData))
    }
}

/// TOML has no null, so editors must not offer one.
#[cfg(feature = "schema")]
pub fn fit_for_toml(schema: &mut schemars::Schema) {
    use serde_json::{Value, json};
    if let Some(Value::Array(types)) = schema.get_mut("type") {
        types.retain(|name| name != "null");
    }
    if let Some(Value::Array(choices)) = schema.get_mut("anyOf") {
        choices.retain(|choice| *choice != json!({ "type": "null" }));
    }
    // The descriptions give the defaults, and without the noise of 32-bit floats.
    schema.remove("default");
    schema.remove("format");
}
