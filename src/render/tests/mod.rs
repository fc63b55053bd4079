//! Tests that need the renderer's insides. Those of its pictures are in `tests/pixels`.

mod faults;
mod layouts;
mod resources;
#[cfg(target_os = "linux")]
mod window;
