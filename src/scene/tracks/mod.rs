//! Tracks, which move any number of a scene in time.
//!
//! | file | holds |
//! | --- | --- |
//! | `track` | A track's keyframes, and its value at a time |
//! | `value` | One value, and how a file spells it |
//! | `assign` | The way from a key's path to its place in the scene |
//! | `moment` | The scene at one time, and the room that it needs at all times |
//! | `check` | The errors that are found before any frame is drawn |

mod assign;
mod check;
mod moment;
mod track;
mod value;

pub use track::{Interpolation, Track};
pub use value::TrackValue;
