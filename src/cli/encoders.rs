//! Encodes and writes files while the next picture is drawn.

use std::path::PathBuf;
use std::sync::mpsc;
use std::thread::ScopedJoinHandle;

use super::failure::{Failure, Outcome};
use super::output;

/// Each holds a picture, so this bounds the memory too.
const MOST_ENCODERS: usize = 8;

pub struct File {
    pub path: PathBuf,
    pub encode: Box<dyn FnOnce() -> Vec<u8> + Send>,
    /// It is the last of its picture's files.
    pub completes_picture: bool,
}

/// Hands `draw` a function that saves a file in the background. It waits while every encoder
/// is busy, and fails once a file could not be written.
///
/// Files are encoded side by side but written in turn, so nothing that stops them leaves a gap.
pub fn with_encoders(
    picture_saved: &(dyn Fn() + Sync),
    draw: impl FnOnce(&dyn Fn(File) -> Outcome) -> Outcome,
) -> Outcome {
    let encoders = std::thread::available_parallelism().map_or(1, usize::from).min(MOST_ENCODERS);
    std::thread::scope(|scope| {
        let (sender, receiver) =
            mpsc::sync_channel::<(ScopedJoinHandle<Vec<u8>>, PathBuf, bool)>(encoders - 1);
        let writer = scope.spawn(move || {
            receiver.into_iter().try_for_each(|(bytes, path, completes_picture)| {
                output::write(&path, &outcome_of(bytes))?;
                if completes_picture {
                    picture_saved();
                }
                Ok(())
            })
        });
        let drawn = draw(&|File { path, encode, completes_picture }| {
            let sent = sender.send((scope.spawn(encode), path, completes_picture));
            sent.map_err(|_| Failure::Other("saving has stopped".into()))
        });
        drop(sender);
        outcome_of(writer).and(drawn)
    })
}

fn outcome_of<T>(thread: ScopedJoinHandle<T>) -> T {
    thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}
