//! The tables of a scene file, where they differ from the scene's own types.
//!
//! The comments on their keys are what editors show, through the JSON Schema.

pub mod blend;
pub mod mesh;
pub mod shapes;
pub mod texture;

use serde::{Deserialize, Deserializer, Serialize};

use self::blend::BlendKey;
use self::mesh::MeshTable;
use self::shapes::{ByName, NameOr, OneOrList};
use self::texture::TextureKey;
use crate::scene::Scale;
use crate::{
    Axis, Billboard, Camera, Choice, Color, ColorSpace, Cull, Fog, FogRule, FogVolume, Grid, Ground,
    Handedness, Light, ModelLights, PixelCenter, Shading, ToneMap, Transparency,
};

/// The newest `version` that is read, and the one that is written.
pub const VERSION: u32 = 1;
/// The keys that are written `[[key]]`.
pub const LISTS: [&str; 4] = ["fog_volume", "light", "object", "emitter"];
/// The keys that are written `[key.NAME]`.
pub const BY_NAME: [&str; 2] = ["material", "target"];

/// A fogbank scene. Y is up, and angles are degrees.
#[derive(Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "fogbank scene"))]
#[serde(deny_unknown_fields)]
pub struct SceneTable {
    /// The version of the file format. Default 1.
    pub version: Option<u32>,
    /// Left is the Direct3D way: +Z points away, and clockwise faces are front faces. Default right.
    pub handedness: Option<Handedness>,
    /// Which way is up for the ground, the environment, height fog and the default camera. Default y.
    pub up: Option<Axis>,
    /// Integer is the Direct3D 9 way: pixel (i, j) shows the point (i, j). Default half.
    pub pixel_center: Option<PixelCenter>,
    /// The space in which light is added and blended; gamma is the Direct3D 9 way. Default linear.
    pub color_space: Option<ColorSpace>,
    /// The order in which blended surfaces are drawn. Default exact.
    pub transparency: Option<Transparency>,
    /// MSAA: 1, 2, 4 or 8; lowered, with a warning, to what the device has. Default 1.
    pub samples: Option<u32>,
    /// How light brighter than white is brought into range. Default none.
    pub tone_map: Option<ToneMap>,
    /// Scales the colour before the tone map. Default 1.
    pub exposure: Option<f32>,
    /// Whether fixed noise hides the steps between 8-bit values. Default false.
    pub dither: Option<bool>,
    /// See-through with an alpha below 1. Default: the fog's colour, or 0.1 grey without fog.
    pub background: Option<Color>,
    /// If false, `background` passes the exposure and the tone map unchanged. Default true.
    pub background_tone_mapped: Option<bool>,
    /// Light that comes from everywhere. Default 0.2 grey; black with an environment.
    pub ambient: Option<Color>,
    /// Light from all round, as a picture gives it. With it, no default light is added.
    pub environment: Option<EnvironmentTable>,
    /// A plane that shows only the shadows on it.
    pub ground: Option<Ground>,
    /// A photograph with a depth map, which fills the picture.
    pub backdrop: Option<BackdropTable>,
    /// Default: a view that frames the whole scene.
    pub camera: Option<Camera>,
    /// Default: no fog.
    pub fog: Option<Fog>,
    /// Bodies of fog, in the world's fog or alone.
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
    /// Streams of particles.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub emitter: Vec<EmitterTable>,
    /// The scene drawn to textures, by name. A material shows one as "target:NAME".
    #[cfg_attr(
        feature = "schema",
        schemars(with = "Option<std::collections::BTreeMap<String, TargetTable>>")
    )]
    pub target: Option<ByName<TargetTable>>,
}

/// Image-based lighting.
#[derive(Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "Environment"))]
#[serde(deny_unknown_fields)]
pub struct EnvironmentTable {
    /// "builtin:studio" (the default), "builtin:sky", a latitude-longitude image (.hdr, .exr or any texture), a
    /// DDS cube, or six images: +X, -X, +Y, -Y, +Z, -Z.
    pub map: Option<OneOrList<String>>,
    /// Scales its light; 0 makes a skybox that lights nothing. Default 1.
    pub intensity: Option<f32>,
    /// Degrees about the up axis. Default 0.
    pub rotation: Option<f32>,
    /// Whether it is drawn as the background. Default false.
    pub visible: Option<bool>,
    /// Whether the scene blocks its light. Slow: it is for saved pictures and still views. Default false.
    pub occlusion: Option<bool>,
}

