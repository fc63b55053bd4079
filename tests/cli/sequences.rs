//! `render --frames`.

use crate::common::devices;
use crate::sandbox::Sandbox;

#[test]
fn a_frame_is_the_same_bytes_in_any_range() {
    for device in devices() {
        let sandbox = Sandbox::new();
        sandbox.write("a.toml", crate::EVERY_KEY.replace("weighted", "exact"));
        let render = |arguments| {
            sandbox.run(&format!("render a.toml --size 64x36 --validate --device {device} {arguments}"))
        };
        render("-o all-%02d.png --frames 0..6 --fps 4").ends_with(0, &["6/6"]);
        render("-o late-%d.png --frames 4..6 --fps 4").succeeds();
        render("-o still.png --time 1.25").succeeds();

        let all = (0..6).map(|frame| format!("all-0{frame}.png"));
        let expected = ["a.toml".to_owned()]
            .into_iter()
            .chain(all)
            .chain(["late-4.png", "late-5.png", "still.png"].map(Into::into));
        assert_eq!(sandbox.files(), expected.collect::<Vec<_>>());
        for (a, b) in
            [("all-04.png", "late-4.png"), ("all-05.png", "late-5.png"), ("all-05.png", "still.png")]
        {
            assert!(sandbox.read(a) == sandbox.read(b), "{a} and {b} differ on {device}");
        }
        assert!(sandbox.read("all-04.png") != sandbox.read("all-05.png"));
    }
}

#[test]
fn the_default_rate_is_sixty() {
    let sandbox = Sandbox::new();
    sandbox.draw("render fog-cubes --size 64x36 -o %d.png --frames 90..91").succeeds();
    sandbox.draw("render fog-cubes --size 64x36 -o still.png --time 1.5").succeeds();
    assert!(sandbox.read("90.png") == sandbox.read("still.png"));
}

#[test]
fn a_frame_that_cannot_be_written_stops_the_rest() {
    let sandbox = Sandbox::new();
    sandbox.write("2.png/in-the-way", "");
    sandbox
        .draw("render fog-cubes --size 16x16 -o %d.png --frames 0..4000000000")
        .ends_with(1, &["cannot write 2.png"]);
    assert_eq!(sandbox.picture("1.png").dimensions(), (16, 16));
    assert_eq!(sandbox.files(), ["0.png", "1.png", "2.png"]);
}
