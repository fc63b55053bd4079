//! Of two faces on the same positions, the one that faces the eye shows.

use fogbank::{Renderer, Scene};
use serde_json::json;

use crate::builder::{Gltf, SQUARE, unlit};
use crate::canvas::*;
use crate::common::shared::on_each_driver;
use crate::folder::Folder;
use crate::obj_geometry::CORNERS;

/// Askew from the front, and from behind.
fn from_both_sides(renderer: &mut Renderer, scene: Scene) -> [fogbank::Image; 2] {
    let mut scene = lit_along(scene, [0.3, -0.4, -1.0]);
    [[17.0, 23.0, 5.0], [11.0, 199.0, 3.0]].map(|rotation| {
        scene.objects[0].rotation = rotation;
        draw(renderer, &scene)
    })
}

#[track_caller]
fn assert_red_with_a_blue_back(renderer: &mut Renderer, scene: Scene) {
    for (picture, channel) in from_both_sides(renderer, scene).iter().zip([0, 2]) {
        let shows = |channel: usize| picture.rgba().chunks(4).filter(|pixel| pixel[channel] > 0).count();
        assert!(
            shows(channel) > 700 && shows(2 - channel) == 0,
            "{} to {}",
            shows(channel),
            shows(2 - channel)
        );
    }
}

#[test]
fn each_side_of_an_obj_face_has_its_own_material() {
    let folder = Folder::new();
    folder.write("sides.mtl", "newmtl f\nKd 1 0 0\nnewmtl b\nKd 0 0 1\nnewmtl glass\nKd 0 0 1\nd 0.5");
    let faces = [
        "usemtl f\nf 1 2 3 4\nusemtl b\nf 4 3 2 1".to_owned(),
        "usemtl b\nf 2 1 4 3\nusemtl f\nf 1 2 3 4".to_owned(),
        "usemtl f\nf 1 2 3 4\nusemtl glass\nf 4 3 2 1".to_owned(),
        "usemtl f\nf 1 2 3\nf 1 3 4\nusemtl b\nf 4 3 1\nf 3 2 1".to_owned(),
        format!("usemtl f\nf 1 2 3 4\n{}usemtl b\nf 8 7 6 5", CORNERS.replace(" 0", " -0.0")),
        "vn 0 0 1\nusemtl f\nf 1//1 2//1 3//1 4//1\nusemtl b\nf 4//1 3//1 2//1 1//1".to_owned(),
    ];
    on_each_driver(|renderer| {
        for faces in &faces {
            println!("{faces}");
            let scene = folder.load("model.obj", format!("mtllib sides.mtl\n{CORNERS}{faces}"));
            assert_eq!(scene.triangles(), 4);
            assert_red_with_a_blue_back(renderer, scene);
        }
    });
    folder.assert_warned_of(&[]);
}

#[test]
fn a_doubled_smooth_surface_looks_like_a_single_one_in_any_order() {
    let tent = format!("{CORNERS}v 0.2 0.1 1\nvn 0 0 0\ns 1\n");
    let fronts = ["f 1 2 5\n", "f 2 3 5\n", "f 3 4 5\n", "f 4 1 5\n"];
    let backs = ["f 5 2 1\n", "f 3 2 5\n", "f 3 5 4\n", "f 5 1 4\n"];
    let orders = [
        [fronts, backs].concat(),
        [backs, fronts].concat(),
        vec![fronts[0], backs[1], fronts[2], backs[3], backs[0], fronts[1], backs[2], fronts[3]],
        vec![backs[1], fronts[0], fronts[1], fronts[2], fronts[3]],
    ];
    on_each_driver(|renderer| {
        let mut drawn = |faces: &[&str]| {
            from_both_sides(renderer, Folder::new().load("tent.obj", tent.clone() + &faces.concat()))
        };
        let single = drawn(&fronts);
        for order in &orders {
            println!("{order:?}");
            drawn(order).iter().zip(&single).for_each(|(doubled, single)| assert_alike(doubled, single));
        }
    });
}

#[test]
fn double_sided_gltf_faces_give_way_to_their_twins() {
    let pair = |sides: [bool; 2], has_own_node: bool| {
        let mut model = Gltf::square();
        let [red, blue] = [([1, 0, 0, 1], sides[0]), ([0, 0, 1, 1], sides[1])].map(|(color, is_double)| {
            let mut material = unlit(json!({ "baseColorFactor": color }));
            material["doubleSided"] = is_double.into();
            model.push("materials", material)
        });
        model.primitive()["material"] = red.into();
        let (positions, indices) =
            (model.accessor(&SQUARE), model.accessor(&[[2_u8], [1], [0], [0], [3], [2]]));
        let back = json!({ "attributes": { "POSITION": positions }, "indices": indices, "material": blue });
        if has_own_node {
            let mesh = model.push("meshes", json!({ "primitives": [back] }));
            model.json["scenes"][0]["nodes"] = json!([0, model.push("nodes", json!({ "mesh": mesh }))]);
        } else {
            model.json["meshes"][0]["primitives"].as_array_mut().unwrap().push(back);
        }
        model.load()
    };
    let mut single = Gltf::square().with_material(json!({ "doubleSided": true }));
    single.attribute("NORMAL", &[[0.0_f32, 0.6, 0.8]; 4]);
    let both_ways = [0_u8, 1, 2, 0, 2, 3, 2, 1, 0, 3, 2, 0].map(|index| [index]);
    let doubled = single.with(|model| model.primitive()["indices"] = model.accessor(&both_ways).into());
    on_each_driver(|renderer| {
        for (sides, has_own_node) in
            [([true; 2], false), ([true; 2], true), ([true, false], false), ([false, true], true)]
        {
            assert_red_with_a_blue_back(renderer, pair(sides, has_own_node));
        }
        let [single, doubled] = [&single, &doubled].map(|model| from_both_sides(renderer, model.load()));
        doubled.iter().zip(&single).for_each(|(doubled, single)| assert_alike(doubled, single));
    });
}
