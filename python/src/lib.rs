//! The native part of the Python package. `python/fogbank` wraps it, and `_native.pyi` there lists what it offers.

mod assets;
mod keys;
mod renderer;
mod scene;
mod work;

use pyo3::prelude::*;

/// Runs the `fogbank` command.
#[pyfunction]
fn command(python: Python, arguments: Vec<std::ffi::OsString>) {
    python.detach(|| fogbank::cli::main(arguments));
}

#[pyfunction]
#[allow(unused_variables, reason = "only Linux has a wheel with a driver")]
fn offer_spare_driver(loader: std::path::PathBuf, driver: std::path::PathBuf) {
    #[cfg(target_os = "linux")]
    fogbank::binding::offer_spare_driver(loader, driver);
}

#[pyfunction]
fn schema() -> String {
    fogbank::Scene::json_schema()
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::{
        assets::Asset,
        command,
        keys::check_alone,
        offer_spare_driver,
        renderer::{Buffer, Renderer, encode_png},
        scene::{Editor, Scene},
        schema,
        work::take_warnings,
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
