//! OBJ and MTL files as exporters write them and editors save them.

use fogbank::{ColorSpace, Material, Shading};
use glam::Vec3;

use crate::canvas::*;
use crate::common::shared::on_each_driver;
use crate::folder::{Folder, plain_png, png, utf16};
use crate::gltf_geometry::assert_square;
use crate::gltf_materials::pbr;
use crate::obj_geometry::CORNERS;
use crate::obj_materials::{FACE, UVS, square_in};

#[test]
fn line_ends_marks_spaces_and_letter_case_change_nothing() {
    let folder = Folder::new();
    folder.write("grün.png", plain_png([0, 255, 0, 255]));
    let obj = format!("# it\nmtllib it.mtl\n{CORNERS}{UVS}usemtl Grün\ns on\nf 1/1 2/2 \\\n3/3 4/4\n");
    let mtl = "# it\nnewmtl Grün\nKd 1 1 1\nmap_Kd -clamp on \\\n grün.png\n";
    let savings: [fn(&str) -> Vec<u8>; 10] = [
        |text| text.replace('\n', "\r\n").into(),
        |text| text.replace('\n', "\r").into(),
        |text| text.replace('\n', "\n\u{feff}").into(),
        |text| utf16(&text.replace('\n', "\r\n"), u16::to_le_bytes),
        |text| utf16(text, u16::to_be_bytes),
        |text| text.to_uppercase().into(),
        |text| text.replace('ü', "u\u{308}").into(),
        |text| text.replace(' ', "\u{a0}").into(),
        |text| text.replace(' ', " \u{3000}").replace("n\n", "n\u{a0}\n").into(),
        |text| text.trim_end().into(),
    ];
    on_each_driver(|renderer| {
        for (number, saved) in savings.iter().enumerate() {
            for (obj, mtl) in [(saved(&obj), mtl.into()), (obj.clone().into(), saved(mtl))] {
                println!("saving {number}");
                folder.write("it.mtl", mtl);
                assert_quarters(&draw(renderer, &lit(folder.load("it.obj", obj))), [GREEN; 4]);
                folder.assert_warned_of(&[]);
            }
        }
    });
    folder.assert_refused("old.obj", format!("{CORNERS}f 1 2 x").replace('\n', "\r"), "line 5");
}

#[test]
fn a_name_or_a_comment_may_end_in_the_byte_of_a_backslash() {
    let folder = Folder::new();
    folder.write("it.mtl", b"newmtl \x95\\\nKd 1 0 0");
    let faces = b"mtllib it.mtl\no \x83\\\r\nusemtl \x95\\\nf 1 2 3 # \x94\\\ng \x8f\\\nf 1 3\\\n4";
    let scene = lit(folder.load("it.obj", [CORNERS.as_bytes(), faces].concat()));
    assert_square(&scene);
    folder.assert_warned_of(&[]);
    on_each_driver(|renderer| assert_quarters(&draw(renderer, &scene), [RED; 4]));
}

#[cfg(target_os = "linux")]
#[test]
fn a_file_in_another_encoding_is_found_by_its_bytes_or_the_warning_says_so() {
    use std::os::unix::ffi::OsStrExt;
    let cases: [(&[u8], &[u8], &[&str]); 6] = [
        ("bo\u{308}k.png".as_bytes(), "BÖK.png".as_bytes(), &[]),
        (b"b\xf6k.png", b"B\xf6k.png", &[]),
        (b"\x95\\.png", b"\x95\\.png", &[]),
        ("bök.png".as_bytes(), b"b\xf6k.png", &["encoding"]),
        (b"b\xf6k.png", "bök.png".as_bytes(), &["encoding"]),
        (b"other.png", "bök.png".as_bytes(), &["no such file"]),
    ];
    for (on_disk, in_library, warnings) in cases {
        let folder = Folder::new();
        std::fs::write(folder.path("").join(std::ffi::OsStr::from_bytes(on_disk)), plain_png([255; 4]))
            .unwrap();
        folder.write("it.mtl", [b"newmtl it\nmap_Kd ", in_library, b"\nmap_Ke ", in_library].concat());
        folder.load("it.obj", format!("mtllib it.mtl\nusemtl it\n{CORNERS}{UVS}{FACE}"));
        folder.assert_warned_of(warnings);
    }
}