/// A photograph or an earlier render, as an opaque unlit surface that fills the picture.
#[derive(Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "Backdrop"))]
#[serde(deny_unknown_fields)]
pub struct BackdropTable {
    /// An image's path.
    // A piece of a long file may lack it, like the next.
    #[cfg_attr(feature = "schema", schemars(required))]
    pub image: Option<String>,
    /// The path of its depths along the view axis: .npy, .exr or 16-bit .png. One that is not above 0, or not
    /// finite, is at `camera.far`.
    #[cfg_attr(feature = "schema", schemars(required))]
    pub depth: Option<String>,
    /// Multiplies the depths: 0.001 for millimetres in a scene of metres. Default 1.
    pub depth_scale: Option<f32>,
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
    /// An image's path, "builtin:NAME" or "target:NAME"; or a table with that as its `file`. Default: none.
    pub texture: Option<TextureKey>,
    /// Up to three more textures, each laid over the colour so far by its `op`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub stages: Vec<TextureKey>,
    /// Phong and pbr: normals in tangent space, with green up.
    pub normal_map: Option<TextureKey>,
    /// Multiplies `emissive`, which then defaults to white.
    pub emissive_map: Option<TextureKey>,
    /// Phong and pbr: its red multiplies the ambient light.
    pub occlusion_map: Option<TextureKey>,
    /// Pbr: its green multiplies `roughness` and its blue `metallic`, which then default to 1.
    pub metallic_roughness_map: Option<TextureKey>,
    /// How much of the ambient light is reflected. Default: `color`.
    pub ambient: Option<Color>,
    /// Phong and direct3d9: the colour of the highlight. Default black.
    pub specular: Option<Color>,
    /// Phong and direct3d9: the highlight's exponent, 0 or more. Default 32.
    pub shininess: Option<f32>,
    /// Light that a lit surface gives off. Default black.
    pub emissive: Option<Color>,
    /// Pbr: 0 for paint or plastic, 1 for metal. Default 0.
    pub metallic: Option<f32>,
    /// Pbr: 0 for polished, 1 for matt. Default 0.5.
    pub roughness: Option<f32>,
    /// Pbr: the share of the diffuse light that passes through instead, tinted by `color`; 0 to 1. Default 0.
    pub transmission: Option<f32>,
    /// Pbr: the index of refraction, 1 or more. Default 1.5.
    pub ior: Option<f32>,
    /// Pbr: above 0, glass is a solid of about this thickness in the mesh's units, and refracts. Default 0.
    pub thickness: Option<f32>,
    /// Pbr: what white light turns to after `attenuation_distance` in a solid. Default white.
    pub attenuation_color: Option<Color>,
    /// Pbr: above 0, in the scene's units. Default: endless.
    pub attenuation_distance: Option<f32>,
    /// Pbr: the strength of a layer of varnish, 0 to 1. Default 0.
    pub clearcoat: Option<f32>,
    /// Pbr: that layer's roughness, 0 to 1. Default 0.
    pub clearcoat_roughness: Option<f32>,
    /// Pbr: the glow of velvet at grazing angles. Default black.
    pub sheen_color: Option<Color>,
    /// Pbr: how far that glow spreads, 0 to 1. Default 0.
    pub sheen_roughness: Option<f32>,
    /// Pbr: the strength of a thin film's colours, as on a soap bubble; 0 to 1. Default 0.
    pub iridescence: Option<f32>,
    /// Pbr: how far highlights stretch along the texture's u, as on brushed metal; 0 to 1. Default 0.
    pub anisotropy: Option<f32>,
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
    /// A blended surface fades out over this depth in front of an opaque one. Default 0.
    pub soft: Option<f32>,
    /// It is drawn as if this much nearer the eye, as a decal must be. Default 0.
    pub depth_bias: Option<f32>,
}

impl MaterialTable {
    pub fn textures(&self) -> impl Iterator<Item = &TextureKey> {
        let maps = [
            &self.texture,
            &self.normal_map,
            &self.emissive_map,
            &self.occlusion_map,
            &self.metallic_roughness_map,
        ];
        maps.into_iter().flatten().chain(&self.stages)
    }

    pub fn remove_textures(&mut self) {
        (
            self.texture,
            self.normal_map,
            self.emissive_map,
            self.occlusion_map,
            self.metallic_roughness_map,
            self.stages,
        ) = Default::default();
    }
}

/// The name of a material, or a table of its own.
pub type MaterialKey = NameOr<Box<MaterialTable>>;

