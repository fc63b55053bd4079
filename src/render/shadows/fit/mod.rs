//! Fits each shadow map and each tint map to the receivers that the camera sees.
//!
//! A map covers only the casters that can throw a shadow on those receivers. So its resolution and its
//! depth range depend neither on what lies out of view nor on the scene's unit.
//!
//! 1. [`bodies`] reduces the scene to boxes.
//! 2. [`receivers`] clips those to the view. Lit fog and the ground are receivers too.
//! 3. [`light_space`] clips the casters to the space between the receivers and the light, and fits frusta to them.

mod bodies;
mod hexahedron;
mod light_space;
mod maps;
mod receivers;

pub use light_space::FittedMap;
pub use maps::{ShadowFit, area_of};
