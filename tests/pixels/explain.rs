//! Explanations: their figures against arithmetic, and their last step against the picture.

use fogbank::{ColorSpace, Explanation, Loss, Renderer, Scene, Transparency};
use glam::{DVec3, Vec3, Vec4};

use crate::harness::*;
use crate::random_scenes::random_scene;
use crate::reference::encode;

const MIDDLE: [u32; 2] = [48, 36];

/// Fails if the renderer warns that the steps do not add up.
#[track_caller]
fn explain(renderer: &mut Renderer, scene: &Scene, pixel: [u32; 2]) -> Explanation {
    let mut explanation = None;
    let warnings = warnings_during(|| explanation = Some(renderer.explain(scene, SIZE, 0.0, pixel).unwrap()));
    assert!(!warnings.contains("add up"), "{warnings}\n{}", explanation.unwrap());
    explanation.unwrap()
}

fn objects(explanation: &Explanation) -> Vec<u32> {
    explanation.fragments.iter().map(|fragment| fragment.object).collect()
}

#[track_caller]
fn assert_near(actual: &[f32], expected: Vec3, explanation: &Explanation) {
    assert!(
        Vec3::from_slice(actual).abs_diff_eq(expected, 1e-3),
        "{actual:?} is not {expected}\n{explanation}"
    );
}

/// For a picture with no tone map.
#[track_caller]
fn assert_ends_in_its_bytes(explanation: &Explanation, space: ColorSpace, steps: f64) {
    let result = Vec4::from(explanation.fragments.last().unwrap().result)
        .truncate()
        .as_dvec3()
        .clamp(DVec3::ZERO, DVec3::ONE);
    let stored = if space == ColorSpace::Gamma { result } else { result.map(encode) };
    let [r, g, b, _] = explanation.color.map(f64::from);
    assert!((stored * 255.0).abs_diff_eq(DVec3::new(r, g, b), steps), "{explanation}");
}

#[test]
fn each_figure_is_that_of_the_formulas() {
    let scene = scene(
        "camera = { orthographic = 3 }
        background = [0, 0, 0]
        fog = { mode = 'exp', density = 0.1, color = [0.5, 0.6, 0.7] }
        material.pane = { shading = 'unlit', color = [0, 0, 1, 0.25] }
        object = [
            { mesh = 'quad', position = [0, 0, 2], material = { shading = 'unlit', color = [0, 0.8, 0, 0.5], blend = 'additive' } },
            { mesh = 'quad', position = [0, 0, 0], material = 'pane' },
            { mesh = 'quad', position = [0, 0, -3], material = { shading = 'unlit', color = [0.9, 0.1, 0.1] } },
        ]",
    );
    let fog =
        |distance: f32| ((-0.1 * distance).exp(), (1.0 - (-0.1 * distance).exp()) * Vec3::new(0.5, 0.6, 0.7));
    let [wall, pane, glow] = [8.0, 5.0, 3.0].map(fog);
    let first = wall.0 * Vec3::new(0.9, 0.1, 0.1) + wall.1;
    let second = 0.25 * (pane.0 * Vec3::Z + pane.1) + 0.75 * first;
    let third = second + 0.5 * glow.0 * 0.8 * Vec3::Y;
    on_each_driver(|renderer| {
        for mode in [Transparency::Exact, Transparency::Sorted] {
            let told = explain(renderer, &scene.clone().with_transparency(mode), MIDDLE);
            assert_eq!((objects(&told), told.lost.len()), (vec![3, 2, 1], 0), "{told}");
            let expected =
                [(8.0, wall, first, "opaque"), (5.0, pane, second, "alpha"), (3.0, glow, third, "additive")];
            for (fragment, (distance, (passed, light), result, blend)) in told.fragments.iter().zip(expected)
            {
                assert_near(
                    &[fragment.distance, fragment.transmittance, 0.0],
                    Vec3::new(distance, passed, 0.0),
                    &told,
                );
                assert_near(&fragment.fog_light, light, &told);
                assert_near(&fragment.result, result, &told);
                assert_eq!(fragment.blend, blend);
            }
            let pane = &told.fragments[1];
            assert_eq!((pane.material.as_deref(), pane.surface), (Some("pane"), [0.0, 0.0, 1.0, 0.25]));
            assert!(
                pane.equation.starts_with("0.25·(0.607·[0, 0, 1] + [0.197, 0.236, 0.275]) + (1-0.25)·["),
                "{told}"
            );
        }
        let unsorted = explain(renderer, &scene.clone().with_transparency(Transparency::Unsorted), MIDDLE);
        assert_eq!(objects(&unsorted), [3, 1, 2]);
        assert_eq!(explain(renderer, &scene, [0, 0]).fragments[0].name, "the background");
    });
}

