//! Clouds, a lamp and stained glass, against a path tracer's pictures of the same files.

use fogbank::Scene;

use crate::harness::*;

#[test]
fn fog_and_its_shadows_are_as_a_path_tracer_draws_them() {
    on_each_driver(|renderer| {
        for name in ["cloud", "lamp", "stained"] {
            let stem = project_file("tests/data/pathtraced").join(name);
            let traced = image::open(stem.with_extension("png")).unwrap().into_rgba8();
            let drawn =
                renderer.render(&Scene::load(stem.with_extension("toml")).unwrap(), [192, 144], 0.0).unwrap();
            let gaps: Vec<_> =
                pixels(&drawn).iter().zip(traced.pixels()).map(|(a, b)| gap(*a, b.0)).collect();
            let share_of = |sum: usize| sum as f64 / gaps.len() as f64;
            let mean = share_of(gaps.iter().map(|&gap| usize::from(gap)).sum());
            let close = share_of(gaps.iter().filter(|&&gap| gap <= 10).count());
            println!("{name}: the mean error is {mean:.2}, and {:.1}% are within 10", 100.0 * close);
            assert!(mean <= 1.5 && close >= 0.98, "{name}");
        }
    });
}
