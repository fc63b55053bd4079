//! A long run in a window leaves memory flat. With `FOGBANK_SOAK=full` it is 20,000 frames long,
//! with 500 resizes, scene switches and reloads.

use std::path::Path;
use std::process::Command;

use fogbank::{Options, Renderer, Scene, Source};

use crate::common::devices;
use crate::x11::Window;

/// Each brings a resize, a switch to a built-in scene and a reload. A lap has this many.
const STAGES: u32 = 15;

/// Built-in meshes and textures live for good. These are new after each reload, and a texture
/// that leaked would cost 13 MiB a lap.
fn write_scene(folder: &Path) {
    image::RgbImage::new(512, 512).save(folder.join("paint.png")).unwrap();
    std::fs::write(folder.join("shape.obj"), "v -1 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n").unwrap();
    let scene = "fog = { end = 9 }
        object = [
            { mesh = 'shape.obj', material = { texture = 'paint.png' } },
            { mesh = 'cube', spin = [0, 90, 0], material = { color = [1, 0, 0, 0.5] } },
        ]";
    std::fs::write(folder.join("scene.toml"), scene).unwrap();
}

fn resident_mib() -> u64 {
    let status = std::fs::read_to_string("/proc/self/status").unwrap();
    let line = status.lines().find_map(|line| line.strip_prefix("VmRSS:")).unwrap();
    line.trim().trim_end_matches(" kB").parse::<u64>().unwrap() / 1024
}

/// Returns the device's bytes and the process's MiB at the end.
fn lap(renderer: &mut Renderer, window: &Window, folder: &Path, frames_a_stage: u32) -> (u64, u64) {
    let built_ins: Vec<_> = Source::built_ins().collect();
    for (stage, (name, _)) in (0..STAGES).zip(built_ins.iter().cycle()) {
        let size = [32 + stage * 7, 90 - stage * 5];
        window.resize(size);
        // Several times, so that a driver that leaks a shader in every frame is found out.
        let built_in = Source::new(name).load().unwrap();
        for frame in 0..4 {
            renderer.present(&built_in, size, f64::from(frame)).unwrap();
        }
        let scene = Scene::load(folder.join("scene.toml")).unwrap();
        let shown = (1..frames_a_stage).map(|frame| renderer.present(&scene, size, f64::from(frame) / 60.0));
        assert!(
            shown.map(Result::unwrap).filter(|&shown| shown).count() > 0,
            "nothing was shown after {name}"
        );
    }
    renderer.finish().unwrap();
    (renderer.stats().memory, resident_mib())
}

#[test]
fn resizes_switches_and_reloads_leave_memory_flat() {
    // Other tests would change the memory of this process, so it runs again with this test alone.
    if std::env::var_os("FOGBANK_SOAK_ALONE").is_none() {
        let mut alone = Command::new(std::env::current_exe().unwrap());
        let output = alone.args(["soak::", "--nocapture"]).env("FOGBANK_SOAK_ALONE", "1").output().unwrap();
        let printed = String::from_utf8_lossy(&output.stdout) + String::from_utf8_lossy(&output.stderr);
        assert!(output.status.success() && printed.contains("1 passed"), "{printed}");
        return println!("{printed}");
    }
    let full = std::env::var("FOGBANK_SOAK").is_ok_and(|length| length == "full");
    let (laps, frames_a_stage) = if full { (50, 40) } else { (6, 4) };
    let folder = tempfile::tempdir().unwrap();
    write_scene(folder.path());
    for device in devices() {
        let (options, window) =
            (Options::default().with_device(device).with_validate(true), Window::open([9, 9]));
        let mut renderer = Renderer::for_window(&options, window.clone()).unwrap();
        let memory: Vec<_> =
            (0..laps).map(|_| lap(&mut renderer, &window, folder.path(), frames_a_stage)).collect();
        renderer.close().unwrap();
        println!("{device}: device bytes and process MiB after each lap: {memory:?}");
        // The first laps fill the caches.
        let ((device, process), (last_device, last_process)) = (memory[2], memory[laps - 1]);
        assert!(last_device <= device && last_process <= process + 8);
    }
}
