//! Gaussian splats, alone and among meshes, fog and glass.

use fogbank::{Grid, Layer, Mesh, Object, Scene, Splats};

use crate::harness::*;
use crate::reference;

/// Splats of every shape and opacity in a cube of side 3, with harmonics of `degree`.
fn cloud(seed: u64, count: usize, degree: usize) -> Splats {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut lists = |count: usize, value: fn(f32) -> f32| {
        Vec::from_iter((0..count).map(|_| [(); 4].map(|()| value(random.f32()))))
    };
    let vectors = |lists: Vec<[f32; 4]>| Vec::from_iter(lists.into_iter().map(|[x, y, z, _]| [x, y, z]));
    let terms = (degree + 1).pow(2);
    let harmonics = vectors(lists(count * terms, |it| 3.0 * it - 1.5)).into_iter().enumerate();
    let harmonics = Vec::from_iter(
        harmonics.map(|(at, term)| term.map(|it| if at % terms == 0 { it } else { 0.15 * it })),
    );
    Splats::default()
        .with_positions(vectors(lists(count, |it| 3.0 * it - 1.5)))
        .with_scales(vectors(lists(count, |it| 0.01 + 0.3 * it * it)))
        .with_rotations(lists(count, |it| it - 0.5))
        .with_opacities(Vec::from_iter(lists(count, |it| it).into_iter().map(|[it, ..]| it)))
        .with_harmonics(harmonics)
}

fn with_cloud(toml: &str) -> Scene {
    let mut scene = scene(toml);
    scene.objects.insert(0, Object::new(reference::capture(cloud(1, 60, 1))));
    scene
}

/// One white splat, 1 thick along Z and `size` across.
fn blob(size: f32, opacity: f32) -> Object {
    let splats = Splats::default()
        .with_positions([[0.0; 3]])
        .with_scales([[size, size, 0.01]])
        .with_opacities([opacity]);
    Object::new(Mesh::of_splats(&splats).unwrap())
}

#[test]
fn every_degree_transform_and_camera() {
    let cameras = [
        "{ position = [1, 2, 4] }",
        "{ position = [0.2, 0.1, 1], near = 0.4 }",
        "{ orthographic = 4 }",
        "{ fov = 80 }",
    ];
    let cases = cameras.into_iter().enumerate().map(|(degree, camera)| {
        let mut scene = scene(&format!("background = [0.1, 0.2, 0.05]\ncamera = {camera}"));
        let object = Object::new(reference::capture(cloud(7, 40, degree)));
        scene.objects.push(object.clone().with_antialiasing(if degree == 3 { 0.3 } else { 0.0 }));
        let turned = object
            .with_rotation([20.0, 50.0, 10.0])
            .with_scale([-0.5, 0.3, 0.6])
            .with_tint([1.0, 0.5, 0.2, 0.7]);
        scene.objects.push(turned.with_grid(Grid::new([2, 1, 1], [1.1; 3])));
        Case::new(camera, scene)
    });
    check(Tolerance::LAYERED, cases);
}

#[test]
fn they_share_one_order_with_every_blend_and_opaque_surfaces_hide_them() {
    let settings = ["", "samples = 4", "color_space = 'gamma'", "tone_map = 'neutral'"];
    let cases = settings.map(|keys| {
        let mut scene =
            with_cloud(&format!("{keys}\ncamera = {{}}\nfog = {{ mode = 'exp', density = 0.1 }}"));
        add(
            &mut scene,
            quad([0.0, -1.2, 0.0], [4.0, 1.0]).with_rotation([-40.0, 20.0, 5.0]),
            unlit([0.2, 0.6, 0.3]),
        );
        for (blend, index) in PRESETS.into_iter().zip(0_u8..) {
            let pane = quad([f32::from(index) * 0.4 - 1.6, 0.2, 0.0], [1.0, 2.0]).with_rotation([
                0.0,
                30.0 + f32::from(index),
                0.0,
            ]);
            add(&mut scene, pane, unlit([0.7, 0.5, 0.4, 0.6]).with_blend(blend));
        }
        Case::new(keys, scene)
    });
    check(Tolerance::LAYERED, cases);
}

#[test]
fn each_has_the_fog_of_its_own_distance() {
    let settings = [
        "fog = { start = 3, end = 7, color = [0.2, 0.3, 0.6] }",
        "fog = { mode = 'height', density = 0.2, extinction = [1, 0.5, 0.2] }\nfog_volume = [{ scale = 2 }]",
        "fog = { mode = 'exp', scatter = 0.2, color = [0, 0, 0] }\nlight = [{ kind = 'point', position = [2, 2, 2], intensity = 9 }]",
        "background = [0, 0, 0, 0]",
    ];
    check(
        Tolerance::LAYERED,
        settings.map(|keys| Case::new(keys, with_cloud(&format!("camera = {{ far = 20 }}\n{keys}")))),
    );
}

