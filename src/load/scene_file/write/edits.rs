//! Changes to a written file that the typed tables cannot express.

use glam::DVec3;
use toml::Value;

use crate::Scene;
use crate::load::scene_file::address::{Address, cameras};

/// Replaces the 32-bit positions in `file`, which was written from `scene`, with their double-precision values.
pub fn add_precise_places(scene: &Scene, file: &mut Value) {
    let mut set = |address: Address, value: Value| address.find_mut(file).map(|place| *place = value);
    let list = |point: DVec3| Value::from(point.to_array().to_vec());
    for (table, camera) in cameras(scene) {
        let (position, target) = camera.ends();
        set(table.clone().key("position"), list(position));
        set(table.key("target"), list(target));
    }
    for (index, light) in scene.lights.iter().enumerate() {
        set(Address::of("light").entry(index).key("position"), list(light.place()));
    }
    for (index, volume) in scene.fog_volumes.iter().enumerate() {
        set(Address::of("fog_volume").entry(index).key("position"), list(volume.place()));
    }
    if let Some(fog) = &scene.fog {
        set(Address::of("fog").key("height"), fog.level().into());
    }
}

/// Takes out of `file`, which was written from `scene`, the keys that a `model`, a matrix or angles replace.
pub fn remove_replaced_places(scene: &Scene, file: &mut Value) {
    for (table, camera) in cameras(scene) {
        let replaced: &[&str] = match camera.model {
            Some(_) => &["position", "target", "up", "azimuth", "elevation"],
            None if camera.world_from_camera.is_some() => {
                &["position", "target", "up", "azimuth", "elevation"]
            }
            None if camera.has_angles() => &["position", "target"],
            None => continue,
        };
        table
            .find_mut(file)
            .and_then(Value::as_table_mut)
            .into_iter()
            .for_each(|table| table.retain(|key, _| !replaced.contains(&key)));
    }
}
