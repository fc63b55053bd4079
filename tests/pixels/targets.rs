//! Scenes drawn to textures.

use fogbank::{Camera, Scene};

use crate::harness::*;

/// A screen that fills the view, and behind the camera the crossing shapes that it shows.
fn studio(size: [u32; 2], samples: u32) -> Scene {
    scene(&format!(
        "camera = {{}}
        light = [{{ direction = [-1, -2, -3], intensity = 0.7 }}]
        fog = {{ mode = 'exp', density = 0.05, color = [0.5, 0.4, 0.3] }}
        material.screen = {{ shading = 'unlit', texture = 'target:feed', fog = 'off' }}
        material.glass = {{ color = [0.2, 0.4, 1, 0.5] }}
        object = [
            {{ mesh = 'quad', material = 'screen', scale = 4 }},
            {{ mesh = 'cube', position = [-0.3, 0, 20], rotation = [20, 30, 0], spin = [0, 40, 0] }},
            {{ mesh = 'cube', position = [0.3, 0.4, 20], material = {{ color = [1, 0.2, 0.1] }} }},
            {{ mesh = 'quad', position = [0.3, -0.3, 20.3], rotation = [0, 40, 0], material = 'glass' }},
        ]
        [target.feed]
        size = {size:?}
        samples = {samples}
        background = [0.05, 0.2, 0.1]
        camera = {{ position = [0.4, 0.5, 23], target = [0, 0, 20] }}"
    ))
}

#[test]
fn a_target_has_its_own_size_and_depth_inside_any_frame() {
    let sizes = [([200, 200], [400, 225]), ([31, 17], SIZE), ([70, 70], [5, 80])];
    let case =
        |(target, size)| Case { name: format!("{target:?}"), scene: studio(target, 1), size, time: 0.6 };
    check(Tolerance::CLOSE, sizes.map(case));
}

#[test]
fn a_target_shows_the_same_in_a_full_hd_frame() {
    // One texel to a pixel, in the middle of either frame.
    let framed = |height: u32| {
        studio([200, 200], 1).with_camera(Camera::default().with_orthographic(height as f32 / 50.0))
    };
    on_each_driver(|renderer| {
        let alone = renderer.render(&framed(200), [200, 200], 0.0).unwrap();
        let large = renderer.render(&framed(1080), [1920, 1080], 0.0).unwrap();
        assert_ne!(alone.pixel(100, 100), alone.pixel(0, 0));
        for (x, y) in (0..200 * 200).map(|at| (at % 200, at / 200)) {
            let (small, large) = (alone.pixel(x, y).unwrap(), large.pixel(860 + x, 440 + y).unwrap());
            assert!((0..4).all(|at| small[at].abs_diff(large[at]) <= 1), "({x}, {y}): {small:?}, {large:?}");
        }
    });
}

#[test]
fn a_target_has_its_own_samples_in_each_mode_and_colour_space() {
    let cases = [(4, 1), (1, 4)].into_iter().flat_map(|(inner, outer)| {
        in_each_mode(&studio([64, 64], inner).with_samples(outer)).into_iter().enumerate().map(
            move |(at, scene)| {
                let name = format!("{inner} samples in {outer}, {:?}", scene.transparency);
                Case::new(name, scene.with_color_space(SPACES[at / 3]))
            },
        )
    });
    check(Tolerance::CLOSE, cases);
}

#[test]
fn a_target_takes_the_scenes_camera_and_leaves_out_what_shows_it() {
    let scene = scene(
        "camera = {}
        background = [0.1, 0.2, 0.4]
        target.mirror = { size = [40, 30] }
        object = [
            { mesh = 'quad', scale = [3, 2.5, 1], material = { shading = 'unlit',
              texture = 'target:mirror' } },
            { mesh = 'quad', position = [1.3, 1, -1], scale = 2, material = { shading = 'unlit' } },
        ]",
    );
    check(Tolerance::CLOSE, [Case::new("mirror", scene)]);
}

/// Two screens far apart. The scene's camera sees the one that shows `a`, whose camera sees the
/// one that shows `b`.
fn relay(b_looks_at_x: f32) -> Scene {
    scene(&format!(
        "camera = {{}}
        object = [
            {{ mesh = 'quad', scale = 4, material = {{ shading = 'unlit', texture = 'target:a' }} }},
            {{ mesh = 'quad', scale = 3, position = [50, 0, 0], material = 'b' }},
            {{ mesh = 'quad', position = [100.5, 0.5, 0], spin = [0, 0, 20],
               material = {{ shading = 'unlit' }} }},
        ]
        material.b = {{ shading = 'unlit', texture = 'target:b' }}
        [target.a]
        size = [60, 60]
        background = [1, 0, 0]
        camera = {{ position = [50, 0, 5], target = [50, 0, 0] }}
        [target.b]
        size = [36, 36]
        background = [0, 0, 1]
        camera = {{ position = [{b_looks_at_x}, 0, 9], target = [{b_looks_at_x}, 0, 0] }}"
    ))
}

#[test]
fn a_target_shows_this_frame_of_another_whichever_comes_first() {
    let mut reversed = relay(100.0);
    reversed.targets.reverse();
    let cases = [("a first", relay(100.0), 1.0), ("b first", reversed, 2.5)];
    check(Tolerance::CLOSE, cases.map(|(name, scene, time)| Case { time, ..Case::new(name, scene) }));
}

#[test]
fn targets_that_show_each_other_give_one_steady_picture() {
    let scene = relay(0.0);
    on_each_driver(|renderer| {
        let first = draw(renderer, &scene);
        assert_pixel(&first, [16, 36], [255, 0, 0, 255], 0, "the background of a");
        assert_pixel(&first, [26, 36], [0, 0, 255, 255], 0, "the background of b, within a");
        for _ in 0..3 {
            assert_alike(&draw(renderer, &scene), &first, 0, "a later frame");
        }
    });
}

#[test]
fn a_fine_pattern_in_a_target_averages_when_it_is_shown_small() {
    // Every fourth column of texels is white. Four or sixteen columns fall in each pixel.
    let scene = scene(
        "camera = { orthographic = 4 }
        material.white = { shading = 'unlit' }
        object = [
            { mesh = 'quad', scale = 4, material = { shading = 'unlit', texture = 'target:bars' } },
            { mesh = 'quad', material = 'white', position = [201.5, 0, 0], scale = [1, 70, 1],
              grid = { count = [16, 1, 1], step = [4, 0, 0] } },
        ]
        [target.bars]
        size = [64, 64]
        background = [0, 0, 0]
        camera = { position = [200, 0, 5], target = [200, 0, 0], orthographic = 64 }",
    );
    on_each_driver(|renderer| {
        for side in [16, 4] {
            let image = renderer.render(&scene, [side; 2], 0.0).unwrap();
            assert_even(&image, grey(0.25), 1, &format!("{side} pixels a side"));
        }
    });
}
