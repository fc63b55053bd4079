//! PLY files, binary and text.

use crate::canvas::*;
use crate::common::shared::on_each_driver;
use crate::folder::{Folder, assert_shape, plain_png, quarters_png, utf16};

const POINTS: &str = "element vertex 4\nproperty float x\nproperty float y\nproperty float z\n";
const CORNERS: [&str; 4] = ["-1 -1 0", "1. -1 .0", "1 1 0", "-1 1e0 0"];
const FACE: &str = "element face 1\nproperty list uchar int vertex_indices\n";

/// The square's four vertices, each with `properties` that have `values`, and then `elements` with `rows`.
pub fn text(properties: &str, values: &str, elements: &str, rows: &str) -> String {
    let vertices: String = CORNERS.iter().map(|corner| format!("{corner} {values}\n")).collect();
    format!(
        "ply\nformat ascii 1.0\ncomment TextureFile a map.png\n{POINTS}{properties}{elements}end_header\n{vertices}{rows}\n"
    )
}

pub fn colored() -> String {
    text(&channels("uchar"), "255 0 0", FACE, "4 0 1 2 3")
}

fn channels(kind: &str) -> String {
    ["red", "green", "blue"].map(|name| format!("property {kind} {name}\n")).concat()
}

/// Its face comes first, and begins with the byte of a line feed.
pub fn binary(is_big_endian: bool) -> Vec<u8> {
    let order = if is_big_endian { "big" } else { "little" };
    let mut bytes = format!(
        "ply\nformat binary_{order}_endian 1.0\nelement face 1\nproperty uchar flags\nproperty list ushort uint vertex_index\n\
         element vertex 4\nproperty double x\nproperty short y\nproperty float z\nend_header\n\n"
    )
    .into_bytes();
    let mut put =
        |little: &[u8]| if is_big_endian { bytes.extend(little.iter().rev()) } else { bytes.extend(little) };
    put(&4_u16.to_le_bytes());
    (0..4_u32).for_each(|index| put(&index.to_le_bytes()));
    for (x, y) in [(-1.0_f64, -1_i16), (1.0, -1), (1.0, 1), (-1.0, 1)] {
        [&x.to_le_bytes()[..], &y.to_le_bytes(), &0_f32.to_le_bytes()].into_iter().for_each(&mut put);
    }
    bytes
}

#[test]
fn every_way_of_saving_gives_the_same_square() {
    let (folder, plain) = (Folder::new(), text("", "", FACE, "4 0 1 2 3"));
    let strips = text(
        "property float confidence\n",
        "nan",
        "element tristrips 1\nproperty list int int vertex_indices\n",
        "5 0 1 3 2 -1",
    );
    for bytes in [
        plain.clone().into(),
        plain.replace('\n', "\r\n\r\n").into(),
        plain.trim_end().replace('\n', "\r").into(),
        [&b"\xef\xbb\xbfply\nCreated by Andr\xe9"[..], &plain.as_bytes()[3..]].concat(),
        utf16(&plain, u16::to_be_bytes),
        strips.into(),
        binary(false),
        binary(true),
    ] {
        assert_shape(&folder.load("model.ply", bytes), 2, [-1.0, -1.0, 0.0], [1.0, 1.0, 0.0]);
    }
    folder.assert_warned_of(&[]);
}

#[test]
fn a_cut_off_or_inconsistent_file_is_refused_by_name() {
    let folder = Folder::new();
    for bytes in [binary(false), colored().trim_end().into()] {
        (3..bytes.len()).for_each(|length| folder.assert_refused("cut.ply", &bytes[..length], "truncated"));
    }
    folder.assert_refused("a.ply", text("", "", FACE, "3 0 1 4"), "index 4 is out of range");
    folder.assert_refused("a.ply", text("", "", FACE, "3 0 1 -1"), "line 15: -1 is no vertex's index");
    folder.assert_refused("a.ply", colored().replace("vertex 4", "vertex 999999999999"), "the limit is");
    folder.load("a.ply", text("", "", FACE, "3 0 1 2\n3 0 2 3"));
    folder.assert_warned_of(&["ignoring what follows"]);
}

#[test]
fn colours_of_any_type_belong_to_vertices_or_faces() {
    let (folder, square) = (Folder::new(), "4 0 1 2 3");
    let with_alpha = channels("uchar") + "property uchar alpha\n";
    on_each_driver(|renderer| {
        for (file, color) in [
            (text(&channels("uchar"), "255 128 0", FACE, square), [1.0, decode_srgb(128), 0.0]),
            (text(&channels("float"), "0 1 0", FACE, square), GREEN),
            (text(&channels("float"), "0 255 0", FACE, square), GREEN),
            (text(&channels("ushort"), "0 0 65535", FACE, square), BLUE),
            (text("", "", &(FACE.to_owned() + &channels("uchar")), "4 0 1 2 3 255 0 0"), RED),
            (text(&with_alpha, "255 0 0 0", FACE, square), RED),
            (text(&with_alpha, "255 0 0 51", FACE, square), [0.2, 0.0, 0.0]),
        ] {
            assert_color(&draw(renderer, &lit(folder.load("model.ply", file))), [0.3, 0.1], color);
        }
    });
}

