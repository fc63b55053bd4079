//! An explicit Vulkan renderer that gets fog and transparency right, together, and fast.
//!
//! A [`Scene`] is plain data that says what to draw. Build one in code, or load one from a
//! [`Source`]. A [`Renderer`] draws it to an [`Image`], or to a window of yours. A Vulkan program
//! can [`embed`] it instead.
//!
//! ```
//! use fogbank::{Fog, Material, Mesh, Object, Options, Renderer, Scene};
//!
//! let mut scene = Scene::default().with_fog(Fog::default().with_end(10.0));
//! let glass = scene.add_material(Material::default().with_color([0.2, 0.6, 0.9, 0.5]));
//! scene.objects.push(Object::new(Mesh::teapot()).with_material(glass));
//!
//! let mut renderer = Renderer::new(&Options::default())?;
//! let blue = renderer.render(&scene, [64, 64], 0.0)?;
//!
//! scene.material_mut(glass).unwrap().color = Some([0.9, 0.2, 0.2, 0.5].into());
//! assert_ne!(renderer.render(&scene, [64, 64], 0.0)?, blue);
//! # Ok::<(), fogbank::Error>(())
//! ```
//!
//! Space is right-handed with Y up, and counter-clockwise faces are front faces, unless a scene
//! has another [`Handedness`]. Lengths are in any one unit, angles in degrees, times in seconds and
//! sizes in pixels. Warnings go to the `log` crate; the library never prints or exits.
//!
//! The features `viewer` and `schema` add `Viewer` and `Scene::json_schema`. The default, `cli`,
//! has both and the command.
#![cfg_attr(all(test, not(target_os = "linux")), allow(dead_code, reason = "some tests need Linux"))]

#[macro_use]
mod macros;

#[cfg(feature = "binding")]
#[doc(hidden)]
pub mod binding;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod difference;
pub mod embed;
mod error;
mod explanation;
mod gpu;
mod instance;
mod layer;
mod load;
mod numbered;
pub mod output;
mod picture;
mod render;
mod scene;
#[cfg(feature = "viewer")]
mod viewer;

// The command, and the files that unit tests share with the test programs, know this crate by its name.
#[cfg(any(test, feature = "cli"))]
extern crate self as fogbank;
#[cfg(test)]
#[path = "../tests/common/mod.rs"]
mod test_drivers;
#[cfg(all(test, target_os = "linux"))]
#[path = "../tests/common/x11.rs"]
mod test_x11;

pub use difference::Difference;
pub use error::{Error, ErrorKind, Result};
pub use explanation::{Explanation, Fragment, Loss, LostFragment};
pub use instance::Instance;
pub use layer::{Layer, LayerImage};
pub use load::{AssetCache, Source};
pub use picture::Image;
pub use render::{DeviceInfo, Options, Renderer, Stats};
pub use scene::{
    Axis, Backdrop, Billboard, Blend, BlendFactor, BlendOp, Calibration, Camera, Choice, Color, ColorMap,
    ColorSpace, Cull, DensityMap, Emitter, EmitterShape, Environment, EnvironmentMap, Equation, Filter, Fog,
    FogDistance, FogMode, FogRule, FogStage, FogVolume, Grid, Ground, Handedness, Interpolation, Light,
    LightKind, Material, MaterialId, Matrix, Mesh, ModelLights, Noise, Object, Palette, PixelCenter,
    Placement, Scene, Shading, Splats, Sprite, SpriteBatch, StageOp, Target, Texture, TextureStage, ToneMap,
    Track, TrackValue, Transparency, Vertices, VolumeShape, Wrap,
};
#[cfg(feature = "viewer")]
pub use viewer::Viewer;
