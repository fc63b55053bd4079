//! Runs the library's work on threads of its own, while the calling thread waits without the GIL and watches for Ctrl-C.
//!
//! The library uses rayon, whose global pool would have no threads left after a fork. So all work runs inside a pool that
//! belongs to one process, and a child makes another.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use fogbank::ErrorKind;
use pyo3::exceptions::{PyKeyboardInterrupt, PyMemoryError, PyOSError, PyRuntimeError, PyValueError};
use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

/// How often a waiting thread lets Python handle its signals.
pub const PATIENCE: Duration = Duration::from_millis(50);

pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The GIL is held while the lock is, so no other thread can fork meanwhile.
fn pool(_gil: Python) -> PyResult<&'static ThreadPool> {
    static POOL: Mutex<Option<(u32, &ThreadPool)>> = Mutex::new(None);
    let (mut slot, process) = (lock(&POOL), std::process::id());
    if let Some((_, pool)) = slot.filter(|(owner, _)| *owner == process) {
        return Ok(pool);
    }
    _ = log::set_logger(&Warnings).map(|()| log::set_max_level(log::LevelFilter::Warn));
    // A thread that waits for the device does no other work, so there are more threads than cores.
    let threads = std::thread::available_parallelism().map_or(1, usize::from) + 2;
    let pool = ThreadPoolBuilder::new().num_threads(threads).stack_size(8 << 20).build();
    let pool = Box::leak(Box::new(pool.map_err(|error| PyRuntimeError::new_err(error.to_string()))?));
    Ok(slot.insert((process, pool)).1)
}

/// After Ctrl-C this returns at once, and `job` runs on until it ends by itself.
pub fn run<T: Send + 'static>(
    python: Python,
    job: impl FnOnce() -> fogbank::Result<T> + Send + 'static,
) -> PyResult<T> {
    let (sender, mut receiver) = mpsc::channel();
    pool(python)?.spawn(move || _ = sender.send(catch_unwind(AssertUnwindSafe(job))));
    loop {
        let receiver = &mut receiver;
        match python.detach(move || receiver.recv_timeout(PATIENCE)) {
            Ok(Ok(outcome)) => return outcome.map_err(exception),
            Err(RecvTimeoutError::Timeout) => python.check_signals()?,
            _ => return Err(PyRuntimeError::new_err("fogbank has failed inside; please report this")),
        }
    }
}

pub fn exception(error: fogbank::Error) -> PyErr {
    let message = error.to_string();
    match error.kind() {
        ErrorKind::Input => PyValueError::new_err(message),
        ErrorKind::Output => PyOSError::new_err(message),
        ErrorKind::OutOfMemory => PyMemoryError::new_err(message),
        ErrorKind::Interrupted => PyKeyboardInterrupt::new_err(message),
        _ => PyRuntimeError::new_err(message),
    }
}

/// Keeps the library's warnings until Python asks for them.
struct Warnings;

static WARNINGS: Mutex<Vec<String>> = Mutex::new(Vec::new());

impl log::Log for Warnings {
    fn enabled(&self, metadata: &log::Metadata) -> bool {
        metadata.target().starts_with("fogbank")
    }

    fn log(&self, record: &log::Record) {
        if self.enabled(record.metadata()) {
            lock(&WARNINGS).push(record.args().to_string());
        }
    }

    fn flush(&self) {}
}

#[pyfunction]
pub fn take_warnings() -> Vec<String> {
    std::mem::take(&mut lock(&WARNINGS))
}
