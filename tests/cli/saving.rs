//! A saved scene loads again as the same scene.

use fogbank::{ErrorKind, Material, Mesh, Object, Scene, Source, SpriteBatch, Texture, Vertices};

use crate::sandbox::{Sandbox, TRIANGLE_OBJ};
use crate::{EVERY_KEY, SPRITE_KEYS};

pub fn saved(scene: &Scene) -> String {
    let sandbox = Sandbox::new();
    scene.save(sandbox.path("a.toml")).unwrap();
    String::from_utf8(sandbox.read("a.toml")).unwrap()
}

/// All that the scene holds, but for the serial numbers of its materials.
pub fn content(scene: &Scene) -> String {
    let objects = scene.objects.iter().map(|object| {
        let mut object = object.clone();
        let material = object.material.take().map(|id| scene.material(id));
        format!("{object:?} {material:?}\n")
    });
    let emitters = scene.emitters.iter().map(|emitter| {
        let mut emitter = emitter.clone();
        let material = emitter.material.take().map(|id| scene.material(id));
        format!("{emitter:?} {material:?}\n")
    });
    let space = (scene.handedness, scene.pixel_center);
    let settings =
        (space, scene.color_space, scene.transparency, scene.samples, scene.tone_map, scene.dither);
    let world =
        (scene.background, scene.ambient, &scene.camera, &scene.fog, &scene.fog_volumes, &scene.lights);
    format!(
        "{settings:?}\n{world:?}\n{:?}\n{}",
        (&scene.targets, &scene.tracks),
        objects.chain(emitters).collect::<String>()
    )
}

#[test]
fn every_key_and_every_built_in_scene_survives() {
    let built_in = Source::built_ins().map(|(name, _)| Source::new(name).load().unwrap());
    for scene in built_in.chain(
        [EVERY_KEY, SPRITE_KEYS, crate::SHAPED_FOG_KEYS, crate::LENS_KEYS, crate::TRACK_KEYS]
            .map(|text| Scene::from_toml(text, "").unwrap()),
    ) {
        assert_eq!(content(&Scene::from_toml(&saved(&scene), "").unwrap()), content(&scene));
    }
}

#[test]
fn the_saved_scene_gives_the_same_picture() {
    let [first, mut later] = [EVERY_KEY, SPRITE_KEYS].map(|text| Scene::from_toml(text, "").unwrap());
    let triangle = Vertices::default().with_positions([[0.0; 3], [0.0, 2.0, 0.0], [1.0, 0.0, 0.0]]);
    later.objects.push(Object::new(Mesh::new(triangle.with_colors([[0.1, 0.9, 0.3, 1.0]; 3])).unwrap()));
    crate::common::on_each_driver(|renderer| {
        for scene in [&first, &later] {
            let again = Scene::from_toml(&saved(scene), "").unwrap();
            let [first, second] = [scene, &again].map(|scene| renderer.render(scene, [96, 54], 1.5).unwrap());
            assert_eq!(first, second);
            assert_ne!(first.pixel(48, 27), first.pixel(0, 0));
        }
    });
}

#[test]
fn the_text_is_fit_to_read() {
    let text = saved(&Scene::from_toml(EVERY_KEY, "").unwrap());
    for line in [
        "version = 1",
        "scatter = 0.1",
        "background = \"#20304080\"",
        "[material.wood]",
        "material = \"wood\"",
    ] {
        assert!(text.lines().any(|written| written == line), "{line} is not in\n{text}");
    }
    assert_eq!(saved(&Scene::default()), "version = 1\n");
}

#[test]
fn paths_become_relative_to_the_new_file() {
    let sandbox = Sandbox::new();
    sandbox.write("old/models/a.obj", TRIANGLE_OBJ);
    sandbox.write_texture("new/a.png");
    let old =
        sandbox.write("old/a.toml", "[[object]]\nmesh = 'models/a.obj'\nmaterial.texture = '../new/a.png'");
    Scene::load(old).unwrap().save(sandbox.path("new/b.toml")).unwrap();
    let text = String::from_utf8(sandbox.read("new/b.toml")).unwrap();
    assert!(
        text.contains("mesh = \"../old/models/a.obj\"") && text.contains("texture = \"a.png\""),
        "{text}"
    );
    assert_eq!(Scene::load(sandbox.path("new/b.toml")).unwrap().triangles(), 1);
}

#[test]
fn what_no_file_can_say_is_refused_and_the_old_file_stays() {
    let sandbox = Sandbox::new();
    let path = sandbox.write("a.toml", "precious");
    let mut scenes = [Scene::default(), Scene::default(), Scene::default().with_samples(3)];
    scenes[0].sprite_batches.push(SpriteBatch::default().with_sprites([Default::default()]));
    let painted =
        scenes[1].add_material(Material::default().with_texture(Texture::new([1, 1], [0; 4]).unwrap()));
    scenes[1].objects.push(Object::new(Mesh::cube()).with_material(painted));
    for (scene, key) in scenes.iter().zip(["`sprite_batches", "`object[0].material.texture`", "`samples`"]) {
        let error = scene.save(&path).unwrap_err();
        assert!(error.kind() == ErrorKind::Input && error.to_string().contains(key), "{error}");
    }
    let mut crowd = Scene::default();
    let mesh = Mesh::new(Vertices::default().with_positions(vec![[0.0; 3]; 300_000])).unwrap();
    crowd.objects = vec![Object::new(mesh); 100_000];
    assert!(crowd.save(&path).unwrap_err().to_string().contains("32 MiB"));
    assert_eq!(sandbox.read("a.toml"), b"precious");
    assert_eq!(Scene::default().save(sandbox.path("lost/a.toml")).unwrap_err().kind(), ErrorKind::Output);
}
