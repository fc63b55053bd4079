//! Tests that need the renderer's insides. Those of its pictures are in `tests/pixels`.

mod faults;
mod layouts;
#[cfg(target_os = "linux")]
mod other_compilers;
mod resources;
#[cfg(target_os = "linux")]
mod window;
