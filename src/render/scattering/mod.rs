//! Multiple scattering: the light that has been scattered at least once, solved on a coarse lattice by the method of
//! discrete ordinates. It is smooth, and does not depend on the camera. So the host solves for it only when the media, the
//! lights or the large surfaces change, and `shaders/lib/diffuse_light.glsl` reads it.
//!
//! | file | finds |
//! | --- | --- |
//! | `layout.rs`, `lattice.rs` | where the cells lie |
//! | `media.rs`, `walls.rs` | what is in each cell, and which of its faces are blocked |
//! | `beams.rs`, `sky.rs` | the light that reaches each cell unscattered |
//! | `sweep.rs` | where the light that all cells send out arrives next |
//! | `solver.rs` | the light that reproduces itself under such a sweep |
//! | `texture.rs`, `state.rs` | its image, and when each part must be worked out again |

mod beams;
mod lattice;
mod layout;
mod media;
mod sky;
mod solver;
mod state;
mod sweep;
mod texture;
mod walls;

pub use state::MultipleScattering;
