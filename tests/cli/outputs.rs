//! No fault leaves part of a picture, or harms a file that was there.

use std::fs::{self, Permissions};
use std::os::unix::fs::{FileTypeExt, PermissionsExt, symlink};

use crate::sandbox::{FOGBANK, Run, Sandbox, validated};

const SMALL: &str = "render fog-cubes --size 64x36";

/// Runs the command under validation, from a shell that has first run `setting`.
fn draw_after(sandbox: &Sandbox, setting: &str, arguments: &str) -> Run {
    let script = format!("{setting}; exec \"$0\" {}", validated(arguments));
    Run::new(arguments, sandbox.program("sh").args(["-c", &script, FOGBANK]).output().unwrap())
}

#[test]
fn a_full_disk_leaves_things_as_they_were() {
    let sandbox = Sandbox::new();
    sandbox.write("0.png", "precious");
    for output in ["0.png", "new.png", "%d.png --frames 0..3"] {
        let run =
            draw_after(&sandbox, "ulimit -f 8", &format!("render fog-cubes --size 320x180 -o {output}"));
        run.ends_with(1, &["cannot write", ".png"]);
        assert_eq!(sandbox.files(), ["0.png"]);
        assert_eq!(sandbox.read("0.png"), b"precious");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn no_space_for_a_result_is_an_error() {
    let sandbox = Sandbox::new();
    for arguments in ["scenes glass", &validated(&format!("{SMALL} -o -"))] {
        let full = fs::File::options().write(true).open("/dev/full").unwrap();
        let run = Run::new(arguments, sandbox.command(arguments).stdout(full).output().unwrap());
        run.ends_with(1, &["cannot write", "No space left"]);
    }
}

#[test]
fn an_unwritable_output_is_reported_before_vulkan_is_needed() {
    let sandbox = Sandbox::without_driver();
    sandbox.write("folder.png/file", "");
    let read_only = sandbox.write("locked/old.png", "precious");
    let mut outputs = vec!["lost/a.png", "lost/%d.png --frames 0..2", "folder.png", "folder.png/file/a.png"];
    fs::set_permissions(&read_only, Permissions::from_mode(0o444)).unwrap();
    fs::set_permissions(sandbox.path("locked"), Permissions::from_mode(0o555)).unwrap();
    // Root may write anywhere.
    if fs::File::options().write(true).open(&read_only).is_err() {
        outputs.extend(["locked/new.png", "locked/old.png"]);
    }
    for output in outputs {
        sandbox.run(&format!("{SMALL} -o {output}")).ends_with(1, &["cannot write"]);
    }
    fs::set_permissions(sandbox.path("locked"), Permissions::from_mode(0o755)).unwrap();
}

#[test]
fn a_closed_pipe_is_no_panic() {
    let sandbox = Sandbox::new();
    let closed = || std::io::pipe().unwrap().1;
    let picture = validated(&format!("{SMALL} -o -"));
    for arguments in [
        "scenes",
        "scenes glass",
        "info glass --json",
        "devices",
        "schema",
        "completions zsh",
        "--help",
        &picture,
    ] {
        let run = Run::new(arguments, sandbox.command(arguments).stdout(closed()).output().unwrap());
        run.succeeds();
        assert!(!run.stderr.contains("panicked") && !run.stderr.contains("pipe"), "{}", run.stderr);
    }
    assert_eq!(sandbox.command("info lost.toml").stderr(closed()).status().unwrap().code(), Some(2));
}

#[test]
fn links_and_permissions_are_kept() {
    let sandbox = Sandbox::new();
    let mode = |name| fs::metadata(sandbox.path(name)).unwrap().permissions().mode() & 0o777;
    fs::set_permissions(sandbox.write("store/old.png", ""), Permissions::from_mode(0o604)).unwrap();
    for (name, expected_mode) in [("old.png", 0o604), ("new.png", 0o640)] {
        symlink(format!("store/{name}"), sandbox.path(name)).unwrap();
        draw_after(&sandbox, "umask 027", &format!("{SMALL} -o {name}")).succeeds();
        assert!(sandbox.path(name).is_symlink());
        assert_eq!((sandbox.picture(name).dimensions(), mode(name)), ((64, 36), expected_mode));
    }
}

#[test]
fn pipes_and_standard_output_are_written_to_not_replaced() {
    let sandbox = Sandbox::new();
    let png = sandbox.draw(&format!("{SMALL} -o -")).stdout;
    assert_eq!(image::load_from_memory(&png).unwrap().width(), 64);
    assert!(sandbox.draw(&format!("{SMALL} -o /dev/stdout")).stdout == png);

    sandbox.write("log", "before");
    draw_after(&sandbox, "exec >> log", &format!("{SMALL} -o /dev/stdout")).succeeds();
    assert!(sandbox.read("log") == [b"before", &png[..]].concat());

    assert!(draw_after(&sandbox, "mkfifo a.png; (cat a.png &)", &format!("{SMALL} -o a.png")).stdout == png);
    assert!(fs::metadata(sandbox.path("a.png")).unwrap().file_type().is_fifo());
}
