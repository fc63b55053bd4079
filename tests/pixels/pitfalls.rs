//! Faults that people report against other renderers, each in every transparency mode that can
//! get it right. Those about lit fog are in `atmosphere.rs`.

use fogbank::{
    Blend, Camera, ColorSpace, Cull, Fog, FogDistance, Light, Material, Mesh, Object, Options, Scene,
    ToneMap, Transparency, Vertices,
};

use crate::harness::*;
use crate::neighbours::beyond_neighbours;
use crate::output::stickers;
use crate::reference;
use crate::transparency::layers;

/// Draws both scenes in each mode on each driver.
#[track_caller]
fn assert_alike_in_each_mode(actual: &Scene, expected: &Scene, steps: u8) {
    on_each_driver(|renderer| {
        for (actual, expected) in in_each_mode(actual).iter().zip(&in_each_mode(expected)) {
            let what = format!("{:?}", actual.transparency);
            assert_alike(&draw(renderer, actual), &draw(renderer, expected), steps, &what);
        }
    });
}

#[track_caller]
fn assert_even_in(modes: &[Transparency], scene: &Scene, expected: [u8; 4]) {
    on_each_driver(|renderer| {
        for &mode in modes {
            let image = draw(renderer, &scene.clone().with_transparency(mode));
            assert_even(&image, expected, 1, &format!("{mode:?}"));
        }
    });
}

fn floor_in(fog: Fog, floor: Mesh) -> Scene {
    let mut scene = stage().with_fog(fog);
    let floor = Object::new(floor).with_position([0.0, -1.0, 0.0]).with_rotation([-90.0, 0.0, 0.0]);
    add(&mut scene, floor.with_scale([40.0; 3]), unlit([0.9, 0.2, 0.1]));
    scene
}

#[test]
fn a_black_additive_sprite_in_fog_changes_no_pixel() {
    let with_sprite = |scene: &Scene, x, color: [f32; 3]| {
        let mut scene = scene.clone();
        add(&mut scene, quad([x, 0.0, 0.0], [2.0; 2]), unlit(color).with_blend(Blend::Additive));
        scene
    };
    let floor = floor_in(Fog::default().with_end(10.0), Mesh::quad());
    let beside_a_glow = with_sprite(&floor, 2.5, [0.3; 3]);
    assert_alike_in_each_mode(&with_sprite(&beside_a_glow, 0.0, [0.0; 3]), &beside_a_glow, 0);
    let gamma = floor.clone().with_color_space(ColorSpace::Gamma);
    assert_alike_in_each_mode(&with_sprite(&gamma, 0.0, [0.0; 3]), &gamma, 0);
    // Without the sprite, this one needs no output pass.
    assert_alike_in_each_mode(&with_sprite(&floor, 0.0, [0.0; 3]), &floor, 0);
}

#[test]
fn a_decal_vanishes_in_full_fog() {
    let mut scene = stage().with_fog(Fog::default().with_end(4.0));
    add(&mut scene, wall(-0.1), unlit([1.0; 3]));
    add(&mut scene, quad([0.0; 3], [2.0; 2]), unlit([0.1, 0.5, 0.0]).with_blend(Blend::Multiply));
    assert_even_in(&MODES, &scene, grey(0.5));
}

#[test]
fn a_black_decal_half_way_into_white_fog_is_half_white() {
    let fog = Fog::default().with_end(10.0).with_color([1.0; 3]).with_distance(FogDistance::Depth);
    let mut scene = stage().with_fog(fog);
    add(&mut scene, wall(-0.1), unlit([0.7, 0.2, 0.9]));
    add(&mut scene, wall(0.0), unlit([0.0; 3]).with_blend(Blend::Multiply));
    assert_even_in(&MODES, &scene, grey(0.5));
}

