//! Textures with holes, magnified and minified.

use fogbank::{Blend, Camera, Scene, Texture};

use crate::harness::*;
use crate::reference;

/// One unit to a picture's height, so that a unit quad fills a square picture.
fn flat_on(background: [f32; 3]) -> Scene {
    stage().with_camera(Camera::default().with_orthographic(1.0)).with_background(background)
}

/// `color` where `is_solid`, and transparent black elsewhere.
fn stencil(side: u32, color: u8, mut is_solid: impl FnMut(u32, u32) -> bool) -> Texture {
    reference::texture([side; 2], |x, y| if is_solid(x, y) { [color, color, color, 255] } else { [0; 4] })
}

#[test]
fn a_white_disc_on_transparent_black_has_no_dark_outline() {
    let disc = |side: u32| {
        let from_middle = move |place: u32| (place as f32 + 0.5) / side as f32 - 0.5;
        stencil(side, 255, |x, y| from_middle(x).hypot(from_middle(y)) < 0.3)
    };
    let [blended, cut_out] =
        [unlit([1.0; 3]).with_blend(Blend::Alpha), unlit([1.0; 3]).with_alpha_cutoff(0.3)];
    let mut discs = flat_on([1.0; 3]);
    for (y, material) in [(0.25, blended), (-0.25, cut_out)] {
        for (x, side, width) in [(-0.4, 8, 0.5), (0.1, 500, 0.45), (0.5, 256, 0.06)] {
            let sprite = quad([x, y, 0.0], [width; 2]).with_rotation([0.0, 0.0, 10.0]);
            add(&mut discs, sprite, material.clone().with_texture(disc(side)));
        }
    }
    on_each_driver(|renderer| {
        let on_black = draw(renderer, &discs.clone().with_background([0.0; 3]));
        for at in [[19, 18], [55, 18], [84, 18], [19, 54], [55, 54], [84, 54]] {
            assert!(on_black.pixel(at[0], at[1]).unwrap()[0] > 200, "there is no disc at {at:?}");
        }
        for (space, samples) in SPACES.into_iter().zip([1, 4]) {
            for scene in in_each_mode(&discs.clone().with_color_space(space).with_samples(samples)) {
                assert_even(
                    &draw(renderer, &scene),
                    [255; 4],
                    0,
                    &format!("{space:?} {:?}", scene.transparency),
                );
            }
        }
    });
}

#[test]
fn leaves_keep_their_coverage_at_and_between_mip_levels() {
    const SIDE: u32 = 256;
    let mut random = fastrand::Rng::with_seed(5);
    let textures = [
        ("specks", stencil(SIDE, 255, |_, _| random.f32() < 0.2)),
        ("wires", stencil(SIDE, 255, |x, y| x % 8 == 0 || y % 8 == 0)),
        ("leaves", stencil(SIDE, 255, |x, y| ((x + y / 3) % 11).pow(2) + (y % 7).pow(2) < 20)),
        ("pinholes", stencil(SIDE, 255, |x, y| x % 2 + y % 2 > 0)),
    ];
    on_each_driver(|renderer| {
        for (name, texture) in &textures {
            for cutoff in [0.3, 0.5, 0.8] {
                let mut scene = flat_on([0.0; 3]);
                let leaves = unlit([1.0; 3]).with_texture(texture.clone()).with_alpha_cutoff(cutoff);
                add(&mut scene, quad([0.0; 3], [1.0; 2]), leaves);
                // A picture of a level's own size shows just that level. The others lie between two.
                let coverages = [SIDE, 128, 89, 64, 45, 38, 32, 23, 16].map(|side| {
                    let image = renderer.render(&scene, [side; 2], 0.0).unwrap();
                    let covered = pixels(&image).iter().filter(|pixel| pixel[0] > 127);
                    covered.count() as f64 / pixels(&image).len() as f64
                });
                let what = format!("{name} cut at {cutoff} cover {coverages:?}");
                assert!((0.15..0.8).contains(&coverages[0]), "{what}");
                assert!(coverages.iter().all(|coverage| (coverage - coverages[0]).abs() <= 0.05), "{what}");
            }
        }
    });
}
