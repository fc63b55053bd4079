//! What `exact` and `weighted` promise beyond the blend table.

use fogbank::{
    Blend, ColorSpace, Fog, Grid, Material, Mesh, Object, Options, Renderer, Scene, Transparency, Vertices,
};

use crate::harness::*;
use crate::reference;

/// `count` walls of `material`, one behind the other.
pub fn layers(count: u32, material: Material) -> Scene {
    let mut scene = stage();
    add(&mut scene, wall(0.0).with_grid(Grid::new([1, 1, count], [0.01; 3])), material);
    scene
}

fn with_fragment_memory(bytes: u64) -> Options {
    Options::default().with_fragment_memory(bytes)
}

#[test]
fn two_hundred_faint_layers_add_up() {
    let mut scene = stage().with_fog(Fog::default().with_end(30.0));
    let mut random = fastrand::Rng::with_seed(200);
    for layer in 0..200 {
        let color = [random.f32(), random.f32() * 0.3, layer as f32 / 200.0, 0.004 + random.f32() * 0.01];
        let blend = [Blend::Alpha, Blend::Additive, Blend::Alpha, Blend::Screen, Blend::Multiply][layer % 5];
        add(&mut scene, wall(random.f32() * 4.0), unlit(color).with_blend(blend));
    }
    let cases =
        [(ColorSpace::Linear, 1), (ColorSpace::Linear, 4), (ColorSpace::Gamma, 1)].map(|(space, samples)| {
            let scene = scene.clone().with_color_space(space).with_samples(samples);
            Case { size: [32, 24], ..Case::new(format!("{space:?} with {samples} samples"), scene) }
        });
    check(Tolerance::LAYERED, cases);
}

#[test]
fn two_hundred_full_screen_layers_outgrow_the_buffer_and_lose_nothing() {
    let scene = layers(200, unlit([1.0, 1.0, 1.0, 0.005]));
    on_each_driver_with(&with_fragment_memory(8 << 20), |renderer| {
        renderer.render(&layers(1, unlit([1.0, 1.0, 1.0, 0.5])), [320, 180], 0.0).unwrap();
        let before = renderer.stats().memory;
        let image = renderer.render(&scene, [320, 180], 0.0).unwrap();
        // All the fragments at once would take over 100 MiB.
        assert!(renderer.stats().memory <= before + (8 << 20), "{before} bytes, then {:?}", renderer.stats());
        assert_even(&image, grey(1.0 - 0.995_f64.powi(200)), 1, "200 layers");
        assert_eq!(renderer.stats().approximate_frames, 0);
    });
}

#[test]
fn no_fragment_is_lost_at_3840_by_2160_with_the_least_storage_range() {
    let scene = layers(3, unlit([1.0, 1.0, 1.0, 0.2]));
    on_each_driver_with(&Options::default().with_minimum_limits(true), |renderer| {
        let image = renderer.render(&scene, [3840, 2160], 0.0).unwrap();
        assert_even(&image, grey(1.0 - 0.8_f64.powi(3)), 1, "three layers");
    });
}

#[test]
fn a_picture_of_8192_a_side_is_whole() {
    let mut scene = stage().with_background([0.0, 0.0, 1.0]);
    add(&mut scene, quad([2.0, -2.0, 0.0], [0.4; 2]), unlit([1.0, 0.0, 0.0, 0.5]));
    add(&mut scene, quad([-2.0, 2.0, 0.0], [0.4; 2]), unlit([0.0, 1.0, 0.0]));
    on_each_fresh_driver(|renderer| {
        let image = renderer.render(&scene, [8192; 2], 0.0).unwrap();
        assert_eq!(image.pixel(0, 0), Some([0, 255, 0, 255]));
        assert_eq!(image.pixel(8191, 0), Some([0, 0, 255, 255]));
        assert_eq!(image.pixel(0, 8191), Some([0, 0, 255, 255]));
        let [red, green, blue, _] = image.pixel(8191, 8191).unwrap();
        assert!(red.abs_diff(188) <= 1 && green == 0 && blue == red, "{red}, {green}, {blue}");
    });
}

/// The device memory in use once frames of `scene` have settled.
fn settled_memory(renderer: &mut Renderer, scene: &Scene) -> u64 {
    for _ in 0..4 {
        renderer.render(scene, [256; 2], 0.0).unwrap();
    }
    renderer.stats().memory
}

