//! What a scene holds at one moment, checked and resolved once for all of a frame's views.

mod build;
mod external;
mod lights;
mod maps;
mod poses;
mod primitive;
mod request;
mod scan;
mod scene;
mod sprites;
mod stand_ins;
mod subframe;
mod tracing;
mod volumetrics;

pub use external::ExternalImages;
pub use poses::PoseBuffer;
pub use primitive::{Primitive, RenderPhase, SpriteSource};
pub use request::{Delivery, ExtraOutputs, LinearColor, Request};
pub use scene::PreparedScene;
