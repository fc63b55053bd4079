//! What to draw: plain data and its checks. No Vulkan and no files.

mod axis;
mod backdrop;
mod blend;
mod calibration;
mod camera;
mod check;
mod choice;
mod color;
mod cumulus;
mod density_map;
mod description;
mod emitter;
mod environment;
mod environment_map;
mod extent;
mod fitting;
mod fog;
mod footprint;
pub(crate) mod formula;
mod framing;
mod geometry;
mod imported;
mod light;
pub(crate) mod limits;
mod material;
mod matrices;
mod measure;
mod mesh;
mod model_camera;
mod motion;
mod named;
mod nodes;
mod noise;
mod object;
mod outline;
mod panorama;
mod part;
pub(crate) mod patterns;
mod point_spacing;
mod precise;
mod rounding;
mod sampling;
mod serial;
mod shapes;
mod skies;
mod space;
mod sprite;
mod strays;
mod sweep;
mod target;
mod texture;
mod vertices;
mod warnings;

pub use axis::Axis;
pub use backdrop::Backdrop;
pub use blend::{Blend, BlendFactor, BlendOp, Equation, FogRule};
pub use calibration::Calibration;
pub use camera::{Camera, Handedness, PixelCenter};
pub use choice::Choice;
pub use color::{Color, ColorSpace, ToneMap};
pub use density_map::DensityMap;
pub use description::{Scene, Transparency};
pub use emitter::Emitter;
pub use environment::{Environment, Ground};
pub use environment_map::EnvironmentMap;
pub use fog::{Fog, FogDistance, FogMode, FogStage, FogVolume, VolumeShape};
pub use light::{Light, LightKind};
pub use material::{Cull, Material, MaterialId, Shading};
pub use mesh::Mesh;
pub use noise::Noise;
pub use object::{Billboard, Grid, ModelLights, Object};
pub use sampling::{Filter, StageOp, Wrap};
pub use sprite::{Sprite, SpriteBatch};
pub use target::Target;
pub use texture::{Texture, TextureStage};
pub use vertices::Vertices;

pub(crate) use blend::{Fade, FogShare};
pub(crate) use check::{Tally, is_usable};
pub(crate) use color::{decode_srgb, encode_srgb, luminance};
pub(crate) use density_map::Cells;
pub(crate) use environment_map::MapOrigin;
pub(crate) use fog::Scale;
pub(crate) use footprint::Footprint;
pub(crate) use geometry::{Extras, Geometry, Topology};
pub(crate) use imported::{ExtensionMap, Imported};
pub(crate) use material::Surface;
pub(crate) use matrices::MatrixCamera;
pub(crate) use mesh::{Contents, Hierarchy, ModelCamera};
pub(crate) use motion::{
    Animation, Curve, Deformation, Displacement, Interpolation, Morphed, Placed, Pose, Rig, RigNode, Skin,
    Track,
};
pub(crate) use named::{Named, plain_spelling, suggestion};
pub(crate) use panorama::Panorama;
pub(crate) use part::{Mount, Part};
pub(crate) use precise::{Precise, shortest};
pub(crate) use sampling::Sampling;
pub(crate) use serial::Serial;
pub(crate) use space::{Bounds, rounded};
pub(crate) use sprite::SpriteLimits;
pub(crate) use texture::{Content, Origin, Pixels};
pub(crate) use warnings::Warnings;

/// Keys that the first release lacked are saved only when they are used.
fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
