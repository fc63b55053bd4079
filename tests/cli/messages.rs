//! A message names the real cause, and the flag or the file.

use std::os::unix::fs::symlink;

use crate::sandbox::{CUBE, FOGBANK, Run, Sandbox};

#[test]
fn what_is_no_scene_is_called_what_it_is() {
    let sandbox = Sandbox::without_driver();
    sandbox.write("house/Model.obj", "");
    sandbox.write("empty.glb/notes.txt", "");
    sandbox.write("car.fbx", "");
    sandbox.write("uses.toml", "object = [{ mesh = 'empty.glb' }]");
    symlink("gone.toml", sandbox.path("link.toml")).unwrap();
    assert!(sandbox.program("mkfifo").args(["pipe", "pipe.obj"]).status().unwrap().success());
    for (scene, phrases) in [
        ("house", ["house: a folder", "such as house/Model.obj"]),
        ("house/", ["house/: a folder", "such as house/Model.obj"]),
        ("empty.glb", ["empty.glb: a folder", ".toml"]),
        ("uses.toml", ["`object[0].mesh`", "empty.glb: a folder"]),
        ("pipe", ["pipe: a pipe", "save its content"]),
        ("pipe.obj", ["pipe.obj: a pipe", "save its content"]),
        ("/dev/null", ["/dev/null: a device", ".toml"]),
        ("-", ["standard input", ".toml"]),
        ("file:///a.glb", ["file:///a.glb", "only local files"]),
        ("link.toml", ["link.toml: a broken link", "gone.toml"]),
        ("car.fbx", ["`car.fbx` is not a scene file", ".glb"]),
        ("lost.fbx", ["no such file", ".glb"]),
        ("uses", ["no such file", "did you mean `uses.toml`?"]),
        ("house/model.obj", ["No such file", "did you mean `house/Model.obj`?"]),
        ("glass.toml", ["No such file", "did you mean `glass`?"]),
    ] {
        sandbox.run(&format!("info {scene}")).ends_with(2, &phrases);
    }
}

#[test]
fn an_output_that_cannot_be_written_blames_the_right_part_of_its_path() {
    let sandbox = Sandbox::without_driver();
    sandbox.write("take.1/notes", "");
    symlink("lost/b.png", sandbox.path("link.png")).unwrap();
    for (output, cause) in [
        ("lost/deep/a.png", "the folder lost/deep does not exist"),
        ("link.png", "the folder lost does not exist"),
        ("take.1/notes/a.png", "take.1/notes is not a folder"),
        ("take.1", "that names a folder; add a file's name, as in take.1/a.png"),
        ("new/", "that names a folder; add a file's name, as in new/a.png"),
    ] {
        let run = sandbox.run(&format!("render glass -o {output}"));
        run.ends_with(1, &[]);
        assert_eq!(run.stderr, format!("error: cannot write {output}: {cause}\n"));
    }
}

#[test]
fn a_bad_value_is_told_what_its_flag_takes() {
    let sandbox = Sandbox::without_driver();
    sandbox.write("a.toml", CUBE);
    for (arguments, phrases) in [
        ("render glass -o %d.png --frames -5..5", ["--frames", "whole numbers from 0"]),
        ("render glass -o %d.png --frames 0..5000000000", ["--frames", "to 4294967295"]),
        ("render glass -o %d.png --frames 0..2 --fps -5", ["--fps", "above 0"]),
        ("render glass -o %d.png --frames 0..2 --fps 1e-12", ["--fps", "at least 1e-9"]),
        ("render glass -o %d.png --frames 0..2 --fps 30000/1001", ["--fps", "29.97"]),
        ("render glass -o a.png --time 1,5", ["--time", "1.5"]),
        ("render glass -o a.png --size -1x100", ["--size", "from 1"]),
        ("bench glass --frames 0..10", ["--frames", "only `render` takes a range"]),
        ("bench glass --frames 5000000000", ["--frames", "more frames than"]),
        ("view glass --frames -1", ["--frames", "from 1"]),
        ("a.toml", ["tip", "fogbank view a.toml"]),
        ("valley", ["tip", "fogbank view valley"]),
    ] {
        sandbox.run(arguments).ends_with(2, &phrases);
    }
}

#[test]
fn an_unknown_device_is_answered_with_those_that_there_are() {
    let sandbox = Sandbox::new();
    for (device, by) in [("abacus", "name"), ("17", "number"), ("-1", "number")] {
        let cause = format!("--device {device}: no Vulkan device has this {by}");
        sandbox.run(&format!("bench glass --device {device}")).ends_with(2, &[&cause, "\n  0  "]);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_display_that_does_not_answer_is_named() {
    let sandbox = Sandbox::without_driver();
    let socket = sandbox.path("no-compositor");
    let output = sandbox.command("view glass").env("WAYLAND_DISPLAY", &socket).output().unwrap();
    let named = format!("WAYLAND_DISPLAY={}", socket.display());
    Run::new("view glass", output).ends_with(1, &[&named, "`fogbank render`"]);
}

#[test]
#[cfg(target_os = "linux")]
fn a_picture_too_large_for_the_memory_blames_its_size() {
    let sandbox = Sandbox::new();
    for command in ["render -o a.png", "render -o %d.png --frames 0..2", "bench"] {
        let arguments = format!("{command} glass --set samples=4 --size 16384x16384 --device llvmpipe");
        let script = format!("ulimit -d 1500000; exec \"$0\" {arguments}");
        let output = sandbox.program("sh").args(["-c", &script, FOGBANK]).output().unwrap();
        Run::new(&arguments, output).ends_with(1, &["memory", "--size 16384x16384"]);
    }
}

#[test]
fn an_empty_log_setting_hides_no_warning() {
    let sandbox = Sandbox::without_driver();
    sandbox.write("a.obj", "v 0 0 0\n");
    let output = sandbox.command("info a.obj").env("FOGBANK_LOG", "").output().unwrap();
    Run::new("info a.obj", output).ends_with(0, &["warning: a.obj"]);
}
