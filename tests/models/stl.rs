//! STL files, binary and text.

use crate::canvas::*;
use crate::common::shared::on_each_driver;
use crate::folder::{Folder, assert_shape, utf16};

pub const TEXT: &str = "solid vertex facet\n facet normal 0 0 0\n  outer loop\n   vertex -1 -1 0\n   vertex 1 -1 0\n   vertex 1 1 0\n  \
    endloop\n endfacet\nendsolid vertex facet\nsolid\n facet normal nan nan nan\n  outer loop\n   vertex -1 -1 0\n   vertex 1.0e+00 1. 0\n   \
    vertex -1 +1 0\n  endloop\n endfacet\nendsolid\n";

/// The square, with these bits after its lower right and its upper left half.
pub fn binary(header: &[u8], bits: [u16; 2]) -> Vec<u8> {
    let mut bytes = header.to_vec();
    bytes.resize(80, b' ');
    bytes.extend(2_u32.to_le_bytes());
    for (corners, bits) in [[[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0]], [[-1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]]]
        .into_iter()
        .zip(bits)
    {
        bytes.extend([0; 12]);
        bytes.extend(corners.into_iter().flat_map(|[x, y]: [f32; 2]| [x, y, 0.0]).flat_map(f32::to_le_bytes));
        bytes.extend(bits.to_le_bytes());
    }
    bytes
}

#[test]
fn every_way_of_saving_gives_the_same_square() {
    let folder = Folder::new();
    for bytes in [
        TEXT.into(),
        TEXT.to_uppercase().replace('\n', "\r\n").into(),
        TEXT.replace('\n', "\r").into(),
        TEXT.replace("vertex facet", "part").replace('\n', " ").into(),
        format!("\u{feff}\n{TEXT}\n\x1a").into(),
        utf16(TEXT, u16::to_le_bytes),
        binary(b"", [0; 2]),
        binary(b"solid part", [0; 2]),
        [binary(b"solid part", [0; 2]), vec![0; 70]].concat(),
    ] {
        assert_shape(&folder.load("model.STL", bytes), 2, [-1.0, -1.0, 0.0], [1.0, 1.0, 0.0]);
    }
    folder.assert_warned_of(&[]);
}

#[test]
fn a_cut_off_file_is_refused_by_name() {
    let (folder, bytes) = (Folder::new(), binary(b"solid", [0; 2]));
    (0..bytes.len()).for_each(|length| folder.assert_refused("cut.stl", &bytes[..length], "truncated"));
    let second_solid = TEXT.find("\nsolid").unwrap() + 6;
    for length in (0..TEXT.find("endsolid").unwrap()).chain(second_solid..TEXT.len() - 1) {
        folder.assert_refused("cut.stl", &TEXT[..length], "truncated");
    }
    folder.assert_refused(
        "comma.stl",
        TEXT.replace("1. 0", "1,0 0"),
        "line 14: `1,0` is no number; write decimals with a point",
    );
}

#[test]
fn both_customs_for_colours_are_read() {
    let folder = Folder::new();
    on_each_driver(|renderer| {
        for (header, bits, colors) in [
            (&b""[..], [0, 0], [[0.7; 3]; 2]),
            (b"", [0x8000 | 31 << 10, 0], [RED, [0.7; 3]]),
            (b"COLOR=\0\xff\0\xff", [31 << 10, 0x8000], [BLUE, GREEN]),
        ] {
            let image = draw(renderer, &lit(folder.load("model.stl", binary(header, bits))));
            assert_color(&image, [0.5, -0.5], colors[0]);
            assert_color(&image, [-0.5, 0.5], colors[1]);
        }
    });
}

#[test]
fn z_is_up_for_the_default_camera_only() {
    let camera = Folder::new().load("model.stl", TEXT).framing_camera(1.0);
    assert!(
        camera.up == [0.0, 0.0, 1.0] && camera.position[1] < 0.0 && camera.position[2] > 0.0,
        "{camera:?}"
    );
}
