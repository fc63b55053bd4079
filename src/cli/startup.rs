//! Starts the renderer and loads the scene at the same time.

use std::thread::JoinHandle;

use fogbank::{Options, Renderer, Scene, Source};

use super::failure::Outcome;
use super::{process, terminal};

/// A renderer that is being made on another thread, so that Vulkan starts while the scene loads.
///
/// Nothing waits for it until the input has passed its checks: bad input is reported at once, and
/// as bad input even where there is no driver.
pub struct Starting(JoinHandle<fogbank::Result<Renderer>>);

impl Starting {
    pub fn new(options: Options) -> Self {
        Self(std::thread::spawn(move || Renderer::new(&options)))
    }

    pub fn wait(self) -> Outcome<Renderer> {
        let renderer = self.0.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?;
        if renderer.device().kind == "cpu" {
            process::keep_freed_memory();
        }
        Ok(renderer)
    }
}

pub fn load(source: &Source) -> Outcome<Scene> {
    Ok(terminal::with_spinner(format!("loading {}", source.name()), || source.load())?)
}
