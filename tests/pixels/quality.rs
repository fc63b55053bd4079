//! Pictures that are the mean of several subframes, the lens, and bloom.

use std::f64::consts::PI;
use std::ops::ControlFlow;
use std::sync::mpsc;

use fogbank::{Camera, ErrorKind, Image, Scene};
use glam::{DVec2, DVec3, dvec2};

use crate::harness::*;
use crate::reference::texture;

/// The centre of a pixel, in pixels from the middle of the picture, with y up.
fn centred([x, y]: [u32; 2]) -> DVec2 {
    dvec2(f64::from(x) + 0.5 - f64::from(SIZE[0]) / 2.0, f64::from(SIZE[1]) / 2.0 - f64::from(y) - 0.5)
}

/// The largest difference between a pixel's red light and `expected` of its centre, where that has an answer.
fn worst_error(picture: &Image, expected: impl Fn(DVec2) -> Option<f64>) -> f64 {
    let all = (0..SIZE[1]).flat_map(|y| (0..SIZE[0]).map(move |x| [x, y]));
    let errors = all.filter_map(|pixel| Some((light_at(picture, pixel).x - expected(centred(pixel))?).abs()));
    errors.reduce(f64::max).unwrap()
}

/// White to the right of the view's axis, at `z`.
fn half_plane(camera: Camera, z: f32) -> Scene {
    let mut scene = stage().with_camera(camera);
    add(&mut scene, quad([20.0, 0.0, z], [40.0; 2]), unlit([1.0; 3]));
    scene
}

#[test]
fn a_slanted_edge_converges_to_the_area_that_it_covers() {
    let up = DVec2::from_angle(110_f64.to_radians());
    let scene = half_plane(Camera::default().with_up(up.extend(0.0).as_vec3()), 0.0);
    let covered = |centre: DVec2| {
        let points = (0..1024).map(|i| centre + (dvec2(f64::from(i % 32), f64::from(i / 32)) - 15.5) / 32.0);
        Some(points.filter(|it| it.x * up.y + it.y * up.x > 0.0).count() as f64 / 1024.0)
    };
    on_each_driver(|renderer| {
        let errors =
            [1, 8, 128].map(|it| worst_error(&draw(renderer, &scene.clone().with_quality(it)), covered));
        assert!(errors[0] > 0.4 && errors[1] < 0.2 && errors[2] < 0.05, "{errors:?}");
    });
}

#[test]
fn an_edge_out_of_focus_is_blurred_by_the_disc_of_a_thin_lens() {
    let (aperture, focus, depth) = (1.0, 5.0, 10.0);
    let camera = Camera::default().with_aperture(aperture as f32);
    let pixels_per_unit = f64::from(SIZE[1]) / (2.0 * focus * 22.5_f64.to_radians().tan());
    let radius = 0.5 * aperture * (depth - focus) / depth * pixels_per_unit;
    let segment = |at: DVec2| {
        let x = (at.x / radius).clamp(-1.0, 1.0);
        Some(0.5 + (x * (1.0 - x * x).sqrt() + x.asin()) / PI)
    };
    on_each_driver(|renderer| {
        let blurred =
            worst_error(&draw(renderer, &half_plane(camera.clone(), -5.0).with_quality(128)), segment);
        assert!(blurred < 0.04, "{blurred}");
        for sharp in [half_plane(camera.clone(), 0.0), half_plane(camera.clone().with_focus(10.0), -5.0)] {
            // SwiftShader snaps an edge to 16ths of a pixel, so it can put a 32nd of the samples on the wrong side.
            let snapping = if renderer.device().name.contains("SwiftShader") { 1.0 / 32.0 } else { 0.0 };
            let error = worst_error(&draw(renderer, &sharp), |at| Some(f64::from(at.x > 0.0)));
            assert!(error < f64::max(0.02, snapping + 0.004), "{error}");
        }
    });
}

#[test]
fn a_turning_edge_lights_each_pixel_for_its_part_of_the_shutters_time() {
    let mut scene = half_plane(Camera::default().with_shutter(0.5), 0.0).with_quality(128);
    scene.objects[0].orbit = [0.0, 0.0, 80.0];
    // The edge sweeps from 20 degrees before the vertical to 20 degrees past it.
    let lit = |at: DVec2| (at.y > 12.0).then(|| (0.5 + at.x.atan2(at.y).to_degrees() / 40.0).clamp(0.0, 1.0));
    on_each_driver(|renderer| {
        let error = worst_error(&draw(renderer, &scene), lit);
        assert!(error < 0.03, "{error}");
    });
}

