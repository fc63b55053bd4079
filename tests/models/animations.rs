//! Animations: bounds against arithmetic, and the device's poses against the same shapes standing still.

use fogbank::{Camera, Fog, Layer, Light, Material, Mesh, Object, Scene, Transparency};
use serde_json::json;

use crate::builder::{Component, Gltf, SQUARE};
use crate::canvas::*;
use crate::common::shared::on_each_driver;
use crate::folder::Folder;
use crate::gltf_geometry::{morphed, skinned};

/// Adds a channel to animation 0, with keys at 0 and 2 seconds.
pub fn keyed<T: Component, const N: usize>(
    model: &Gltf,
    node: usize,
    path: &str,
    interpolation: &str,
    values: &[[T; N]],
) -> Gltf {
    model.with(|model| {
        let sampler = json!({ "input": model.accessor(&[[0.0_f32], [2.0]]), "output": model.accessor(values), "interpolation": interpolation });
        if model.json["animations"].is_null() {
            model.push("animations", json!({ "name": "it", "samplers": [], "channels": [] }));
        }
        let animation = &mut model.json["animations"][0];
        let channel = json!({ "sampler": animation["samplers"].as_array().unwrap().len(), "target": { "node": node, "path": path } });
        animation["samplers"].as_array_mut().unwrap().push(sampler);
        animation["channels"].as_array_mut().unwrap().push(channel);
    })
}

pub fn playing(model: &Gltf) -> Scene {
    let mut scene = model.load();
    scene.objects[0].animation = Some("it".into());
    scene
}

#[track_caller]
fn assert_bounds(scene: &Scene, time: f64, expected: [[f64; 3]; 2]) {
    let bounds = scene.bounds_at(time).unwrap();
    let close = bounds.as_flattened().iter().zip(expected.as_flattened()).all(|(a, b)| (a - b).abs() < 1e-4);
    assert!(close, "at {time} s the bounds are {bounds:?}, not {expected:?}");
}

fn square_at(x: f64) -> [[f64; 3]; 2] {
    [[x - 1.0, -1.0, 0.0], [x + 1.0, 1.0, 0.0]]
}

#[test]
fn keys_step_go_straight_or_follow_a_spline() {
    let moved = |interpolation, xs: &[f32]| {
        playing(&keyed(
            &Gltf::square(),
            0,
            "translation",
            interpolation,
            &xs.iter().map(|&x| [x, 0.0, 0.0]).collect::<Vec<_>>(),
        ))
    };
    assert_bounds(&moved("STEP", &[1.0, 5.0]), 1.9, square_at(1.0));
    assert_bounds(&moved("LINEAR", &[1.0, 5.0]), 0.5, square_at(2.0));
    // t³, whose slope is 12 at 2.
    assert_bounds(&moved("CUBICSPLINE", &[99.0, 0.0, 0.0, 12.0, 8.0, 99.0]), 1.5, square_at(3.375));

    let mut scene = moved("LINEAR", &[1.0, 5.0]);
    assert_bounds(&scene, 4.5, square_at(2.0));
    assert_bounds(&scene, -0.5, square_at(4.0));
    (scene.objects[0].animation_speed, scene.objects[0].animation_offset) = (0.5, 1.0);
    assert_bounds(&scene, 1.0, square_at(4.0));
    scene.objects[0].animation = None;
    assert_bounds(&scene, 1.0, square_at(0.0));
}

#[test]
fn a_rotation_takes_the_short_way_at_an_even_pace() {
    // 120 degrees about Z, written as the opposite quaternion. A quarter of it is 30.
    let turn = keyed(
        &Gltf::square(),
        0,
        "rotation",
        "LINEAR",
        &[[0.0_f32, 0.0, 0.0, 1.0], [0.0, 0.0, -0.866_025_4, -0.5]],
    );
    let reach = 0.5 + 0.75_f64.sqrt();
    assert_bounds(&playing(&turn), 0.5, [[-reach, -reach, 0.0], [reach, reach, 0.0]]);
}

