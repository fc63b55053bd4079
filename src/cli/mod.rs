//! The commands. `docs/command-line.md` describes them. They use only the library's public API.
//!
//! They are a module of the library so that Python's package has them too.

mod args;
mod bench;
mod claims;
mod diff;
mod encoders;
mod failure;
mod gifs;
mod listings;
mod movies;
mod output;
mod plan;
mod process;
mod render;
mod selftest;
mod startup;
mod stills;
mod terminal;
mod turntable;

use clap::{CommandFactory, Parser};
use fogbank::{ErrorKind, Scene, Source, Viewer};

use args::{Args, Command, Drawing};
use failure::{Failure, Outcome};
pub use listings::Info;
use startup::{Starting, load};

/// Runs the command, and exits the process if it fails.
pub fn main(arguments: impl IntoIterator<Item = std::ffi::OsString>) {
    let args = Args::from_command_line(arguments);
    process::handle_signals();
    terminal::show_logs();
    match args.command.map_or_else(showcase, run) {
        Ok(()) | Err(Failure::ReaderLeft) => {}
        Err(failure) => {
            if !matches!(failure, Failure::PicturesDiffer) {
                terminal::say("error", &failure);
            }
            fogbank::output::stop_writing();
            process::exit_at_once(failure.status());
        }
    }
}

fn run(command: Command) -> Outcome {
    match command {
        Command::View { scene, drawing, frames } => view(scene.source(), &drawing, frames),
        Command::Render(args) => render::run(&args),
        Command::Explain { scene, pixel, drawing, time, json } => {
            explain(&scene.source(), &drawing, time, pixel, json)
        }
        Command::Diff(args) => diff::run(&args),
        Command::Bench { scene, drawing, frames, json } => {
            bench::run(&scene.source(), &drawing, frames, json)
        }
        Command::Info { scene, time, json } => listings::info(&scene.source(), time, json),
        Command::Scenes { name: None } => listings::scenes(),
        Command::Scenes { name: Some(name) } => terminal::print(Source::built_in_text(&name)?),
        Command::Devices { json } => listings::devices(json),
        Command::Selftest { device, json } => selftest::run(device, json),
        Command::Schema => terminal::print(Scene::json_schema() + "\n"),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Args::command(), "fogbank", &mut script);
            terminal::print(script)
        }
    }
}

fn explain(source: &Source, drawing: &Drawing, time: f64, pixel: [u32; 2], json: bool) -> Outcome {
    let renderer = Starting::new(drawing.options());
    let scene = load(source)?;
    let (size, mut renderer) = (drawing.size_of(&scene), renderer.wait()?);
    let explanation =
        renderer.explain(&scene, size, time, pixel).map_err(|error| Failure::from(error).at_size(size))?;
    renderer.close()?;
    if json { terminal::print_json(&explanation) } else { terminal::print(explanation.to_string()) }
}

fn view(source: Source, drawing: &Drawing, frames: Option<u64>) -> Outcome {
    let mut viewer = Viewer::new(source).with_options(drawing.options());
    if let Some(size) = drawing.size {
        viewer = viewer.with_size(size);
    }
    if let Some(frames) = frames {
        viewer = viewer.with_frames(frames);
    }
    viewer.run().map_err(|error| match error.kind() {
        ErrorKind::Window => Failure::Other(format!("{error}; `fogbank render` draws without a window")),
        _ => error.into(),
    })
}

fn showcase() -> Outcome {
    const PICTURE: &str = "showcase.png";
    match Viewer::new(Source::new("showcase")).run() {
        Err(error) if error.kind() == ErrorKind::Window => {
            let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
            if is_set("DISPLAY") || is_set("WAYLAND_DISPLAY") {
                log::warn!("{error}");
            }
            Args::parse_from(["fogbank", "render", "showcase", "-o", PICTURE]).command.map_or(Ok(()), run)?;
            terminal::print(format!(
                "There is no display to open a window on, so the showcase is in {PICTURE}\n"
            ))
        }
        other => Ok(other?),
    }
}