#[test]
fn whatever_is_dropped_draws_one_warning() {
    let folder = Folder::new();
    folder.write("white.png", plain_png([255; 4]));
    folder.write("it.mtl", "newmtl it\nmap_Kd white.png\nnewmtl unused\nmap_Ns gone.png");
    folder.write("stray.mtl", "Kd 1 0 0");
    let statements = [
        ("usemtl a\nf 1 2 3\nusemtl b\nf 1 3 4", "left out: `a`, `b`; add a line such as `mtllib"),
        ("mtllib it.mtl\nf 1 2 3 4", "put a `usemtl`"),
        ("mtllib stray.mtl\nf 1 2 3 4", "put a `newmtl`"),
        ("mtllib it.mtl\nusemtl it\nf 1 2 3 4", "no `vt`"),
        ("f 1 2 3 4\nusmtl it\nfo 1 2 3\nfo 1 2 3", "line 6: ignoring the unknown statement `fo`, `usmtl`"),
        ("l 1\nf 1 2 3 4", "too few vertices"),
    ];
    for (text, warning) in statements {
        assert_square(&folder.load("it.obj", format!("{CORNERS}{text}")));
        folder.assert_warned_of(&[warning]);
    }
    let materials = [
        ("map_Ks white.png\ndisp white.png\nPs 0.5", "`Ps`, `disp`, `map_Ks`"),
        ("Kd spectral paint.rfl", "`Kd spectral`"),
        ("Ns 1,5", "`Ns 1,5`"),
        ("Tf 1 0.5 0", "`Tf`"),
        ("map_Ka white.png", "`map_Ka`"),
        ("d 0", "`d 0`"),
        ("Kd 1 0 0\nnewmtl it\nKd 0 1 0", "more than once"),
    ];
    for (text, warning) in materials {
        square_in(&folder, text);
        folder.assert_warned_of(&[warning]);
    }
    square_in(
        &folder,
        "Ka 1 1 1\nNi 1.45\nTf 1 1 1\nPs 0\nPc 0\nPcr 0.03\nmap_Ka white.png\nmap_Kd white.png",
    );
    folder.load("it.obj", format!("o a\ng b\nusemtl (null)\nusemap off\n{CORNERS}f 1 2 3 4"));
    folder.assert_warned_of(&[]);
}

#[test]
fn colours_from_0_to_255_are_scaled_with_a_warning() {
    let folder = Folder::new();
    let scene = square_in(&folder, "Kd 51 102 204");
    folder.assert_warned_of(&["0 to 255"]);
    on_each_driver(|renderer| assert_quarters(&draw(renderer, &scene), [[0.2, 0.4, 0.8]; 4]));
}

#[test]
fn clear_texels_that_are_drawn_opaque_warn_until_the_remedy_is_taken() {
    let folder = Folder::new();
    folder.write("leaf.png", png([16, 16], |_, y| if y < 8 { [0, 255, 0, 255] } else { [0; 4] }));
    on_each_driver(|renderer| {
        let mut scene = square_in(&folder, "map_Kd leaf.png");
        draw(renderer, &scene);
        draw(renderer, &scene);
        folder.assert_warned_of(&["alpha_cutoff"]);
        draw(renderer, &square_in(&folder, "map_Kd leaf.png\nmap_d leaf.png"));
        draw(renderer, &square_in(&folder, "map_Kd -s 1 0.4 -o 0 0.55 leaf.png"));
        scene.objects[0].material = Some(scene.add_material(Material::default().with_alpha_cutoff(0.5)));
        draw(renderer, &scene);
        folder.assert_warned_of(&[]);
    });
}

