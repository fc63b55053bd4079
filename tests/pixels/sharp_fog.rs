//! Fog with details that are finer than the froxels.

use fogbank::{Camera, DensityMap, FogVolume, Scene, VolumeShape};
use glam::DVec3;

use crate::harness::*;

/// Wider than any driver's grid of froxels.
const WIDE: [u32; 2] = [1200, 48];

#[test]
fn a_thin_beam_in_marched_fog_is_the_beam_of_the_closed_form() {
    let beam = |noise: &str| -> Scene {
        scene(&format!(
            "background = [0, 0, 0]
            camera = {{ position = [0, 0, 20], fov = 3.5 }}
            fog = {{ mode = 'exp', density = 0.02, color = [0, 0, 0], scatter = 0.25 {noise} }}
            [[light]]
            kind = 'spot'
            position = [-8, 0.3, 0]
            direction = [1, -0.03, 0]
            inner_angle = 0.3
            outer_angle = 1
            intensity = 20000"
        ))
    };
    on_each_driver_with_quirks(|renderer| {
        let [even, marched] =
            ["", ", noise.amount = 0.01"].map(|noise| renderer.render(&beam(noise), WIDE, 0.0).unwrap());
        assert!(pixels(&even).iter().filter(|pixel| pixel[0] > 100).count() > 1000);
        let unlike = share_unlike(&even, &marched, 8);
        assert!(unlike < 0.002, "{unlike}");
    });
}

#[test]
fn a_shafts_edge_is_straight_and_leaves_no_halo() {
    // The roof is out of view, and its edge is turned so that the shaft's crosses the columns.
    let slope = 20_f64.to_radians();
    let scene = scene(&format!(
        "background = [0, 0, 0]
        ambient = [0, 0, 0]
        camera = {{ orthographic = 0.2, far = 10 }}
        fog = {{ mode = 'exp', density = 0.1, color = [0, 0, 0], scatter = 0.5 }}
        light = [{{ direction = [{}, {}, 0], shadows = true }}]
        object = [{{ mesh = 'cube', scale = [4, 0.01, 12], position = [{}, 1, 0] }}]",
        slope.sin(),
        -slope.cos(),
        -2.0 - slope.tan()
    ));
    let lit = 0.5 * (1.0 - (-1.0_f64).exp());
    on_each_driver_with_quirks(|renderer| {
        let picture = renderer.render(&scene, WIDE, 0.0).unwrap();
        for y in 0..WIDE[1] {
            // The light that is missing from a row tells where its edge lies.
            let dark: f64 = (560..640).map(|x| 1.0 - light_at(&picture, [x, y]).x / lit).sum();
            let expected = 40.0 + (f64::from(y) - 23.5) * slope.tan();
            assert!((dark - expected).abs() < 3.0, "row {y}: the edge is at {dark}, not {expected}");
            assert_light(&picture, [552 + expected as u32, y], DVec3::ZERO, 0.0, "in the shade");
        }
    });
}

#[test]
fn a_sheet_of_light_that_is_thinner_than_a_step_is_even() {
    // Two roofs leave a slit. It is turned, so that neighbouring rays meet it at different places in a step.
    let turn = 10_f64.to_radians();
    let scene = scene(
        "background = [0, 0, 0]
        camera = { orthographic = 0.2, far = 10, position = [0, 0, 5] }
        fog = { mode = 'exp', density = 0.1, color = [0, 0, 0], scatter = 0.5 }
        light = [{ direction = [0, -1, 0], shadows = true, intensity = 100 }]
        object = [
            { mesh = 'cube', scale = [20, 0.01, 10], position = [0.885, 1, 4.955], rotation = [0, 10, 0] },
            { mesh = 'cube', scale = [20, 0.01, 10], position = [-0.885, 1, -4.955], rotation = [0, 10, 0] },
        ]",
    );
    let thickness = 2.0 * (0.885 * turn.sin() + 4.955 * turn.cos() - 5.0) / turn.cos();
    let lit = 100.0 * 0.5 * 0.1 * thickness * (-0.5_f64).exp();
    on_each_driver_with_quirks(|renderer| {
        let picture = renderer.render(&scene, WIDE, 0.0).unwrap();
        let uneven =
            (0..WIDE[0]).filter(|&x| (light_at(&picture, [x, 24]).x / lit - 1.0).abs() > 0.3).count();
        assert_eq!(uneven, 0);
    });
}

#[test]
fn with_quality_a_density_grid_is_as_sharp_as_the_pixels() {
    // Cells of three pixels, by turns empty and dense.
    let cells = Vec::from_iter((0..WIDE[0] / 3).map(|cell| (cell % 2) as f32));
    let volume = FogVolume::default()
        .with_shape(VolumeShape::Box)
        .with_scale([WIDE[0] as f32 / 48.0, 2.0, 1.0])
        .with_color([0.0; 3])
        .with_density_map(DensityMap::new([WIDE[0] / 3, 1, 1], &cells).unwrap());
    let mut scene = stage().with_camera(Camera::default().with_orthographic(1.0)).with_quality(16);
    scene.fog_volumes.push(volume);
    add(&mut scene, wall(-2.0), unlit([1.0; 3]));
    on_each_driver_with_quirks(|renderer| {
        let picture = renderer.render(&scene, WIDE, 0.0).unwrap();
        for x in 30..WIDE[0] - 30 {
            let density = |x: f64| 1.0 - ((x / 3.0 - 0.5).rem_euclid(2.0) - 1.0).abs();
            let across = (0..32).map(|step| (-density(f64::from(x) + (f64::from(step) + 0.5) / 32.0)).exp());
            assert_light(&picture, [x, 24], DVec3::splat(across.sum::<f64>() / 32.0), 0.03, "a stripe");
        }
    });
}
