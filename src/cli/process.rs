//! How the process ends: never in the middle of writing a file, if it can help it.
//!
//! A picture is written under a hidden name and then renamed, so no signal can harm an output.
//! What remains to prevent is that a signal leaves the hidden file lying about.

/// The signals that are sent to end a process. The others report its own crashes, or cannot be caught.
#[cfg(unix)]
const ENDING_SIGNALS: [i32; 10] = {
    use libc::*;
    [SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGALRM, SIGUSR1, SIGUSR2, SIGXCPU, SIGVTALRM, SIGPROF]
};

/// The file that ffmpeg is writing, where that has a name.
pub static VIDEO_DRAFT: std::sync::Mutex<Option<std::path::PathBuf>> = std::sync::Mutex::new(None);

/// Ctrl-C, Ctrl-Break, and the closing of the console.
#[cfg(windows)]
pub fn handle_signals() {
    /// Windows calls this on a thread of its own, and then ends the process.
    extern "system" fn before_the_end(_event: u32) -> i32 {
        fogbank::output::stop_writing();
        if let Ok(Some(video)) = VIDEO_DRAFT.lock().as_deref() {
            // ffmpeg is ending too, and holds the file until then.
            for _ in (0..40).take_while(|_| video.exists() && std::fs::remove_file(video).is_err()) {
                std::thread::sleep(std::time::Duration::from_millis(100));
            }
        }
        0
    }
    #[link(name = "kernel32")]
    unsafe extern "system" {
        fn SetConsoleCtrlHandler(handler: extern "system" fn(u32) -> i32, add: i32) -> i32;
    }
    // SAFETY: the handler has the signature that Windows expects, and lives as long as the process.
    unsafe { SetConsoleCtrlHandler(before_the_end, 1) };
}

/// Must come before any other thread starts, because each inherits which signals are blocked.
#[cfg(unix)]
pub fn handle_signals() {
    // SAFETY: every pointer is null or to a local of the right type, for which zeros are valid.
    unsafe {
        use std::ptr::{null, null_mut};
        // Past `ulimit -f`, a write then fails as it does on a full disk, instead of killing us.
        libc::signal(libc::SIGXFSZ, libc::SIG_IGN);

        let (mut signals, mut action): (libc::sigset_t, libc::sigaction) = std::mem::zeroed();
        libc::sigemptyset(&mut signals);
        for signal in ENDING_SIGNALS {
            // What `nohup` or a shell has us ignore must stay ignored.
            if libc::sigaction(signal, null(), &mut action) == 0 && action.sa_sigaction == libc::SIG_DFL {
                libc::sigaddset(&mut signals, signal);
            }
        }
        libc::pthread_sigmask(libc::SIG_BLOCK, &signals, null_mut());
        let waiting = std::thread::Builder::new().spawn(move || {
            let mut signal = 0;
            while libc::sigwait(&signals, &mut signal) != 0 {}
            fogbank::output::stop_writing();
            libc::pthread_sigmask(libc::SIG_UNBLOCK, &signals, null_mut());
            libc::raise(signal);
            // The first process of a container is not killed by the signals that it raises, so exit explicitly.
            exit_at_once(128 + signal)
        });
        if waiting.is_err() {
            libc::pthread_sigmask(libc::SIG_UNBLOCK, &signals, null_mut());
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