#[test]
fn what_is_lost_is_listed_with_what_it_lost_to() {
    let scene = scene(
        "camera = {}
        transparency = 'unsorted'
        object = [
            { mesh = 'quad', position = [0, 0, -2] },
            { mesh = 'quad', position = [0, 0, 0] },
            { mesh = 'quad', position = [0, 0, 1], rotation = [0, 180, 0] },
            { mesh = 'quad', position = [0, 0, 2], material = { color = [1, 1, 1, 0.2], blend = 'opaque', alpha_cutoff = 0.5 } },
            { mesh = 'quad', position = [0, 0, 4], material = { color = [1, 0, 0, 0.2], depth_write = true } },
            { mesh = 'quad', position = [0, 0, 3], material = { color = [0, 1, 0, 0.2] } },
        ]",
    );
    on_each_driver(|renderer| {
        for samples in [1, 4] {
            let told = explain(renderer, &scene.clone().with_samples(samples), [50, 37]);
            assert_eq!(objects(&told), [2, 5], "{told}");
            let lost: Vec<_> =
                told.lost.iter().map(|lost| (lost.object, lost.reason, lost.lost_to)).collect();
            let expected = [
                (6, Loss::DepthTest, Some(5)),
                (4, Loss::Cutoff, None),
                (3, Loss::Culling, None),
                (1, Loss::DepthTest, Some(2)),
            ];
            assert_eq!(lost, expected, "{told}");
            assert!(
                told.lost[0].cause.contains("`depth_write`")
                    && told.lost.iter().all(|lost| lost.coverage == 1.0)
            );
        }
    });
}

#[test]
fn the_last_step_is_the_pictures_bytes_in_every_mode_with_and_without_msaa() {
    on_each_driver(|renderer| {
        for seed in 0..8 {
            let scene = random_scene(seed);
            let scene = if seed >= 6 { scene.with_transparency(Transparency::Weighted) } else { scene };
            let picture = draw(renderer, &scene);
            let mut most = 0;
            for pixel in (0..12).map(|turn| [30 + turn * 7 % 36, 22 + turn * 5 % 28]) {
                let told = explain(renderer, &scene, pixel);
                assert_eq!(Some(told.color), picture.pixel(pixel[0], pixel[1]));
                // With MSAA each sample is clamped by itself, which only the renderer's own check repeats.
                if told.fragments.iter().all(|fragment| fragment.coverage == 1.0) {
                    assert_ends_in_its_bytes(&told, scene.color_space, 2.0);
                }
                most = most.max(told.fragments.len());
            }
            assert!(most >= 3, "seed {seed}");
        }
    });
}

#[test]
fn an_edge_under_msaa_lists_each_surface_with_its_share() {
    // The quad's right edge runs through the middle of the pixel.
    let scene = scene(
        "camera = { orthographic = 72 }
        samples = 4
        background = [0, 0, 0.4]
        object = [
            { mesh = 'quad', position = [-9.5, 0, 0], scale = 20, material = { shading = 'unlit', color = [0.8, 0, 0] } },
            { mesh = 'quad', position = [0, 0, 1], scale = 20, material = { shading = 'unlit', color = [0, 1, 0, 0.5] } },
        ]",
    );
    on_each_driver(|renderer| {
        for scene in in_each_mode(&scene) {
            let told = explain(renderer, &scene, [48, 30]);
            let shares: Vec<_> =
                told.fragments.iter().map(|fragment| (fragment.object, fragment.coverage)).collect();
            assert_eq!(shares, [(0, 0.5), (1, 0.5), (2, 1.0)], "{told}");
            assert_near(&told.fragments[2].result, Vec3::new(0.2, 0.5, 0.1), &told);
            assert_ends_in_its_bytes(&told, ColorSpace::Linear, 1.0);
        }
    });
}

#[test]
fn surfaces_in_one_plane_are_listed_in_the_order_of_the_file() {
    let pane = |color| format!("{{ mesh = 'quad', rotation = [-50, 20, 0], {color} }},");
    let panes = [
        "scale = 3, material.color = [1, 0, 0, 0.6]",
        "scale = 7, material.color = [0, 1, 0, 0.6]",
        "scale = 4, material.color = [0, 0, 1, 0.6]",
    ];
    let scene = scene(&format!("camera = {{}}\nobject = [{}]", panes.map(pane).concat()));
    on_each_driver(|renderer| {
        for pixel in [[40, 30], [50, 40], [55, 33], [44, 41]] {
            assert_eq!(objects(&explain(renderer, &scene, pixel)), [0, 1, 2, 3]);
        }
    });
}

#[test]
fn glass_particles_shaped_fog_the_ground_and_a_tone_map_add_up_too() {
    let scene = scene(
        "camera = { position = [0, 2, 5], far = 30 }
        tone_map = 'aces'
        ground = { height = -1 }
        light = [{ direction = [0, -1, 0.5], shadows = true }]
        fog_volume = [{ scale = 6, density = 0.1, softness = 0.5 }]
        object = [
            { mesh = 'sphere', material = { shading = 'pbr', transmission = 1, thickness = 1, roughness = 0, color = [1, 0.6, 0.6] } },
            { mesh = 'cube', position = [0, -0.4, -1.5], scale = 1.2, material = { texture = 'builtin:checker' } },
        ]
        emitter = [{ count = 3, position = [0, 0.5, 1.5], size = 2, color = [1, 1, 1, 0.4], material = { soft = 0.5 } }]",
    );
    on_each_driver(|renderer| {
        let told = explain(renderer, &scene, MIDDLE);
        assert!(objects(&told).ends_with(&[1, 3, 3, 3]), "{told}");
        assert!(
            told.fragments.iter().any(|fragment| fragment.blend == "glass" && fragment.transmittance < 0.95),
            "{told}"
        );
        assert!(
            explain(renderer, &scene, [10, 70])
                .fragments
                .iter()
                .any(|fragment| fragment.name == "the ground")
        );
    });
}

#[test]
fn a_pixel_outside_the_picture_is_refused() {
    on_each_driver(|renderer| {
        let error = renderer.explain(&stage(), SIZE, 0.0, [96, 0]).unwrap_err();
        assert_eq!(error.to_string(), "the pixel 96,0 lies outside a picture of 96x72, whose last is 95,71");
    });
}
