//! Photographs with depth maps.

use fogbank::{Backdrop, Camera, Layer, Scene};
use glam::{DVec3, Vec3};

use crate::harness::*;
use crate::layers::with_layers;
use crate::reference::decode;

/// Every byte is in each channel.
fn photograph() -> Vec<u8> {
    (0..SIZE[0] * SIZE[1])
        .flat_map(|index| [index as u8, (index * 7 / 3) as u8, (index / 27) as u8, 255])
        .collect()
}

/// The top rows have no depth, in each way that a file may say so. Below them it grows to the right.
fn depth_at([x, y]: [u32; 2]) -> f32 {
    [0.0, -1.0, f32::NAN, f32::INFINITY].get(y as usize).copied().unwrap_or(2.0 + x as f32 / 8.0)
}

fn backdrop() -> Backdrop {
    let depths: Vec<_> =
        (0..SIZE[0] * SIZE[1]).map(|index| depth_at([index % SIZE[0], index / SIZE[0]])).collect();
    Backdrop::new(SIZE, photograph(), depths).unwrap()
}

fn street(keys: &str) -> Scene {
    scene(&format!("camera = {{ position = [0, 0, 0], target = [0, 0, -1], intrinsics = [80, 90, 40, 30], far = 50 }}\n{keys}")).with_backdrop(backdrop())
}

#[test]
fn without_fog_it_comes_back_byte_for_byte() {
    let aside = "object = [{ mesh = 'quad', position = [0, 0, -30], material.color = [1, 1, 1, 0.5] }]";
    on_each_driver(|renderer| {
        for keys in [
            "",
            "color_space = 'gamma'",
            "samples = 4",
            "background = [0, 0, 0, 0]",
            aside,
            &format!("transparency = 'sorted'\n{aside}"),
        ] {
            assert!(draw(renderer, &street(keys)).rgba() == photograph(), "{keys}");
        }
    });
}

#[test]
fn each_pixel_is_fogged_at_its_own_range() {
    let scene = street("fog = { mode = 'exp', density = 0.05, color = [0.7, 0.7, 0.8] }");
    on_each_driver(|renderer| {
        for scale in [1.0, 0.5] {
            let (picture, all) =
                with_layers(renderer, &scene.clone().with_backdrop(backdrop().with_depth_scale(scale)));
            for (data, bytes) in all.iter().zip(photograph().chunks(4)) {
                let [x, y] = data.pixel.map(f64::from);
                let depth = if y < 4.0 { 50.0 } else { f64::from(scale * depth_at(data.pixel)) };
                let range = depth * DVec3::new((x - 40.0) / 80.0, (y - 30.0) / 90.0, 1.0).length();
                let clear = DVec3::from([0, 1, 2].map(|channel| decode(f64::from(bytes[channel]) / 255.0)));
                assert_light(
                    &picture,
                    data.pixel,
                    DVec3::new(0.7, 0.7, 0.8).lerp(clear, (-0.05 * range).exp()),
                    0.005,
                    "fog",
                );
                assert!(data.clear.truncate().abs_diff_eq(clear.as_vec3(), 1e-3), "{data:?}");
                assert!(
                    f64::from(data.depth) == depth
                        && (f64::from(data.range) / range - 1.0).abs() < 1e-5
                        && data.id == 0,
                    "{data:?}"
                );
            }
        }
    });
}

#[test]
fn it_hides_what_lies_behind_it_and_shows_through_glass() {
    let wall = |material| {
        format!(
            "object = [{{ mesh = 'quad', position = [0, 0, -8.06], scale = 40, material = {{ {material} }} }}]"
        )
    };
    on_each_driver(|renderer| {
        let plain = draw(renderer, &street(""));
        let picture = draw(renderer, &street(&wall("shading = 'unlit', color = [0, 1, 0]")));
        assert_eq!(
            (picture.pixel(48, 40), picture.pixel(49, 40)),
            (plain.pixel(48, 40), Some([0, 255, 0, 255]))
        );
        let glass = draw(
            renderer,
            &street(&wall(
                "shading = 'pbr', transmission = 1, thickness = 0.001, ior = 1, color = [1, 0.5, 0]",
            )),
        );
        assert_light(
            &glass,
            [70, 40],
            light_at(&plain, [70, 40]) * DVec3::new(1.0, 0.5, 0.0),
            0.05,
            "through glass",
        );
        assert_eq!(glass.pixel(20, 40), plain.pixel(20, 40));
    });
}

#[test]
fn an_earlier_render_takes_lit_and_shaped_fog_as_its_scene_does() {
    let room = "camera = { position = [0, 1, 5], far = 30 }
        light = [{ kind = 'point', position = [1, 1, 0], intensity = 3, shadows = true }]";
    let things = "object = [
        { mesh = 'cube', position = [0, -1, 0], scale = [30, 0.1, 30], material = { shading = 'unlit', color = [0.3, 0.4, 0.2] } },
        { mesh = 'cube', position = [0, 0, -6], scale = [30, 30, 0.1], material = { shading = 'unlit', color = [0.5, 0.2, 0.2] } },
    ]";
    let fogs = [
        "fog = { mode = 'height', density = 0.2, falloff = 1, scatter = 0.2 }",
        "fog_volume = [{ position = [0, -1, 0], scale = 4, density = 0.5, softness = 1, noise = {} }]",
    ];
    on_each_driver(|renderer| {
        let (clear, layers) =
            renderer.render_layers(&scene(&format!("{room}\n{things}")), SIZE, 0.0, &[Layer::Depth]).unwrap();
        let backdrop = Backdrop::new(SIZE, clear.rgba(), layers[0].floats().unwrap()).unwrap();
        for fog in fogs {
            let expected = draw(renderer, &scene(&format!("{room}\n{fog}\n{things}")));
            let (picture, all) =
                with_layers(renderer, &scene(&format!("{room}\n{fog}")).with_backdrop(backdrop.clone()));
            assert!(
                share_unlike(&picture, &expected, 3) < 0.01 && share_unlike(&picture, &clear, 10) > 0.1,
                "{fog}"
            );
            assert!(
                all[70 * 96 + 30].normal.abs_diff_eq(Vec3::Y, 0.01)
                    && all[96 + 30].normal.abs_diff_eq(Vec3::Z, 0.01)
            );
        }
    });
}

