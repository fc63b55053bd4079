//! From the target to the picture's bytes: encoding, tone mapping, dither and alpha.

use fogbank::{Blend, Camera, Color, ColorSpace, Equation, Scene, ToneMap, Transparency};

use crate::harness::*;
use crate::reference;

#[test]
fn every_byte_of_a_colour_or_a_texture_comes_out_as_it_went_in() {
    let bytes = |level: u32| [level as u8, 255 - level as u8, (level * 7) as u8, 255];
    let mut scene = stage().with_camera(Camera::default().with_orthographic(2.0));
    let ramp = reference::texture([256, 1], |x, _| bytes(x));
    add(&mut scene, quad([0.0, 0.5, 0.0], [256.0, 1.0]), unlit([1.0; 3]).with_texture(ramp));
    for level in 0..256 {
        add(&mut scene, quad([level as f32 - 127.5, -0.5, 0.0], [1.0; 2]), unlit(Color::srgb(bytes(level))));
    }
    on_each_driver(|renderer| {
        for space in SPACES {
            let image = renderer.render(&scene.clone().with_color_space(space), [256, 2], 0.0).unwrap();
            for level in 0..256 {
                // Drivers may decode sRGB texels a little roughly.
                assert_pixel(&image, [level, 0], bytes(level), 1, &format!("texel {level} in {space:?}"));
                assert_pixel(&image, [level, 1], bytes(level), 0, &format!("colour {level} in {space:?}"));
            }
        }
    });
}

/// Rows of six hues, from nearly black to far brighter than white, half behind a pane.
fn exposures() -> Scene {
    let mut scene = stage().with_background([1.5, 0.9, 0.3]);
    let hues =
        [[1.0; 3], [1.0, 0.0, 0.0], [0.1, 1.0, 0.3], [0.5, 0.6, 1.0], [1.0, 0.8, 0.05], [0.9, 0.3, 1.0]];
    for (row, hue) in hues.into_iter().enumerate() {
        for column in 0..12 {
            let position = [column as f32 * 0.43 - 2.4, row as f32 * 0.6 - 1.5, 0.0];
            let color = hue.map(|channel| channel * 2.0_f32.powi(column - 7));
            add(&mut scene, quad(position, [0.4, 0.5]), unlit(color));
        }
    }
    add(&mut scene, quad([0.0, -2.0, 1.0], [9.0, 4.0]), unlit([0.0, 0.1, 0.0, 0.8]));
    scene
}

#[test]
fn light_is_clamped_or_tone_mapped_only_at_the_end() {
    let cases = [ToneMap::None, ToneMap::Neutral].into_iter().flat_map(|tone_map| {
        let scene = exposures().with_tone_map(tone_map);
        let mut opaque = scene.clone();
        opaque.objects.pop();
        let modes = in_each_mode(&scene).map(|scene| (format!("{:?}", scene.transparency), scene));
        let others = [
            ("opaque".into(), opaque.clone()),
            ("opaque with MSAA".into(), opaque.with_samples(4)),
            ("MSAA".into(), scene.clone().with_samples(4)),
            ("gamma".into(), scene.with_color_space(ColorSpace::Gamma)),
        ];
        modes
            .into_iter()
            .chain(others)
            .map(move |(name, scene)| Case::new(format!("{tone_map:?} {name}"), scene))
    });
    check(Tolerance::CLOSE, cases);
}

#[test]
fn a_tone_map_gives_the_same_bytes_with_an_output_pass_and_without() {
    on_each_driver(|renderer| {
        for tone_map in [ToneMap::Neutral, ToneMap::Aces] {
            for color in [[1.5, 0.9, 0.3], [0.02, 0.2, 0.06]] {
                let mut scene = stage().with_background(color).with_tone_map(tone_map).with_exposure(1.7);
                add(&mut scene, quad([0.0; 3], [1.0, 1.0]), unlit(color));
                let expected = pixels(&draw(renderer, &scene.clone().with_samples(4)))[0];
                assert_even(&draw(renderer, &scene), expected, 1, &format!("{tone_map:?} {color:?}"));
            }
        }
    });
}

