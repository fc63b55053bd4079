//! The pipeline cache on disk, which may only ever save time.

use std::fs;
use std::path::Path;
use std::process::Command;

use crate::common::devices;

/// Returns the picture, and the bytes that the cache started with.
fn render(device: &str, cache: &Path) -> (Vec<u8>, usize) {
    let folder = tempfile::tempdir().unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_fogbank"));
    command.args([
        "render",
        "fog-cubes",
        "-o",
        "out.png",
        "--size",
        "32x18",
        "--validate",
        "--device",
        device,
    ]);
    let output = command
        .current_dir(&folder)
        .env("XDG_CACHE_HOME", cache)
        .env("FOGBANK_LOG", "fogbank=debug")
        .output()
        .unwrap();
    let said = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success() && !said.contains("warning") && !said.contains("error:"), "{said}");
    let (_, bytes) = said.split_once("the pipeline cache starts with ").expect("it is logged");
    (fs::read(folder.path().join("out.png")).unwrap(), bytes.split(' ').next().unwrap().parse().unwrap())
}

#[test]
fn is_read_again_unless_it_is_damaged_and_need_not_be_writable() {
    for device in devices() {
        let cache = tempfile::tempdir().unwrap();
        let (picture, first) = render(device, cache.path());
        let file =
            fs::read_dir(cache.path().join("fogbank/pipelines")).unwrap().next().unwrap().unwrap().path();
        let saved = fs::read(&file).unwrap();
        assert!(first == 0 && saved.len() > 32);
        assert!(render(device, cache.path()) == (picture.clone(), saved.len() - 4));

        let mut flipped = saved.clone();
        flipped[saved.len() / 2] ^= 1;
        for damaged in [&flipped[..], &saved[..20], &[]] {
            fs::write(&file, damaged).unwrap();
            assert!(render(device, cache.path()) == (picture.clone(), 0));
            assert!(fs::read(&file).unwrap().len() > 32, "a sound one takes its place");
        }
        // No folder can be made inside a file, even by root.
        assert!(render(device, &file) == (picture, 0));
    }
}