fn passes(renderer: &Renderer) -> Vec<&'static str> {
    renderer.stats().passes.iter().map(|(name, _)| *name).collect()
}

#[test]
fn a_scene_with_nothing_blended_pays_nothing_for_transparency() {
    let opaque = layers(2, unlit([1.0; 3]));
    on_each_fresh_driver(|renderer| {
        let plain = opaque.clone().with_transparency(Transparency::Unsorted);
        let cost = (settled_memory(renderer, &plain), passes(renderer));
        assert!(cost.0 > 0 && cost.1.contains(&"scene"), "{cost:?}");
        for scene in in_each_mode(&opaque) {
            assert_eq!(
                (settled_memory(renderer, &scene), passes(renderer)),
                cost,
                "{:?}",
                scene.transparency
            );
        }
        assert!(settled_memory(renderer, &layers(2, unlit([1.0, 1.0, 1.0, 0.5]))) > cost.0);
    });
}

#[test]
fn hidden_fragments_take_no_storage() {
    let behind_a_wall = |count| {
        let mut scene = layers(count, unlit([1.0, 1.0, 1.0, 0.1]));
        // The gap at one side keeps the layers from being culled whole.
        add(&mut scene, quad([1.6, 0.0, 2.0], [5.6, 9.0]), unlit([0.5; 3]));
        scene
    };
    on_each_fresh_driver(|renderer| {
        let one = settled_memory(renderer, &behind_a_wall(1));
        let hidden = settled_memory(renderer, &behind_a_wall(40)).saturating_sub(one);
        let shown = settled_memory(renderer, &layers(40, unlit([1.0, 1.0, 1.0, 0.1]))).saturating_sub(one);
        assert!(hidden * 8 < shown, "hidden layers took {hidden} bytes, and visible ones {shown}");
    });
}

#[test]
fn frames_that_are_not_waited_for_admit_to_being_approximate_and_catch_up() {
    // One mesh holds all the layers, so that only drawing it tells how many there are.
    let sheets = (0..60).flat_map(|layer| {
        [[-9.0, -9.0], [27.0, -9.0], [-9.0, 27.0]].map(|[x, y]| [x, y, layer as f32 * 0.01])
    });
    let stack = Mesh::new(Vertices::default().with_positions(sheets.collect::<Vec<_>>())).unwrap();
    let faint = unlit([1.0, 1.0, 1.0, 0.05]);
    let (thin, mut thick) = (layers(1, faint.clone()), stage());
    add(&mut thick, Object::new(stack), faint);
    on_each_fresh_driver(|renderer| {
        renderer.render(&thin, [192; 2], 0.0).unwrap();
        assert_eq!(renderer.stats().approximate_frames, 0);
        let mut approximate_after = |frames| {
            (0..frames).for_each(|_| renderer.draw(&thick, [192; 2], 0.0).unwrap());
            renderer.finish().unwrap();
            renderer.stats().approximate_frames
        };
        let while_growing = approximate_after(4);
        assert!((1..=2).contains(&while_growing), "{while_growing} frames, with two in flight");
        assert_eq!(approximate_after(3), while_growing);
        let image = renderer.render(&thick, [192; 2], 0.0).unwrap();
        assert_even(&image, grey(1.0 - 0.95_f64.powi(60)), 1, "60 layers");
    });
}

#[test]
fn a_sequence_that_outgrows_the_buffer_midway_equals_its_frames_drawn_alone() {
    // The panes turn from edge on to face on.
    let mut scene = stage();
    let panes = quad([0.0; 3], [5.0; 2]).with_rotation([0.0, 90.0, 0.0]).with_spin([0.0, -30.0, 0.0]);
    add(&mut scene, panes.with_grid(Grid::new([1, 1, 30], [0.01; 3])), unlit([1.0, 0.5, 0.2, 0.05]));
    let times = [0.0, 1.0, 3.0, 0.5, 2.0];
    on_each_driver_with(&with_fragment_memory(1 << 20), |renderer| {
        let mut frames = Vec::new();
        let keep = |frame| -> fogbank::Result<()> {
            frames.push(frame);
            Ok(())
        };
        renderer.render_sequence(&scene, SIZE, times, keep).unwrap();
        assert_eq!(frames.len(), times.len());
        assert!(share_unlike(&frames[0], &frames[2], 50) > 0.5, "the panes must turn");
        for (frame, time) in frames.iter().zip(times) {
            assert_alike(frame, &renderer.render(&scene, SIZE, time).unwrap(), 0, &format!("at {time} s"));
        }
    });
}

