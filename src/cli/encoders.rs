//! Encodes and writes files while the next picture is drawn.

use std::sync::mpsc;
use std::thread::ScopedJoinHandle;

use super::failure::{Failure, Outcome};

/// Each encoder thread holds a picture, so this bounds the memory too.
const MAX_ENCODERS: usize = 8;

/// The part of saving that must run in order.
type Write = Box<dyn FnOnce() -> Outcome + Send>;

/// The job of saving one file, or one frame of a movie.
pub struct Saving {
    encode: Box<dyn FnOnce() -> Write + Send>,
    /// Whether this is the last job for its picture.
    pub completes_picture: bool,
}

impl Saving {
    pub fn new<T: Send + 'static>(
        encode: impl FnOnce() -> T + Send + 'static,
        write: impl FnOnce(T) -> Outcome + Send + 'static,
    ) -> Self {
        let encode = move || -> Write {
            let encoded = encode();
            Box::new(|| write(encoded))
        };
        Self { encode: Box::new(encode), completes_picture: false }
    }
}

/// Hands `draw` a function that saves in the background. It waits while every encoder
/// is busy, and fails once a file could not be written.
///
/// Files are encoded side by side but written in turn, so nothing that stops them leaves a gap.
pub fn with_encoders(
    picture_saved: &(dyn Fn() + Sync),
    draw: impl FnOnce(&dyn Fn(Saving) -> Outcome) -> Outcome,
) -> Outcome {
    let encoders = std::thread::available_parallelism().map_or(1, usize::from).min(MAX_ENCODERS);
    std::thread::scope(|scope| {
        let (sender, receiver) = mpsc::sync_channel::<(ScopedJoinHandle<Write>, bool)>(encoders - 1);
        let writer = scope.spawn(move || {
            receiver.into_iter().try_for_each(|(encoding, completes_picture)| {
                outcome_of(encoding)()?;
                if completes_picture {
                    picture_saved();
                }
                Ok(())
            })
        });
        let drawn = draw(&|Saving { encode, completes_picture }| {
            let sent = sender.send((scope.spawn(encode), completes_picture));
            sent.map_err(|_| Failure::Other("saving has stopped".into()))
        });
        drop(sender);
        outcome_of(writer).and(drawn)
    })
}

fn outcome_of<T>(thread: ScopedJoinHandle<T>) -> T {
    thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}
