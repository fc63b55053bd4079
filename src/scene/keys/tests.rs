//! What holds for every declared key.

use super::{Key, Value};
use crate::{
    Camera, Emitter, Environment, Fog, FogVolume, Ground, Light, Material, Mesh, Noise, Object, Scene,
};

/// Sets each numeric key of `table` to NaN in turn, and expects the scene's check to name it.
fn expect_refusals<T: Clone, Mode, Need>(keys: &[Key<T, Mode, Need>], table: T, add: fn(&mut Scene, T)) {
    let mut tried = 0;
    for key in keys {
        let values = [
            Value::Number(f32::NAN),
            Value::Vector([0.0, f32::NAN, 1.0]),
            Value::Color([f32::NAN; 3].into()),
        ];
        for value in values {
            let mut changed = table.clone();
            (key.set)(&mut changed, value);
            if format!("{:?}", (key.get)(&changed)).contains("NaN") {
                let mut scene = Scene::default();
                add(&mut scene, changed);
                let error = scene.check().expect_err(key.name);
                assert!(error.key().is_some_and(|named| named.ends_with(key.name)), "{}: {error}", key.name);
                tried += 1;
            }
        }
    }
    assert!(tried > 0);
}

#[test]
fn every_number_is_checked() {
    expect_refusals(Scene::KEYS, Scene::default(), |scene, changed| *scene = changed);
    expect_refusals(Camera::KEYS, Camera::default(), |scene, camera| scene.camera = Some(camera));
    expect_refusals(Fog::KEYS, Fog::default(), |scene, fog| scene.fog = Some(fog));
    expect_refusals(Noise::KEYS, Noise::default(), |scene, noise| {
        scene.fog = Some(Fog::default().with_noise(noise))
    });
    expect_refusals(FogVolume::KEYS, FogVolume::default(), |scene, volume| scene.fog_volumes.push(volume));
    expect_refusals(Light::KEYS, Light::default(), |scene, light| scene.lights.push(light));
    expect_refusals(Environment::KEYS, Environment::default(), |scene, it| scene.environment = Some(it));
    expect_refusals(Ground::KEYS, Ground::default(), |scene, ground| scene.ground = Some(ground));
    expect_refusals(Material::KEYS, Material::default(), |scene, material| _ = scene.add_material(material));
    expect_refusals(Emitter::KEYS, Emitter::default(), |scene, emitter| scene.emitters.push(emitter));
    // The fast path of `check_object` is written by hand, so this finds a key that it has missed.
    expect_refusals(Object::KEYS, Object::new(Mesh::quad()), |scene, object| scene.objects.push(object));
}
