//! The JSON of a glTF file, and checked ways into it.

use std::collections::BTreeMap;
use std::fmt::Display;

use gltf::json::validation::Checked;
use gltf::json::{self, Index, Value};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Deserializer;
use serde_json::value::RawValue;

use crate::load::references::References;
use crate::{Error, Result};

const SUPPORTED: [&str; 22] = [
    "EXT_mesh_gpu_instancing",
    "EXT_meshopt_compression",
    "EXT_texture_webp",
    "KHR_draco_mesh_compression",
    "KHR_gaussian_splatting",
    "KHR_lights_punctual",
    "KHR_materials_anisotropy",
    "KHR_materials_clearcoat",
    "KHR_materials_emissive_strength",
    "KHR_materials_ior",
    "KHR_materials_iridescence",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_sheen",
    "KHR_materials_specular",
    "KHR_materials_transmission",
    "KHR_materials_unlit",
    "KHR_materials_variants",
    "KHR_materials_volume",
    "KHR_mesh_quantization",
    "KHR_meshopt_compression",
    "KHR_texture_basisu",
    "KHR_texture_transform",
];

/// Stands in for `json::Root`, which refuses valid files over things that are never drawn, such
/// as an empty scene or an animated material.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Document {
    #[serde(default)]
    pub accessors: Vec<json::Accessor>,
    #[serde(default)]
    /// Parsed later, like the cameras: the model is still drawn if these are damaged.
    pub animations: Vec<Value>,
    asset: Asset,
    #[serde(default)]
    pub buffers: Vec<json::Buffer>,
    #[serde(default)]
    pub buffer_views: Vec<json::buffer::View>,
    #[serde(default)]
    pub cameras: Vec<Value>,
    #[serde(default)]
    pub extensions: json::extensions::Root,
    #[serde(default)]
    extensions_required: Vec<String>,
    #[serde(default)]
    extensions_used: Vec<String>,
    #[serde(default)]
    pub images: Vec<json::Image>,
    #[serde(default)]
    pub materials: Vec<json::Material>,
    #[serde(default)]
    pub meshes: Vec<Mesh>,
    #[serde(default)]
    pub nodes: Vec<Node>,
    #[serde(default)]
    pub samplers: Vec<json::texture::Sampler>,
    pub scene: Option<Index<Scene>>,
    #[serde(default)]
    pub scenes: Vec<Scene>,
    #[serde(default)]
    pub skins: Vec<json::Skin>,
    #[serde(default)]
    pub textures: Vec<json::Texture>,
}

#[derive(Deserialize)]
struct Asset {
    version: String,
}

#[derive(Deserialize)]
pub(super) struct Scene {
    #[serde(default)]
    pub nodes: Vec<Index<Node>>,
}

/// Stands in for `json::Node`, which rounds to single precision. Boxes keep millions of them small.
#[derive(Deserialize)]
pub(super) struct Node {
    pub name: Option<Box<Value>>,
    pub children: Option<Box<[Index<Node>]>>,
    pub extensions: Option<Box<json::extensions::scene::Node>>,
    pub matrix: Option<Box<[f64; 16]>>,
    pub translation: Option<Box<[f64; 3]>>,
    pub rotation: Option<Box<[f64; 4]>>,
    pub scale: Option<Box<[f64; 3]>>,
    pub mesh: Option<Index<Mesh>>,
    pub camera: Option<Box<Value>>,
    pub skin: Option<Index<json::Skin>>,
    pub weights: Option<Box<[f32]>>,
}

/// Stands in for `json::Mesh`, whose morph targets lack colours and texture coordinates.
#[derive(Deserialize)]
pub(super) struct Mesh {
    pub primitives: Vec<Primitive>,
    pub weights: Option<Vec<f32>>,
}

