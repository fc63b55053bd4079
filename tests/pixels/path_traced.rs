//! Fog and glass, against a path tracer's pictures of the same files.

use fogbank::{Renderer, Scene};

use crate::harness::*;

/// How far each pixel is from the path tracer's, in its worst channel.
fn gaps(renderer: &mut Renderer, name: &str) -> Vec<u8> {
    let stem = project_file("tests/data/pathtraced").join(name);
    let traced = image::open(stem.with_extension("png")).unwrap().into_rgba8();
    let scene = Scene::load(stem.with_extension("toml")).unwrap();
    let drawn = renderer.render(&scene, traced.dimensions().into(), 0.0).unwrap();
    pixels(&drawn).iter().zip(traced.pixels()).map(|(a, b)| gap(*a, b.0)).collect()
}

fn share_beyond(gaps: &[u8], steps: u8) -> f64 {
    gaps.iter().filter(|&&gap| gap > steps).count() as f64 / gaps.len() as f64
}

#[test]
fn fog_and_its_shadows_are_as_a_path_tracer_draws_them() {
    on_each_driver(|renderer| {
        for name in ["cloud", "lamp", "stained"] {
            let gaps = gaps(renderer, name);
            let mean = gaps.iter().map(|&gap| f64::from(gap)).sum::<f64>() / gaps.len() as f64;
            let close = 1.0 - share_beyond(&gaps, 10);
            println!("{name}: the mean error is {mean:.2}, and {:.1}% are within 10", 100.0 * close);
            assert!(mean <= 1.5 && close >= 0.98, "{name}");
        }
    });
}

#[test]
fn glass_is_as_a_path_tracer_draws_it() {
    on_each_driver(|renderer| {
        for name in ["lenses", "paperweight"] {
            let wrong = share_beyond(&gaps(renderer, name), 24);
            println!("{name}: {:.2}% are off by more than 24", 100.0 * wrong);
            assert!(wrong <= 0.015, "{name}");
        }
    });
}