#[test]
fn shaped_fog_and_targets_agree_with_the_plain_picture() {
    let plain =
        with_cloud("camera = {}\nfog_volume = [{ shape = 'box', scale = [30, 30, 2], density = 0.4 }]");
    let mut marched = plain.clone();
    marched.fog_volumes[0].density_map = Some(fogbank::DensityMap::new([2; 3], &[1.0; 8]).unwrap());
    let clear = with_cloud("camera = {}");
    let on_screen = with_cloud(
        "camera = { position = [0, 0, 105], target = [0, 0, 100], orthographic = 3 }
        target.screen = { size = [96, 72], camera = {} }
        object = [{ mesh = 'quad', position = [0, 0, 100], scale = [4, 3, 1], material = { shading = 'unlit', texture = 'target:screen' } }]",
    );
    on_each_driver(|renderer| {
        assert_alike(&draw(renderer, &marched), &draw(renderer, &plain), 3, "marched fog");
        assert_alike(&draw(renderer, &on_screen), &draw(renderer, &clear), 2, "a target");
    });
}

#[test]
fn the_unit_and_the_origin_change_nothing() {
    let placed = |unit: f32, x: f32| {
        let mut scene = with_cloud(&format!(
            "camera = {{ position = [{x}, 0, {}], target = [{x}, 0, 0], near = {unit}, far = {} }}",
            5.0 * unit,
            20.0 * unit
        ));
        (scene.objects[0].scale, scene.objects[0].position) = ([unit; 3], [x, 0.0, 0.0]);
        scene
    };
    on_each_driver(|renderer| {
        for (unit, x) in [(1e-4, 0.0), (1e4, 0.0), (1.0, 1e6)] {
            assert_alike(&draw(renderer, &placed(unit, x)), &draw(renderer, &placed(1.0, 0.0)), 1, "moved");
        }
    });
}

#[test]
fn lists_of_any_length_are_whole() {
    // The buffers must grow for the wide splats. The wall behind the crowd comes after more entries than one round takes.
    let (crowd, wide) = (70_000, 3000);
    let positions = (0..crowd)
        .map(|it| [-0.1, 0.0, 1.0 + it as f32 * 1e-5])
        .chain((0..wide).map(|it| [0.0, 0.0, -1e-3 * it as f32]));
    let splats = Splats::default()
        .with_positions(Vec::from_iter(positions))
        .with_scales([vec![[1e-4; 3]; crowd], vec![[100.0; 3]; wide]].concat())
        .with_opacities([vec![0.01; crowd], vec![0.005; wide]].concat())
        .with_colors(vec![[0.8; 3]; crowd + wide]);
    let mut scene = scene("background = [0, 0, 0]\ncamera = { orthographic = 2 }");
    scene.objects.push(Object::new(Mesh::of_splats(&splats).unwrap()));
    on_each_fresh_driver(|renderer| {
        assert_even(&draw(renderer, &scene), [204, 204, 204, 255], 1, "every splat")
    });
}

#[test]
fn they_show_through_glass_once() {
    for transparency in ["exact", "sorted"] {
        let mut scene = scene(&format!(
            "transparency = '{transparency}'
            background = [0, 0, 0]
            ambient = [0, 0, 0]
            camera = {{ orthographic = 2 }}
            light = [{{ intensity = 0 }}]
            object = [{{ mesh = 'cube', scale = [9, 9, 0.5], material = {{ shading = 'pbr', transmission = 1, thickness = 0.5, roughness = 0, color = [1, 0, 1] }} }}]"
        ));
        scene.objects.push(blob(0.3, 1.0).with_position([0.0, 0.0, -1.0]));
        scene.objects.push(blob(0.1, 0.5).with_position([1.1, 0.0, 1.0]));
        on_each_driver(|renderer| {
            let picture = draw(renderer, &scene);
            let ([red, green, ..], before) = (picture.pixel(48, 36).unwrap(), picture.pixel(87, 36).unwrap());
            assert!((235..250).contains(&red) && green < 3, "{transparency}: {red} {green}");
            assert!(gap(before, [126, 126, 126, 255]) <= 2, "{transparency}: {before:?}");
        });
    }
}