#[test]
fn range_fog_stays_as_it_is_when_the_camera_turns() {
    // At this field of view, 40° of yaw moves the middle of the picture by 40 pixels.
    let (yaw, size) = (40.0_f32.to_radians(), [101, 61]);
    let fov = 2.0 * (yaw.tan() * 30.5 / 40.0).atan().to_degrees();
    let ahead = Camera::default().with_fov(fov);
    let turned = ahead.clone().with_target([-5.0 * yaw.tan(), 0.0, 0.0]);
    on_each_driver(|renderer| {
        for blend in [Blend::Opaque, Blend::Alpha] {
            let mut scene = stage().with_fog(Fog::default().with_end(10.0).with_color([0.0; 3]));
            add(&mut scene, quad([0.0; 3], [1.0; 2]), unlit([1.0; 3]).with_blend(blend));
            for scene in in_each_mode(&scene) {
                for (camera, x) in [(&ahead, 50), (&turned, 90)] {
                    let image =
                        renderer.render(&scene.clone().with_camera(camera.clone()), size, 0.0).unwrap();
                    assert_pixel(&image, [x, 30], grey(0.5), 1, &format!("{blend:?} at column {x}"));
                }
            }
        }
    });
}

#[test]
fn a_floor_of_two_triangles_is_fogged_like_a_finely_divided_one() {
    let floor = |cells| floor_in(Fog::default().with_end(15.0), reference::mesh(reference::sheet(cells)));
    let [coarse, fine] = [1, 40].map(|cells| floor(cells).with_background([0.5; 3]));
    assert_alike_in_each_mode(&coarse, &fine, 1);
}

#[test]
fn tone_mapping_shows_no_silhouette_in_full_fog() {
    let fog = Fog::default().with_end(3.0).with_color([1.4, 0.9, 0.5]);
    let mut empty = stage().with_fog(fog).with_tone_map(ToneMap::Neutral).with_background([1.4, 0.9, 0.5]);
    // Something that ignores fog keeps the renderer from simply skipping the rest.
    add(&mut empty, quad([4.0, 3.0, -5.0], [1.0; 2]), unlit([0.0; 3]).with_fog(fogbank::FogRule::Off));
    let mut full = empty.clone();
    add(&mut full, Object::new(Mesh::teapot()), Material::default());
    add(&mut full, quad([-1.0, 0.0, 1.0], [2.0; 2]), unlit([0.0, 1.0, 0.0, 0.5]));
    assert_alike_in_each_mode(&full, &empty, 0);
}

#[test]
fn dither_keeps_the_mean_of_each_column_of_a_dark_ramp() {
    const SIDE: u32 = 256;
    let fog = Fog::default().with_start(3.0).with_end(7.0).with_color([0.02; 3]);
    on_each_driver(|renderer| {
        for (space, blend) in
            SPACES.into_iter().flat_map(|space| [(space, Blend::Opaque), (space, Blend::Alpha)])
        {
            let mut scene =
                stage().with_camera(Camera::default().with_orthographic(4.0)).with_fog(fog.clone());
            add(&mut scene, wall(0.0).with_rotation([0.0, 45.0, 0.0]), unlit([0.0; 3]).with_blend(blend));
            for scene in in_each_mode(&scene.with_dither(true).with_color_space(space)) {
                let what = format!("{blend:?} in {space:?}, {:?}", scene.transparency);
                let image = renderer.render(&scene, [SIDE; 2], 0.0).unwrap();
                for x in 0..SIDE {
                    let light = 0.02 * (f64::from(x) + 0.5) / f64::from(SIDE);
                    let truth = 255.0 * if space == SPACES[0] { reference::encode(light) } else { light };
                    let column = (0..SIDE).map(|y| f64::from(image.pixel(x, y).unwrap()[1]));
                    let mean = column.sum::<f64>() / f64::from(SIDE);
                    assert!((mean - truth).abs() <= 0.25, "{what}: column {x} is {mean}, not {truth}");
                }
                assert_alike(&renderer.render(&scene, [SIDE; 2], 1.0).unwrap(), &image, 0, &what);
            }
        }
    });
}

