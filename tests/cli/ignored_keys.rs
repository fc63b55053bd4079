//! A key that has no effect draws one warning, with its cause and its remedy.

use fogbank::{Scene, Source};

use crate::sandbox::{CUBE, Sandbox, TRIANGLE_OBJ};
use crate::saving::saved;

fn warnings(name: &str, text: &str, options: &str) -> Vec<String> {
    let sandbox = Sandbox::without_driver();
    sandbox.write(name, text);
    let run = sandbox.run(&format!("info {name} {options}"));
    run.succeeds();
    run.stderr.lines().filter(|line| line.starts_with("warning: ")).map(str::to_owned).collect()
}

#[test]
fn each_is_named_from_a_file_and_from_an_override() {
    let cases: &[(&[&str], &[&str])] = &[
        (&["fog.density=0.5"], &["`fog.density` is ignored", "`fog.mode` is \"linear\"", "\"exp2\""]),
        (&["fog.density=0.1"], &["`fog.density` is ignored"]),
        (&["fog.mode='exp'", "fog.start=1", "fog.end=100"], &["`fog.start` and `fog.end` are", "\"linear\""]),
        (&["fog.mode='exp2'", "fog.falloff=2"], &["`fog.falloff`", "to \"height\""]),
        (&["fog.mode='none'", "fog.color=[1,0,0]"], &["`fog.color`", "is \"none\""]),
        (&["fog.mode='none'", "fog.scatter=1"], &["`fog.scatter`", "\"exp\" or \"height\""]),
        (&["fog.mode='exp'", "fog.anisotropy=0.5"], &["`fog.anisotropy`", "`fog.scatter` is 0"]),
        (&["fog.mode='height'", "fog.distance='depth'"], &["`fog.distance`", "remove it"]),
        (&["fog.distance='range'", "camera.orthographic=2"], &["`fog.distance`", "`camera.orthographic`"]),
        (&["camera.fov=45", "camera.orthographic=2"], &["`camera.fov`", "`camera.orthographic`"]),
        (&["target.a.camera={fov=9,orthographic=2}"], &["`target.a.camera.fov`"]),
        (
            &["light=[{position=[1,2,3]}]"],
            &["`light[0].position`", "\"directional\"", "\"point\" or \"spot\""],
        ),
        (&["light=[{},{kind='point',direction=[1,0,0]}]"], &["`light[1].direction`"]),
        (&["light=[{kind='point',outer_angle=9}]"], &["`light[0].outer_angle`", "to \"spot\""]),
        (&["material.a.metallic=1"], &["`material.a.metallic`", "is \"phong\"", "to \"pbr\""]),
        (&["material.a={shading='pbr',shininess=9}"], &["`material.a.shininess`", "to \"phong\""]),
        (&["material.a={shading='unlit',emissive=[1,0,0]}"], &["`material.a.emissive`"]),
        (&["material.a.blend.constant=[1,0,0]"], &["`material.a.blend.constant`", "constant-color"]),
        (&["light=[{radius=2}]"], &["`light[0].radius`", "`light[0].shadows`"]),
        (&["fog={mode='exp2',noise={}}"], &["`fog.noise`", "\"exp\" or \"height\""]),
        (&["fog={mode='exp',self_shadow=true}"], &["`fog.self_shadow`", "`fog_volume`"]),
        (&["light=[{attenuation=[1,0,0]}]"], &["`light[0].attenuation`", "\"point\" or \"spot\""]),
        (&["material.a={soft=1,blend={src='dst-alpha'}}"], &["`material.a.soft`", "is an equation that"]),
        (&["material.a.soft=1"], &["`material.a.soft`", "is \"opaque\""]),
        (&["material.a={shading='direct3d9',normal_map='builtin:glow'}"], &["`material.a.normal_map`"]),
        (&["material.a.texture={file='builtin:crate',fps=9}"], &["`material.a.texture.fps`", "frames"]),
    ];
    let object = format!("{CUBE}material = 'a'");
    for (keys, phrases) in cases {
        let table = if keys[0].starts_with("material") { "" } else { "[material.a]\n" };
        let from_file = warnings("a.toml", &format!("{}\n{table}{object}", keys.join("\n")), "");
        let options: String = keys.iter().map(|key| format!(" --set {key}")).collect();
        assert_eq!(warnings("a.toml", &format!("[material.a]\n{object}"), &options), from_file);
        let says_all = |warning: &str| phrases.iter().all(|phrase| warning.contains(phrase));
        assert!(matches!(&from_file[..], [only] if says_all(only)), "{keys:?}: {from_file:?}");
    }
}

#[test]
fn a_model_decides_the_shading_that_its_material_leaves_open() {
    let of_model = |options| warnings("a.obj", TRIANGLE_OBJ, options);
    assert!(of_model("--set object.material.roughness=1")[0].contains("`object[0].material.roughness`"));
    assert_eq!(of_model("--set object.material.shininess=9 --set fog.mode=height"), [""; 0]);
    assert_eq!(of_model("--set object.material.roughness=1 --set object.material.shading=pbr"), [""; 0]);
}

#[test]
fn trying_another_mode_draws_none_for_the_files_keys() {
    for (name, options) in [
        ("fog-cubes", "--set fog.mode=exp2 --set fog.density=0.5"),
        ("valley", "--set fog.mode=none --set light.kind=spot"),
        ("shafts", "--set fog.scatter=0 --set camera.orthographic=5"),
        ("alpha-teapot", "--set material.cube.shading=unlit --set object.1.material.shading=pbr"),
    ] {
        assert_eq!(warnings("a.toml", Source::built_in_text(name).unwrap(), options), [""; 0], "{name}");
    }
}

#[test]
fn built_in_and_saved_scenes_draw_none_until_they_are_edited() {
    for (name, _) in Source::built_ins() {
        for text in [Source::built_in_text(name).unwrap(), &saved(&Source::new(name).load().unwrap())] {
            assert_eq!(warnings("a.toml", text, ""), [""; 0], "{name}");
        }
    }
    let text = saved(&Scene::from_toml("[fog]", "").unwrap()).replace("density = 0.1", "density = 0.5");
    assert!(matches!(&warnings("a.toml", &text, "")[..], [only] if only.contains("`fog.density` is")));
}

#[test]
fn a_slip_in_every_object_is_not_listed_without_end() {
    let object = |index| format!("{CUBE}material = {{ metallic = 1, color = [255, {index}, 0] }}\n");
    let all = warnings("a.toml", &(0..200).map(object).collect::<String>(), "");
    assert!(all.len() <= 42 && all.iter().any(|line| line.contains("180 more")), "{all:?}");
}