#[test]
fn the_line_where_two_panes_cross_is_smoothed() {
    let mut scene = stage().with_samples(4);
    add(&mut scene, wall(0.0), unlit([1.0, 0.0, 0.0]).with_blend(Blend::Alpha));
    add(
        &mut scene,
        wall(0.0).with_rotation([0.0, 10.0, 17.0]),
        unlit([0.0, 1.0, 0.0]).with_blend(Blend::Alpha),
    );
    on_each_fresh_driver(|renderer| {
        let image = draw(renderer, &scene);
        let mixed = pixels(&image).iter().filter(|[red, green, ..]| *red > 100 && *green > 100).count();
        // The samples span three quarters of a pixel, so the line passes between them in most rows.
        let rows = image.size()[1] as usize;
        assert!((rows / 2 + 1..=2 * rows).contains(&mixed), "{mixed} pixels");
    });
}

#[test]
fn more_samples_than_the_device_has_are_lowered_with_a_warning() {
    let mut scene = stage();
    add(&mut scene, quad([0.0; 3], [2.0; 2]).with_rotation([0.0, 0.0, 20.0]), unlit([1.0, 1.0, 1.0, 0.5]));
    on_each_driver_with(&Options::default().with_minimum_limits(true), |renderer| {
        let four = draw(renderer, &scene.clone().with_samples(4));
        let warnings = warnings_during(|| {
            assert_alike(&draw(renderer, &scene.clone().with_samples(8)), &four, 0, "8 samples");
        });
        assert!(warnings.contains("samples"), "{warnings:?}");
    });
}

/// Crossing panes before an opaque bar and behind another, in fog.
fn panes(materials: &[Material]) -> Scene {
    let mut scene = stage().with_background([0.1, 0.3, 0.2]).with_fog(Fog::default().with_end(25.0));
    add(&mut scene, quad([0.0, 1.0, -2.0], [9.0, 0.7]), unlit([0.9, 0.8, 0.1]));
    add(&mut scene, quad([0.0, -0.5, 2.0], [9.0, 0.2]), unlit([0.6, 0.1, 0.7]));
    for (index, material) in materials.iter().enumerate() {
        let turn = index as f32 * 25.0 - 30.0;
        let pane = quad([turn / 60.0, 0.0, 0.0], [3.0; 2]).with_rotation([0.0, turn, turn]);
        add(&mut scene, pane, material.clone());
    }
    scene.with_transparency(Transparency::Weighted)
}

#[test]
fn weighted_is_exact_wherever_order_cannot_matter() {
    let tinted = |alpha, blend| unlit([0.8, 0.3, 0.1, alpha]).with_blend(blend);
    let mut one_colour = panes(&[0.2, 0.5, 0.7].map(|alpha| tinted(alpha, Blend::Alpha)));
    one_colour.fog = None;
    let scenes = [
        ("one layer", panes(&[tinted(0.4, Blend::Alpha)])),
        ("one faint layer", panes(&[tinted(0.01, Blend::Alpha)])),
        ("one solid layer", panes(&[tinted(1.0, Blend::Alpha)])),
        ("one premultiplied layer", panes(&[tinted(0.4, Blend::Premultiplied)])),
        ("one premultiplied glow", panes(&[tinted(0.0, Blend::Premultiplied)])),
        ("additive layers", panes(&[0.1, 0.2, 0.4].map(|alpha| tinted(alpha, Blend::Additive)))),
        ("multiply behind alpha", panes(&[tinted(0.5, Blend::Multiply)])),
        ("see-through", one_colour.clone().with_background([0.0; 4])),
        ("one colour", one_colour),
    ];
    let cases = scenes.into_iter().flat_map(|(name, scene)| {
        [(ColorSpace::Linear, 1), (ColorSpace::Gamma, 4)].map(|(space, samples)| {
            Case::new(
                format!("{name} in {space:?}"),
                scene.clone().with_color_space(space).with_samples(samples),
            )
        })
    });
    check(Tolerance::CLOSE, cases);
}

