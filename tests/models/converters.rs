//! A format that is not read gets a message with the command that converts it.

use fogbank::{EnvironmentMap, Scene, Texture};

use crate::folder::Folder;
use crate::obj_geometry::CORNERS;
use crate::obj_materials::{FACE, UVS};

/// The message without the folder's own path, and without the quotes that such a path may need.
fn relative(folder: &Folder, message: impl ToString) -> String {
    message.to_string().replace(folder.path("").to_str().unwrap(), "").replace(['\'', '"'], "")
}

#[test]
fn a_model_names_its_converter_by_itself_and_in_a_scene_file() {
    let folder = Folder::new();
    for (name, command) in [
        ("model.x", "`assimp export model.x model.glb`"),
        ("model.FBX", "`assimp export model.FBX model.glb`"),
        ("model.3mf", "`assimp export model.3mf model.glb`"),
        ("model.blend", "-- model.blend model.glb`"),
        ("model.usdz", "usd_import"),
        ("model.step", "`gmsh model.step -2 -o model.stl`"),
        ("model.odd", "if it is a model in another format, convert it with Assimp"),
    ] {
        let in_scene = folder.write("scene.toml", format!("[[object]]\nmesh = '{name}'"));
        for path in [folder.write(name, "data"), in_scene] {
            let message = relative(&folder, Scene::load(path).unwrap_err());
            assert!(message.contains(command), "no {command} in: {message}");
        }
    }
}

#[test]
fn an_image_names_its_converter_in_an_error_and_in_a_models_warning() {
    let folder = Folder::new();
    for (name, bytes, command) in [
        ("a.tif", "II*\0", "`magick a.tif -delete 1--1 a.png`"),
        ("a.psd", "8BPS", "`magick a.psd -delete 1--1 a.png`"),
        ("a.avif", "\0\0\0\x1cftypavif", "`magick a.avif a.png`"),
        ("a.ktx", "KTX 11", "`ktx2ktx2 -o a.ktx2 a.ktx`"),
        ("misnamed.png", "GIF89a", "`magick misnamed.png misnamed.converted.png`"),
    ] {
        let path = folder.write(name, bytes);
        folder.write("a.mtl", format!("newmtl it\nmap_Kd {name}"));
        folder.load("a.obj", format!("mtllib a.mtl\nusemtl it\n{CORNERS}{UVS}{FACE}"));
        let errors = [Texture::load(&path).unwrap_err(), EnvironmentMap::load(&path).unwrap_err()];
        for message in errors.iter().map(ToString::to_string).chain([folder.take_warnings().concat()]) {
            assert!(relative(&folder, &message).contains(command), "no {command} in: {message}");
        }
    }
}

#[cfg(unix)]
#[test]
fn names_are_quoted_for_the_shell() {
    let message = Scene::load(Folder::new().write("Jo's $car.fbx", "")).unwrap_err().to_string();
    assert!(message.contains(r"/Jo'\''s $car.fbx' '/"), "{message}");
}