#[derive(Deserialize)]
pub(super) struct Primitive {
    pub attributes: AllAttributes,
    pub extensions: Option<json::extensions::mesh::Primitive>,
    pub indices: Option<Index<json::Accessor>>,
    pub material: Option<Index<json::Material>>,
    #[serde(default)]
    pub mode: Checked<json::mesh::Mode>,
    pub targets: Option<Vec<Attributes>>,
}

pub(super) type Attributes = BTreeMap<Checked<json::mesh::Semantic>, Index<json::Accessor>>;

/// The attributes of `KHR_gaussian_splatting`, by their names after its prefix.
pub(super) type SplatAttributes = BTreeMap<String, Index<json::Accessor>>;

#[derive(Deserialize)]
#[serde(from = "BTreeMap<String, Index<json::Accessor>>")]
pub(super) struct AllAttributes {
    pub core: Attributes,
    pub of_splats: SplatAttributes,
}

impl From<BTreeMap<String, Index<json::Accessor>>> for AllAttributes {
    fn from(by_name: BTreeMap<String, Index<json::Accessor>>) -> Self {
        let mut all = Self { core: Attributes::new(), of_splats: SplatAttributes::new() };
        for (name, accessor) in by_name {
            match name.strip_prefix("KHR_gaussian_splatting:") {
                Some(name) => all.of_splats.insert(name.to_owned(), accessor),
                None => all
                    .core
                    .insert(Checked::deserialize(Value::String(name)).unwrap_or(Checked::Invalid), accessor),
            };
        }
        all
    }
}

impl Document {
    /// Also returns the binary chunk of a GLB file.
    pub fn parse(bytes: &[u8]) -> Result<(Self, Option<&[u8]>)> {
        let (text, binary_chunk) = if bytes.starts_with(b"glTF") { split_glb(bytes)? } else { (bytes, None) };
        let text = text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text);
        let text = String::from_utf8_lossy(text);
        // Unlike `from_str`, this passes over the zeros that some exporters pad a GLB's JSON with.
        let document =
            Self::deserialize(&mut Deserializer::from_str(&text)).or_else(|_| Self::parse_slowly(&text))?;
        check_version(&document.asset.version)?;
        Ok((document, binary_chunk))
    }

    /// Takes `2.0` for an integer, as glTF allows, and names the key of a mistake.
    fn parse_slowly(text: &str) -> Result<Self> {
        if let Some(version) = stated_version(text) {
            check_version(&version)?;
        }
        let invalid = |error: &dyn Display| Error::input(error).within("not valid glTF 2.0");
        match serde_path_to_error::deserialize(&mut Deserializer::from_str(text)) {
            // Only these are worth a tree, which takes many times the text's memory.
            Err(error) if error.inner().to_string().contains("floating point") => {
                let tree = Value::deserialize(&mut Deserializer::from_str(text));
                let mut tree = tree.map_err(|error| invalid(&error))?;
                make_whole(&mut tree);
                serde_path_to_error::deserialize(tree).map_err(|error| invalid(&error))
            }
            parsed => parsed.map_err(|error| invalid(&error)),
        }
    }

    /// Refuses what cannot be drawn without, and warns once of all that is drawn without.
    pub fn check_extensions(&self, references: &mut References) -> Result<()> {
        let is_foreign = |name: &&str| !SUPPORTED.contains(name);
        if let Some(name) = self.extensions_required.iter().map(String::as_str).find(is_foreign) {
            return Err(Error::input(format!(
                "requires the extension {name}, which is not supported; convert the file by exporting it again \
                 without that extension, as Blender can"
            )));
        }
        let ignored: Vec<&str> = self.extensions_used.iter().map(String::as_str).filter(is_foreign).collect();
        if !ignored.is_empty() {
            references.warn(format_args!(
                "ignoring {} (not supported); bake the look that you want into the model",
                ignored.join(", ")
            ));
        }
        Ok(())
    }
}

