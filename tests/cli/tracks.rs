//! Tracks in scene files: their mistakes, and the length of a sequence.

use fogbank::Scene;

use crate::sandbox::Sandbox;

const STAGE: &str = "fog.mode = 'exp'\nlight = [{}, {}]\nobject = [{ mesh = 'cube' }]\nemitter = [{}]\n";

#[test]
fn a_mistake_in_a_track_is_an_error_with_its_line_and_needs_no_driver() {
    let sandbox = Sandbox::without_driver();
    for (key, times, values, line, cause) in [
        ("fog.densty", "[0]", "[1]", 6, "did you mean `density`?"),
        ("camra.fov", "[0]", "[1]", 6, "did you mean `camera`?"),
        ("object.0.postion", "[0]", "[[1, 2, 3]]", 6, "did you mean `position`?"),
        ("light.2.intensity", "[0]", "[1]", 6, "no entry `2`"),
        ("light.intensity", "[0]", "[1]", 6, "say which"),
        ("material.gold.color", "[0]", "['#ffffff']", 6, "no material `gold`"),
        ("ground.opacity", "[0]", "[1]", 6, "add the table [ground]"),
        ("fog.mode", "[0]", "[1]", 6, "can move only a number"),
        ("", "[0]", "[1]", 6, "no path of a key"),
        ("fog.density", "[]", "[]", 7, "one time or more"),
        ("fog.density", "[1, 1]", "[1, 2]", 7, "must rise"),
        ("fog.density", "[0, inf]", "[1, 2]", 7, "finite"),
        ("fog.density", "[0, 1]", "[1]", 8, "has 1, but `times` has 2"),
        ("fog.density", "[0, 1]", "[1,\n-1]", 9, "must be 0 or more, not -1"),
        ("fog.density", "[0]", "[nan]", 8, "finite"),
        ("fog.density", "[0]", "[true]", 8, "a number"),
        ("camera.position", "[0]", "[[1, 2]]", 8, "a list of 3"),
        ("object.0.material.roughness", "[0]", "[2]", 8, "from 0 to 1"),
        ("emitter.0.size", "[0, 1]", "[[1, 2], [1, 2, 3]]", 8, "must have 2 numbers"),
        ("light.0.direction", "[0, 1]", "[[1, 0, 0], [-1, 0, 0]]", 8, "at 0.500 s"),
    ] {
        sandbox.write(
            "a.toml",
            format!("{STAGE}[[track]]\nkey = '{key}'\ntimes = {times}\nvalues = {values}\n"),
        );
        sandbox
            .run("render a.toml -o f-%d.png --frames 0..9")
            .ends_with(2, &[&format!("a.toml:{line}:"), cause]);
    }
    assert_eq!(sandbox.files(), ["a.toml"]);

    let twice = "track = [{ key = 'fog.color', times = [0], values = ['#000000'] }, { key = 'Fog.Color[1]', times = [0], values = [1] }]";
    let error = Scene::from_toml(&format!("{STAGE}{twice}"), "").unwrap_err().to_string();
    assert!(error.contains("`track[1].key` moves the same numbers as `track[0]`"), "{error}");
}

#[test]
fn a_sequence_lasts_as_long_as_the_tracks_unless_frames_are_given() {
    let sandbox = Sandbox::new();
    let shot =
        |end| format!("{STAGE}track = [{{ key = 'fog.density', times = [0, {end}], values = [0, 1] }}]");
    sandbox.write("long.toml", shot(1.5));
    sandbox.write("short.toml", shot(0.5));
    sandbox.draw("render long.toml short.toml -o {name}-%d.png --fps 2 --size 16x16").succeeds();
    sandbox.draw("render long.toml -o part-%d.png --fps 2 --size 16x16 --frames 2..3").succeeds();
    let pictures = Vec::from_iter(sandbox.files().into_iter().filter(|name| name.ends_with("png")));
    assert_eq!(pictures, ["long-0.png", "long-1.png", "long-2.png", "part-2.png", "short-0.png"]);
    assert!(
        sandbox.read("part-2.png") == sandbox.read("long-2.png")
            && sandbox.read("long-1.png") != sandbox.read("long-2.png")
    );

    sandbox.draw("render long.toml -o a.gif --fps 4 --size 16x16 --set track.0.times.1=2").succeeds();
    let gif = sandbox.read("a.gif");
    let delays =
        gif::DecodeOptions::new().read_info(&gif[..]).unwrap().into_iter().map(|frame| frame.unwrap().delay);
    assert_eq!(delays.sum::<u16>(), 200);
}

#[test]
fn a_key_that_a_track_brings_into_effect_gets_no_warning() {
    let sandbox = Sandbox::without_driver();
    let track = "track = [{ key = 'fog.scatter', times = [0, 1], values = [0, 1] }]";
    sandbox.write("a.toml", format!("fog.anisotropy = 0.5\n{STAGE}{track}"));
    sandbox.run("info a.toml").succeeds();
}
