//! JPEG, WebP, GIF and video. A script stands in for ffmpeg, and hands back what it is given.

use std::os::unix::fs::PermissionsExt;

use crate::TENTACLE;
use crate::sandbox::{CUBE, Run, Sandbox, validated};

/// Each frame's delay and pixels.
fn frames_of(gif: &[u8]) -> Vec<(u16, Vec<u8>)> {
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let decoder = options.read_info(gif).unwrap();
    assert_eq!(decoder.repeat(), gif::Repeat::Infinite);
    decoder
        .into_iter()
        .map(|frame| frame.map(|frame| (frame.delay, frame.buffer.into_owned())).unwrap())
        .collect()
}

fn mean_error(a: &[u8], b: &[u8]) -> f64 {
    assert_eq!(a.len(), b.len());
    a.iter().zip(b).map(|(a, b)| f64::from(a.abs_diff(*b))).sum::<f64>() / a.len() as f64
}

/// With `script` as the only program on the PATH.
fn with_ffmpeg(sandbox: &Sandbox, script: &str, arguments: &str) -> Run {
    let program = sandbox.write("bin/ffmpeg", format!("#!/bin/sh\nPATH=/usr/bin:/bin\n{script}\n"));
    std::fs::set_permissions(program, std::fs::Permissions::from_mode(0o755)).unwrap();
    Run::new(
        arguments,
        sandbox.command(&validated(arguments)).env("PATH", sandbox.path("bin")).output().unwrap(),
    )
}

#[test]
fn stills_hold_the_picture_that_the_png_does() {
    let sandbox = Sandbox::new();
    for name in ["a.png", "a.webp", "a.JPG", "a.gif"] {
        sandbox.draw(&format!("render fog-sphere -o {name} --size 65x47")).succeeds();
    }
    let png = sandbox.picture("a.png");
    assert!(sandbox.read("a.webp").starts_with(b"RIFF") && sandbox.picture("a.webp") == png);
    assert!(
        sandbox.read("a.JPG").starts_with(&[0xff, 0xd8]) && mean_error(&sandbox.picture("a.JPG"), &png) < 2.0
    );
    assert!(
        matches!(&frames_of(&sandbox.read("a.gif"))[..], [(_, pixels)] if mean_error(pixels, &png) < 2.0)
    );
}

#[test]
fn a_see_through_background_stays_so_or_becomes_white_with_a_warning() {
    let sandbox = Sandbox::new();
    sandbox.write("a.toml", format!("background = [0, 0, 0, 0]\n{CUBE}"));
    sandbox.draw("render a.toml -o a.jpg --size 64x64").ends_with(0, &["JPEG has no alpha"]);
    assert!(sandbox.picture("a.jpg").get_pixel(0, 0).0.iter().all(|&byte| byte > 250));
    sandbox.draw("render a.toml -o a.gif --size 64x64").succeeds();
    let (_, pixels) = &frames_of(&sandbox.read("a.gif"))[0];
    assert_eq!([pixels[3], pixels[4 * (32 * 64 + 32) + 3]], [0, 255]);
}

#[test]
fn a_gif_has_the_frames_in_order_and_keeps_time() {
    let sandbox = Sandbox::new();
    sandbox.write("a.toml", format!("{CUBE}spin = [0, 400, 0]"));
    sandbox.draw("render a.toml -o a.gif --frames 3..6 --fps 30 --size 32x32").ends_with(0, &["frames: 3/3"]);
    sandbox.draw("render a.toml -o %d.png --frames 3..6 --fps 30 --size 32x32").succeeds();
    let frames = frames_of(&sandbox.read("a.gif"));
    assert_eq!(frames.iter().map(|(delay, _)| *delay).collect::<Vec<_>>(), [3, 4, 3]);
    for ((_, pixels), number) in frames.iter().zip(3..) {
        assert!(mean_error(pixels, &sandbox.picture(&format!("{number}.png"))) < 0.5, "frame {number}");
    }
    sandbox.run("render a.toml -o b.gif --frames 0..2 --fps 60").ends_with(2, &["at most 50"]);
    sandbox.run("render a.toml -o b.mp4").ends_with(2, &["needs frames"]);
}

