//! A glTF model's own lights.

use std::f32::consts::PI;

use glam::Vec3;
use serde_json::{Value, json};

use crate::builder::Gltf;
use crate::canvas::*;
use crate::common::shared::on_each_driver;
use crate::folder::Folder;
use crate::gltf_materials::pbr;

/// A matt grey square, with `copies` of `light` two units in front of it.
pub fn under(light: Value, copies: usize) -> Gltf {
    let grey = json!({ "baseColorFactor": [0.5, 0.5, 0.5, 1], "metallicFactor": 0 });
    let mut model = Gltf::square().with_material(json!({ "pbrMetallicRoughness": grey }));
    model.require("KHR_lights_punctual");
    model.json["extensions"] = json!({ "KHR_lights_punctual": { "lights": [light] } });
    let lamp = json!({ "translation": [0, 0, 2], "extensions": { "KHR_lights_punctual": { "light": 0 } } });
    model.json["nodes"][0]["children"] = (0..copies).map(|_| model.push("nodes", lamp.clone())).collect();
    model
}

fn grey_under(strength: f32, to_light: Vec3) -> [f32; 3] {
    pbr([0.5; 3], 0.0, 1.0, Vec3::Z, to_light).map(|channel| channel * strength)
}

#[test]
fn lights_of_a_usable_strength_shine_as_the_specification_says() {
    let point = [0.75, 0.0].map(centred);
    let to_lamp = Vec3::new(-point[0], -point[1], 2.0);
    let falloff = 1.0 / to_lamp.length_squared();
    let spot = |outer: f32| json!({ "type": "spot", "intensity": 8, "spot": { "innerConeAngle": outer - 0.05, "outerConeAngle": outer } });
    let cases = [
        (json!({ "type": "directional", "intensity": 2 }), grey_under(2.0 / PI, Vec3::Z)),
        (json!({ "type": "directional", "color": [0, 1, 0] }), [0.0, grey_under(1.0 / PI, Vec3::Z)[1], 0.0]),
        (json!({ "type": "point", "intensity": 8 }), grey_under(8.0 / PI * falloff, to_lamp)),
        (json!({ "type": "point", "intensity": 8, "range": 1 }), BLACK),
        (spot(0.6), grey_under(8.0 / PI * falloff, to_lamp)),
        (spot(0.2), BLACK),
    ];
    on_each_driver(|renderer| {
        for (light, expected) in &cases {
            assert_color(&draw(renderer, &staged(under(light.clone(), 1).load())), point, *expected);
        }
    });
}

#[test]
fn blinding_and_faint_lights_are_brought_to_white() {
    on_each_driver(|renderer| {
        for intensity in [0.001, 683.0, 100_000.0] {
            let sun = under(json!({ "type": "directional", "intensity": intensity }), 1);
            assert_color(&draw(renderer, &staged(sun.load())), [0.0; 2], grey_under(1.0, Vec3::Z));
            let bulb = under(json!({ "type": "point", "intensity": intensity }), 1);
            let middle = decode_srgb(at(&draw(renderer, &staged(bulb.load())), [0.0; 2])[0]);
            assert!((0.48..0.55).contains(&middle), "{middle} under {intensity} candela");
        }
    });
}

#[test]
fn too_many_lights_draw_a_warning() {
    let folder = Folder::new();
    let scene = folder.load("lamps.glb", under(json!({ "type": "directional" }), 70).glb());
    folder.assert_warned_of(&["64 strongest of 70 lights"]);
    on_each_driver(|renderer| {
        assert_color(&draw(renderer, &staged(scene.clone())), [0.0; 2], grey_under(1.0, Vec3::Z))
    });
}
