//! OBJ statements, polygons and normals.

use std::f32::consts::FRAC_1_SQRT_2;

use fogbank::{Cull, Material, Scene};

use crate::canvas::*;
use crate::common::shared::on_each_driver;
use crate::folder::{Folder, assert_shape};
use crate::gltf_geometry::assert_square;

pub const CORNERS: &str = "v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\n";

fn load(text: impl AsRef<[u8]>) -> Scene {
    Folder::new().load("model.obj", text)
}

/// White, and without its back faces, so that a wrong winding shows.
fn one_sided(mut scene: Scene) -> Scene {
    scene.objects[0].material =
        Some(scene.add_material(Material::default().with_color(WHITE).with_cull(Cull::Back)));
    scene
}

#[test]
fn every_way_to_write_a_square() {
    let faces = [
        "f 1 2 3 4",
        "f -4 -3 -2 -1\nv 9 9 9",
        "f 1 2 3\ng other group\no thing\nf 1 -2 4",
        "vt 0 0\nvn 0 0 1\nf 1/1/1 2/1/1 3/-1/-1 4/1/1",
        "vt 0.5\nvn 0 0 1\nf 1//1 2/1 3/1/ 4/0/0",
        "vt nan nan\nvn -nan(ind) -nan(ind) -nan(ind)\nf 1/1/1 2/1/1 3/1/1 4/1/1",
        "f 1/1/1 2/2/2 3/3/3 4/4/4",
        "f 1 2 \\\n 3 4 # a comment\n# C:\\folder\\\nt unknown 1 2",
    ];
    for face in faces {
        assert_square(&load(format!("{CORNERS}{face}")));
    }
    assert_square(&load(format!("f 1 2 3 4\n{CORNERS}")));
    assert_square(&load("v -1e0 -1. +0 1\nv 1.0E+00 -1 -0 1\nv 1 1 .0 1\nv -1 1 0 1\nf 1 2 3 4\n"));
}

#[test]
fn text_as_any_system_saves_it() {
    let clean = format!("{CORNERS}f 1 2 3 4\n");
    assert_square(&load(format!("\u{feff}{}", clean.replace('\n', " \r\n").replace(' ', "\t "))));
    assert_square(&load(clean.replace('\n', "\r")));
    assert_square(&load([b"# caf\xe9\ng d\xe6k\n", clean.as_bytes(), b"\x1a"].concat()));
    assert_square(&Folder::new().load("Würfel ❤.OBJ", clean));
}

#[test]
fn mistakes_are_refused_with_their_line() {
    let folder = Folder::new();
    let cases = [
        ("f 1 2 5\nf 1 2 3", "line 5: index 5 is out of range for 4 vertices"),
        ("f 1 2 -5", "line 5: index -5 is out of range for 4 vertices"),
        ("f 0 1 2", "line 5: index 0 is out of range"),
        ("f 1 2 99999999999", "line 5: index 99999999999 is out of range"),
        ("vn 0 0 1\nf 1//1 2//1 3//2", "line 6: index 2 is out of range for 1 normals"),
        ("f 1 2 x", "line 5: `x` is not a corner"),
        ("v 1,5 2 3", "line 5: `1,5` is not a number"),
        ("v nan 2 3", "line 5: `nan` is not a number"),
        ("v 1e39 2 3", "line 5: `1e39` is not a number"),
        ("v 1 2", "line 5: a number is missing"),
        ("f 1 2 3\nf 1 2", "line 6: the file ends in a face"),
        ("vt 0 0\nvt 1 0.", "no faces: it seems truncated"),
    ];
    for (text, cause) in cases {
        folder.assert_refused("bad.obj", format!("{CORNERS}{text}"), cause);
    }
    folder.assert_refused("huge.obj", format!("{CORNERS}f{}", " 1".repeat(65_537)), "corners in one face");
    folder.assert_refused("empty.obj", "", "no vertices");
    folder.assert_refused("wide.obj", b"v\0 \x001\0", "UTF-16");
}

#[test]
fn what_cannot_be_drawn_is_skipped_with_a_warning() {
    let folder = Folder::new();
    assert_square(&folder.load("model.obj", format!("{CORNERS}f 1 2\nf 1 2 3 4\nsurf 0 1 0 1 1 2 3 4\n")));
    folder.assert_warned_of(&["line 5", "free-form"]);
    folder.load("cloud.obj", CORNERS);
    folder.assert_warned_of(&["no faces"]);
}