#[test]
fn what_stands_still_in_the_scene_stands_still_in_a_gif() {
    let sandbox = Sandbox::new();
    let teapot =
        "[[object]]\nmesh = 'teapot'\nmaterial = { shading = 'pbr', texture = 'builtin:stained-glass' }";
    let still_and_spinning = format!("{teapot}\nposition = [0, -1, 0]\n{teapot}\nspin = [0, 400, 0]");
    for surroundings in ["environment.visible = true", "background = [0, 0, 0, 0]"] {
        let scene = "camera.position = [0, 0, 3]\nenvironment.map = 'builtin:sky'";
        sandbox.write("a.toml", format!("{scene}\n{surroundings}\n{still_and_spinning}"));
        for name in ["a.gif", "%d.png"] {
            sandbox.draw(&format!("render a.toml -o {name} --frames 0..3 --fps 10 --size 96x72")).succeeds();
        }
        let frames = frames_of(&sandbox.read("a.gif"));
        for [before, after] in [[0, 1], [1, 2], [2, 0]] {
            let pictures = [before, after].map(|number| sandbox.picture(&format!("{number}.png")).into_raw());
            let is_same = |[a, b]: [&Vec<u8>; 2], at: usize| a[4 * at..][..4] == b[4 * at..][..4];
            let still: Vec<_> = (0..96 * 72).filter(|&at| is_same(pictures.each_ref(), at)).collect();
            assert!((3000..96 * 72 - 100).contains(&still.len()), "{} pixels are still", still.len());
            let shimmering = still.iter().filter(|&&at| !is_same([&frames[before].1, &frames[after].1], at));
            assert_eq!(shimmering.count(), 0, "{surroundings}");
        }
    }
}

#[test]
fn a_plain_background_keeps_its_exact_colour_in_a_gif() {
    let sandbox = Sandbox::new();
    for name in ["a.gif", "a.png"] {
        sandbox.draw(&format!("render fog-sphere -o {name} --size 200x120")).succeeds();
    }
    let (picture, (_, pixels)) = (sandbox.picture("a.png"), &frames_of(&sandbox.read("a.gif"))[0]);
    assert!(picture.pixels().collect::<std::collections::HashSet<_>>().len() > 255);
    assert_eq!(pixels[..4 * 200 * 4], picture.get_pixel(0, 0).0.repeat(200 * 4));
}

#[test]
fn a_turntable_goes_once_around_and_its_animation_loops_with_it() {
    let sandbox = Sandbox::new();
    sandbox.write("a.toml", CUBE);
    sandbox.draw("render a.toml -o a.gif --turntable --size 8x8").succeeds();
    assert_eq!(
        frames_of(&sandbox.read("a.gif")).iter().map(|(delay, _)| *delay).collect::<Vec<_>>(),
        [4; 100]
    );

    // A turn of 5 seconds holds no whole number of loops of 2. Frame 5 would come after the last.
    sandbox.write("t.gltf", TENTACLE);
    for frames in ["0..5", "5..10"] {
        sandbox
            .draw(&format!("render t.gltf -o %d.png --turntable --frames {frames} --fps 1 --size 32x32"))
            .succeeds();
    }
    let error = |other: &str| mean_error(&sandbox.picture("0.png"), &sandbox.picture(other));
    assert!(error("5.png") < 0.05 && error("1.png") > 0.5, "{} {}", error("5.png"), error("1.png"));
    sandbox
        .draw("render t.gltf -o b.gif --turntable --frames 0..2 --size 8x8")
        .ends_with(0, &["give --frames 0..50"]);
}

#[test]
fn ffmpeg_gets_every_frame_and_its_result_is_the_file() {
    let sandbox = Sandbox::new();
    sandbox.write("a.toml", format!("{CUBE}spin = [0, 400, 0]"));
    let script = "echo \"$@\" >arguments; for output; do :; done; cat >\"$output\"";
    with_ffmpeg(&sandbox, script, "render a.toml -o a.webm --frames 0..2 --fps 24 --size 9x6").succeeds();
    sandbox.draw("render a.toml -o %d.png --frames 0..2 --fps 24 --size 9x6").succeeds();
    assert_eq!(
        sandbox.read("a.webm"),
        ["0.png", "1.png"].map(|name| sandbox.picture(name).into_raw()).concat()
    );
    let arguments = String::from_utf8(sandbox.read("arguments")).unwrap();
    let tags = ",setparams=colorspace=bt709:color_primaries=bt709:color_trc=iec61966-2-1 ";
    assert!(
        ["rgba -s 9x6 -framerate 24", "scale=10:6", tags, "-color_trc iec61966-2-1", "-f webm"]
            .iter()
            .all(|part| arguments.contains(part)),
        "{arguments}"
    );
}

#[test]
fn a_missing_or_failing_ffmpeg_is_named_and_harms_no_file() {
    let (sandbox, arguments) = (Sandbox::new(), "render fog-sphere -o a.mp4 --frames 0..3 --size 200x200");
    sandbox.write("a.mp4", "old");
    let without = sandbox.command(&validated(arguments)).env("PATH", sandbox.path("bin")).output().unwrap();
    Run::new(arguments, without).ends_with(1, &["need the program `ffmpeg`"]);
    for start in ["", "cat >/dev/null;"] {
        with_ffmpeg(&sandbox, &format!("{start} echo half; echo no encoder >&2; exit 1"), arguments)
            .ends_with(1, &["ffmpeg has failed: no encoder"]);
    }
    assert_eq!(sandbox.files(), ["a.mp4", "bin"]);
    assert_eq!(sandbox.read("a.mp4"), b"old");
}
