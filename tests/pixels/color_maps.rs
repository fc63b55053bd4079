//! Grids that are seen through a colour map.

use fogbank::{Camera, DensityMap, FogVolume, Light, Palette, Scene, VolumeShape};
use glam::{DVec3, DVec4, UVec3, Vec3};

use crate::harness::*;

fn grid(size: u32, value: impl Fn(Vec3) -> f32) -> DensityMap {
    let cell = |index: u32| UVec3::new(index, index / size, index / size / size) % size;
    let values = Vec::from_iter(
        (0..size.pow(3)).map(|index| value((cell(index).as_vec3() + 0.5) / size as f32 - 0.5)),
    );
    DensityMap::of_measurements([size; 3], &values).unwrap()
}

/// A cube of side 2 that is seen in parallel along -Z.
fn in_view(volumes: impl IntoIterator<Item = FogVolume>) -> Scene {
    let mut scene = stage().with_camera(Camera::default().with_orthographic(2.0));
    scene
        .fog_volumes
        .extend(volumes.into_iter().map(|it| it.with_shape(VolumeShape::Box).with_scale([2.0; 3])));
    scene
}

/// The colour times the share, and the share.
fn looked_up(rows: &[[f32; 5]], value: f64) -> DVec4 {
    let [low, high] = match rows.iter().position(|row| f64::from(row[0]) > value) {
        Some(0) => [rows[0]; 2],
        Some(after) => [rows[after - 1], rows[after]],
        None => [rows[rows.len() - 1]; 2],
    }
    .map(|row| row.map(f64::from));
    let along = if low == high { 0.0 } else { (value - low[0]) / (high[0] - low[0]) };
    let mixed = DVec4::from_slice(&low[1..]).lerp(DVec4::from_slice(&high[1..]), along);
    (mixed.truncate() * mixed.w).extend(mixed.w)
}

#[test]
fn two_mapped_volumes_mix_and_a_pane_lies_within_them() {
    let rising =
        vec![[-500.0, 1.0, 0.0, 0.0, 0.0], [-100.0, 1.0, 0.5, 0.0, 0.6], [400.0, 0.0, 0.2, 1.0, 0.3]];
    // This peak is a tenth of a cell wide.
    let narrow = vec![[0.2, 0.0, 1.0, 0.0, 0.0], [0.203, 0.0, 1.0, 0.0, 40.0], [0.206, 0.0, 1.0, 0.0, 0.0]];
    let mut scene = in_view([
        FogVolume::default().with_density_map(grid(16, |at| 2000.0 * at.z)).with_color_map(rising.clone()),
        FogVolume::default()
            .with_density_map(grid(16, |at| at.z))
            .with_color_map(narrow.clone())
            .with_density(2.0),
    ]);
    add(&mut scene, quad([-0.5, 0.0, 0.1], [1.0, 2.0]), unlit([1.0, 1.0, 1.0, 0.5]));
    let expected = |has_pane: bool| {
        const STEPS: u32 = 20_000;
        (0..STEPS).fold(DVec3::ZERO, |behind, step| {
            let z = (f64::from(step) + 0.5) / f64::from(STEPS) - 0.5;
            let held = z.clamp(-15.0 / 32.0, 15.0 / 32.0);
            let sum =
                (looked_up(&rising, 2000.0 * held) + 2.0 * looked_up(&narrow, held)) * 2.0 / f64::from(STEPS);
            let light = behind * (1.0 - sum.w) + sum.truncate();
            if has_pane && step == STEPS * 55 / 100 { 0.5 * light + 0.5 } else { light }
        })
    };
    on_each_driver(|renderer| {
        for scene in in_each_mode(&scene) {
            let picture = draw(renderer, &scene);
            assert_light(&picture, [65, 30], expected(false), 0.02, "the volumes");
            assert_light(&picture, [30, 30], expected(true), 0.02, "with the pane");
        }
    });
}

#[test]
fn a_palette_spans_the_grids_values() {
    let volume =
        FogVolume::default().with_density_map(grid(2, |at| 293.0 + at.x)).with_color_map(Palette::Viridis);
    on_each_driver(|renderer| {
        let picture = draw(renderer, &in_view([volume.clone().with_density(50.0)]));
        assert_pixel(&picture, [20, 36], [0, 0, 0, 255], 0, "the least value");
        assert_pixel(&picture, [75, 36], [0xfd, 0xe7, 0x25, 255], 1, "the greatest value");
    });
}

#[test]
fn an_opaque_step_is_a_smooth_surface() {
    // The colour changes just behind the step, and must not show through.
    let rows = vec![
        [-0.4, 1.0, 1.0, 1.0, 0.0],
        [-0.4, 1.0, 1.0, 1.0, 1.0],
        [-0.39, 1.0, 1.0, 1.0, 1.0],
        [-0.38, 1.0, 0.0, 0.0, 1.0],
    ];
    let ball = FogVolume::default()
        .with_density_map(grid(32, |at| -at.length()))
        .with_color_map(rows)
        .with_density(1e4);
    let mut scene = in_view([ball.with_shaded(true)]).with_ambient([0.0; 3]);
    scene.lights.push(Light::default().with_direction([0.0, 0.0, -1.0]));
    on_each_driver(|renderer| {
        let picture = draw(renderer, &scene);
        for pixel in (0..SIZE[0] * SIZE[1]).map(|index| [index % SIZE[0], index / SIZE[0]]) {
            let from_axis = (f64::from(pixel[0]) - 47.5).hypot(f64::from(pixel[1]) - 35.5) / 36.0 / 0.8;
            if from_axis < 0.9 {
                assert_light(
                    &picture,
                    pixel,
                    DVec3::splat((1.0 - from_axis * from_axis).sqrt()),
                    0.03,
                    "Lambert's law",
                );
            }
        }
    });
}
