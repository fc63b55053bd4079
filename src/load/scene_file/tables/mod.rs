//! The tables of a scene file, where they differ from the scene's own types.
//!
//! The comments on their keys are what editors show, through the JSON Schema.

#[macro_use]
mod declare;
mod blend;
mod lights;
pub mod mesh;
pub mod shapes;
pub mod texture;

use serde::{Deserialize, Deserializer, Serialize};

use self::declare::InFile;
use self::mesh::MeshTable;
use self::shapes::{ByName, NameOr, OneOrList};
use self::texture::TextureKey;
// The declared keys may have any of the scene's types.
pub use crate::scene::keys::path::{BY_NAME, LISTS};
use crate::scene::*;

/// The newest `version` that is read, and the one that is written.
pub const VERSION: u32 = 1;

file_table! {
    /// A fogbank scene. Y is up, and angles are degrees.
    #[cfg_attr(feature = "schema", schemars(rename = "fogbank scene"))]
    pub struct SceneTable for Scene {
        /// The version of the file format. Default 1.
        pub version: Option<u32>,
        ..scene_keys,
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
        /// Each moves one key in time.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub track: Vec<Track>,
    }
}

file_table! {
    /// Image-based lighting.
    #[cfg_attr(feature = "schema", schemars(rename = "Environment"))]
    pub struct EnvironmentTable for Environment {
        /// "builtin:studio" (the default), "builtin:sky", a latitude-longitude image (.hdr, .exr or any texture), a
        /// DDS cube, or six images: +X, -X, +Y, -Y, +Z, -Z.
        pub map: Option<OneOrList<String>>,
        ..environment_keys,
    }
}

/// A photograph or an earlier render, as an opaque unlit surface that fills the picture.
#[derive(Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "Backdrop"))]
#[serde(deny_unknown_fields)]
pub struct BackdropTable {
    /// An image's path.
    // Both are options, because a piece of a long file may lack them.
    #[cfg_attr(feature = "schema", schemars(required))]
    pub image: Option<String>,
    /// The path of its depths along the view axis: .npy, .exr or 16-bit .png. One that is not above 0, or not
    /// finite, is at `camera.far`.
    #[cfg_attr(feature = "schema", schemars(required))]
    pub depth: Option<String>,
    /// Multiplies the depths: 0.001 for millimetres in a scene of metres. Default 1.
    pub depth_scale: Option<f32>,
    /// Holes in the depth map take the depth of their farther neighbour. Default false.
    pub fill: Option<bool>,
    /// The lights add to the photograph, and it casts their shadows. Default false.
    pub lit: Option<bool>,
    /// If false, the photograph's own pixels pass the exposure and the tone map unchanged. Default true.
    pub tone_mapped: Option<bool>,
}

file_table! {
    /// What a surface is made of. On a model, the keys given override its own materials.
    #[derive(Debug)]
    #[cfg_attr(feature = "schema", schemars(rename = "Material"))]
    pub struct MaterialTable for Material {
        ..material_keys,
        /// Up to three more textures, each laid over the colour so far by its `op`.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub stages: Vec<TextureKey>,
    }
}

/// Takes the names of a material's maps from `material_maps!`.
macro_rules! map_accessors {
    ({} { $($map:ident)* }) => {
        impl MaterialTable {
            /// The keys that hold a texture, in the order of [`Material::MAPS`].
            pub fn maps(&self) -> [&Option<TextureKey>; Material::MAPS.len()] {
                [$(&self.$map),*]
            }

            pub fn maps_mut(&mut self) -> [&mut Option<TextureKey>; Material::MAPS.len()] {
                [$(&mut self.$map),*]
            }
        }
    };
}

material_maps!(map_accessors {});

impl MaterialTable {
    pub fn textures(&self) -> impl Iterator<Item = &TextureKey> {
        self.maps().into_iter().flatten().chain(&self.stages)
    }

    pub fn remove_textures(&mut self) {
        self.maps_mut().into_iter().for_each(|map| *map = None);
        self.stages.clear();
    }
}

/// The name of a material, or a table of its own.
pub type MaterialKey = NameOr<Box<MaterialTable>>;

file_table! {
    /// A mesh in a material, at a place.
    #[cfg_attr(feature = "schema", schemars(rename = "Object"))]
    pub struct ObjectTable for Object {
        /// "cube", "quad", "sphere", "cylinder", "cone", "torus", "teapot", "cherry-tree", the path of a .gltf, .glb, .obj, .stl
        /// or .ply model or of Gaussian splats, or a table of vertices.
        // It is an option, because a piece of a long file may lack it.
        #[cfg_attr(feature = "schema", schemars(required))]
        pub mesh: Option<NameOr<Box<MeshTable>>>,
        /// The name of a material, or a table of its own.
        pub material: Option<MaterialKey>,
        /// Default `[0, 0, 0]`.
        pub position: Option<[f64; 3]>,
        /// One number or `[x, y, z]`. A negative one mirrors. Default 1.
        #[serde(default, deserialize_with = "some_scale", skip_serializing_if = "Option::is_none")]
        #[cfg_attr(feature = "schema", schemars(with = "Option<Scale>"))]
        pub scale: Option<[f32; 3]>,
        ..object_keys,
        /// One of a glTF model's animations, by name or number. It loops. Default, or false: the default pose.
        #[serde(default, deserialize_with = "Choice::read")]
        pub animation: Option<Choice>,
        /// The names of a glTF model's nodes to leave out, each with all that is below it. Default: none.
        pub hide: Option<OneOrList<String>>,
        /// Scales the mesh so that the longest side of its box has this length, and centres that box on `position`. Default: none.
        pub fit: Option<f32>,
        /// Moves the object up or down until it touches `ground.height`, or else the height 0. Default false.
        pub rest: Option<bool>,
    }
}

file_table! {
    /// A stream or bursts of square sprites that face the view. Without a `start`, a stream has been running for ever.
    #[cfg_attr(feature = "schema", schemars(rename = "Emitter"))]
    pub struct EmitterTable for Emitter {
        /// The name of a material, or a table; its blend defaults to alpha. Default: unlit, with "builtin:glow".
        pub material: Option<MaterialKey>,
        /// The centre of the shape in which the particles are born. Default `[0, 0, 0]`.
        pub position: Option<[f64; 3]>,
        ..emitter_keys,
    }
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
