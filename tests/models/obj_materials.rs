//! What MTL materials look like.

use fogbank::Scene;

use crate::canvas::*;
use crate::common::shared::on_each_driver;
use crate::folder::{Folder, plain_png, png, quarters_png};
use crate::obj_geometry::CORNERS;

pub const UVS: &str = "vt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\n";
pub const FACE: &str = "f 1/1 2/2 3/3 4/4\n";

/// A square in the material that `statements` describe, lit from the front.
pub fn square_in(folder: &Folder, statements: &str) -> Scene {
    folder.write("model.mtl", format!("newmtl it\n{statements}\n"));
    lit(folder.load("model.obj", format!("mtllib model.mtl\n{CORNERS}{UVS}usemtl it\n{FACE}")))
}

#[test]
fn colours_highlights_and_opacity() {
    let folder = Folder::new();
    let cases = [
        ("Kd 0.8 0.4 0.2", [0.8, 0.4, 0.2]),
        ("  kd\t0.5 # a grey", [0.5; 3]),
        ("Kd 0.2 0 0\nKe 0 0.3 0\nKs 0 0 0.4\nNs 10", [0.2, 0.3, 0.4]),
        ("Kd 0.2 0 0\nKs 1 1 1\nNs 0", [0.2, 0.0, 0.0]),
        ("Kd 0.2 0 0\nKs 1 1 1\nillum 1", [0.2, 0.0, 0.0]),
        ("Kd 1 1 1\nd 0.25", [0.25; 3]),
        ("Kd 1 1 1\nd -halo 0.25", [0.25; 3]),
        ("Kd 1 1 1\nTr 0.25", [0.75; 3]),
        ("Kd 1 1 1\nd 0.25\nTr 0.5", [0.25; 3]),
        ("Kd 1 1 1\nTr 1\nd 0.25", [0.25; 3]),
    ];
    on_each_driver(|renderer| {
        for (statements, color) in cases {
            println!("{statements}");
            assert_color(&draw(renderer, &square_in(&folder, statements)), [0.0; 2], color);
        }
        folder.assert_warned_of(&[]);
        assert_color(&draw(renderer, &square_in(&folder, "Kd 1 1 1\nTr 1")), [0.0; 2], WHITE);
        folder.assert_warned_of(&["`Tr 1`"]);
        // The shaded side keeps its colour, whatever `Ka` says.
        let shaded = square_in(&folder, "Kd 0.4 0 0\nKa 1 1 1").with_ambient([0.5; 3]);
        assert_color(&draw(renderer, &shaded), [0.0; 2], [0.6, 0.0, 0.0]);
    });
}

#[test]
fn maps_and_their_options() {
    let folder = Folder::new();
    folder.write("four.png", quarters_png());
    folder.write("grey.png", plain_png([51, 51, 51, 255]));
    folder.write("left.png", png([64, 4], |x, _| if x < 32 { [255; 4] } else { [0, 0, 0, 255] }));
    folder.write("leaf.png", png([16, 16], |_, y| [0, 255, 0, if y < 8 { 255 } else { 0 }]));
    let cases = [
        ("map_Kd four.png", [RED, GREEN, BLUE, WHITE]),
        ("Kd 0 0 0\nmap_Kd four.png", [RED, GREEN, BLUE, WHITE]),
        ("Kd 1 0 0\nmap_Kd four.png", [RED, BLACK, BLACK, RED]),
        ("map_Kd -bm 0.5 -mm 0 1 -blendu off -t 0 0 0 -imfchan l four.png", [RED, GREEN, BLUE, WHITE]),
        ("map_Kd -o 0.5 four.png", [GREEN, RED, WHITE, BLUE]),
        ("map_Kd -s 1 0.5 1 four.png", [BLUE, WHITE, BLUE, WHITE]),
        ("map_Kd -s 1 0.5 -o 0 0.5 0 four.png", [RED, GREEN, RED, GREEN]),
        ("map_Kd -clamp on -o 1 0 four.png", [GREEN, GREEN, WHITE, WHITE]),
        ("map_Kd four.png\nmap_d left.png", [RED, BLACK, BLUE, BLACK]),
        ("map_Kd leaf.png\nmap_d leaf.png", [GREEN, GREEN, BLACK, BLACK]),
        ("Kd 1 1 1\nd 0.5\nmap_d grey.png", [[0.1; 3]; 4]),
        ("Kd 0 0 0\nmap_Ke four.png", [RED, GREEN, BLUE, WHITE]),
    ];
    on_each_driver(|renderer| {
        for (statements, colors) in cases {
            println!("{statements}");
            assert_quarters(&draw(renderer, &square_in(&folder, statements)), colors);
        }
    });
    folder.assert_warned_of(&[]);
}

#[test]
fn names_are_matched_whole_and_in_any_code_page() {
    let folder = Folder::new();
    folder.write(
        "one file.mtl",
        b"\xef\xbb\xbfnewmtl\tMaterial #1\t\r\nKd 1 0 0\r\nnewmtl Material #2\r\nKd 0 1 0",
    );
    folder.write("two.MTL", b"newmtl d\xe6k\nKd 0 0 1\nnewmtl d\xf8k\nKd 1 1 1\n");
    let mut text = b"mtllib one file.mtl two.MTL\n".to_vec();
    let names: [&[u8]; 4] = [b"Material #1", b"Material #2", b"d\xe6k", b"d\xf8k"];
    for (name, [x, y]) in names.into_iter().zip([[-1, 0], [0, 0], [-1, -1], [0, -1]]) {
        let corners =
            [[0, 0], [1, 0], [1, 1], [0, 1]].map(|[right, up]| format!("v {} {} 0\n", x + right, y + up));
        text.extend([corners.concat().as_bytes(), b"usemtl ", name, b"\r\nf -4 -3 -2 -1\n"].concat());
    }
    let scene = lit(folder.load("model.obj", text));
    folder.assert_warned_of(&[]);
    on_each_driver(|renderer| assert_quarters(&draw(renderer, &scene), [RED, GREEN, BLUE, WHITE]));
}

#[test]
fn a_mistake_in_a_library_names_its_line() {
    let folder = Folder::new();
    folder.write("paints.mtl", "newmtl it\nKd 0,5 0,5 0,5\n");
    folder.assert_refused(
        "model.obj",
        format!("mtllib paints.mtl\n{CORNERS}"),
        "`paints.mtl`: line 2: `0,5`",
    );
}
