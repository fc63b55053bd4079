//! Draws the scene on other threads, each with a device of its own, so that the window never waits for a picture.
//!
//! | file | holds |
//! | --- | --- |
//! | `view` | Everything that decides what the picture shows |
//! | `schedule` | Which thread draws a view, and which frame is shown |
//! | `worker` | A drawing thread, and its orders |
//! | `fine` | The picture that `render` gives, refined frame by frame |
//! | `draft` | Coarse pictures that keep up with the mouse |
//! | `inspection` | A layer or a split view, as one image |

mod draft;
mod fine;
mod inspection;
mod schedule;
mod view;
mod worker;

pub(super) use schedule::{Pace, Pictures};
pub(super) use view::View;
