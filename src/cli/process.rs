//! How the process ends: never in the middle of writing a file, if it can help it.
//!
//! A picture is written under a hidden name and then renamed, so no signal can harm an output.
//! What remains to prevent is that Ctrl-C leaves the hidden file lying about.

use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicI32, AtomicUsize};

static WRITERS: AtomicUsize = AtomicUsize::new(0);
/// The signal that is waiting for the writers, or 0.
static HELD_SIGNAL: AtomicI32 = AtomicI32::new(0);

/// Runs `write` to its end, or not at all, whenever Ctrl-C comes. A second Ctrl-C does not wait.
pub fn uninterrupted<T>(write: impl FnOnce() -> T) -> T {
    WRITERS.fetch_add(1, SeqCst);
    let result = (HELD_SIGNAL.load(SeqCst) == 0).then(write);
    WRITERS.fetch_sub(1, SeqCst);
    match result {
        Some(result) if HELD_SIGNAL.load(SeqCst) == 0 => result,
        _ => loop {
            #[cfg(unix)]
            die_unless_writing(HELD_SIGNAL.load(SeqCst));
            std::thread::park();
        },
    }
}

pub fn handle_signals() {
    // SAFETY: the handler only touches atomics and makes calls that are safe in a handler.
    #[cfg(unix)]
    unsafe {
        // Past `ulimit -f`, a write then fails as it does on a full disk, instead of killing us.
        libc::signal(libc::SIGXFSZ, libc::SIG_IGN);
        for signal in [libc::SIGINT, libc::SIGTERM] {
            // A shell has its background jobs ignore Ctrl-C, and that must hold.
            if libc::signal(signal, on_signal as *const () as libc::sighandler_t) == libc::SIG_IGN {
                libc::signal(signal, libc::SIG_IGN);
            }
        }
    }
}

#[cfg(unix)]
extern "C" fn on_signal(signal: i32) {
    HELD_SIGNAL.store(signal, SeqCst);
    // SAFETY: restores the default action, which is safe in a handler.
    unsafe { libc::signal(signal, libc::SIG_DFL) };
    die_unless_writing(signal);
}

#[cfg(unix)]
fn die_unless_writing(signal: i32) {
    if WRITERS.load(SeqCst) == 0 {
        // SAFETY: sends a signal to this process alone, which is safe in a handler.
        unsafe {
            libc::signal(signal, libc::SIG_DFL);
            libc::raise(signal);
        }
    }
}

/// Skips the exit handlers of C libraries: a driver that is still starting on another thread
/// would crash in them.
pub fn exit_at_once(status: i32) -> ! {
    // SAFETY: ends the process. Every result has been flushed, and standard error has no buffer.
    #[cfg(unix)]
    unsafe {
        libc::_exit(status)
    }
    #[cfg(not(unix))]
    std::process::exit(status)
}

/// Lavapipe frees and allocates tens of megabytes in each frame. glibc would hand them back to the
/// kernel each time, and the page faults cost a frame of many triangles a tenth of its time.
pub fn keep_freed_memory() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: this only sets thresholds, under the allocator's own lock.
    unsafe {
        libc::mallopt(libc::M_TRIM_THRESHOLD, 256 << 20);
        libc::mallopt(libc::M_TOP_PAD, 64 << 20);
        libc::mallopt(libc::M_MMAP_THRESHOLD, 1 << 20);
    }
}
