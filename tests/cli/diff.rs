//! `fogbank diff`.

use image::{Rgba, RgbaImage};
use serde_json::{Value, json};

use crate::sandbox::Sandbox;

fn two_pictures() -> Sandbox {
    let (sandbox, mut picture) =
        (Sandbox::without_driver(), RgbaImage::from_pixel(5, 2, Rgba([100, 100, 100, 255])));
    picture.put_pixel(0, 0, Rgba([1, 2, 3, 0]));
    picture.save(sandbox.path("a.png")).unwrap();
    picture.put_pixel(0, 0, Rgba([200, 2, 3, 0]));
    picture.put_pixel(3, 1, Rgba([100, 84, 101, 255]));
    picture.put_pixel(1, 1, Rgba([100, 100, 100, 253]));
    picture.save(sandbox.path("b.png")).unwrap();
    sandbox
}

#[test]
fn it_gives_the_figures_a_heat_map_and_a_verdict() {
    let sandbox = two_pictures();
    let output = sandbox.command("diff a.png b.png --tolerance 2 -o heat.png --json").output().unwrap();
    assert_eq!((output.status.code(), output.stderr.len()), (Some(1), 0));
    let expected = json!({
        "size": [5, 2], "largest": 16, "worst_pixel": [3, 1], "mean": 1.8, "tolerance": 2, "pixels_beyond": 1, "share_beyond": 0.1
    });
    assert_eq!(serde_json::from_slice::<Value>(&output.stdout).unwrap(), expected);
    let heat = sandbox.picture("heat.png");
    assert_eq!([heat.get_pixel(3, 1).0, heat.get_pixel(1, 1).0], [[255, 40, 40, 255], [25, 25, 25, 255]]);
    assert!(sandbox.run("diff a.png b.png --tolerance 16").text().contains("16 of 255, at the pixel 3,1"));
    assert!(sandbox.run("diff a.png a.png").text().contains("0 of 10 pixels"));
}

#[test]
fn what_cannot_be_compared_is_bad_input() {
    let sandbox = two_pictures();
    sandbox.write_texture("small.png");
    sandbox.write("cut.png", &sandbox.read("a.png")[..50]);
    sandbox.run("diff a.png small.png").ends_with(2, &["a.png and small.png", "5x2", "2x2"]);
    sandbox.run("diff a.png cut.png").ends_with(2, &["cut.png"]);
    sandbox.run("diff none.png a.png").ends_with(2, &["none.png"]);
    sandbox.run("diff a.png b.png --tolerance 256").ends_with(2, &["--tolerance"]);
    sandbox.run("diff a.png b.png -o ./b.png").ends_with(2, &["one of the pictures"]);
}
