//! `--shadow` and `--quality`.

use image::RgbaImage;

use crate::sandbox::Sandbox;

/// A white pyramid with a square base.
const PYRAMID: &str =
    "v -1 0 -1\nv 1 0 -1\nv 1 0 1\nv -1 0 1\nv 0 2 0\nf 1 5 2\nf 2 5 3\nf 3 5 4\nf 4 5 1\nf 1 2 3 4\n";

fn rim(picture: &RgbaImage) -> impl Iterator<Item = [u8; 4]> {
    let is_on_rim = |x, y| x == 0 || y == 0 || x + 1 == picture.width() || y + 1 == picture.height();
    picture.enumerate_pixels().filter(move |(x, y, _)| is_on_rim(*x, *y)).map(|(_, _, pixel)| pixel.0)
}

#[test]
fn a_shadow_ends_inside_the_frame_and_looks_the_same_over_any_background() {
    let sandbox = Sandbox::new();
    sandbox.write("a.obj", PYRAMID);
    let draw = |background: &str| {
        sandbox
            .draw(&format!("render a.obj -o a.png --size 96x80 --shadow --set background={background}"))
            .succeeds();
        sandbox.picture("a.png")
    };
    let (clear, white, blue) = (draw("[0,0,0,0]"), draw("[1,1,1]"), draw("#3060c0"));
    assert!(rim(&clear).all(|pixel| pixel[3] == 0));
    assert!(
        rim(&white).all(|pixel| pixel == [255; 4]) && rim(&blue).all(|pixel| pixel == [48, 96, 192, 255])
    );

    let is_shadow = |pixel: &image::Rgba<u8>| pixel.0[..3] == [0; 3] && pixel[3] > 10;
    assert!(clear.pixels().filter(|pixel| is_shadow(pixel)).count() > 200);
    for (clear, white) in clear.pixels().zip(white.pixels()) {
        assert!(white[1] > 60, "a black pixel");
        let over_white = 255.0 * (1.055 * (1.0 - f64::from(clear[3]) / 255.0).powf(1.0 / 2.4) - 0.055);
        assert!(
            !is_shadow(clear) || (f64::from(white[1]) - over_white).abs() <= 2.0,
            "{clear:?} and {white:?}"
        );
    }
}

#[test]
fn on_a_turntable_the_light_stays_with_the_camera() {
    let sandbox = Sandbox::new();
    sandbox.write("a.obj", PYRAMID);
    sandbox.draw("render a.obj -o %d.png --turntable --frames 0..4 --size 48x48 --shadow").succeeds();
    for name in ["1.png", "2.png", "3.png"] {
        let (first, turned) = (sandbox.picture("0.png"), sandbox.picture(name));
        let total: u32 = first.iter().zip(turned.iter()).map(|(a, b)| u32::from(a.abs_diff(*b))).sum();
        assert!(total < 48 * 48 * 4 / 2, "{name}: {total}");
    }
}

#[test]
fn quality_is_the_key_of_that_name_and_overrides_that_of_a_shadow() {
    let sandbox = Sandbox::new();
    sandbox.write("a.obj", PYRAMID);
    let draw = |options: &str| {
        sandbox.draw(&format!("render a.obj -o a.png --size 32x32 --shadow {options}")).succeeds();
        sandbox.read("a.png")
    };
    assert!(draw("--quality 2") == draw("--set quality=2") && draw("--quality 2") != draw(""));
    sandbox.run("render a.obj -o a.png --quality 0").ends_with(2, &["1..=256"]);
}