#[test]
fn crossing_panes_are_each_in_front_on_one_side() {
    let mut scene = stage();
    add(&mut scene, quad([0.0; 3], [3.0; 2]).with_rotation([0.0, 30.0, 0.0]), unlit([1.0, 0.0, 0.0, 0.5]));
    add(&mut scene, quad([0.0; 3], [3.0; 2]).with_rotation([0.0, -30.0, 0.0]), unlit([0.0, 0.0, 1.0, 0.5]));
    on_each_driver(|renderer| {
        for samples in [1, 4] {
            let image = draw(renderer, &scene.clone().with_samples(samples));
            assert_pixel(&image, [38, 36], [188, 0, 137, 255], 1, "left");
            assert_pixel(&image, [58, 36], [137, 0, 188, 255], 1, "right");
        }
    });
}

#[test]
fn a_concave_mesh_blended_at_alpha_one_equals_its_opaque_copy() {
    let teapot = |blend| {
        let mut scene = stage().with_camera(Camera::default().with_position([2.0, 0.8, 0.7]));
        add(
            &mut scene,
            Object::new(Mesh::teapot()),
            Material::default().with_blend(blend).with_cull(Cull::None),
        );
        scene
    };
    on_each_driver(|renderer| {
        // One sample: with more, a device may shade the blended copy at each and the opaque one once.
        let [blended, opaque] = [Blend::Alpha, Blend::Opaque].map(teapot);
        assert_alike(&draw(renderer, &blended), &draw(renderer, &opaque), 1, "the blended copy");
    });
}

#[test]
fn a_nearly_opaque_front_layer_gives_nearly_all_the_colour() {
    let mut scene = layers(5, unlit([0.0, 1.0, 0.0, 0.99]));
    add(&mut scene, wall(0.1), unlit([1.0, 0.0, 0.0, 0.99]));
    let expected = [grey(0.99)[0], grey(0.01)[0], 0, 255];
    assert_even_in(&[Transparency::Exact, Transparency::Sorted, Transparency::Unsorted], &scene, expected);
}

#[test]
fn msaa_draws_no_wireframe_on_glass() {
    let mut scene = stage().with_samples(4);
    let sheet = Object::new(reference::mesh(reference::sheet(40))).with_scale([9.0; 3]);
    for layer in 0..8 {
        let sheet = sheet.clone().with_position([0.0, 0.0, layer as f32 * 0.1]);
        add(&mut scene, sheet.with_rotation([0.0, 0.0, layer as f32 * 11.0]), unlit([0.0, 0.0, 0.0, 0.5]));
    }
    // On a bright background, one layer too many or too few halves or doubles the light.
    assert_even_in(&MODES, &scene.with_background([64.0; 3]), grey(0.25));
}

#[test]
fn sixty_four_faint_layers_add_up_at_any_size_and_with_a_tiny_buffer() {
    let scene = layers(64, unlit([1.0, 1.0, 1.0, 0.05]));
    let expected = grey(0.962);
    assert_even_in(&MODES, &scene, expected);
    for (bytes, size) in [(512 << 20, [480, 270]), (256 << 10, [131, 77]), (4 << 10, [9, 7]), (0, [1, 1])] {
        on_each_driver_with(&Options::default().with_fragment_memory(bytes), |renderer| {
            assert_even(&renderer.render(&scene, size, 0.0).unwrap(), expected, 1, &format!("{bytes} bytes"));
        });
    }
}

#[test]
fn coplanar_panes_give_the_same_bytes_twenty_times() {
    let mut scene = stage();
    for color in [[1.0, 0.0, 0.0, 0.5], [0.0, 1.0, 0.0, 0.5], [0.0, 0.0, 1.0, 0.5]] {
        add(&mut scene, quad([0.0; 3], [3.0; 2]).with_rotation([20.0, 35.0, 10.0]), unlit(color));
    }
    on_each_driver(|renderer| {
        for scene in in_each_mode(&scene) {
            let (first, what) = (draw(renderer, &scene), format!("{:?}", scene.transparency));
            if scene.transparency != Transparency::Weighted {
                let as_listed = [grey(0.125)[0], grey(0.25)[0], grey(0.5)[0], 255];
                assert_pixel(&first, middle(&first), as_listed, 1, &what);
            }
            (1..20).for_each(|_| assert_alike(&draw(renderer, &scene), &first, 0, &what));
        }
    });
}

