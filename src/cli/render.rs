//! `fogbank render`: one picture, or a sequence.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::thread::ScopedJoinHandle;

use fogbank::{Image, Options, Source};

use super::args::Render;
use super::failure::{Failure, Outcome};
use super::output::{self, Pattern};
use super::{Starting, load, terminal};

/// Each holds a picture, so this bounds the memory too.
const MOST_ENCODERS: usize = 8;

pub fn run(args: &Render) -> Outcome {
    let Render { drawing, output, time, .. } = args;
    output::check_name(output)?;
    let advice = match (args.frames.clone(), Pattern::find(output)) {
        (None, None) => {
            return still(&drawing.scene.source(), drawing.options(), drawing.size, *time, output);
        }
        (Some(frames), Some(pattern)) => return sequence(args, frames, &pattern),
        (Some(_), None) => "has no place for the number that --frames needs: write it like 'f-%04d.png'",
        (None, Some(_)) => "has a place for a frame's number: say which frames, as in --frames 0..120",
    };
    Err(Failure::Arguments(format!("the output {} {advice}", output.display())))
}

pub fn still(source: &Source, options: Options, size: [u32; 2], time: f64, path: &Path) -> Outcome {
    let renderer = Starting::new(options);
    let scene = load(source)?;
    output::check_writable(path)?;
    let mut renderer = renderer.wait()?;
    let image = renderer.render(&scene, size, time).map_err(|error| Failure::from(error).at_size(size))?;
    std::thread::scope(|scope| {
        let saving = scope.spawn(|| output::write(path, &image.to_png()));
        let closed = renderer.close();
        outcome_of(saving)?;
        Ok(closed?)
    })
}

/// While the device draws one frame, the one before is read back and earlier ones are encoded.
fn sequence(args: &Render, frames: Range<u32>, pattern: &Pattern) -> Outcome {
    let renderer = Starting::new(args.drawing.options());
    let scene = load(&args.drawing.scene.source())?;
    output::check_writable(&pattern.path(frames.start))?;
    let mut renderer = renderer.wait()?;

    let times = frames.clone().map(|frame| f64::from(frame) / args.fps);
    let mut paths = frames.clone().map(|frame| pattern.path(frame));
    terminal::with_frame_count(frames.len() as u64, |one_more| {
        with_encoders(one_more, |save| {
            renderer.render_sequence(&scene, args.drawing.size, times, |image| {
                paths.next().map_or(Ok(()), |path| save(image, path))
            })
        })
    })
    .map_err(|failure| failure.at_size(args.drawing.size))?;
    Ok(renderer.close()?)
}

/// Hands `draw` a function that saves a picture in the background. It waits while every encoder
/// is busy, and fails once a picture could not be written.
///
/// Pictures are encoded side by side but written in turn, so nothing that stops them leaves a gap.
fn with_encoders(
    saved: &(dyn Fn() + Sync),
    draw: impl FnOnce(&dyn Fn(Image, PathBuf) -> Outcome) -> Outcome,
) -> Outcome {
    let encoders = std::thread::available_parallelism().map_or(1, usize::from).min(MOST_ENCODERS);
    std::thread::scope(|scope| {
        let (sender, receiver) = mpsc::sync_channel::<(ScopedJoinHandle<Vec<u8>>, PathBuf)>(encoders - 1);
        let writer = scope.spawn(move || {
            receiver
                .into_iter()
                .try_for_each(|(png, path)| output::write(&path, &outcome_of(png)).map(|()| saved()))
        });
        let drawn = draw(&|image, path| {
            let sent = sender.send((scope.spawn(move || image.to_png()), path));
            sent.map_err(|_| Failure::Other("saving has stopped".into()))
        });
        drop(sender);
        outcome_of(writer).and(drawn)
    })
}

fn outcome_of<T>(thread: ScopedJoinHandle<T>) -> T {
    thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}
