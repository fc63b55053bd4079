//! The drivers that every GPU test runs on. A missing driver or layer fails the test.
#![allow(dead_code, reason = "each test program uses a part of this")]

pub mod shared;

use std::path::PathBuf;
use std::sync::LazyLock;

use fogbank::{Options, Renderer};

/// Whether `FOGBANK_TEST_MATRIX=full` asks for both CPU drivers, each with its quirks and without.
pub fn is_full_matrix() -> bool {
    match std::env::var("FOGBANK_TEST_MATRIX").unwrap_or_default().as_str() {
        "" => false,
        "full" => true,
        other => panic!("FOGBANK_TEST_MATRIX is `{other}`, but must be `full` or empty"),
    }
}

/// The drivers that a test runs on: all of [`all_devices`] if they were asked for, and otherwise the first.
pub fn devices() -> &'static [String] {
    if wants_all_devices() { all_devices() } else { &all_devices()[..1] }
}

/// For a test of a fault that only SwiftShader has. Where [`devices`] has only lavapipe, this has only SwiftShader.
pub fn devices_with_swiftshader() -> &'static [String] {
    let all = all_devices();
    if wants_all_devices() { all } else { &all[all.len() - 1..] }
}

fn wants_all_devices() -> bool {
    is_full_matrix() || std::env::var_os("FOGBANK_TEST_DEVICES").is_some()
}

/// Parts of device names: the list in `FOGBANK_TEST_DEVICES`; or else lavapipe and SwiftShader on Linux, and
/// elsewhere the machine's own device.
///
/// Also makes SwiftShader known to this process and to those that it starts.
fn all_devices() -> &'static [String] {
    static DEVICES: LazyLock<Vec<String>> = LazyLock::new(|| {
        let names =
            std::env::var("FOGBANK_TEST_DEVICES").unwrap_or_else(|_| match cfg!(target_os = "linux") {
                true => "llvmpipe,SwiftShader".into(),
                false => own_device(),
            });
        if names.contains("SwiftShader") && cfg!(target_os = "linux") {
            // SAFETY: only the Vulkan loader reads the environment behind the standard library's
            // back, and every test comes through here before it opens the loader.
            unsafe { std::env::set_var("VK_ADD_DRIVER_FILES", swiftshader_manifest()) };
        }
        names.split(',').map(str::to_owned).collect()
    });
    &DEVICES
}

/// The first word of its name. Tests put it on command lines that they split at spaces.
fn own_device() -> String {
    let renderer = Renderer::new(&Options::default()).unwrap_or_else(|error| panic!("{error}"));
    renderer.device().name.split([' ', ',']).next().unwrap().into()
}

fn swiftshader_manifest() -> PathBuf {
    let home_cache = || std::env::home_dir().unwrap_or_default().join(".cache");
    let cache = std::env::var_os("XDG_CACHE_HOME").map_or_else(home_cache, PathBuf::from);
    let folders = [
        cache.join("fogbank/swiftshader"),
        "/usr/lib/chromium".into(),
        "/opt/google/chrome".into(),
        "/snap/chromium/current/usr/lib/chromium-browser".into(),
    ];
    let given = std::env::var_os("SWIFTSHADER_ICD").map(PathBuf::from);
    let mut manifests = given.into_iter().chain(folders.map(|folder| folder.join("vk_swiftshader_icd.json")));
    manifests.find(|path| path.is_file()).expect("SwiftShader is missing: run scripts/setup")
}

/// Runs `test` with a fresh renderer on each driver, under validation from start to teardown.
pub fn on_each_driver(test: impl FnMut(&mut Renderer)) {
    on_each_driver_with(&Options::default(), test);
}

pub fn on_each_driver_with(options: &Options, mut test: impl FnMut(&mut Renderer)) {
    devices().iter().for_each(|device| on_driver(device, options, &mut test));
}

pub fn on_driver(device: &str, options: &Options, test: impl FnOnce(&mut Renderer)) {
    println!("on {device}");
    let mut renderer = validated_renderer(device, options);
    test(&mut renderer);
    renderer.close().unwrap_or_else(|error| panic!("{device}: {error}"));
}

fn validated_renderer(device: &str, options: &Options) -> Renderer {
    let options = options.clone().with_device(device).with_validate(true);
    Renderer::new(&options).unwrap_or_else(|error| panic!("{device}: {error}"))
}
