//! An error names the real cause, and what can be read only one way is no error.

use fogbank::{Scene, Source};

use crate::EVERY_KEY;
use crate::sandbox::{CUBE, Sandbox};
use crate::saving::{content, saved};

#[test]
fn an_override_is_told_what_is_wrong_with_it() {
    let sandbox = Sandbox::without_driver();
    let path = sandbox.write(
        "a.toml",
        format!("camera.near = 1\ncamera.position = [0, 0, 4]\nfog.mode = 'linear'\nlight = [{{ inner_angle = 20 }}]\n{CUBE}"),
    );
    for (set, ending) in [
        ("camera.fov=1e-9", "must be above 0.0001 and below 180 degrees, not 1e-9"),
        ("camera.near=1e-20", "must be at least 1e-12, not 1e-20"),
        ("camera.far=0.5", "must be less than `far`, but they are 1 and 0.5"),
        ("camera.far=1e300", "must be a finite number within ±1e12"),
        ("camera.target=[0,0,4]", "both are [0.0, 0.0, 4.0]: an eye cannot look at itself"),
        ("light.outer_angle=10", "from 0 to `outer_angle`, which is 10, not 20"),
        ("fog.anisotropy=1", "above -1 and below 1, not 1"),
        ("fog.scatter=1", "use \"exp\" or \"height\", or add a `fog_volume`"),
        ("fog_volume.softness=2", "must be from 0 to 1, not 2"),
        ("fog_volume.noise.amount=2", "`fog_volume[0].noise.amount` must be from 0 to 1, not 2"),
        ("fog_volume.noise=0.5", "write it like { amount = 0.5, scale = 2 }"),
        ("fog.noise.scale=0", "`fog.noise.scale` must be above 0, not 0"),
        ("fog.noise.speed=[1,0,0]", "did you mean `wind`?"),
        ("fog_volume.density_map=cloud", "did you mean \"builtin:cloud\"?"),
        ("light.radius=-1", "must be 0 or more, not -1"),
        ("fov=60", "did you mean `camera.fov`?"),
        ("density=1", "did you mean `fog.density` or `fog_volume.density`?"),
        ("camera.spin=[0,9,0]", "`object.spin` or `emitter.spin`?"),
        ("target=[0,1,0]", "did you mean `camera.target`?"),
        ("fog=exp2", "did you mean `fog.mode`?"),
        ("light.type=spot", "did you mean `kind`?"),
        ("size=64x64", "which the command takes as --size"),
        ("fog.colder=1", "did you mean `color`?"),
        ("fog.scale_height=1", "did you mean `height`?"),
        ("camera.iso=100", "is an unknown key"),
        ("camera.aperture=-1", "must be 0 or more, not -1"),
        ("quality=300", "must be from 1 to 256, not 300"),
        ("bloom=2", "must be from 0 to 1, not 2"),
        ("material.color=[1,0,0]", "write `object.material.color`"),
        ("object.material=gold", "add a table [material.gold]"),
        ("object.position.1=2", "give `object[0].position` whole"),
        ("object.position.y=2", "give `object[0].position` whole"),
        ("camera.position=0,1,5", "write it like [0, 1.5, -2]"),
        ("fog.end=0,5", "without quotes or a unit"),
        ("fog.mode=", "the value after the = is missing"),
        ("object.grid.count=[5000000000,1,1]", "from 0 to 4294967295, not the integer `5000000000`"),
    ] {
        let message = Source::new(&path).with_override(set).load().unwrap_err().to_string();
        let cause = message.split(" (the keys here").next().unwrap();
        assert!(cause.starts_with(&format!("--set {set}: ")) && cause.ends_with(ending), "{message}");
    }
}

#[test]
fn a_line_that_is_not_toml_gets_a_hint() {
    for (text, hint) in [
        ("dither = True", "in lower case"),
        ("background = #102030", "needs its quotes"),
        ("ambient = 1 1 1", "square brackets, with commas"),
        ("fog = { color = [1, 0, 0 }", "a [ is not closed"),
        ("[light]\n[light]", "begin each entry with [[light]]"),
        ("samples: 4", "write key = value"),
        ("[fog]\nend = 1\nEnd = 2", "`end` is given too"),
        ("[Fog]\n\nDensity = -1", ":3: `fog.density` must be 0 or more"),
    ] {
        let message = Scene::from_toml(text, "").unwrap_err().to_string();
        assert!(message.contains(hint), "{message}");
    }
}

#[test]
fn letter_case_and_line_ends_change_nothing() {
    let clean = saved(&Scene::from_toml(EVERY_KEY, "").unwrap());
    let shout = |line: &str| match (line.split_once('='), line.split_once('.')) {
        (Some((key, value)), _) => format!("{}={value}\n", key.to_uppercase()),
        (_, Some((key, name))) => format!("{}.{name}\n", key.to_uppercase()),
        _ => line.to_uppercase() + "\n",
    };
    for text in [
        EVERY_KEY.lines().map(shout).collect(),
        EVERY_KEY.replace('\n', "\r"),
        EVERY_KEY.replace('\n', "\r\r\n"),
    ] {
        assert_eq!(saved(&Scene::from_toml(&text, "").unwrap()), clean);
    }
    let names = Scene::from_toml("[material.Oak]\n[material.oak]", "").unwrap();
    assert_ne!(names.find_material("Oak").unwrap(), names.find_material("oak").unwrap());

    let load = |sets: [&str; 3]| sets.into_iter().fold(Source::new("glass"), Source::with_override).load();
    assert_eq!(
        content(&load(["Fog.Density=.5", "DITHER=False", "Object.0.Grid={Count=[2,1,1]}"]).unwrap()),
        content(&load(["fog.density=0.5", "dither=false", "object.0.grid={count=[2,1,1]}"]).unwrap()),
    );
}