#[test]
fn bloom_spreads_its_share_of_the_light_and_keeps_the_total() {
    let mut spot = stage().with_camera(Camera::default().with_orthographic(SIZE[1] as f32));
    add(&mut spot, quad([0.0; 3], [24.0; 2]), unlit([0.8; 3]));
    let even = stage().with_background([0.5; 3]).with_bloom(0.7);
    on_each_driver(|renderer| {
        let picture = draw(renderer, &spot.clone().with_bloom(0.5));
        let all = (0..SIZE[1]).flat_map(|y| (0..SIZE[0]).map(move |x| [x, y]));
        let total: f64 = all.map(|pixel| light_at(&picture, pixel).x).sum();
        assert!((total / (0.8 * 24.0 * 24.0) - 1.0).abs() < 0.03, "{total}");
        let row = [0, 11, 14, 18, 24].map(|x| light_at(&picture, [SIZE[0] / 2 + x, SIZE[1] / 2]).x);
        assert!(row[0] < 0.8 && row[1] > 0.4 && row.is_sorted_by(|a, b| a > b) && row[4] > 0.0, "{row:?}");
        assert_even(&draw(renderer, &even), grey(0.5), 1, "an even picture");
    });
}

#[test]
fn a_picture_is_the_same_every_time_and_its_memory_does_not_grow_with_the_quality() {
    let scene = scene(
        "camera = { position = [2, 2, 4] }
        environment.occlusion = true
        fog = { mode = 'exp', scatter = 0.2, noise = {} }
        object = [{ mesh = 'teapot', material.color = [1, 0, 0, 0.5] }, { mesh = 'cube', position = [0, -1, 0] }]",
    );
    on_each_fresh_driver(|renderer| {
        let mut drawn = |quality| {
            let picture = renderer.render(&scene.clone().with_quality(quality), [32, 24], 0.0).unwrap();
            (picture, renderer.stats().memory)
        };
        let [first, _, twelve, twenty_four, again] = [3, 3, 12, 24, 3].map(&mut drawn);
        assert!(first.0 == again.0);
        let memory = [first.1, twelve.1, twenty_four.1];
        assert!(memory[1] <= memory[0] + memory[0] / 10 && memory[2] <= memory[1], "{memory:?}");
    });
}

#[test]
fn progress_is_told_of_each_subframe_and_can_stop_the_picture() {
    let scene = half_plane(Camera::default().with_up([0.3, 1.0, 0.0]), 0.0).with_quality(4);
    on_each_fresh_driver(|renderer| {
        let (whole, (sender, told)) = (draw(renderer, &scene), mpsc::channel());
        renderer.on_progress(
            |done, _| if done == 2 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) },
        );
        assert_eq!(renderer.render(&scene, SIZE, 0.0).unwrap_err().kind(), ErrorKind::Interrupted);
        renderer.on_progress(move |done, count| {
            sender.send((done, count)).unwrap();
            ControlFlow::Continue(())
        });
        assert_alike(&draw(renderer, &scene), &whole, 0, "after a stopped picture");
        assert_eq!(Vec::from_iter(told.try_iter()), [(1, 4), (2, 4), (3, 4), (4, 4)]);
    });
}

#[test]
fn a_dimmed_sky_lights_the_scene_as_before() {
    let sky = even_environment(0.8).with_visible(true).with_background_intensity(0.25);
    let mut scene = stage().with_ambient([0.0; 3]).with_environment(sky);
    add(&mut scene, quad([0.0; 3], [1.0; 2]), fogbank::Material::default());
    on_each_driver(|renderer| {
        let picture = draw(renderer, &scene);
        assert_light(&picture, [2, 2], DVec3::splat(0.2), 0.01, "the sky");
        assert_light(&picture, middle(&picture), DVec3::splat(0.8), 0.01, "the quad");
    });
}

/// Averaged over a pixel, such a map's normals are flat. A highlight must still be as wide as their spread makes it.
#[test]
fn a_normal_map_too_fine_to_see_roughens_a_highlight_and_does_not_sparkle() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut variance = 0.0;
    let bumps = texture([2048; 2], |_, _| {
        let mut slope = || (random.f64() - 0.5) * 80.0 / 127.5;
        let normal = DVec3::new(slope(), slope(), 1.0).normalize();
        variance += (normal.x / 2048.0).powi(2);
        (normal.extend(1.0) * 127.5 + 128.0).as_u8vec4().to_array()
    });
    let mut scene =
        scene("camera = {}\nambient = [0, 0, 0]\nlight = [{ direction = [0, 0, -1], intensity = 0.1 }]");
    add(
        &mut scene,
        quad([0.0; 3], [6.0; 2]),
        pbr().with_metallic(1.0).with_roughness(0.15).with_normal_map(bumps),
    );
    // The square of GGX's alpha grows by twice the variance of the normals along one axis.
    let alpha2 = 0.15_f64.powi(4) + 2.0 * variance;
    on_each_driver(|renderer| {
        let picture = draw(renderer, &scene);
        for x in 0..SIZE[0] {
            let view_angle = (centred([x, 0]).x / 36.0 * 22.5_f64.to_radians().tan()).atan();
            let lobe = alpha2 / ((view_angle / 2.0).cos().powi(2) * (alpha2 - 1.0) + 1.0).powi(2);
            let expected = DVec3::splat(0.1 * lobe / (4.0 * view_angle.cos()));
            assert_light(&picture, [x, SIZE[1] / 2], expected, 0.2, "the highlight");
        }
    });
}
