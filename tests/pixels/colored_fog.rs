//! Media whose extinction, albedo and phase function are their own.

use fogbank::{DensityMap, Layer, Scene};
use glam::{DVec3, Vec3};

use crate::harness::*;

const EXTINCTION: DVec3 = DVec3::new(1.0, 0.4, 0.1);

#[test]
fn every_blend_takes_the_colour_of_the_transmittance() {
    let fogs = [
        "fog = { mode = 'exp', density = 0.2, extinction = [1, 0.4, 0.1], color = [0.1, 0.3, 0.4] }",
        "fog = { mode = 'exp2', density = 0.2, extinction = [0.2, 1, 0], color = [0.1, 0.3, 0.4] }",
        "fog = { mode = 'height', density = 0.1, falloff = 0.3, extinction = [1, 0.4, 0.1] }
        fog_volume = [{ scale = 3, density = 0.4, extinction = [0, 1, 2], color = [0.6, 0.1, 0.1] }]",
    ];
    let cases = fogs.iter().flat_map(|fog| {
        let mut scene = scene(&format!("camera = {{ far = 20 }}\n{fog}"));
        add(&mut scene, wall(-2.0), unlit([0.8, 0.7, 0.6]));
        for (blend, index) in PRESETS.into_iter().zip(0_u8..) {
            let place = [f32::from(index % 3) * 1.5 - 1.5, f32::from(index / 3) * 1.2 - 1.2, 0.0];
            add(&mut scene, quad(place, [1.3, 1.0]), unlit([0.9, 0.5, 0.4, 0.6]).with_blend(blend));
        }
        by_turns(fog, &scene, &MODES, 0.0)
    });
    check(Tolerance::CLOSE, cases);
}

#[test]
fn overlapping_media_each_scatter_in_their_own_way() {
    let scene = scene(
        "camera = { far = 12 }
        background = [0, 0, 0]
        fog = { mode = 'exp', density = 0.05, color = [0, 0, 0], albedo = [0.2, 0.5, 0.9], anisotropy = -0.4 }
        fog_volume = [
            { shape = 'box', scale = [30, 30, 2], density = 0.3, color = [0, 0, 0], albedo = [1, 0.6, 0.2], anisotropy = 0.7 },
            { shape = 'box', scale = [30, 30, 3], density = 0.2, color = [0, 0.1, 0], extinction = [0.2, 1, 2] },
        ]
        light = [{ direction = [0.6, -0.2, 1] }, { kind = 'point', position = [0, 4, 1], intensity = 10 }]",
    );
    check(Tolerance::CLOSE, [Case::new("three media", scene)]);
}

/// A white wall behind a slab whose optical depth is twice `EXTINCTION`. A map of ones has it marched.
fn behind_a_slab(is_marched: bool, more: &str) -> Scene {
    let mut scene = scene(&format!(
        "camera = {{ orthographic = 2 }}
        fog_volume = [{{ shape = 'box', scale = [9, 9, 2], position = [0, 0, 1.5], extinction = [1, 0.4, 0.1], color = [0, 0, 0] }}]
        [[object]]
        mesh = 'quad'
        scale = 9
        {more}"
    ));
    scene.fog_volumes[0].density_map = is_marched.then(|| DensityMap::new([2; 3], &[1.0; 8]).unwrap());
    scene
}

#[test]
fn the_layers_and_the_explanation_have_its_colour() {
    let expected = (-2.0 * EXTINCTION).exp();
    on_each_driver(|renderer| {
        for is_marched in [false, true] {
            let scene = behind_a_slab(is_marched, "material.shading = 'unlit'");
            let wanted = [Layer::Transmittance, Layer::TransmittanceRgb];
            let (picture, layers) = renderer.render_layers(&scene, SIZE, 0.0, &wanted).unwrap();
            assert_light(&picture, middle(&picture), expected, 0.01, "the wall");
            let explained =
                renderer.explain(&scene, SIZE, 0.0, [9, 9]).unwrap().fragments[0].transmittance_rgb;
            let colors =
                layers[1].floats().unwrap().chunks(3).map(Vec3::from_slice).chain([explained.into()]);
            assert!(colors.into_iter().all(|it| it.abs_diff_eq(expected.as_vec3(), 2e-3)), "{explained:?}");
            assert!((f64::from(layers[0].floats().unwrap()[0]) - expected.element_sum() / 3.0).abs() < 2e-3);
        }
    });
}

#[test]
fn it_colours_shadows_and_what_is_seen_through_glass() {
    on_each_driver(|renderer| {
        for is_marched in [false, true] {
            let sun = "[[light]]\ndirection = [0, 0, -1]\n[fog]\nmode = 'none'\nself_shadow = true";
            let picture = draw(renderer, &behind_a_slab(is_marched, sun).with_ambient([0.0; 3]));
            assert_light(&picture, middle(&picture), (-4.0 * EXTINCTION).exp(), 0.02, "there and back");

            let glass = "material.shading = 'unlit'
                [[object]]
                mesh = 'cube'
                position = [0, 0, 3.5]
                material = { shading = 'pbr', transmission = 1, thickness = 1, roughness = 0, ior = 1 }";
            let picture = draw(renderer, &behind_a_slab(is_marched, glass));
            assert_light(&picture, middle(&picture), (-2.0 * EXTINCTION).exp(), 0.02, "through glass");
        }
    });
}
