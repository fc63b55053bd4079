//! How the files that a model names are found, and what is never opened.

use std::io::ErrorKind::WouldBlock;
use std::net::TcpListener;

use fogbank::{Mesh, Texture};
use serde_json::json;

use crate::builder::{Gltf, unlit};
use crate::canvas::*;
use crate::common::shared::on_each_driver;
use crate::folder::{Folder, plain_png};
use crate::gltf_geometry::assert_square;
use crate::obj_geometry::CORNERS;
use crate::obj_materials::{FACE, UVS, square_in};

fn gltf_with_texture(uri: &str) -> String {
    let mut model = Gltf::square().with_material(unlit(json!({ "baseColorTexture": { "index": 0 } })));
    model.json["textures"] = json!([{ "source": 0 }]);
    model.json["images"] = json!([{ "uri": uri }]);
    model.embedded()
}

#[test]
fn textures_are_found_however_their_paths_are_written() {
    let folder = Folder::new();
    folder.write("my maps/grün 1.png", plain_png([0, 255, 0, 255]));
    folder.write("beside 100%25.png", plain_png([0, 255, 0, 255]));
    let names = [
        "my maps/grün 1.png",
        ".\\my maps\\grün 1.png",
        "//my maps/grün 1.png",
        "my%20maps/gr%C3%BCn%201.png",
        "my maps/../my maps//grün 1.png",
        "My Maps\\Grün 1.PNG",
        "beside 100%25.png",
        "C:\\Users\\author\\Desktop\\beside 100%25.png",
    ];
    on_each_driver(|renderer| {
        for name in names {
            let scenes = [
                lit(folder.load("model.gltf", gltf_with_texture(name))),
                square_in(&folder, &format!("map_Kd -s 1 1 1 {name}")),
                square_in(&folder, &format!("map_Kd \"{name}\"")),
            ];
            folder.assert_warned_of(&[]);
            scenes.iter().for_each(|scene| assert_color(&draw(renderer, scene), [0.0; 2], GREEN));
        }
    });
}

#[test]
fn a_librarys_textures_lie_beside_the_library() {
    let folder = Folder::new();
    folder.write("paints/all.mtl", "newmtl it\nmap_Kd green.png");
    folder.write("paints/green.png", plain_png([0, 255, 0, 255]));
    assert_square(
        &folder.load("model.obj", format!("mtllib paints\\all.mtl\nusemtl it\n{CORNERS}{UVS}{FACE}")),
    );
    folder.assert_warned_of(&[]);
}

#[test]
fn what_is_missing_is_named_in_a_warning_and_the_model_still_draws() {
    let folder = Folder::new();
    folder.write("foreign.psd", "8BPS");
    let obj = |library: &str| {
        lit(folder.load("other.obj", format!("mtllib {library}\nusemtl lost\n{CORNERS}{UVS}{FACE}")))
    };
    let cases = [
        (lit(folder.load("model.gltf", gltf_with_texture("gone.png"))), WHITE),
        (square_in(&folder, "Kd 1 0 0\nmap_Kd gone.jpg"), RED),
        (square_in(&folder, "Kd 1 0 0\nmap_Kd foreign.psd"), RED),
        (obj("gone.mtl"), [0.7; 3]),
        (obj("model.mtl"), [0.7; 3]),
    ];
    folder.assert_warned_of(&["`gone.png`", "`gone.jpg`", "`foreign.psd`", "`gone.mtl`", "`lost`"]);
    on_each_driver(|renderer| {
        cases.iter().for_each(|(scene, color)| assert_color(&draw(renderer, scene), [0.0; 2], *color));
    });
}

#[test]
fn no_connection_is_opened() {
    let (folder, server) = (Folder::new(), TcpListener::bind("127.0.0.1:0").unwrap());
    server.set_nonblocking(true).unwrap();
    let url = format!("http://{}/file", server.local_addr().unwrap());
    folder.assert_refused("model.gltf", Gltf::square().text(Some(&url)), "only local files");
    assert_square(&folder.load("model.gltf", gltf_with_texture(&url)));
    assert_square(&square_in(&folder, &format!("map_Kd {url}")));
    folder.assert_warned_of(&["only local files"; 2]);
    assert_eq!(server.accept().unwrap_err().kind(), WouldBlock);
}

/// Opening a named pipe would wait for ever.
#[cfg(unix)]
#[test]
fn only_regular_files_are_opened() {
    let folder = Folder::new();
    assert!(std::process::Command::new("mkfifo").arg(folder.path("pipe.obj")).status().unwrap().success());
    std::fs::create_dir(folder.path("folder.obj")).unwrap();
    for name in ["pipe.obj", "folder.obj"] {
        let errors =
            [Mesh::load(folder.path(name)).unwrap_err(), Texture::load(folder.path(name)).unwrap_err()];
        assert!(errors.iter().all(|error| error.to_string().contains(&format!("{name}: a "))
            && error.to_string().contains(", not a regular file")));
        folder.assert_refused("model.gltf", Gltf::square().text(Some(name)), "not a regular file");
        assert_square(&folder.load("model.gltf", gltf_with_texture(name)));
        assert_square(&square_in(&folder, &format!("map_Kd {name}")));
        assert_square(&folder.load("model.obj", format!("mtllib {name}\n{CORNERS}f 1 2 3 4")));
        folder.assert_warned_of(&["not a regular file"; 3]);
    }
}