#[test]
fn normal_and_height_maps_bend_the_light() {
    let folder = Folder::new();
    folder.write("lean.png", plain_png([160, 192, 230, 255]));
    folder.write("ramp.png", png([52, 52], |x, _| [5 * x as u8, 5 * x as u8, 5 * x as u8, 255]));
    let (lean, to_light) =
        (Vec3::new(160.0, 192.0, 230.0) / 127.5 - 1.0, Vec3::new(0.6, 0.3, 0.5).normalize());
    let cases = [
        ("norm lean.png", lean),
        ("map_Bump lean.png", lean),
        ("bump -bm 0.5 lean.png", lean * Vec3::new(0.5, 0.5, 1.0)),
        ("norm lean.png\nmap_Bump ramp.png", lean),
        // The slope of 2% is stored as 125 and 128 of 255.
        ("bump -bm 20 ramp.png", Vec3::new(20.0 * -2.5, 20.0 * 0.5, 127.5)),
    ];
    on_each_driver(|renderer| {
        for (statements, normal) in cases {
            println!("{statements}");
            let mut scene = square_in(&folder, &format!("Kd 1 1 1\n{statements}"));
            scene.lights[0].direction = (-to_light).into();
            assert_quarters(&draw(renderer, &scene), [[normal.normalize().dot(to_light); 3]; 4]);
        }
    });
    folder.assert_warned_of(&[]);
}

#[test]
fn roughness_and_metalness_choose_pbr() {
    let folder = Folder::new();
    folder.write("most.png", plain_png([204, 204, 204, 255]));
    folder.write("some.png", png([3, 2], |_, _| [102, 102, 102, 255]));
    let cases = [
        ("Pr 0.8", 0.0, 0.8),
        ("Pr 0.9\nPm 1", 1.0, 0.9),
        ("map_Pr most.png\nPm 0.5", 0.5, 0.8),
        ("Pr 0\nmap_Pr most.png\nmap_Pm some.png", 0.4, 0.8),
    ];
    on_each_driver(|renderer| {
        for (statements, metallic, roughness) in cases {
            let picture = draw(renderer, &square_in(&folder, &format!("Kd 0.8 0.5 0.2\n{statements}")));
            assert_quarters(&picture, [pbr([0.8, 0.5, 0.2], metallic, roughness, Vec3::Z, Vec3::Z); 4]);
        }
    });
}

#[test]
fn vertex_colours_look_like_texels_in_either_colour_space() {
    let folder = Folder::new();
    folder.write("orange.png", plain_png([200, 120, 60, 255]));
    let painted = format!("{}f 1 2 3 4", CORNERS.replace('\n', " 0.7843 0.4706 0.2353\n"));
    let scenes = [lit(folder.load("painted.obj", painted)), square_in(&folder, "map_Kd orange.png")];
    on_each_driver(|renderer| {
        for space in [ColorSpace::Linear, ColorSpace::Gamma] {
            for shading in [Shading::Phong, Shading::Unlit] {
                let [painted, textured] = scenes.clone().map(|mut scene| {
                    scene.objects[0].material =
                        Some(scene.add_material(Material::default().with_shading(shading)));
                    draw(renderer, &scene.with_color_space(space))
                });
                assert_alike(&painted, &textured);
            }
        }
    });
}

#[test]
fn what_a_division_by_zero_prints_is_drawn_as_if_it_were_missing() {
    let folder = Folder::new();
    on_each_driver(|renderer| {
        for word in
            ["-1.#IND00", "1.#QNAN0", "1.#INF", "-1.#J", "nan", "-nan(ind)", "NaN", "inf", "-Infinity"]
        {
            let corners = CORNERS.replace('\n', &format!(" {word} 0 0\n"));
            let text = format!("{corners}vt {word} {word}\nvn 0 {word} 0\nf 1/1/1 2/1/1 3/1/1 4/1/1");
            assert_quarters(&draw(renderer, &lit(folder.load("it.obj", text))), [[0.7; 3]; 4]);
            folder.assert_refused("it.obj", format!("v {word} 0 0"), &format!("`{word}` is not a number"));
        }
    });
}
