//! Files of Gaussian splats.

use fogbank::{Axis, Mesh, Scene, Splats, ToneMap};

use crate::folder::{Folder, scene_of};

pub const FILES: [&str; 9] = [
    "axes.ply",
    "axes.compressed.ply",
    "axes.glb",
    "axes.splat",
    "axes-v2.spz",
    "axes-v3.spz",
    "axes-v4.spz",
    "axes-v2.sog",
    "axes-v3.sog",
];

pub fn bytes_of(name: &str) -> Vec<u8> {
    std::fs::read(format!("{}/tests/data/splats/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

/// A trainer's file as text, with these rows.
fn text(rows: &[&str]) -> String {
    let names =
        "x y z f_dc_0 f_dc_1 f_dc_2 opacity scale_0 scale_1 scale_2 rot_0 rot_1 rot_2 rot_3".split(' ');
    let properties: String = names.map(|name| format!("property float {name}\r\n")).collect();
    format!(
        "ply\r\nformat ascii 1.0\r\nelement vertex {}\r\n{properties}end_header\r\n{}",
        rows.len(),
        rows.join("\r\n")
    )
}

const ROW: &str = "1 2 3 0 0 0 9 -3 -3 -3 1 0 0 0";

#[test]
fn each_format_has_the_same_splats() {
    let folder = Folder::new();
    for name in FILES {
        let scene = folder.load(name, bytes_of(name));
        let (bounds, expected) =
            (scene.bounds().unwrap(), [-0.3612, -0.3498, -0.6552, 2.1272, 1.5417, 1.078]);
        assert!(
            bounds.as_flattened().iter().zip(expected).all(|(a, b)| (a - b).abs() < 3e-4),
            "{name}: {bounds:?}"
        );
        assert_eq!((scene.splats(), scene.triangles()), (700, 0), "{name}");
    }
    assert_eq!(folder.take_warnings(), [""; 0]);
}

#[test]
fn a_folder_of_sog_images_is_read_as_its_archive_is() {
    let folder = Folder::new();
    let mut archive = zip::ZipArchive::new(std::io::Cursor::new(bytes_of("axes-v3.sog"))).unwrap();
    archive.extract(folder.path("sog")).unwrap();
    assert_eq!(Scene::load(folder.path("sog/meta.json")).unwrap().splats(), 700);
    let meta = std::fs::read_to_string(folder.path("sog/meta.json")).unwrap();
    folder.write("secret.webp", std::fs::read(folder.path("sog/quats.webp")).unwrap());
    folder.assert_refused("sog/meta.json", meta.replace("quats.webp", "../secret.webp"), "--allow-read");
    folder.assert_refused(
        "sog/meta.json",
        meta.replace("\"count\":700", "\"count\":7000"),
        "texels for 7000 splats",
    );
}

#[test]
fn by_itself_a_capture_is_upright_in_its_own_colours_and_framed_without_strays() {
    let (folder, near) =
        (Folder::new(), (0..99).map(|it| format!("{} {} 0 0 0 0 9 -3 -3 -3 1 0 0 0", it % 10, it / 10)));
    let rows = Vec::from_iter(near.chain(["5000 0 0 0 0 0 9 -3 -3 -3 1 0 0 0".to_owned()]));
    let scene =
        Scene::load(folder.write("a.ply", text(&Vec::from_iter(rows.iter().map(|it| &it[..]))))).unwrap();
    let camera = scene.framing_camera(1.0);
    assert_eq!(
        (scene.up, scene.tone_map, scene.environment.is_none()),
        (Some(Axis::NegativeY), ToneMap::None, true)
    );
    assert!(camera.up == [0.0, -1.0, 0.0] && camera.position.iter().all(|it| it.abs() < 30.0), "{camera:?}");
    assert_eq!(scene.check().unwrap(), [""; 0]);
}

#[test]
fn a_few_unsound_splats_are_left_out() {
    let folder = Folder::new();
    assert_eq!(folder.load("a.ply", text(&[ROW, "nan 2 3 0 0 0 9 -3 -3 -3 1 0 0 0", ROW])).splats(), 2);
    folder.assert_warned_of(&["1 of its 3 splats"]);
    folder.assert_refused("b.ply", text(&["1 2 3 0 0 0 9 99 -3 -3 1 0 0 0"]), "damaged");
}

#[test]
fn damaged_and_huge_files_are_refused() {
    let folder = Folder::new();
    for name in FILES {
        let bytes = bytes_of(name);
        folder.assert_refused(name, &bytes[..bytes.len() / 2 + 1], "truncated");
    }
    folder.assert_refused("a.ply", text(&[ROW]).replace("rot_3", "other"), "lack the property `rot_3`");
    folder.assert_refused(
        "a.ply",
        text(&[ROW]).replace("vertex 1", "vertex 20000000"),
        "the limit is 16000000",
    );
    let mut huge = bytes_of("axes-v4.spz");
    huge[11] = 0x7f;
    folder.assert_refused("a.spz", huge, "the limit is 16000000");
}

#[test]
fn wrong_arrays_are_named() {
    let one = Splats::default().with_positions([[0.0; 3]]).with_scales([[1.0; 3]]);
    assert_eq!(scene_of(Mesh::of_splats(&one).unwrap()).splats(), 1);
    for (wrong, cause) in [
        (one.clone().with_scales([[-4.0; 3]]), "exponential"),
        (one.clone().with_opacities([3.0]), "sigmoid"),
        (one.clone().with_harmonics([[0.0; 3]; 5]), "`harmonics`"),
        (one.with_positions([[f32::NAN; 3]]), "`positions`"),
    ] {
        let error = Mesh::of_splats(&wrong).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}
