//! What each workaround for CPU drivers gains: `cargo bench --bench quirks -- [DEVICE [QUIRK...]]`.
//!
//! Two renderers, one with the quirk and one without, take turns on the scene where it matters most.

use std::time::{Duration, Instant};

use fogbank::{Options, Renderer, Result, Scene, Source};

const SIZE: [u32; 2] = [1280, 720];
const ROUNDS: usize = 7;
const TURN: Duration = Duration::from_millis(300);

const QUIRKS: &[(&str, &str)] = &[
    ("trim_triangles", "benches/scenes/haze.toml"),
    ("point_sprites", "benches/scenes/smoke.toml"),
    ("shades_in_order", "benches/scenes/glass-exact.toml"),
    ("fragment_pools", "benches/scenes/glass-exact.toml"),
    ("cheap_half_floats", "benches/scenes/glass-exact.toml"),
    ("retests_loops", "shafts"),
    ("hoists_uniforms", "valley"),
    ("fitted_srgb", "benches/scenes/field.toml"),
    ("fitted_gaussian", "benches/scenes/splats.toml"),
    ("large_splat_blocks", "benches/scenes/splats.toml"),
    ("uniforms_via_varyings", "benches/scenes/small.toml"),
    ("bind_before_clear", "benches/scenes/small.toml"),
    ("skips_output_pass", "benches/scenes/field.toml"),
    ("unrolls_few_lights", "shafts"),
    ("sparse_timestamps", "benches/scenes/small.toml"),
    ("small_shadow_maps", "shafts"),
    ("coarse_froxels", "shafts"),
    ("no_anisotropy", "benches/scenes/field.toml"),
];

fn main() -> Result<()> {
    let arguments: Vec<_> = std::env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    let mut options = Options::default();
    options.device = arguments.first().cloned();
    println!(
        "frame time without each quirk, over that with it, on {}",
        Renderer::new(&options)?.device().driver
    );
    let is_wanted = |quirk: &str| arguments.len() < 2 || arguments[1..].iter().any(|wanted| wanted == quirk);
    for (quirk, source) in QUIRKS.iter().filter(|(quirk, _)| is_wanted(quirk)) {
        let scene = Source::new(source).load()?;
        let mut with = Renderer::new(&options)?;
        let mut without = Renderer::new(&options.clone().with_disabled_features([format!("quirk:{quirk}")]))?;
        let mut round = || Ok(seconds_a_frame(&mut without, &scene)? / seconds_a_frame(&mut with, &scene)?);
        // The first round compiles the pipelines and sizes the buffers.
        let mut ratios = (0..=ROUNDS).map(|_| round()).collect::<Result<Vec<f64>>>()?.split_off(1);
        ratios.sort_by(f64::total_cmp);
        println!("{:6.2}  {quirk} in {source}", ratios[ROUNDS / 2]);
    }
    Ok(())
}

fn seconds_a_frame(renderer: &mut Renderer, scene: &Scene) -> Result<f64> {
    let (start, mut frames) = (Instant::now(), 0);
    while start.elapsed() < TURN {
        renderer.draw(scene, SIZE, 0.0)?;
        frames += 1;
    }
    renderer.finish()?;
    Ok(start.elapsed().as_secs_f64() / f64::from(frames))
}