#[test]
fn at_another_size_its_intrinsics_follow_it() {
    let scene = street("");
    assert_eq!(
        scene.calibration([192, 144], 0.0).unwrap().k,
        [[160.0, 0.0, 80.5], [0.0, 180.0, 60.5], [0.0, 0.0, 1.0]]
    );
    on_each_driver(|renderer| {
        let (_, layers) = renderer.render_layers(&scene, [192, 144], 0.0, &[Layer::Depth]).unwrap();
        assert_eq!(layers[0].floats().unwrap()[100 * 192 + 80..][..4], [7.0, 7.0, 7.125, 7.125]);
        assert!(
            warnings_during(|| drop(renderer.render(&scene, [64, 64], 0.0)))
                .contains("the backdrop is stretched")
        );
        let in_millimetres =
            stage().with_camera(Camera::default()).with_backdrop(backdrop().with_depth_scale(1000.0));
        assert!(
            warnings_during(|| drop(draw(renderer, &in_millimetres))).contains("set `backdrop.depth_scale`")
        );
    });
}

/// A grey wall at the depth 4, which `change` may alter at each pixel.
fn grey_wall(change: impl Fn([u32; 2]) -> Option<f32>) -> Backdrop {
    let depths =
        (0..SIZE[0] * SIZE[1]).map(|index| change([index % SIZE[0], index / SIZE[0]]).unwrap_or(4.0));
    Backdrop::new(SIZE, grey(0.2).repeat((SIZE[0] * SIZE[1]) as usize), Vec::from_iter(depths)).unwrap()
}

#[test]
fn holes_are_filled_or_else_named_in_a_warning() {
    let holed = grey_wall(|[x, y]| ((20..30).contains(&x) && (20..30).contains(&y)).then_some(f32::NAN));
    let foggy = street("fog = { mode = 'exp', density = 0.1, color = [1, 1, 1] }");
    on_each_driver(|renderer| {
        let whole = draw(renderer, &foggy.clone().with_backdrop(grey_wall(|_| None)));
        assert_alike(
            &draw(renderer, &foggy.clone().with_backdrop(holed.clone().with_fill(true))),
            &whole,
            0,
            "filled",
        );
        let warnings = warnings_during(|| drop(draw(renderer, &foggy.clone().with_backdrop(holed.clone()))));
        assert!(warnings.contains("1.4% of `backdrop.depth` are holes"), "{warnings}");
    });
}

#[test]
fn a_lamp_adds_its_light_to_a_lit_photograph_but_for_the_shadows_that_it_casts() {
    // A post at half the wall's depth covers the columns 36 to 44, which are x = -0.1 to 0.1.
    let photograph = grey_wall(|[x, _]| (36..=44).contains(&x).then_some(2.0)).with_lit(true);
    let scene = street("light = [{ kind = 'point', position = [-1, 0, 0], intensity = 20, shadows = true }]")
        .with_backdrop(photograph);
    on_each_driver(|renderer| {
        let picture = draw(renderer, &scene);
        for column in [5, 20, 80, 90] {
            let to_lamp = DVec3::new(-1.0 - 4.0 * (f64::from(column) - 40.0) / 80.0, 0.0, 4.0);
            let added = 20.0 * to_lamp.normalize().z / to_lamp.length_squared();
            assert_light(&picture, [column, 30], DVec3::splat(0.2 * (1.0 + added)), 0.02, "the lamp's light");
        }
        // The post's shadow falls on x = 1.
        assert_light(&picture, [60, 30], DVec3::splat(0.2), 0.02, "the post's shadow");
    });
}

#[test]
fn its_own_pixels_can_pass_the_tone_map_while_a_beam_rolls_off() {
    let with_glow = |level: f32| {
        let keys = format!(
            "tone_map = 'neutral'
            exposure = 1.5
            object = [{{ mesh = 'quad', position = [0, 0, -1], scale = 0.2, material = {{ shading = 'unlit', blend = 'additive', color = [{level}, {level}, {level}] }} }}]"
        );
        street(&keys)
    };
    on_each_driver(|renderer| {
        let picture = draw(renderer, &with_glow(1.0).with_backdrop(backdrop().with_tone_mapped(false)));
        assert!(picture.rgba()[..20 * 96 * 4] == photograph()[..20 * 96 * 4]);
        let cores = [0.5, 1.0, 3.0].map(|level| {
            let scene = with_glow(level).with_backdrop(grey_wall(|_| None).with_tone_mapped(false));
            draw(renderer, &scene).pixel(40, 30).unwrap()[0]
        });
        assert!(cores[0] < cores[1] && cores[1] < cores[2] && cores[2] < 255, "{cores:?}");
    });
}
