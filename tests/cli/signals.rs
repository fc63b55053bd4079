//! A signal leaves whole pictures, in an unbroken row, and nothing else.

use std::fs::File;
use std::io::Read;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Stdio};
use std::time::Duration;

use libc::{SIGALRM, SIGHUP, SIGINT, SIGKILL, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGXCPU};

use crate::sandbox::{Sandbox, validated};

const PIPE_BYTES: usize = 1 << 16;

/// An empty scene is quick to draw, so that most of the time goes into saving.
fn start_sequence(sandbox: &Sandbox, ignored: Option<i32>) -> Child {
    sandbox.write("a.toml", "dither = true\nbackground = [0.31, 0.42, 0.53]");
    let mut command = sandbox.command(&validated("render a.toml --size 640x360 -o %03d.png --frames 0..999"));
    // SAFETY: these calls may be made between fork and exec.
    unsafe {
        command.pre_exec(move || {
            // A test run that is a shell's background job would hand on that these are ignored.
            [SIGHUP, SIGINT, SIGQUIT].into_iter().for_each(|signal| _ = libc::signal(signal, libc::SIG_DFL));
            ignored.into_iter().for_each(|signal| _ = libc::signal(signal, libc::SIG_IGN));
            libc::setrlimit(libc::RLIMIT_CORE, &libc::rlimit { rlim_cur: 0, rlim_max: 0 });
            Ok(())
        })
    };
    command.stderr(Stdio::null()).spawn().unwrap()
}

fn wait_until(child: &mut Child, has_happened: impl Fn() -> bool) {
    while !has_happened() {
        assert_eq!(child.try_wait().unwrap(), None);
        std::thread::sleep(Duration::from_micros(100));
    }
}

fn send(child: &Child, signal: i32) {
    // SAFETY: the child has not been waited for, so the id is still its own.
    assert_eq!(unsafe { libc::kill(child.id() as i32, signal) }, 0);
}

fn is_draft(name: &str) -> bool {
    name.starts_with(".fogbank-")
}

#[test]
fn a_signal_in_mid_write_leaves_no_draft_and_no_gap() {
    for signal in [SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGALRM, SIGUSR1, SIGUSR2, SIGXCPU, SIGKILL] {
        let sandbox = Sandbox::new();
        sandbox.write("998.png", "precious");
        let mut child = start_sequence(&sandbox, None);
        wait_until(&mut child, || sandbox.path("003.png").exists());
        wait_until(&mut child, || {
            sandbox.files().iter().any(|file| is_draft(file)) || sandbox.path("100.png").exists()
        });
        // A closing terminal and `timeout` both send theirs twice.
        (0..2).for_each(|_| send(&child, signal));
        assert_eq!(child.wait().unwrap().signal(), Some(signal));

        assert_eq!(sandbox.read("998.png"), b"precious");
        let mut files = sandbox.files();
        // Nothing can tidy up after a KILL.
        files.retain(|file| !(file == "998.png" || file == "a.toml" || signal == SIGKILL && is_draft(file)));
        let row: Vec<_> = (0..files.len()).map(|frame| format!("{frame:03}.png")).collect();
        assert_eq!(files, row, "signal {signal}");
        assert_eq!(sandbox.picture(row.last().unwrap()).dimensions(), (640, 360));
    }
}

#[test]
fn no_frame_overtakes_one_that_is_held_up_and_a_signal_does_not_wait_for_it() {
    let sandbox = Sandbox::new();
    assert!(sandbox.program("mkfifo").args(["001.png", "003.png"]).status().unwrap().success());
    let mut child = start_sequence(&sandbox, None);
    // Opening a pipe waits for its writer, and the picture is too large to fit in it.
    let mut pipe = File::open(sandbox.path("001.png")).unwrap();
    assert_eq!(sandbox.files(), ["000.png", "001.png", "003.png", "a.toml"]);
    assert!(pipe.read_to_end(&mut Vec::new()).unwrap() > PIPE_BYTES);
    let _unread = File::open(sandbox.path("003.png")).unwrap();
    send(&child, SIGTERM);
    assert_eq!(child.wait().unwrap().signal(), Some(SIGTERM));
    assert_eq!(sandbox.files(), ["000.png", "001.png", "002.png", "003.png", "a.toml"]);
}

#[test]
fn under_nohup_a_hang_up_changes_nothing() {
    let sandbox = Sandbox::new();
    let mut child = start_sequence(&sandbox, Some(SIGHUP));
    wait_until(&mut child, || sandbox.path("000.png").exists());
    send(&child, SIGHUP);
    let so_far = sandbox.files().len();
    wait_until(&mut child, || sandbox.files().len() > so_far + 5);
    send(&child, SIGTERM);
    assert_eq!(child.wait().unwrap().signal(), Some(SIGTERM));
}
