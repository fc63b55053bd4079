//! Environments and physical materials in scene files.

use fogbank::{Environment, Scene, Source, ToneMap};

use crate::sandbox::Sandbox;
use crate::saving::content;
use crate::{PHYSICAL_KEYS, VARIANTS};

fn folder_with_model() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("variants.gltf"), VARIANTS).unwrap();
    folder
}

#[test]
fn their_keys_still_give_their_picture() {
    let sandbox = Sandbox::new();
    sandbox.write("a.toml", PHYSICAL_KEYS);
    sandbox.write("variants.gltf", VARIANTS);
    sandbox.assert_draws("a.toml", "tests/compatibility/physical-v1.png");
}

#[test]
fn they_are_saved_whole() {
    let folder = folder_with_model();
    let (scene, path) =
        (Scene::from_toml(PHYSICAL_KEYS, folder.path()).unwrap(), folder.path().join("b.toml"));
    scene.save(&path).unwrap();
    assert_eq!(content(&Scene::load(&path).unwrap()), content(&scene));

    // A file's default is black beside an environment, and the library's is not.
    let scene = Scene::default().with_environment(Environment::default());
    scene.save(&path).unwrap();
    assert_eq!(Scene::load(&path).unwrap().ambient, scene.ambient);
    assert_eq!(Scene::from_toml("[environment]", "").unwrap().ambient, [0.0; 3].into());
}

#[test]
fn a_model_by_itself_stands_in_a_studio_unless_it_is_given_other_light() {
    let folder = folder_with_model();
    let with = |overrides: &[&str]| {
        let source = overrides
            .iter()
            .fold(Source::new(folder.path().join("variants.gltf")), |source, set| source.with_override(*set));
        let scene = source.load().unwrap();
        (scene.environment.is_some(), scene.tone_map, scene.samples)
    };
    assert_eq!(with(&[]), (true, ToneMap::Neutral, 4));
    assert_eq!(with(&["tone_map=aces", "samples=1", "environment.rotation=9"]), (true, ToneMap::Aces, 1));
    assert_eq!(with(&["light.0.intensity=2"]), (false, ToneMap::None, 4));
    assert_eq!(with(&["color_space=gamma"]), (false, ToneMap::None, 4));
}

#[test]
fn mistakes_are_named() {
    let folder = folder_with_model();
    for (text, cause) in [
        ("environment.map = 'sky'", "did you mean \"builtin:sky\""),
        ("environment.map = 'builtin:studo'", "`studio`"),
        ("environment.map = ['a.png', 'b.png']", "one image, or six"),
        ("environment.map = 'variants.gltf'", "not an HDR, EXR"),
        ("environment.intensity = -1", "`environment.intensity` must be 0 or more"),
        ("environment = 'a.hdr'", "`environment.map`"),
        ("ground.opacity = 2", "`ground.opacity` must be from 0 to 1"),
        ("material.a.ior = 0.5", "`material.a.ior` must be 1 or more"),
        ("material.a.attenuation_color = [2, 1, 1]", "`material.a.attenuation_color` must be from 0 to 1"),
        ("object = [{ mesh = 'variants.gltf', variant = 'grean' }]", "the model has \"green\""),
        ("object = [{ mesh = 'cube', variant = 'green' }]", "the mesh has no variants"),
    ] {
        let error = Scene::from_toml(text, folder.path()).unwrap_err().to_string();
        assert!(error.contains(cause), "{text}: {error}");
    }
    assert!(Scene::from_toml("[ground]", "").unwrap().check().unwrap()[0].contains("nothing casts one"));
}
