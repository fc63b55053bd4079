//! Small files that ask for much.

use fogbank::{ErrorKind, Scene, Source};
use serde_json::{Value, json};

use crate::builder::Gltf;
use crate::canvas::{SIDE, covered, draw, lit};
use crate::common::shared::on_each_driver;
use crate::folder::{Folder, plain_png, png_header};
use crate::gltf_compression::draco_square;
use crate::gltf_geometry::assert_square;
use crate::obj_geometry::CORNERS;
use crate::obj_materials::{FACE, UVS};

/// A scene file of `count` images of the largest size, and as many models with one each. Only
/// their headers are sound, so decoding any would fail.
fn vast_scene(folder: &Folder, count: usize) -> std::path::PathBuf {
    let objects = (0..count).map(|number| {
        folder.write(&format!("{number}.png"), png_header([16_384; 2]));
        folder.write(&format!("{number}.mtl"), format!("newmtl it\nmap_Kd {number}.png"));
        folder
            .write(&format!("{number}.obj"), format!("mtllib {number}.mtl\nusemtl it\n{CORNERS}{UVS}{FACE}"));
        format!("[[object]]\nmesh = '{number}.obj'\nmaterial.texture = '{number}.png'\n")
    });
    folder.write("vast.toml", objects.collect::<String>())
}

#[test]
fn a_scene_without_pixels_decodes_none() {
    let folder = Folder::new();
    assert_eq!(Source::new(vast_scene(&folder, 9)).load_without_pixels().unwrap().triangles(), 18);
    folder.write("4.png", png_header([16_385, 1]));
    let error = Source::new(folder.path("vast.toml")).load_without_pixels().unwrap_err();
    assert!(error.to_string().contains("16385x1"), "{error}");
}

/// Other systems grant any reservation.
#[cfg(target_os = "linux")]
#[test]
fn the_headers_of_a_whole_scene_are_added_up_before_any_image_is_decoded() {
    let folder = Folder::new();
    let error = Scene::load(vast_scene(&folder, 1000)).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::OutOfMemory, "{error}");
    assert!(error.to_string().contains("2048000 MiB of pixels"), "{error}");
}

#[test]
fn thousands_of_textures_are_found_in_the_wrong_letter_case() {
    let (folder, png) = (Folder::new(), plain_png([255; 4]));
    let (mut library, mut model) = (String::new(), format!("mtllib ALL.MTL\n{CORNERS}{UVS}"));
    for number in 0..2000 {
        folder.write(&format!("maps/t{number}.png"), &png);
        library += &format!("newmtl {number}\nmap_Kd MAPS/T{number}.PNG\n");
        model += &format!("usemtl {number}\n{FACE}");
    }
    folder.write("all.mtl", library);
    assert_eq!(folder.load("model.obj", model).triangles(), 4000);
    folder.assert_warned_of(&[]);
}

#[test]
fn buffers_share_one_file_up_to_a_limit() {
    let (folder, mut model) = (Folder::new(), Gltf::square());
    model.buffer.resize(1 << 20, 0);
    folder.write("data.bin", &model.buffer);
    let mut named = |times: usize| {
        let again =
            |number| json!({ "byteLength": 1 << 20, "uri": (["./data.bin", "DATA.bin"][number % 2]) });
        model.json["buffers"] = (1..times).map(again).collect();
        model.json["bufferViews"][0]["buffer"] = (times - 1).into();
        model.text(Some("data.bin"))
    };
    assert_square(&folder.load("model.gltf", named(1025)));
    folder.assert_refused("model.gltf", named(8000), "file again; the limit is 1073741824");
}

#[test]
fn draco_cannot_pass_the_triangle_limit_by_declaring_less() {
    let mut model = draco_square();
    model.json["accessors"][1]["count"] = 3.into();
    assert_square(&model.load());
    // With this one, the declared triangles are just within the limit.
    let mut vast = model.primitive().clone();
    vast["indices"] = model
        .push("accessors", json!({ "componentType": 5125, "count": 149_999_997, "type": "SCALAR" }))
        .into();
    model.json["meshes"][0]["primitives"] = Value::from([model.primitive().clone(), vast]);
    model.assert_refused("more than the 1 triangles that its accessors declare");
}

#[test]
fn an_obj_past_the_triangle_limit_is_refused() {
    let faces = format!("f{}\n", " 1".repeat(50_002)).repeat(1001);
    let cause = "triangles or more; the limit is 50000000";
    Folder::new().assert_refused("huge.obj", format!("{CORNERS}{faces}"), cause);
}

#[test]
fn a_polygon_of_the_most_corners_is_drawn_whole() {
    let corner = |number: u32| {
        let (y, x) = (f64::from(number) * std::f64::consts::TAU / 65_536.0).sin_cos();
        format!("v {x} {y} 0\n")
    };
    let (corners, face): (String, String) = (1..=65_536).map(|it| (corner(it), format!(" {it}"))).unzip();
    let disc = lit(Folder::new().load("disc.obj", format!("{corners}f{face}")));
    assert_eq!(disc.triangles(), 65_534);
    let is_inside = |&pixel: &u32| ((pixel % SIDE) as f32 - 15.5).hypot((pixel / SIDE) as f32 - 15.5) < 16.0;
    let area = (0..SIDE * SIDE).filter(is_inside).count();
    on_each_driver(|renderer| assert_eq!(covered(&draw(renderer, &disc)), area));
}