#[test]
fn lines_and_points_are_drawn_but_are_no_triangles() {
    let [low, high] = [-0.5, 0.5].map(centred);
    let corners = format!(
        "v {low} {low} 0 1 0 0\nv {high} {low} 0 1 0 0\nv {high} {high} 0 1 0 0\nv {low} {high} 0 0 1 0\n"
    );
    let (mixed, cloud) = (lit(load(format!("{corners}l 1 2 3\np 4\n"))), lit(load(corners)));
    assert_eq!([mixed.triangles(), cloud.triangles()], [0, 0]);
    on_each_driver(|renderer| {
        let picture = draw(renderer, &mixed);
        for (point, color) in
            [([0.0, low], RED), ([high, 0.0], RED), ([low, high], GREEN), ([0.0, 0.0], BLACK)]
        {
            assert_color(&picture, point, color);
        }
        assert_color(&draw(renderer, &cloud), [low, high], GREEN);
    });
}

#[test]
fn concave_faces_keep_their_outline_and_winding_from_any_first_corner() {
    // A U with a needless corner on its bottom edge, and a dart.
    let u = [
        [-1.0, -1.0],
        [0.0, -1.0],
        [1.0, -1.0],
        [1.0, 1.0],
        [0.5, 1.0],
        [0.5, 0.0],
        [-0.5, 0.0],
        [-0.5, 1.0],
        [-1.0, 1.0],
    ];
    let dart = [[-1.0, 1.0], [0.0, -1.0], [1.0, 1.0], [0.0, 0.0]];
    on_each_driver(|renderer| {
        for outline in [&u[..], &dart] {
            let count = outline.len();
            let vertices: String = outline.iter().map(|[x, y]| format!("v {x} {y} 0\n")).collect();
            for first in 0..count {
                let face: String = (0..count).map(|i| format!(" {}", (first + i) % count + 1)).collect();
                let scene = lit(one_sided(load(format!("{vertices}f{face}"))));
                assert_shape(&scene, count as u64 - 2, [-1.0, -1.0, 0.0], [1.0, 1.0, 0.0]);
                let picture = draw(renderer, &scene);
                assert_color(&picture, [0.0, 0.5], BLACK);
                for inside in [[0.0, -0.5], [-0.7, 0.6], [0.7, 0.6]] {
                    assert_color(&picture, inside, WHITE);
                }
            }
        }
    });
}

#[test]
fn smoothing_groups_share_normals_and_other_faces_are_flat() {
    // A roof with its ridge toward the eye, and slopes of 45 degrees.
    let roof = "v -1 -1 0\nv 0 -1 1\nv 0 1 1\nv -1 1 0\nv 1 -1 0\nv 1 1 0\nvn 0.6 0 0.8\n";
    let x = centred(0.25);
    let (across, toward) = (x * FRAC_1_SQRT_2, 1.0 - x + x * FRAC_1_SQRT_2);
    let rounded = toward / toward.hypot(across);
    let cases = [
        ("f 1 2 3 4\nf 2 5 6 3", FRAC_1_SQRT_2),
        ("s 1\nf 1 2 3 4\nf 2 5 6 3", rounded),
        ("s on\nf 1 2 3\nf 1 3 4\nusemtl other\nf 2 5 6 3", rounded),
        ("s 1\nf 1 2 3 4\ns 2\nf 2 5 6 3", FRAC_1_SQRT_2),
        ("s 1\nf 1 2 3 4\ns off\nf 2 5 6 3", FRAC_1_SQRT_2),
        ("s 1\nf 1 2 3 4\nf 2//1 5//1 6//1 3//1", 0.8),
        ("vn 0 0 0\nf 2//2 5//2 6//2 3//2", FRAC_1_SQRT_2),
    ];
    on_each_driver(|renderer| {
        for (faces, level) in cases {
            println!("{faces}");
            assert_color(
                &draw(renderer, &lit(one_sided(load(format!("{roof}{faces}"))))),
                [x, 0.0],
                [level; 3],
            );
        }
    });
}

#[test]
fn bare_faces_are_grey_on_both_sides_and_vertex_colours_replace_the_grey() {
    let colored = |color: &str| format!("{}f 1 2 3 4", CORNERS.replace('\n', &format!(" {color}\n")));
    let cases = [
        (format!("{CORNERS}f 1 2 3 4"), [0.7; 3]),
        (format!("{CORNERS}f 4 3 2 1"), [0.7; 3]),
        (colored("1 0.2 0"), [1.0, decode_srgb(51), 0.0]),
        (colored("255 51 0"), [1.0, decode_srgb(51), 0.0]),
    ];
    on_each_driver(|renderer| {
        for (text, color) in &cases {
            assert_quarters(&draw(renderer, &lit(load(text))), [*color; 4]);
        }
    });
}