/// A mesh in a material, at a place.
#[derive(Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "Object"))]
#[serde(deny_unknown_fields)]
pub struct ObjectTable {
    /// "cube", "quad", "sphere", "teapot", the path of a .gltf, .glb, .obj, .stl or .ply model, or a table of vertices.
    // A piece of a long file may lack it.
    #[cfg_attr(feature = "schema", schemars(required))]
    pub mesh: Option<NameOr<Box<MeshTable>>>,
    /// The name of a material, or a table of its own.
    pub material: Option<MaterialKey>,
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
    /// How it turns to the view. Default none.
    pub billboard: Option<Billboard>,
    /// Multiplies the material's colour, and costs no draw call. Default opaque white.
    pub tint: Option<Color>,
    /// One of a glTF model's named sets of materials. Default: its usual ones.
    pub variant: Option<String>,
    /// One of a glTF model's animations, by name or number. It loops. Default, or false: the default pose.
    #[serde(default, deserialize_with = "Choice::read")]
    pub animation: Option<Choice>,
    /// The animation's seconds in each of the scene's. Default 1.
    pub animation_speed: Option<f32>,
    /// The animation's time when the scene's is 0. Default 0.
    pub animation_offset: Option<f32>,
    /// Whether a glTF model's own lights shine; with "shadows" they cast shadows too. Default true.
    pub lights: Option<LightsKey>,
    /// The names of a glTF model's nodes to leave out, each with all that is below it. Default: none.
    pub hide: Option<OneOrList<String>>,
    /// The side of the square that each of the mesh's points is drawn as, in scene units. Default 0, for one pixel.
    pub point_size: Option<f32>,
}

/// `true`, `false` or `"shadows"`.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(try_from = "toml::Value", into = "toml::Value")]
pub struct LightsKey(pub ModelLights);

impl TryFrom<toml::Value> for LightsKey {
    type Error = String;

    fn try_from(value: toml::Value) -> Result<Self, String> {
        match value {
            toml::Value::Boolean(true) => Ok(Self(ModelLights::On)),
            toml::Value::Boolean(false) => Ok(Self(ModelLights::Off)),
            toml::Value::String(word) if word.trim().eq_ignore_ascii_case("shadows") => {
                Ok(Self(ModelLights::Shadows))
            }
            other => Err(format!("must be true, false or \"shadows\", not {other}")),
        }
    }
}

impl From<LightsKey> for toml::Value {
    fn from(LightsKey(lights): LightsKey) -> Self {
        if lights == ModelLights::Shadows { "shadows".into() } else { (lights == ModelLights::On).into() }
    }
}

#[cfg(feature = "schema")]
impl schemars::JsonSchema for LightsKey {
    fn schema_name() -> std::borrow::Cow<'static, str> {
        "ModelLights".into()
    }

    fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
        schemars::json_schema!({ "anyOf": [{ "type": "boolean" }, { "type": "string", "enum": ["shadows"] }] })
    }
}

/// A steady stream of square sprites that face the view. At time 0 it has been running for ever.
#[derive(Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "Emitter"))]
#[serde(deny_unknown_fields)]
pub struct EmitterTable {
    /// The name of a material, or a table; its blend defaults to alpha. Default: unlit, with "builtin:glow".
    pub material: Option<MaterialKey>,
    /// How many are alive at any moment. Default 100.
    pub count: Option<u32>,
    /// In seconds. Default 1.
    pub lifetime: Option<f32>,
    /// The centre of the box in which they are born. Default `[0, 0, 0]`.
    pub position: Option<[f64; 3]>,
    /// The sides of that box. Default `[0, 0, 0]`.
    pub extent: Option<[f32; 3]>,
    /// At birth. Default `[0, 0, 0]`.
    pub velocity: Option<[f32; 3]>,
    /// Adds a velocity drawn evenly from a ball of this radius. Default 0.
    pub spread: Option<f32>,
    /// Default `[0, 0, 0]`.
    pub acceleration: Option<[f32; 3]>,
    /// The side; or a list, spread evenly over the life and interpolated. Default 1.
    pub size: Option<OneOrList<f32>>,
    /// Multiplies the material's colour; or a list, likewise. Default opaque white.
    pub color: Option<OneOrList<Color>>,
    /// Degrees a second, at most, either way. Default 0.
    pub spin: Option<f32>,
    /// Another gives other random numbers. Default 0.
    pub seed: Option<u32>,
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
