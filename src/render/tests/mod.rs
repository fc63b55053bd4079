//! Tests that need the renderer's insides. Those of its pictures are in `tests/pixels`.

mod faults;
mod helper_invocations;
mod layouts;
#[cfg(target_os = "linux")]
mod other_compilers;
mod other_drivers;
mod resources;
#[cfg(target_os = "linux")]
mod spirv_tools;
mod submissions;
#[cfg(target_os = "linux")]
mod window;

fn scene(toml: &str) -> crate::Scene {
    crate::Scene::from_toml(toml, ".").unwrap()
}