#[test]
fn only_linear_space_remembers_light_below_black() {
    let mut scene = stage().with_background([0.2; 3]);
    add(&mut scene, wall(0.0), unlit([0.6; 3]).with_blend(Blend::Subtract));
    add(&mut scene, wall(1.0), unlit([0.6; 3]).with_blend(Blend::Additive));
    on_each_driver(|renderer| {
        for mode in [Transparency::Exact, Transparency::Sorted] {
            let scene = scene.clone().with_transparency(mode);
            assert_even(&draw(renderer, &scene), grey(0.2), 1, "linear");
            let gamma = scene.with_color_space(ColorSpace::Gamma);
            assert_even(&draw(renderer, &gamma), [153, 153, 153, 255], 1, "gamma");
        }
    });
}

#[test]
fn an_opaque_background_gives_an_opaque_picture_whatever_blending_left() {
    let mut scene = stage();
    add(&mut scene, wall(0.0), unlit([1.0, 1.0, 1.0, 0.25]).with_blend(Equation::default()));
    on_each_driver(|renderer| {
        for scene in in_each_mode(&scene) {
            for space in SPACES {
                assert_even(&draw(renderer, &scene.clone().with_color_space(space)), [255; 4], 0, "replaced");
            }
        }
    });
}

/// A solid square, a pane and a glow, none of them overlapping.
pub fn stickers() -> Scene {
    let mut scene = stage();
    let at = |x| quad([x, 0.0, 0.0], [1.2, 3.0]).with_rotation([0.0, 0.0, 10.0]);
    add(&mut scene, at(-1.6), unlit([0.9, 0.7, 0.2]));
    add(&mut scene, at(0.0), unlit([0.2, 0.9, 0.6, 0.3]));
    add(&mut scene, at(1.6), unlit([0.6, 0.2, 0.1, 0.8]).with_blend(Blend::Additive));
    scene
}

#[test]
fn a_see_through_background_gives_straight_alpha_that_carries_added_light() {
    let looks = [(ColorSpace::Linear, 0.0, 4), (ColorSpace::Linear, 0.4, 1), (ColorSpace::Gamma, 0.4, 4)];
    let cases = looks.into_iter().flat_map(|(space, alpha, samples)| {
        let scene = stickers().with_background([0.1, 0.3, 0.9, alpha]).with_color_space(space);
        in_each_mode(&scene.with_samples(samples))
            .map(|scene| Case::new(format!("{space:?} on {alpha}, {:?}", scene.transparency), scene))
    });
    check(Tolerance::CLOSE, cases);
}

#[test]
fn smoothed_edges_on_nothing_keep_their_colour() {
    let mut scene = stage().with_background([0.0, 1.0, 0.0, 0.0]).with_samples(4);
    add(&mut scene, quad([0.0; 3], [2.0; 2]).with_rotation([0.0, 0.0, 20.0]), unlit([1.0, 0.0, 1.0]));
    on_each_driver(|renderer| {
        let image = draw(renderer, &scene);
        let fringe: Vec<_> = pixels(&image).iter().filter(|pixel| pixel[3] % 255 != 0).collect();
        assert!((51..200).contains(&fringe.len()), "{} pixels", fringe.len());
        assert!(fringe.iter().all(|pixel| pixel[..3] == [255, 0, 255]), "{fringe:?}");
    });
}

#[test]
fn dither_moves_no_pixel_by_more_than_a_step_and_leaves_black_and_white() {
    let mut extremes = stage();
    add(&mut extremes, quad([0.0; 3], [3.0; 2]), unlit([1.0; 3]));
    on_each_driver(|renderer| {
        for (name, scene, steps) in [("exposures", exposures(), 1), ("extremes", extremes.clone(), 0)] {
            let plain = draw(renderer, &scene);
            let dithered = draw(renderer, &scene.with_dither(true));
            assert_alike(&dithered, &plain, steps, name);
            assert!(steps == 0 || share_unlike(&dithered, &plain, 0) > 0.05, "dither must move some");
        }
    });
}
