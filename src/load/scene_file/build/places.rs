//! The digits that a file has of the places of cameras, lights and fog, whose public numbers have 32 bits.

use glam::DVec3;
use toml::Value;

use crate::Camera;
use crate::load::scene_file::address::Address;
use crate::load::scene_file::tables::SceneTable;

/// Restores the double-precision positions in `file` from `given`, the plain table that it was read from.
pub fn read(file: &mut SceneTable, given: &Value) {
    let number = |address: Address| address.find(given)?.clone().try_into::<f64>().ok();
    let point = |address: Address| address.find(given)?.clone().try_into::<[f64; 3]>().ok().map(DVec3::from);
    let refine = |camera: &mut Camera, table: Address| {
        let (position, target) = camera.ends();
        let position = point(table.clone().key("position")).unwrap_or(position);
        *camera = camera.clone().with_ends(position, point(table.key("target")).unwrap_or(target));
    };
    file.camera.iter_mut().for_each(|camera| refine(camera, Address::of("camera")));
    for (name, target) in file.target.iter_mut().flat_map(|targets| &mut targets.0) {
        target
            .camera
            .iter_mut()
            .for_each(|camera| refine(camera, Address::of("target").key(name).key("camera")));
    }
    let position = |list, index| point(Address::of(list).entry(index).key("position"));
    for (index, light) in file.light.iter_mut().enumerate() {
        light.move_to(position("light", index).unwrap_or(light.place()));
    }
    for (index, volume) in file.fog_volume.iter_mut().enumerate() {
        volume.move_to(position("fog_volume", index).unwrap_or(volume.place()));
    }
    if let Some(level) = number(Address::of("fog").key("height")) {
        file.fog = file.fog.take().map(|fog| fog.with_level(level));
    }
}
