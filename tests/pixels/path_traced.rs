//! Fog and glass, against a path tracer's pictures of the same files.

use fogbank::{Renderer, Scene};
use glam::DVec3;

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

/// The mean difference in steps of 255, over the blocks of 4 by 4 pixels that are not black in both pictures. The blocks take
/// out the path tracer's noise.
fn error_of_blocks(renderer: &mut Renderer, name: &str) -> f64 {
    let stem = project_file("tests/data/pathtraced").join(name);
    let traced = image::open(stem.with_extension("png")).unwrap().into_rgba8();
    let (width, height) = traced.dimensions();
    let drawn =
        renderer.render(&Scene::load(stem.with_extension("toml")).unwrap(), [width, height], 0.0).unwrap();
    let block = |rgba: &[u8], x: u32, y: u32| {
        let pixel = |at: u32| &rgba[4 * ((y + at / 4) * width + x + at % 4) as usize..];
        let light = (0..16).map(|at| DVec3::from([0, 1, 2].map(|it| f64::from(pixel(at)[it]))).powf(2.2));
        (light.sum::<DVec3>() / 16.0).powf(1.0 / 2.2)
    };
    let corners = (0..height).step_by(4).flat_map(|y| (0..width).step_by(4).map(move |x| (x, y)));
    let pairs = corners.map(|(x, y)| (block(drawn.rgba(), x, y), block(&traced, x, y)));
    let errors = Vec::from_iter(
        pairs.filter(|(a, b)| a.max(*b).max_element() > 8.0).map(|(a, b)| (a - b).abs().element_sum() / 3.0),
    );
    errors.iter().sum::<f64>() / errors.len() as f64
}

#[test]
fn water_and_clouds_are_as_a_path_tracer_draws_them() {
    let others = ["thin-front", "thin-back", "thick-front", "milk", "lagoon", "pair"].map(|name| (name, 5.0));
    on_each_driver(|renderer| {
        for (name, limit) in
            [("diver", 2.0), ("cumulus", 4.0), ("amber", 4.0), ("underwater", 4.0)].into_iter().chain(others)
        {
            let error = error_of_blocks(renderer, name);
            println!("{name}: the error is {error:.1}");
            assert!(error <= limit, "{name}");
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