/// The top edge has five joints. Only the fifth moves, by 1 in two seconds, with a weight of a half. Meanwhile a
/// morph target moves the right edge from 0.6 to 0.2.
pub fn bending() -> Gltf {
    let mut model = Gltf::square();
    model.attribute("POSITION", &SQUARE.map(|[x, y, z]| [0.6 * x, 0.5 * y, z]));
    model.attribute("NORMAL", &[[0.0_f32, 0.0, 1.0]; 4]);
    model.attribute("JOINTS_0", &[[0_u8, 1, 2, 3]; 4]);
    model.attribute("JOINTS_1", &[[4_u8, 0, 0, 0]; 4]);
    model.attribute("WEIGHTS_0", &[[0.25_f32; 4], [0.25; 4], [0.125; 4], [0.125; 4]]);
    model.attribute("WEIGHTS_1", &[[0.0_f32; 4], [0.0; 4], [0.5, 0.0, 0.0, 0.0], [0.5, 0.0, 0.0, 0.0]]);
    let target = model.accessor(&[0.0, -0.4, -0.4, 0.0].map(|x: f32| [x, 0.0, 0.0]));
    model.primitive()["targets"] = json!([{ "POSITION": target }]);
    model.json["skins"] = json!([{ "joints": [1, 2, 3, 4, 5] }]);
    model.json["nodes"] = json!([{ "mesh": 0, "skin": 0 }, { "children": [2, 3, 4, 5] }, {}, {}, {}, {}]);
    model.json["scenes"][0]["nodes"] = json!([0, 1]);
    let model = keyed(&model, 5, "translation", "LINEAR", &[[0.0_f32; 3], [0.0, 1.0, 0.0]]);
    keyed(&model, 0, "weights", "LINEAR", &[[0.0_f32], [1.0]])
}

#[test]
fn joints_beyond_four_and_morph_targets_move_vertices() {
    assert_bounds(&playing(&bending()), 1.0, [[-0.6, -0.5, 0.0], [0.4, 0.75, 0.0]]);
    let swelling = keyed(&morphed(), 0, "weights", "LINEAR", &[[0.0_f32], [1.0]]);
    assert_bounds(&playing(&swelling), 1.5, [[-1.0, -1.0, 3.0], [1.0, 1.0, 3.0]]);
    let rising = keyed(&skinned(), 2, "translation", "LINEAR", &[[0.0_f32, 1.0, 0.0], [0.0, 9.0, 0.0]]);
    assert_bounds(&playing(&rising), 0.5, [[-1.0, -1.0, 0.0], [1.0, 2.0, 0.0]]);
}

