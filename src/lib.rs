//! An explicit Vulkan renderer that gets fog and transparency right, together, and fast.

#[macro_use]
mod macros;

mod error;
mod gpu;
mod load;
mod output;
mod picture;
mod render;
mod scene;
#[cfg(feature = "viewer")]
mod viewer;

// Unit tests share these with the test programs, which know this crate by its name.
#[cfg(test)]
extern crate self as fogbank;
#[cfg(test)]
#[path = "../tests/common/mod.rs"]
mod test_drivers;

pub use error::{Error, ErrorKind, Result};
pub use load::Source;
pub use picture::Image;
pub use render::{DeviceInfo, Options, Renderer, Stats};
pub use scene::{
    Blend, BlendFactor, BlendOp, Camera, Color, ColorSpace, Cull, Equation, Fog, FogDistance, FogMode,
    FogRule, FogStage, FogVolume, Grid, Light, LightKind, Material, MaterialId, Mesh, Object, Scene, Shading,
    Target, Texture, ToneMap, Transparency, Vertices, VolumeShape,
};
#[cfg(feature = "viewer")]
pub use viewer::Viewer;
