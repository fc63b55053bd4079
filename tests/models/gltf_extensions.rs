//! The `KHR_materials_*` extensions. The pixel tests judge the scene keys that they are compared with here.

use fogbank::{Environment, EnvironmentMap, Material, Options, Scene};
use serde_json::{Value, json};

use crate::builder::{Gltf, unlit};
use crate::canvas::*;
use crate::common::{on_each_driver, on_each_driver_with};
use crate::folder::{Folder, has_warned_of, plain_png};

fn under_the_sky(scene: Scene) -> Scene {
    let mut scene = lit_along(scene, [0.3, -0.2, -1.0]).with_exposure(0.5);
    scene.objects[0].rotation = [-30.0, 40.0, 0.0];
    scene.with_environment(Environment::default().with_map(EnvironmentMap::sky()).with_visible(true))
}

fn grey_square(extensions: Value) -> Gltf {
    let base = json!({ "baseColorFactor": [0.5, 0.5, 0.5, 1], "metallicFactor": 0, "roughnessFactor": 0.4 });
    Gltf::square().with_material(json!({ "pbrMetallicRoughness": base, "extensions": extensions }))
}

/// Each factor is that of [`as_keys`] once its map has multiplied it.
fn with_every_map() -> Gltf {
    let mut model = grey_square(json!({}));
    let mut map = |texel| json!({ "index": model.texture(&plain_png(texel)) });
    let (red, green, alpha) = (map([102, 0, 0, 255]), map([0, 102, 0, 255]), map([255, 0, 0, 102]));
    model.json["materials"][0]["extensions"] = json!({
        "KHR_materials_transmission": { "transmissionFactor": 1, "transmissionTexture": red },
        "KHR_materials_volume": { "thicknessFactor": 1, "thicknessTexture": green, "attenuationColor": [1, 0.2, 0.5], "attenuationDistance": 0.5 },
        "KHR_materials_ior": { "ior": 1.8 },
        "KHR_materials_clearcoat": { "clearcoatFactor": 1, "clearcoatTexture": red, "clearcoatRoughnessFactor": 0.5, "clearcoatRoughnessTexture": green },
        "KHR_materials_sheen": { "sheenColorFactor": [1, 1, 1], "sheenColorTexture": alpha, "sheenRoughnessFactor": 1, "sheenRoughnessTexture": alpha },
        "KHR_materials_iridescence": { "iridescenceFactor": 1, "iridescenceTexture": red, "iridescenceThicknessMinimum": 0, "iridescenceThicknessMaximum": 1000, "iridescenceThicknessTexture": green },
        "KHR_materials_anisotropy": { "anisotropyStrength": 0.5 },
    });
    model
}

fn as_keys() -> Material {
    Material::default()
        .with_transmission(0.4)
        .with_thickness(0.4)
        .with_attenuation_color([1.0, 0.2, 0.5])
        .with_attenuation_distance(0.5)
        .with_ior(1.8)
        .with_clearcoat(0.4)
        .with_clearcoat_roughness(0.2)
        .with_sheen_color([1.0, 0.0, 0.0])
        .with_sheen_roughness(0.4)
        .with_iridescence(0.4)
        .with_anisotropy(0.5)
}

#[test]
fn factors_times_their_maps_draw_what_the_scene_keys_do() {
    let (mapped, mut keyed) =
        (under_the_sky(with_every_map().load()), under_the_sky(grey_square(json!({})).load()));
    keyed.objects[0].material = Some(keyed.add_material(as_keys()));
    on_each_driver(|renderer| assert_alike(&draw(renderer, &mapped), &draw(renderer, &keyed)));
}

#[test]
fn specular_scales_and_tints_a_dielectrics_reflection() {
    let model = Gltf::square().with_material(json!({
        "pbrMetallicRoughness": { "baseColorFactor": [0, 0, 0, 1], "metallicFactor": 0, "roughnessFactor": 0 },
        "extensions": { "KHR_materials_specular": { "specularFactor": 0.5, "specularColorFactor": [1, 0, 30] } },
    }));
    let white = Environment::default().with_map(EnvironmentMap::new(1, 1, [[1.0; 3]]).unwrap());
    let scene = staged(model.load()).with_environment(white);
    on_each_driver(|renderer| assert_color(&draw(renderer, &scene), [0.0; 2], [0.02, 0.0, 0.5]));
}

#[test]
fn with_sixteen_samplers_the_least_important_maps_are_dropped_with_a_warning() {
    let (_starts_the_log, mut model) = (Folder::new(), with_every_map());
    let white = json!({ "index": model.texture(&plain_png([255; 4])) });
    model.json["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"] = white;
    let scene = under_the_sky(model.load());
    on_each_driver_with(&Options::default().with_minimum_limits(true), |renderer| {
        assert!(covered(&draw(renderer, &scene)) > 0);
        assert!(has_warned_of(
            "without its `sheenRoughnessTexture`, `clearcoatRoughnessTexture`, `iridescenceThicknessTexture`"
        ));
    });
}

#[test]
fn an_object_picks_a_variant() {
    let mut model = Gltf::square().with_material(unlit(json!({ "baseColorFactor": [1, 0, 0, 1] })));
    let green = json!({ "index": model.texture(&plain_png([0, 255, 0, 255])) });
    let green = model.push("materials", unlit(json!({ "baseColorTexture": green })));
    model.json["extensions"]["KHR_materials_variants"] =
        json!({ "variants": [{ "name": "other" }, { "name": "green" }] });
    model.primitive()["extensions"]["KHR_materials_variants"] =
        json!({ "mappings": [{ "material": green, "variants": [1] }] });
    let mut scene = staged(model.load());
    assert!(scene.objects[0].mesh.variants().eq(["other", "green"]));
    let plain = scene.objects.remove(0).with_scale([0.3; 3]);
    scene.objects = vec![
        plain.clone().with_position([-0.6, 0.0, 0.0]),
        plain.clone().with_variant("green"),
        plain.with_variant("other").with_position([0.6, 0.0, 0.0]),
    ];
    on_each_driver(|renderer| {
        let picture = draw(renderer, &scene);
        [(-0.6, RED), (0.0, GREEN), (0.6, RED)]
            .into_iter()
            .for_each(|(x, color)| assert_color(&picture, [x, 0.0], color));
    });
}
