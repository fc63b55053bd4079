//! What a model looks like with no options.

use fogbank::{Image, Mesh, Scene};
use serde_json::json;

use crate::builder::Gltf;
use crate::canvas::{BLACK, decode_srgb};
use crate::common::shared::on_each_driver;
use crate::folder::{Folder, scene_of};

/// The share of the picture that is empty to the left of, right of, above and below what is drawn.
fn margins(image: &Image) -> [f32; 4] {
    let [width, height] = image.size();
    let pixels = (0..height).flat_map(|y| (0..width).map(move |x| (x, y)));
    let drawn = pixels.filter(|&(x, y)| image.pixel(x, y).unwrap()[..3] != [0; 3]);
    drawn.fold([1.0_f32; 4], |least, (x, y)| {
        let gaps = [(x, width), (width - 1 - x, width), (y, height), (height - 1 - y, height)];
        std::array::from_fn(|side| least[side].min(gaps[side].0 as f32 / gaps[side].1 as f32))
    })
}

#[test]
fn any_shape_of_any_size_is_centred_and_fills_the_picture() {
    let square = |scale: [f32; 3], translation: [f32; 3]| {
        let node = json!({ "mesh": 0, "scale": scale, "translation": translation });
        Gltf::square().with(|model| model.json["nodes"][0] = node).load()
    };
    let scenes = [
        scene_of(Mesh::sphere()),
        scene_of(Mesh::teapot()),
        square([1e-4; 3], [0.0; 3]),
        square([1e5; 3], [0.0; 3]),
        square([1.0, 8.0, 1.0], [500.0, -300.0, 0.0]),
        Folder::new().load("corner.obj", "v 1 0 0\nv 0 1 0\nv 0 0 1\nv 99 99 99\nf 1 2 3"),
    ];
    on_each_driver(|renderer| {
        for (index, scene) in scenes.iter().enumerate() {
            for size in [[160, 90], [60, 120]] {
                let picture = renderer.render(&scene.clone().with_background(BLACK), size, 0.0).unwrap();
                let all @ [left, right, top, bottom] = margins(&picture);
                let is_whole = all.iter().all(|&margin| margin >= 0.05);
                let fills = (left + right).min(top + bottom) <= 0.25;
                let is_centred = (left - right).abs().max((top - bottom).abs()) <= 0.1;
                assert!(is_whole && fills && is_centred, "scene {index} at {size:?} has the margins {all:?}");
            }
        }
    });
}

#[test]
fn a_spinning_model_stays_in_the_picture() {
    let mut scene = scene_of(Mesh::teapot()).with_background(BLACK);
    scene.objects[0].spin = [0.0, 45.0, 0.0];
    on_each_driver(|renderer| {
        for second in 0..8 {
            let all = margins(&renderer.render(&scene, [64; 2], second.into()).unwrap());
            assert!(all.iter().all(|margin| (0.01..0.5).contains(margin)), "{all:?} after {second} s");
        }
    });
}

#[test]
fn a_box_shows_three_faces_in_three_shades() {
    let scene: Scene = scene_of(Mesh::cube());
    on_each_driver(|renderer| {
        let picture = renderer.render(&scene, [64; 2], 0.0).unwrap();
        let [top, front, side] =
            [(32, 9), (22, 36), (47, 36)].map(|(x, y)| decode_srgb(picture.pixel(x, y).unwrap()[0]));
        let differ = (top - front).abs() > 0.03 && top.min(front) > side + 0.1;
        assert!(differ && side > 0.25 && top.max(front) < 1.0, "top {top}, front {front}, side {side}");
    });
}