#[test]
fn they_cast_tinted_shadows_from_their_own_place() {
    let lights = [
        "direction = [1, 0, -1], intensity = 1.4142",
        "kind = 'point', position = [-4, 0, 4], intensity = 45.25",
    ];
    for light in lights {
        let mut scene = scene(&format!(
            "ambient = [0, 0, 0]
            camera = {{ orthographic = 0.2 }}
            light = [{{ {light}, tinted_shadows = true }}]
            object = [{{ mesh = 'quad', scale = 0.5 }}]"
        ));
        // The last lies behind the receiver.
        scene.objects.extend(
            [(1.0, 0.3), (2.0, 0.4), (-1.0, 0.1)]
                .map(|(at, opacity)| blob(0.3, opacity).with_position([-at, 0.0, at])),
        );
        on_each_driver(|renderer| {
            let light = light_at(&draw(renderer, &scene), [48, 36]).x;
            assert!((light - 0.7 * 0.6).abs() < 0.05, "{light}");
        });
    }
}

#[test]
fn the_layers_have_the_splat_at_which_a_pixel_becomes_half_opaque() {
    let mut scene = scene(
        "camera = {}\nfog = { mode = 'exp', density = 0.1 }\nobject = [{ mesh = 'quad', scale = 20, position = [0, 0, -3] }]",
    );
    scene.objects.extend(
        [(1.0, 0.3), (0.0, 0.4), (-1.0, 0.9)]
            .map(|(z, opacity)| blob(0.3, opacity).with_position([0.0, 0.0, z])),
    );
    on_each_driver(|renderer| {
        let wanted = [Layer::Depth, Layer::Transmittance, Layer::Normal, Layer::Id];
        let (picture, layers) = renderer.render_layers(&scene, SIZE, 0.0, &wanted).unwrap();
        assert_alike(&picture, &draw(renderer, &scene), 0, "the picture");
        let (middle, floats) = (36 * 96 + 48, |layer: usize| layers[layer].floats().unwrap());
        assert!((floats(0)[middle] - 5.0).abs() < 1e-3 && (floats(0)[0] - 8.0).abs() < 1e-3);
        assert!((floats(1)[middle] - (-0.5_f32).exp()).abs() < 1e-3 && floats(2)[3 * middle + 2] > 0.999);
        assert_eq!([middle, 0].map(|pixel| layers[3].ids().unwrap()[pixel]), [3, 1]);
    });
}

#[test]
fn an_explanation_lists_them_and_adds_up() {
    for samples in [1, 4] {
        let mut scene = scene(&format!(
            "samples = {samples}
            camera = {{}}
            fog = {{ mode = 'exp', density = 0.1 }}
            object = [{{ mesh = 'quad', position = [0, 0, -2] }}, {{ mesh = 'quad', material.color = [1, 0, 0, 0.5] }}]"
        ));
        scene.objects.extend([1.0, -1.0, -3.0].map(|z| blob(1.0, 0.5).with_position([0.0, 0.0, z])));
        on_each_driver(|renderer| {
            let warnings = warnings_during(|| {
                let explanation = renderer.explain(&scene, SIZE, 0.0, [50, 33]).unwrap();
                assert_eq!(Vec::from_iter(explanation.fragments.iter().map(|it| it.object)), [1, 4, 2, 3]);
                assert_eq!(Vec::from_iter(explanation.lost.iter().map(|it| it.object)), [5]);
                assert!((explanation.fragments[3].transmittance - (-0.4_f32).exp()).abs() < 1e-3);
            });
            assert_eq!(warnings, "");
        });
    }
}

#[test]
fn each_format_gives_the_same_picture() {
    let folder = project_file("tests/data/splats");
    let files = [
        "axes.ply",
        "axes.compressed.ply",
        "axes.glb",
        "axes.splat",
        "axes-v2.spz",
        "axes-v3.spz",
        "axes-v4.spz",
        "axes-v2.sog",
        "axes-v3.sog",
    ];
    on_each_driver(|renderer| {
        for file in files {
            let expected =
                image::open(folder.join(if file == "axes.splat" { "axes-splat.png" } else { "axes.png" }))
                    .unwrap()
                    .into_rgba8();
            let mut scene = Scene::load(folder.join("axes.toml")).unwrap();
            scene.objects[0].mesh = Mesh::load(folder.join(file)).unwrap();
            let drawn = renderer.render(&scene, expected.dimensions().into(), 0.0).unwrap();
            let gaps = pixels(&drawn).iter().zip(expected.pixels()).map(|(a, b)| f64::from(gap(*a, b.0)));
            let mean = gaps.sum::<f64>() / pixels(&drawn).len() as f64;
            assert!(mean <= 1.5, "{file}: {mean}");
        }
    });
}
