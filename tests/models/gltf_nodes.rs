//! Mirrored skins, morphed colours, cameras without an end, hidden nodes and the size of points.

use fogbank::{Camera, Light, ModelLights, Scene};
use serde_json::json;

use crate::animations::{keyed, playing};
use crate::builder::{Gltf, SQUARE, unlit};
use crate::canvas::*;
use crate::common::shared::on_each_driver;
use crate::folder::{Folder, quarters_png};
use crate::gltf_lights::under;

/// The square follows the joint `used` of two, whose scales along X are these, as are their inverse binds'.
fn square_on_joint(used: u8, scales: [f32; 2], inverse_binds: [f32; 2]) -> Gltf {
    let mut model = Gltf::square();
    model.attribute("NORMAL", &[[0.0_f32, 0.0, 1.0]; 4]);
    model.attribute("JOINTS_0", &[[used, 0, 0, 0]; 4]);
    model.attribute("WEIGHTS_0", &[[1.0_f32, 0.0, 0.0, 0.0]; 4]);
    let matrices = inverse_binds.map(|x| glam::Mat4::from_scale([x, 1.0, 1.0].into()).to_cols_array());
    model.json["skins"] = json!([{ "joints": [1, 2], "inverseBindMatrices": model.accessor(&matrices) }]);
    model.json["nodes"] =
        json!([{ "mesh": 0, "skin": 0 }, { "scale": [scales[0], 1, 1] }, { "scale": [scales[1], 1, 1] }]);
    model.json["scenes"][0]["nodes"] = json!([0, 1, 2]);
    model
}

#[test]
fn a_skin_faces_outward_whichever_joints_are_mirrored() {
    let pairs = [[1.0, 1.0], [-1.0, 1.0], [1.0, -1.0], [-1.0, -1.0]];
    on_each_driver(|renderer| {
        let expected = draw(renderer, &lit(square_on_joint(0, [1.0; 2], [1.0; 2]).load()));
        for (scales, inverse_binds) in pairs.into_iter().flat_map(|scales| pairs.map(|binds| (scales, binds)))
        {
            for used in [0, 1] {
                let still = square_on_joint(used, scales, inverse_binds);
                let moving = keyed(&still, 1, "translation", "LINEAR", &[[0.0_f32; 3], [0.0, 0.0, 1.0]]);
                assert_alike(&draw(renderer, &lit(still.load())), &expected);
                assert_alike(&draw(renderer, &lit(playing(&moving))), &expected);
            }
        }
    });
}

#[test]
fn morph_targets_move_colours_and_texture_coordinates() {
    let mut coloured = Gltf::square().with_material(unlit(json!({})));
    coloured.attribute("COLOR_0", &[RED; 4]);
    coloured.primitive()["targets"] = json!([{ "COLOR_0": coloured.accessor(&[[-1.0_f32, 1.0, 0.0]; 4]) }]);
    let mut textured = Gltf::square();
    let texture = textured.texture(&quarters_png());
    textured = textured.with_material(unlit(json!({ "baseColorTexture": { "index": texture } })));
    textured.primitive()["targets"] = json!([{ "TEXCOORD_0": textured.accessor(&[[2.0_f32, 0.0]; 4]) }]);
    on_each_driver(|renderer| {
        for (model, expected) in [(&coloured, [0.75, 0.25, 0.0]), (&textured, GREEN)] {
            let still = model.with(|model| model.json["meshes"][0]["weights"] = json!([0.25])).load();
            let moving = playing(&keyed(model, 0, "weights", "LINEAR", &[[0.0_f32], [1.0]]));
            for scene in [still, moving] {
                assert_color(
                    &renderer.render(&staged(scene), [SIDE; 2], 0.5).unwrap(),
                    [-0.5, 0.5],
                    expected,
                );
            }
        }
    });
}

#[test]
fn a_camera_without_zfar_sees_without_end() {
    on_each_driver(|renderer| {
        for distance in [10.0, 1e4, 1e8] {
            let mut model = Gltf::square().with_material(unlit(json!({})));
            model.json["cameras"] =
                json!([{ "type": "perspective", "perspective": { "yfov": 1, "znear": 0.1 } }]);
            model.json["nodes"] = json!([{ "mesh": 0, "translation": [0, 0, -distance], "scale": [distance, distance, 1] }, { "camera": 0 }]);
            model.json["scenes"][0]["nodes"] = json!([0, 1]);
            let mut scene = staged(model.load());
            scene.camera = scene.objects[0].mesh.cameras().next().map(|(_, camera)| camera);
            assert_color(&draw(renderer, &scene), [0.0; 2], WHITE);
        }
    });
}

