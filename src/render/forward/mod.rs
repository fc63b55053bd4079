//! The scene pass, which shades opaque and sorted surfaces as it draws them (forward shading).

mod background;
mod fullscreen;
mod pass;
mod prepare;

pub use background::{DrawnFor, fullscreen_draw};
pub use fullscreen::FullscreenDraw;
pub use pass::ScenePass;
pub use prepare::prepare;
