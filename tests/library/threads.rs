//! Renderers side by side.

use std::thread;

use fogbank::{Image, Options, Renderer, Scene, Source};

use crate::SIZE;
use crate::common::devices;

fn open(device: &str) -> Renderer {
    Renderer::new(&Options::default().with_device(device).with_validate(true)).unwrap()
}

fn film(renderer: &mut Renderer, scene: &Scene) -> Vec<Image> {
    (0..8).map(|second| renderer.render(scene, SIZE, second.into()).unwrap()).collect()
}

#[test]
fn renderers_on_several_threads_share_one_scene() {
    let scene = &Source::new("glass").load().unwrap();
    let work = |device: &str| {
        let mut renderer = open(device);
        let images = film(&mut renderer, scene);
        renderer.close().unwrap();
        images
    };
    let alone: Vec<_> = devices().iter().map(|device| work(device)).collect();
    thread::scope(|scope| {
        for (device, expected) in devices().iter().zip(&alone).flat_map(|pair| [pair; 2]) {
            scope.spawn(move || assert_eq!(work(device), *expected, "on {device}"));
        }
    });
}

#[test]
fn a_renderer_moves_between_threads_and_outlives_another() {
    let scene = Source::new("fog-cubes").load().unwrap();
    for device in devices() {
        let (mut first, mut second) = (open(device), open(device));
        let expected = film(&mut first, &scene);
        second.draw(&scene, SIZE, 0.0).unwrap();
        drop(first);
        let scene = scene.clone();
        let worker = thread::spawn(move || (film(&mut second, &scene), second));
        let (images, second) = worker.join().unwrap();
        assert_eq!(images, expected);
        second.close().unwrap();
    }
}

/// The loader walks its list of devices while another thread may free one, and SwiftShader leaks one of the
/// 1,024 thread keys each time that it is loaded. With `FOGBANK_SOAK=full`, each thread makes 400 renderers.
#[test]
fn many_renderers_come_and_go_side_by_side() {
    let each = if std::env::var("FOGBANK_SOAK").is_ok_and(|length| length == "full") { 400 } else { 8 };
    let scene = &Scene::default().with_background([1.0, 0.0, 0.0]);
    for device in devices() {
        thread::scope(|scope| {
            for _ in 0..12 {
                scope.spawn(|| {
                    for _ in 0..each {
                        assert_eq!(crate::middle(&mut open(device), scene), crate::RED);
                    }
                });
            }
        });
    }
}

#[test]
fn a_process_makes_more_renderers_than_it_has_thread_keys() {
    for device in crate::common::devices_with_swiftshader() {
        // The validation layer would hold the driver no longer than the instance does, and is slow to load.
        let options = Options::default().with_device(device);
        assert!((0..1200).all(|_| Renderer::new(&options).is_ok()), "on {device}");
    }
}