/// Of a file that may have nothing else in common with version 2.0.
fn stated_version(text: &str) -> Option<String> {
    #[derive(Deserialize)]
    struct AnyVersion<'a> {
        #[serde(default)]
        asset: Value,
        #[serde(borrow)]
        meshes: Option<&'a RawValue>,
    }
    let AnyVersion { asset, meshes } = AnyVersion::deserialize(&mut Deserializer::from_str(text)).ok()?;
    match &asset["version"] {
        Value::String(version) => Some(version.clone()),
        Value::Number(version) => Some(format!("{:.1}", version.as_f64()?)),
        // Version 1.0 need not say so, but it keeps its meshes by name.
        _ => meshes?.get().starts_with('{').then(|| "1.0".to_owned()),
    }
}

fn check_version(version: &str) -> Result<()> {
    if version.starts_with('2') { Ok(()) } else { Err(other_version(version)) }
}

fn other_version(version: impl Display) -> Error {
    Error::input(format!("is glTF {version}; only version 2.0 is read, so export or convert it to that"))
}

fn make_whole(value: &mut Value) {
    let is_whole = |number: &f64| *number == (*number as u64) as f64;
    match value {
        Value::Array(values) => values.iter_mut().for_each(make_whole),
        Value::Object(map) => map.values_mut().for_each(make_whole),
        _ => {
            if let Some(number) = value.as_f64().filter(is_whole) {
                *value = (number as u64).into();
            }
        }
    }
}

/// The JSON and binary chunks. `gltf::Glb` would panic on a header that claims too few bytes.
fn split_glb(bytes: &[u8]) -> Result<(&[u8], Option<&[u8]>)> {
    let truncated = || Error::input(format!("the file is truncated: it ends after {} bytes", bytes.len()));
    let word = |at: usize| {
        let word = bytes.get(at..).and_then(<[u8]>::first_chunk).ok_or_else(truncated);
        word.map(|word| u32::from_le_bytes(*word) as usize)
    };
    let chunk = |at: usize| {
        let length = word(at)?;
        let data = bytes.get(at + 8..).and_then(|rest| rest.get(..length)).ok_or_else(truncated)?;
        Ok::<_, Error>((&bytes[at + 4..at + 8], data))
    };
    let (version, length) = (word(4)?, word(8)?);
    if version != 2 {
        return Err(other_version(format_args!("{version}.0, in a GLB file of version {version}")));
    }
    if length > bytes.len() {
        return Err(truncated());
    }
    let (b"JSON", text) = chunk(12)? else { return Err(Error::input("the first chunk is not JSON")) };
    let next = 20 + text.len();
    let second = (next < length).then(|| chunk(next)).transpose()?;
    Ok((text, second.filter(|(kind, _)| kind == b"BIN\0").map(|(_, data)| data)))
}

/// The entry of `list` that `index` names. `kind` is for the message.
pub(super) fn get<'a, T>(list: &'a [T], index: Index<T>, kind: &str) -> Result<&'a T> {
    let missing = || Error::input(format!("{kind} {index} is out of range: there are {}", list.len()));
    list.get(index.value()).ok_or_else(missing)
}

/// A value from a fixed set, such as the `mode` of a primitive.
pub(super) fn known<T>(value: Checked<T>, key: &str) -> Result<T> {
    match value {
        Checked::Valid(value) => Ok(value),
        Checked::Invalid => Err(Error::input(format!("`{key}` has a value that glTF does not define"))),
    }
}

/// Parses an extension that the `gltf` crate has left among an object's `others`.
pub(super) fn extension<T: DeserializeOwned>(
    others: Option<&serde_json::Map<String, Value>>,
    name: &str,
) -> Result<Option<T>> {
    others
        .and_then(|others| others.get(name))
        .map(|value| parsed(value).map_err(|error| error.within(name)))
        .transpose()
}

pub(super) fn parsed<T: DeserializeOwned>(value: &Value) -> Result<T> {
    let mut value = value.clone();
    make_whole(&mut value);
    T::deserialize(value).map_err(Error::input)
}
