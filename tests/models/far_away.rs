//! Models at survey coordinates, and at extreme scales, look as they do at the origin in metres.

use fogbank::{Camera, Scene};
use glam::{DMat4, DVec3};
use serde_json::{Value, json};

use crate::builder::{Gltf, SQUARE};
use crate::canvas::*;
use crate::common::shared::on_each_driver;
use crate::folder::{Folder, assert_shape, plain_png};
use crate::gltf_geometry::{instanced, skinned};
use crate::gltf_lights::under;
use crate::gltf_materials::normal_mapped;

/// Single precision holds these exactly, and nothing finer than a half beside them.
const FAR: [f64; 3] = [500_000.0, 100.0, 5_400_000.0];

/// Moved back by `offset`, under a slanting light.
fn brought_back(folder: &Folder, name: &str, bytes: impl AsRef<[u8]>, offset: [f64; 3]) -> Scene {
    let mut scene = lit_along(folder.load(name, bytes), [0.3, -0.4, -1.0]);
    scene.objects[0].position = offset.map(|number| -number as f32);
    scene
}

fn seen_at_scale(folder: &Folder, name: &str, bytes: impl AsRef<[u8]>, scale: f32) -> Scene {
    let camera = Camera::default().with_orthographic(2.0 * scale).with_position([0.0, 0.0, 5.0 * scale]);
    brought_back(folder, name, bytes, [0.0; 3]).with_camera(camera.with_near(scale).with_far(10.0 * scale))
}

/// A smooth dome on a concave, five-cornered base.
fn dome(offset: [f64; 3], scale: f64) -> String {
    let points =
        [[-0.83, -0.71, 0.0], [0.77, -0.62, 0.0], [0.69, 0.81, 0.0], [0.03, 0.21, 0.0], [-0.74, 0.66, 0.0]];
    let vertex = |point: [f64; 3]| {
        let DVec3 { x, y, z } = DVec3::from(point) * scale + DVec3::from(offset);
        format!("v {x} {y} {z}\nvt {} {}\n", point[0], point[1])
    };
    let vertices: String = points.into_iter().chain([[0.1, -0.3, 0.37]]).map(vertex).collect();
    format!("{vertices}f 3/3 4/4 5/5 1/1 2/2\ns 1\nf 1/1 2/2 6/6\nf 2/2 4/4 6/6\nf 4/4 1/1 6/6\n")
}

#[test]
fn an_obj_at_survey_coordinates_loses_nothing_even_beside_stray_geometry() {
    let folder = Folder::new();
    let strays =
        ["", "v 0 0 0\n", "v 0 0 0\nv 0 1 0\nv 0 0 1\nf -1 -2 -3\n", "v 9e9 0 0\nv 9e9 1 0\nl -1 -2\n"];
    on_each_driver(|renderer| {
        let near = draw(renderer, &brought_back(&folder, "near.obj", dome([0.0; 3], 1.0), [0.0; 3]));
        for (offset, stray) in
            [FAR, [-4e9, 4e9, 1024.0]].into_iter().flat_map(|at| strays.map(|stray| (at, stray)))
        {
            println!("{offset:?} {stray}");
            let far = brought_back(&folder, "far.obj", dome(offset, 1.0) + stray, offset);
            assert_alike(&draw(renderer, &far), &near);
        }
    });
}

#[test]
fn bounds_stay_in_the_files_coordinates() {
    let square = Gltf::square().with(|model| model.json["nodes"][0]["translation"] = json!(FAR));
    assert_shape(&square.load(), 2, [499_999.0, 99.0, 5_400_000.0], [500_001.0, 101.0, 5_400_000.0]);
}

#[test]
fn normals_tangents_and_polygons_hold_at_any_scale() {
    let folder = Folder::new();
    folder.write("lean.png", plain_png([160, 192, 230, 255]));
    folder.write("bumpy.mtl", "newmtl it\nnorm lean.png");
    on_each_driver(|renderer| {
        for start in ["", "mtllib bumpy.mtl\nusemtl it\n"] {
            let [usual, others @ ..] = [1.0, 1e-10, 1e-5, 1e5, 1e10].map(|scale| {
                let text = format!("{start}{}", dome([0.0; 3], scale));
                draw(renderer, &seen_at_scale(&folder, "dome.obj", text, scale as f32))
            });
            others.iter().for_each(|picture| assert_alike(picture, &usual));
        }
        let [usual, others @ ..] = [1.0, 1e-10, 1e10].map(|scale: f32| {
            let positions = SQUARE.map(|corner| corner.map(|number| number * scale));
            let model = normal_mapped().with(|model| _ = model.attribute("POSITION", &positions));
            draw(renderer, &seen_at_scale(&folder, "square.glb", model.glb(), scale))
        });
        others.iter().for_each(|picture| assert_alike(picture, &usual));
    });
}

/// Hangs the scene's nodes below a chain of `parents`, the outermost last.
fn below(model: &Gltf, parents: &[Value]) -> Gltf {
    model.with(|model| {
        for parent in parents {
            let mut parent = parent.clone();
            parent["children"] = model.json["scenes"][0]["nodes"].take();
            model.json["scenes"][0]["nodes"] = json!([model.push("nodes", parent)]);
        }
    })
}

#[test]
fn gltf_nodes_instances_skins_and_lights_keep_their_places_far_out() {
    let (folder, shift) = (Folder::new(), DVec3::new(0.13, -0.21, 0.17));
    let small = json!({ "scale": [0.2, 0.2, 0.2], "rotation": [0.2, 0.1, 0.3, 0.9] });
    let at = |place: DVec3| json!({ "translation": place.to_array() });
    let far = DVec3::from(FAR) + shift;
    let ways = [
        vec![at(far)],
        vec![json!({ "matrix": DMat4::from_translation(far).to_cols_array() })],
        vec![at(far * 0.37), at(far * 0.63)],
        vec![at(far * -7.0), at(far * 8.0)],
    ];
    let lamp = under(json!({ "type": "point", "intensity": 0.1 }), 1);
    on_each_driver(|renderer| {
        for model in [&Gltf::square(), &instanced(), &skinned(), &lamp] {
            let model = below(model, std::slice::from_ref(&small));
            let near = brought_back(&folder, "near.glb", below(&model, &[at(shift)]).glb(), [0.0; 3]);
            let near = draw(renderer, &near);
            for way in &ways {
                println!("{way:?}");
                let far = brought_back(&folder, "far.glb", below(&model, way).glb(), FAR);
                assert_alike(&draw(renderer, &far), &near);
            }
        }
    });
}

#[test]
fn gltf_vertices_that_lie_far_out_are_placed_exactly() {
    let folder = Folder::new();
    let far_out =
        SQUARE.map(|corner| (DVec3::from(FAR) + DVec3::from(corner.map(f64::from))).as_vec3().to_array());
    let far_out = Gltf::square().with(|model| _ = model.attribute("POSITION", &far_out));
    let shrunk = |back: [f64; 3]| json!({ "scale": [0.75, 0.75, 0.75], "translation": back.map(|it| -0.75 * it + 0.125) });
    on_each_driver(|renderer| {
        let mut drawn =
            |model: Gltf, offset| draw(renderer, &brought_back(&folder, "it.glb", model.glb(), offset));
        let near = drawn(below(&Gltf::square(), &[shrunk([0.0; 3])]), [0.0; 3]);
        assert_alike(&drawn(below(&far_out, &[shrunk(FAR)]), [0.0; 3]), &near);
        assert_alike(&drawn(below(&far_out, &[shrunk([0.0; 3])]), FAR.map(|it| 0.75 * it)), &near);
    });
}