#[test]
fn the_device_draws_the_pose_with_its_shadow_its_layers_and_in_every_mode() {
    let materials = [
        Material::default().with_color(RED),
        Material::default().with_color([1.0, 0.0, 0.0, 0.5]),
        Material::default().with_roughness(0.0).with_transmission(0.5).with_thickness(0.1),
    ];
    // The first joint turns all the others too, so the normals must follow.
    let tilt = [0.0_f32, 0.3_f32.sin(), 0.0, 0.3_f32.cos()];
    let moving = keyed(&bending(), 1, "rotation", "STEP", &[tilt; 2]);
    let still = Gltf::square().with(|model| {
        model.attribute(
            "POSITION",
            &[[-0.6_f32, -0.5, 0.0], [0.4, -0.5, 0.0], [0.4, 0.75, 0.0], [-0.6, 0.75, 0.0]],
        );
        model.json["nodes"][0]["rotation"] = json!(tilt);
    });
    on_each_driver(|renderer| {
        let modes = [
            (0, Transparency::Exact, 1),
            (1, Transparency::Exact, 4),
            (1, Transparency::Weighted, 1),
            (2, Transparency::Sorted, 1),
        ];
        for (material, transparency, samples) in modes {
            let [moving, still] = [playing(&moving), still.load()].map(|scene| {
                let mut scene = staged(scene)
                    .with_transparency(transparency)
                    .with_samples(samples)
                    .with_fog(Fog::default().with_end(40.0));
                scene.objects[0].material = Some(scene.add_material(materials[material].clone()));
                scene
                    .objects
                    .push(Object::new(Mesh::quad()).with_position([0.0, 0.0, -1.0]).with_scale([4.0; 3]));
                scene
                    .lights
                    .push(Light::default().with_direction([0.5, 0.0, -1.0]).with_shadows(material == 0));
                renderer.render_layers(&scene, [SIDE; 2], 1.0, &[Layer::Id]).unwrap()
            });
            assert!(moving.1[0].to_npy() == still.1[0].to_npy(), "material {material}");
            // The shadow map is fitted to looser bounds, which moves the shadow's soft edge.
            let differing = moving
                .0
                .rgba()
                .chunks(4)
                .zip(still.0.rgba().chunks(4))
                .filter(|(a, b)| a[0].abs_diff(b[0]) > 1);
            assert!(differing.count() <= if material == 0 { 40 } else { 0 }, "material {material}");
            if material == 0 {
                assert!(
                    at(&moving.0, [0.65, 0.65])[1] + 50 < at(&moving.0, [0.65, 0.95])[1],
                    "the shadow has not risen"
                );
            }
        }
    });
}

#[test]
fn culling_and_sorting_follow_the_pose() {
    // Red comes from far outside the view, and passes through green.
    let flight = keyed(&skinned(), 1, "translation", "LINEAR", &[[100.0_f32, 1.0, 9.0], [-100.0, 1.0, -7.0]]);
    let mut scene = lit(playing(&flight))
        .with_transparency(Transparency::Sorted)
        .with_camera(Camera::default().with_orthographic(2.0));
    scene.objects.push(Object::new(Mesh::quad()).with_position([0.0, 0.0, 0.5]));
    for (object, color) in [[1.0, 0.0, 0.0, 0.5], [0.0, 1.0, 0.0, 0.5]].into_iter().enumerate() {
        scene.objects[object].material = Some(
            scene.add_material(Material::default().with_color(color).with_shading(fogbank::Shading::Unlit)),
        );
    }
    on_each_driver(|renderer| {
        assert_color(&renderer.render(&scene, [SIDE; 2], 0.5).unwrap(), [0.0; 2], [0.0, 0.5, 0.0]);
        assert_color(&renderer.render(&scene, [SIDE; 2], 1.0).unwrap(), [0.0; 2], [0.5, 0.25, 0.0]);
    });
}

#[test]
fn a_damaged_animation_is_left_out_with_a_warning() {
    let (folder, model) = (Folder::new(), keyed(&Gltf::square(), 0, "scale", "LINEAR", &[[1.0_f32; 3]; 3]));
    assert_eq!(folder.load("model.glb", model.glb()).objects[0].mesh.animations().count(), 0);
    folder.assert_warned_of(&["animation 0: sampler 0: it has 9 numbers for 2 keys"]);
}

#[test]
fn the_frame_has_room_for_an_extreme_that_lasts_one_key() {
    let times: Vec<_> = (0..3000).map(|key| [key as f32 / 30.0]).collect();
    let places: Vec<_> = (0..3000).map(|key| [0.0, if key == 1237 { 20.0_f32 } else { 0.0 }, 0.0]).collect();
    let mut model = keyed(&Gltf::square(), 0, "translation", "LINEAR", &places);
    model.json["animations"][0]["samplers"][0]["input"] = model.accessor(&times).into();
    let height = playing(&model).framing_camera(1.0).target[1];
    assert!((8.0..12.0).contains(&height), "the camera looks at a height of {height}");
}
