//! Glass that is a solid, or rough.

use fogbank::{Camera, Fog, FogMode, Material, Mesh, Object, Scene, Transparency};
use glam::DVec3;

use crate::harness::*;

const MIDDLE: [u32; 2] = [SIZE[0] / 2, SIZE[1] / 2];
const KEPT: DVec3 = DVec3::new(0.9, 0.6, 0.3);

/// Parallel and 2 high, from z = 5. No light shines, so glass shows only what comes through it.
fn unlit_stage() -> Scene {
    let camera = Camera::default().with_orthographic(2.0);
    stage()
        .with_camera(camera)
        .with_ambient([0.0; 3])
        .with_environment(even_environment(0.0).with_intensity(0.0))
}

/// Keeps `KEPT` of the light over a way of 1.
fn solid() -> Material {
    let glass = pbr().with_roughness(0.0).with_transmission(1.0).with_thickness(0.25);
    glass.with_attenuation_color(KEPT.as_vec3().to_array()).with_attenuation_distance(1.0)
}

fn block(z: f32, scale: [f32; 3]) -> Object {
    Object::new(Mesh::cube()).with_position([0.0, 0.0, z]).with_scale(scale)
}

#[test]
fn a_solid_absorbs_by_beers_law_and_tints_once() {
    let mut scene = unlit_stage();
    add(&mut scene, block(0.0, [1.0, 1.0, 2.0]), solid().with_color([0.8; 3]).with_cull(fogbank::Cull::None));
    add(&mut scene, wall(-3.0), unlit([1.0; 3]));
    let mut with_core = scene.clone();
    add(&mut with_core, quad([0.0, 0.0, 0.25], [0.5; 2]), unlit([1.0; 3]));
    on_each_driver(|renderer| {
        for scene in in_each_mode(&scene) {
            let way = if scene.transparency == Transparency::Exact { 2.0 } else { 0.25 * 2.0 };
            let what = format!("{:?}", scene.transparency);
            assert_light(&draw(renderer, &scene), MIDDLE, 0.8 * 0.96 * 0.96 * KEPT.powf(way), 0.01, &what);
        }
        assert_light(
            &draw(renderer, &with_core),
            MIDDLE,
            0.8 * 0.96 * KEPT.powf(0.75),
            0.01,
            "what lies inside",
        );
    });
}

#[test]
fn a_slab_shifts_what_lies_behind_it_by_snells_law() {
    let (incidence, depth) = (45_f64.to_radians(), 1.0);
    let refraction = (incidence.sin() / 1.5).asin();
    let shift = depth * (incidence - refraction).sin() / refraction.cos();
    on_each_driver(|renderer| {
        for alpha in [1.0, 0.9] {
            let mut scene = unlit_stage();
            add(
                &mut scene,
                block(0.0, [8.0, 1.0, 1.0]).with_rotation([0.0, 45.0, 0.0]),
                solid().with_attenuation_color([1.0; 3]),
            );
            add(&mut scene, quad([5.0, 0.0, -5.0], [10.0; 2]), unlit([1.0, 1.0, 1.0, alpha]));
            let picture = draw(renderer, &scene);
            let edge = |y| (0..SIZE[0]).position(|x| light_at(&picture, [x, y]).x > 0.3).unwrap() as f64;
            let (moved, expected) = (edge(MIDDLE[1]) - edge(2), shift * f64::from(SIZE[1]) / 2.0);
            assert!((moved - expected).abs() <= 1.0, "alpha {alpha}: by {moved} pixels, not {expected}");
        }
    });
}

#[test]
fn a_ball_turns_a_far_picture_round() {
    let mut scene = unlit_stage().with_camera(Camera::default());
    add(
        &mut scene,
        Object::new(Mesh::sphere()).with_scale([2.0; 3]),
        solid().with_attenuation_color([1.0; 3]),
    );
    add(&mut scene, quad([20.0, 0.0, -8.0], [40.0; 2]), unlit([1.0; 3]));
    on_each_driver(|renderer| {
        let picture = draw(renderer, &scene);
        let lit = [2, MIDDLE[0] - 4, MIDDLE[0] + 4, SIZE[0] - 2]
            .map(|x| light_at(&picture, [x, MIDDLE[1]]).x > 0.5);
        assert_eq!(lit, [false, true, false, true]);
    });
}