#[test]
fn a_texture_is_found_by_its_comment() {
    let folder = Folder::new();
    folder.write("a map.png", quarters_png());
    let file =
        text("", "", &format!("{FACE}property list uchar float texcoord\n"), "4 0 1 2 3 8 0 0 1 0 1 1 0 1");
    on_each_driver(|renderer| {
        assert_quarters(&draw(renderer, &lit(folder.load("model.ply", &file))), [RED, GREEN, BLUE, WHITE])
    });
}

#[test]
fn vertices_alone_are_points_in_their_colours() {
    let file = text(&channels("uchar"), "255 0 0", &FACE.replace('1', "0"), "")
        .replace("1 1 0 255", "nan nan nan 255");
    let mut scene = staged(Folder::new().load("cloud.ply", file));
    scene.objects[0].scale = [centred(0.5); 3];
    assert_eq!(scene.triangles(), 0);
    on_each_driver(|renderer| {
        let image = draw(renderer, &scene);
        assert_color(&image, [-centred(0.5); 2], RED);
        assert_color(&image, [-centred(0.5), centred(0.5)], RED);
        assert_color(&image, [centred(0.5); 2], BLACK);
        assert_color(&image, [0.0; 2], BLACK);
    });
}

#[test]
fn the_lines_of_a_binary_header_may_end_in_different_ways() {
    let (folder, whole) = (Folder::new(), binary(false));
    let (header, body) = whole.split_at(whole.windows(11).position(|it| it == b"end_header\n").unwrap() + 11);
    let (header, ends) = (str::from_utf8(header).unwrap(), ["\n", "\r\n", "\r"]);
    let middle = header.strip_prefix("ply\n").and_then(|it| it.strip_suffix('\n')).unwrap();
    for (first, usual, last) in (0..27).map(|at| (ends[at % 3], ends[at / 3 % 3], ends[at / 9])) {
        let header = format!("ply{first}{}{last}", middle.replace('\n', usual));
        // The body begins with a line feed, which only a header with none of its own can tell from a line's end.
        let first_byte = if last == "\r" && header.contains('\n') { 0 } else { body[0] };
        let scene = folder.load("model.ply", [header.as_bytes(), &[first_byte], &body[1..]].concat());
        assert_shape(&scene, 2, [-1.0, -1.0, 0.0], [1.0, 1.0, 0.0]);
    }
    folder.assert_warned_of(&[]);
}

#[test]
fn a_texture_replaces_the_vertex_colours_unless_it_is_missing() {
    let properties = channels("uchar") + "property float texture_u\nproperty float texture_v\n";
    let (folder, file) = (Folder::new(), text(&properties, "255 0 0 .5 .5", FACE, "4 0 1 2 3"));
    let without = lit(folder.load("model.ply", &file));
    folder.write("a map.png", plain_png([0, 255, 0, 255]));
    let with = lit(folder.load("model.ply", &file));
    on_each_driver(|renderer| {
        assert_color(&draw(renderer, &without), [0.3, 0.1], RED);
        assert_color(&draw(renderer, &with), [0.3, 0.1], GREEN);
    });
}

#[test]
fn each_face_has_the_texture_of_its_texnumber() {
    let folder = Folder::new();
    folder.write("a map.png", plain_png([255, 0, 0, 255]));
    folder.write("1.png", plain_png([0, 255, 0, 255]));
    folder.write("2.png", plain_png([0, 0, 255, 255]));
    let faces = FACE.replace('1', "2") + "property list uchar float texcoord\nproperty int texnumber\n";
    on_each_driver(|renderer| {
        for ([lower, upper], colors, warnings) in [
            ([0, 1], [RED, GREEN], &[][..]),
            ([2, 0], [BLUE, RED], &[]),
            ([2, 2], [BLUE, BLUE], &[]),
            ([-1, 1], [[0.7; 3], GREEN], &[]),
            ([1, 3], [GREEN, [0.7; 3]], &["`texnumber`"]),
        ] {
            let rows = format!("3 0 1 2 6 0 0 1 0 1 1 {lower}\n3 0 2 3 6 0 0 1 1 0 1 {upper}");
            let file = text("", "", &faces, &rows)
                .replace("map.png\n", "map.png\ncomment TextureFile 1.png\ncomment TextureFile 2.png\n");
            let image = draw(renderer, &lit(folder.load("model.ply", file)));
            assert_color(&image, [0.5, -0.5], colors[0]);
            assert_color(&image, [-0.5, 0.5], colors[1]);
            folder.assert_warned_of(warnings);
        }
    });
}