#[test]
fn a_see_through_picture_over_black_equals_a_render_on_black() {
    on_each_driver(|renderer| {
        for scene in in_each_mode(&stickers().with_samples(4)) {
            let on_black = draw(renderer, &scene);
            let see_through = draw(renderer, &scene.with_background([1.0, 1.0, 1.0, 0.0]));
            for (pixel, expected) in pixels(&see_through).iter().zip(pixels(&on_black)) {
                let [red, green, blue, alpha] = pixel.map(|byte| f64::from(byte) / 255.0);
                let over_black = [red, green, blue].map(|value| grey(reference::decode(value) * alpha)[0]);
                let near = (0..3).all(|channel| over_black[channel].abs_diff(expected[channel]) <= 2);
                assert!(near, "{pixel:?} over black is {over_black:?}, not {expected:?}");
            }
        }
    });
}

#[test]
fn a_negative_scale_gives_the_mirror_image() {
    let scaled = |x, material: &Material| {
        let mut scene = stage().with_camera(Camera::default().with_position([0.0, 1.0, 2.0]));
        scene.lights.push(Light::default().with_direction([0.0, -1.0, -1.0]));
        add(&mut scene, Object::new(Mesh::teapot()).with_scale([x, 1.0, 1.0]), material.clone());
        scene
    };
    on_each_driver(|renderer| {
        for (cull, alpha) in [(Cull::Back, 1.0), (Cull::None, 1.0), (Cull::Back, 0.6), (Cull::None, 0.6)] {
            let material = Material::default().with_color([0.9, 0.6, 0.3, alpha]).with_cull(cull);
            for mode in MODES {
                let [plain, mirrored] =
                    [1.0, -1.0].map(|x| draw(renderer, &scaled(x, &material).with_transparency(mode)));
                let flipped = pixels(&mirrored).chunks(SIZE[0] as usize).flat_map(|row| row.iter().rev());
                let places = (0..SIZE[1]).flat_map(|y| (0..SIZE[0]).map(move |x| [x, y]));
                let unlike = flipped.zip(pixels(&plain)).zip(places).filter(|((a, b), _)| gap(**a, **b) > 2);
                let beyond: Vec<_> =
                    unlike.map(|((a, _), at)| beyond_neighbours(*a, at, |x, y| plain.pixel(x, y))).collect();
                // A pixel centre that lies on an edge belongs to the triangle on one side only. On
                // glass, a thin fold there can add a layer that no neighbour has.
                let worst = if alpha < 1.0 { 12 } else { 2 };
                let what = format!("{cull:?} at alpha {alpha} in {mode:?}");
                assert!(
                    beyond.len() <= 8 && beyond.iter().all(|&steps| steps <= worst),
                    "{what}: {beyond:?}"
                );
                assert!(share_unlike(&plain, &mirrored, 2) > 0.02, "the spout must change sides");
            }
        }
    });
}

#[test]
fn a_mesh_of_positions_alone_is_lit_flat() {
    let corners: Vec<_> =
        reference::sheet(1).as_flattened().iter().map(|at| at.position.as_vec3().into()).collect();
    let bare = Mesh::new(Vertices::default().with_positions(corners)).unwrap();
    let [flat, with_normals] = [bare, Mesh::quad()].map(|mesh| {
        let mut scene = stage();
        scene.lights.push(Light::default().with_direction([-1.0, -1.0, -2.0]));
        let looks =
            [(-1.8, 30.0, 1.0, 1.0), (-0.6, 200.0, 1.0, 1.0), (0.6, -40.0, -1.0, 1.0), (1.8, 20.0, 1.0, 0.5)];
        for (x, yaw, width, alpha) in looks {
            let object = Object::new(mesh.clone()).with_position([x, 0.0, 0.0]).with_scale([width, 2.0, 1.0]);
            let material = Material::default().with_color([1.0, 0.8, 0.6, alpha]).with_cull(Cull::None);
            add(&mut scene, object.with_rotation([-20.0, yaw, 0.0]), material);
        }
        scene
    });
    assert_alike_in_each_mode(&flat, &with_normals, 1);
}