#[test]
fn weighted_ignores_the_order_of_objects_and_favours_the_nearer_layer() {
    let colors = [[1.0, 0.0, 0.0, 0.5], [0.0, 1.0, 0.0, 0.3], [0.0, 0.0, 1.0, 0.7]];
    let crossing = panes(&colors.map(unlit));
    let mut reversed = crossing.clone();
    reversed.objects.reverse();
    let mut two = stage().with_transparency(Transparency::Weighted);
    add(&mut two, wall(3.0), unlit([1.0, 0.0, 0.0, 0.5]));
    add(&mut two, wall(-9.0), unlit([0.0, 0.0, 1.0, 0.5]));
    on_each_fresh_driver(|renderer| {
        assert_alike(&draw(renderer, &reversed), &draw(renderer, &crossing), 1, "reversed");
        let pixel = draw(renderer, &two).pixel(48, 36).unwrap();
        let [red, _, blue, _] = pixel.map(|byte| reference::decode(f64::from(byte) / 255.0));
        // Equal weights would give each half, and a little rounding could put red ahead.
        assert!(red > 1.5 * blue && blue > 0.0, "{pixel:?}");
        assert!((red + blue - 0.75).abs() < 0.015, "together they cover three quarters: {pixel:?}");
    });
}

#[test]
fn weighted_draws_other_blends_first_and_sorted() {
    let mut weighted = stage().with_background([0.6; 3]).with_transparency(Transparency::Weighted);
    let mut in_that_order = weighted.clone().with_transparency(Transparency::Unsorted);
    let far_to_near = [
        (0.0, unlit([0.9, 0.1, 0.4]).with_blend(Blend::Max)),
        (1.0, unlit([0.2, 0.9, 0.5]).with_blend(Blend::Multiply)),
        (-1.0, unlit([0.1, 0.1, 1.0, 0.4])),
    ];
    far_to_near.iter().for_each(|(z, material)| add(&mut in_that_order, wall(*z), material.clone()));
    far_to_near.iter().rev().for_each(|(z, material)| add(&mut weighted, wall(*z), material.clone()));
    on_each_fresh_driver(|renderer| {
        assert_alike(&draw(renderer, &weighted), &draw(renderer, &in_that_order), 1, "weighted");
    });
}

#[test]
fn weighted_survives_many_bright_layers_near_and_far() {
    on_each_fresh_driver(|renderer| {
        for (distance, brightness) in [(1.2, 1.0), (1.2, 50.0), (900.0, 1.0)] {
            let mut scene = layers(200, unlit([brightness, 0.5, 0.0, 0.9]));
            scene.objects[0].position[2] = 5.0 - distance;
            scene.objects[0].scale = [distance * 4.0; 3];
            let image =
                renderer.render(&scene.with_transparency(Transparency::Weighted), [16; 2], 0.0).unwrap();
            assert_even(&image, [255, 188, 0, 255], 3, &format!("{brightness} at {distance}"));
        }
    });
}

#[test]
fn thousands_of_layers_are_blended_in_order() {
    // Two colours take turns, in an order that is neither the file's nor its reverse.
    let stack = |count: u32| {
        let mut scene = stage().with_camera(fogbank::Camera::default().with_orthographic(0.5));
        for (shift, color) in [(0.0, [1.0, 0.0, 0.0, 0.25]), (0.5, [0.0, 0.0, 1.0, 0.25])] {
            let step = 4.0 / count as f32;
            let panes =
                quad([0.0, 0.0, -shift * step], [1.0; 2]).with_grid(Grid::new([1, 1, count], [step; 3]));
            add(&mut scene, panes, unlit(color));
        }
        scene
    };
    let [red, blue] = [4.0 / 7.0, 3.0 / 7.0].map(|level| grey(level)[0]);
    on_each_fresh_driver(|renderer| {
        for (count, samples) in [(65, 1), (750, 4), (35_000, 1), (64, 1)] {
            let image = renderer.render(&stack(count).with_samples(samples), [2; 2], 0.0).unwrap();
            assert_even(&image, [red, 0, blue, 255], 1, &format!("twice {count} layers"));
        }
    });
}