#[test]
fn glass_in_glass_and_smoke_on_both_sides_all_show_with_fog_counted_once() {
    let (fog, density) = (DVec3::new(0.2, 0.3, 0.5), 0.1);
    let settings = Fog::default()
        .with_mode(FogMode::Exp)
        .with_density(density as f32)
        .with_color(fog.as_vec3().to_array());
    let mut scene = unlit_stage().with_fog(settings);
    add(&mut scene, quad([0.0, 0.0, 3.0], [1.0; 2]), unlit([0.0, 1.0, 0.0, 0.25]));
    for (side, depth) in [(1.6, 1.0), (1.2, 0.5), (0.8, 0.25)] {
        add(&mut scene, block(0.0, [side, side, depth]), solid().with_thickness(1.0).with_ior(1.0));
    }
    add(&mut scene, quad([0.0, 0.0, -2.0], [1.0; 2]), unlit([0.0, 0.0, 1.0, 0.5]));
    add(&mut scene, wall(-3.0), unlit([1.0; 3]));

    // From the wall to the eye: the fog over each stretch, then the layer at its end.
    let fogged = |light: DVec3, stretch: f64| fog.lerp(light, (-density * stretch).exp());
    let mut light = fogged(DVec3::ONE, 1.0).lerp(DVec3::Z, 0.5);
    for (stretch, depth) in [(2.125, 0.25), (0.125, 0.5), (0.25, 1.0)] {
        light = fogged(light, stretch) * KEPT.powf(depth);
    }
    let expected = fogged(fogged(light, 2.5).lerp(DVec3::Y, 0.25), 2.0);
    on_each_driver(|renderer| {
        for (mode, samples) in [(Transparency::Exact, 1), (Transparency::Exact, 4), (Transparency::Sorted, 1)]
        {
            let scene = scene.clone().with_transparency(mode).with_samples(samples);
            assert_light(
                &draw(renderer, &scene),
                MIDDLE,
                expected,
                0.015,
                &format!("{mode:?}, {samples} samples"),
            );
        }
    });
}

#[test]
fn a_see_through_background_shows_through_a_solid() {
    let mut scene = unlit_stage().with_background([0.0; 4]);
    add(&mut scene, block(0.0, [1.0; 3]), solid().with_attenuation_color([0.5; 3]));
    on_each_driver(|renderer| {
        let (picture, alpha) = (draw(renderer, &scene), (255.0 * (1.0 - 0.96 * 0.96 * 0.5)) as u8);
        assert_pixel(&picture, MIDDLE, [0, 0, 0, alpha], 1, "the glass");
        assert_pixel(&picture, [2, 2], [0; 4], 0, "beside it");
    });
}

#[test]
fn rough_glass_blurs_more_the_rougher_it_is() {
    on_each_driver(|renderer| {
        let mut widths = |mode| {
            [0.0, 0.15, 0.3].map(|roughness| {
                let mut scene = unlit_stage().with_transparency(mode);
                add(&mut scene, wall(0.0), pbr().with_transmission(1.0).with_roughness(roughness));
                add(&mut scene, quad([5.0, 0.0, -2.0], [10.0; 2]), unlit([1.0; 3]));
                add(&mut scene, quad([-5.0, 0.0, -2.0], [10.0; 2]), unlit([0.0; 3]));
                let picture = draw(renderer, &scene);
                let row: Vec<_> = (0..SIZE[0]).map(|x| light_at(&picture, [x, MIDDLE[1]]).x).collect();
                let mean = row.iter().sum::<f64>() / row.len() as f64;
                assert!((mean - 0.48).abs() < 0.02, "blurring keeps the light, but the mean is {mean}");
                row.iter().filter(|light| (0.1..0.86).contains(*light)).count() as f64
            })
        };
        // The lookup blurs as far as the lobe falls to half, at 1.3 alpha. Here that is 8.4 pixels to each side.
        let [smooth, fine, rough] = widths(Transparency::Sorted);
        assert!(
            smooth == 0.0 && (2.0..8.0).contains(&fine) && (12.0..26.0).contains(&rough),
            "{fine} {rough}"
        );
        // Rays have GGX's tails too. Four fifths of its slopes lie within 4/3 alpha, and turn a ray twice as far.
        for (width, roughness) in widths(Transparency::Exact).into_iter().zip([0.0, 0.15, 0.3]) {
            let expected = 2.0 * (2.0 * 4.0 / 3.0 * roughness * roughness) * 2.0 * 36.0;
            assert!((width - expected).abs() <= 0.25 * expected, "{width}, not {expected}");
        }
    });
}

#[test]
fn a_surface_that_bends_the_depth_test_is_drawn_once_over_glass() {
    let veil = unlit([0.0, 0.0, 0.0, 0.5]);
    on_each_driver(|renderer| {
        for (z, material, expected) in [
            (-1.0, veil.clone().with_depth_test(false), 0.5),
            (-1.0, veil.clone().with_depth_bias(2.0), 0.5),
            (1.0, unlit([0.25; 3]).with_depth_write(false), 0.25),
        ] {
            let mut scene = unlit_stage();
            add(&mut scene, wall(-3.0), unlit([1.0; 3]));
            add(&mut scene, block(0.0, [1.0; 3]), solid().with_ior(1.0).with_attenuation_color([1.0; 3]));
            add(&mut scene, quad([0.0, 0.0, z], [0.5; 2]), material);
            assert_light(
                &draw(renderer, &scene),
                MIDDLE,
                DVec3::splat(expected),
                0.01,
                &format!("at z = {z}"),
            );
        }
    });
}