#[test]
fn a_hidden_node_takes_its_children_with_it_and_no_other_user_of_its_mesh() {
    let mut model = Gltf::square().with_material(unlit(json!({})));
    let at = |name, x: f32, y: f32| json!({ "name": name, "mesh": 0, "translation": [x, y, 0], "scale": [0.4, 0.4, 1] });
    model.json["nodes"] = json!([
        { "name": "top", "children": [1, 2] }, at("a", -0.5, 0.5), at("b", 0.5, 0.5), at("c", -0.5, -0.5), at("a", 0.5, -0.5),
    ]);
    model.json["scenes"][0]["nodes"] = json!([0, 3, 4]);
    let moving = keyed(&model, 3, "translation", "LINEAR", &[[-0.5_f32, -0.5, 0.0], [0.0; 3]]);
    on_each_driver(|renderer| {
        for (hidden, expected) in [("top", [BLACK, BLACK, WHITE, WHITE]), ("a", [BLACK, WHITE, WHITE, BLACK])]
        {
            for mut scene in [model.load(), playing(&moving)] {
                scene.objects[0].mesh = scene.objects[0].mesh.without_nodes([hidden]).unwrap();
                assert_quarters(&draw(renderer, &staged(scene)), expected);
            }
        }
    });
}

#[test]
fn a_models_lamp_can_be_turned_off_or_cast_shadows() {
    // A small square hangs halfway between the lamp and the large one.
    let mut model = under(json!({ "type": "point", "intensity": 8 }), 1);
    let small = model.push("nodes", json!({ "mesh": 0, "translation": [0, 0, 1], "scale": [0.3, 0.3, 1] }));
    model.json["scenes"][0]["nodes"] = json!([0, small]);
    on_each_driver(|renderer| {
        let [on, off, shadows] = [ModelLights::On, ModelLights::Off, ModelLights::Shadows].map(|lights| {
            let mut scene = staged(model.load());
            scene.objects[0].lights = lights;
            // A scene without any light would get the default one.
            scene.lights.push(Light::default().with_intensity(0.0));
            let image = draw(renderer, &scene);
            [0.45, 0.8].map(|x| at(&image, [x, 0.0])[0])
        });
        assert!(on[0] > 100 && off == [0, 0] && shadows == [0, on[1]], "{on:?}, {off:?}, {shadows:?}");
    });
}

#[test]
fn a_model_of_only_a_lamp_draws_no_warning_beside_other_objects() {
    let folder = Folder::new();
    let mut lamp = under(json!({ "type": "point" }), 1);
    lamp.json["nodes"][0].as_object_mut().unwrap().remove("mesh");
    folder.write("lamp.glb", lamp.glb());
    let scene =
        Scene::load(folder.write("a.toml", "object = [{ mesh = 'lamp.glb' }, { mesh = 'cube' }]")).unwrap();
    assert_eq!(scene.light_count(), 1);
    folder.assert_warned_of(&[]);
}

#[test]
fn a_point_is_as_wide_as_point_size_in_the_scenes_units() {
    let mut model = Gltf::new().with_material(unlit(json!({})));
    model.attribute("POSITION", &SQUARE.map(|corner| corner.map(|x| x / 2.0)));
    model.primitive()["mode"] = 0.into();
    on_each_driver(|renderer| {
        // A unit is 16 pixels, and the perspective camera sees 2 units at the points' depth too.
        for camera in [
            Camera::default().with_orthographic(2.0),
            Camera::default().with_fov(2.0 * 0.2_f32.atan().to_degrees()),
        ] {
            for (size, side) in [(0.0, 1), (0.01, 1), (0.25, 4), (0.5, 8)] {
                let mut scene = staged(model.load()).with_camera(camera.clone());
                scene.objects[0].point_size = size;
                assert_eq!(covered(&draw(renderer, &scene)), 4 * side * side, "at a size of {size}");
            }
        }
    });
}
