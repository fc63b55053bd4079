//! DDS files, put together here byte by byte from Microsoft's description of the format.

use fogbank::{
    BlendFactor, BlendOp, Camera, ColorSpace, Equation, ErrorKind, Handedness, Material, Mesh, Texture,
};

use crate::canvas::*;
use crate::common::shared::on_each_driver;
use crate::folder::Folder;
use crate::textures::showing;

#[derive(Clone, Copy)]
pub enum Layout {
    FourCc(&'static [u8; 4]),
    /// A `DXGI_FORMAT`.
    Dxgi(u32),
    /// The flags, the bits of a texel, and the masks of red, green, blue and alpha.
    Masks(u32, u32, [u32; 4]),
}

use Layout::*;

const ARGB: Layout = Masks(0x41, 32, [0xff_0000, 0xff00, 0xff, 0xff00_0000]);
const CUBE_MAP: u32 = 0xfe00;

pub fn dds(layout: Layout, [width, height]: [u32; 2], levels: u32, caps2: u32, data: &[u8]) -> Vec<u8> {
    let mut words = [0_u32; 32];
    let flags = 0x1007 | if levels > 1 { 0x2_0000 } else { 0 };
    words[..8].copy_from_slice(&[u32::from_le_bytes(*b"DDS "), 124, flags, height, width, 0, 0, levels]);
    (words[19], words[27], words[28]) = (32, 0x1000, caps2);
    let mut extension = Vec::new();
    match layout {
        FourCc(code) => (words[20], words[21]) = (4, u32::from_le_bytes(*code)),
        Dxgi(format) => {
            (words[20], words[21], extension) = (4, u32::from_le_bytes(*b"DX10"), vec![format, 3, 0, 1, 0])
        }
        Masks(flags, bits, [r, g, b, a]) => words[20..27].copy_from_slice(&[flags, 0, bits, r, g, b, a]),
    }
    words.iter().chain(&extension).flat_map(|word| word.to_le_bytes()).chain(data.iter().copied()).collect()
}

/// Packs each number into its count of bits, from the lowest bit up.
fn bits(fields: impl IntoIterator<Item = (u32, u32)>) -> Vec<u8> {
    let (all, count) = fields
        .into_iter()
        .fold((0, 0), |(all, at), (value, width)| (all | u128::from(value) << at, at + width));
    all.to_le_bytes()[..count as usize / 8].to_vec()
}

/// Between two colours of 5, 6 and 5 bits, with `index` for each texel.
fn color_block(first: u32, second: u32, index: u32) -> Vec<u8> {
    bits([(first, 16), (second, 16)].into_iter().chain([(index, 2); 16]))
}

/// The same for one channel, as DXT5's alpha, BC4 and BC5 have it.
fn channel_block(first: u32, second: u32, index: u32) -> Vec<u8> {
    bits([(first, 8), (second, 8)].into_iter().chain([(index, 3); 16]))
}

/// Four by four texels of one colour in each layout.
pub fn samples() -> Vec<(&'static str, Vec<u8>, [u8; 4])> {
    let (red, blue) = (0xf800, 0x001f);
    let purple = || color_block(red, blue, 2);
    let explicit = || [bits([(6, 4); 16]), purple()].concat();
    let interpolated = || [channel_block(210, 70, 3), purple()].concat();
    let two_channels = || [channel_block(210, 70, 2), channel_block(0, 100, 2)].concat();
    // Mode 6: two ends of 7 bits a channel and a last bit each, and weights of 4 bits. Index 8 is 34 of 64.
    let ends = [100, 20, 0, 64, 10, 10, 127, 63].map(|end| (end, 7));
    let bc7 = bits([(64, 7)].into_iter().chain(ends).chain([(0, 2), (0, 3)]).chain([(8, 4); 15]));
    let texels = |bytes: &[u8]| bytes.repeat(16);
    let samples = [
        ("DXT1", FourCc(b"DXT1"), purple(), [170, 0, 85, 255]),
        ("DXT1 with a hole", FourCc(b"DXT1"), color_block(blue, red, 3), [0; 4]),
        ("DXT2", FourCc(b"DXT2"), explicit(), [170, 0, 85, 102]),
        ("DXT3", FourCc(b"DXT3"), explicit(), [170, 0, 85, 102]),
        ("DXT4", FourCc(b"DXT4"), interpolated(), [170, 0, 85, 170]),
        ("DXT5", FourCc(b"DXT5"), interpolated(), [170, 0, 85, 170]),
        (
            "DXT5 with its ends swapped",
            FourCc(b"DXT5"),
            [channel_block(9, 0, 0), color_block(blue, red, 3)].concat(),
            [170, 0, 85, 9],
        ),
        (
            "DXT5 with equal ends",
            FourCc(b"DXT5"),
            [channel_block(9, 0, 0), color_block(red, red, 3)].concat(),
            [255, 0, 0, 9],
        ),
        ("BC3 in sRGB", Dxgi(78), interpolated(), [170, 0, 85, 170]),
        ("BC4", FourCc(b"ATI1"), channel_block(210, 70, 2), [190, 190, 190, 255]),
        ("BC5", Dxgi(83), two_channels(), [190, 20, 0, 255]),
        ("BC7", Dxgi(98), bc7, [115, 68, 20, 186]),
        ("A8R8G8B8", ARGB, texels(&[10, 20, 30, 40]), [30, 20, 10, 40]),
        (
            "X8R8G8B8",
            Masks(0x40, 32, [0xff_0000, 0xff00, 0xff, 0]),
            texels(&[10, 20, 30, 40]),
            [30, 20, 10, 255],
        ),
        ("R8G8B8", Masks(0x40, 24, [0xff_0000, 0xff00, 0xff, 0]), texels(&[10, 20, 30]), [30, 20, 10, 255]),
        ("R8G8B8A8", Dxgi(28), texels(&[10, 20, 30, 40]), [10, 20, 30, 40]),
        ("R5G6B5", Masks(0x40, 16, [0xf800, 0x7e0, 0x1f, 0]), texels(&[0x1f, 0x80]), [132, 0, 255, 255]),
        ("A1R5G5B5", Masks(0x41, 16, [0x7c00, 0x3e0, 0x1f, 0x8000]), texels(&[0x1f, 0x40]), [132, 0, 255, 0]),
        ("X1R5G5B5", Masks(0x40, 16, [0x7c00, 0x3e0, 0x1f, 0]), texels(&[0x1f, 0x40]), [132, 0, 255, 255]),
        ("A4R4G4B4", Masks(0x41, 16, [0xf00, 0xf0, 0xf, 0xf000]), texels(&[0x21, 0x43]), [51, 34, 17, 68]),
        ("X4R4G4B4", Masks(0x40, 16, [0xf00, 0xf0, 0xf, 0]), texels(&[0x21, 0x43]), [51, 34, 17, 255]),
        ("L8", Masks(0x2_0000, 8, [0xff, 0, 0, 0]), texels(&[77]), [77, 77, 77, 255]),
        ("A8L8", Masks(0x2_0001, 16, [0xff, 0, 0, 0xff00]), texels(&[77, 99]), [77, 77, 77, 99]),
        ("A8", Masks(2, 8, [0, 0, 0, 0xff]), texels(&[99]), [0, 0, 0, 99]),
    ];
    samples.map(|(name, layout, data, texel)| (name, dds(layout, [4; 2], 1, 0, &data), texel)).into()
}

/// Each level has a colour of its own.
pub fn mipmapped() -> Vec<u8> {
    let levels = [(16, [0, 0, 255, 255]), (4, [0, 255, 0, 255]), (1, [255, 0, 0, 255])];
    dds(ARGB, [4; 2], 3, 0, &levels.map(|(count, bgra)| bgra.repeat(count)).concat())
}

/// Face `n` has a blue of `40·n`. Its red grows to the right and its green downward.
pub fn cube_map() -> Vec<u8> {
    let texel = |at: u32| [at / 16 * 40, at / 4 % 4 / 2 * 255, at % 4 / 2 * 255, 255].map(|byte| byte as u8);
    dds(ARGB, [4; 2], 1, CUBE_MAP, &(0..96).flat_map(texel).collect::<Vec<_>>())
}

#[test]
fn every_layout_gives_its_texels() {
    let replaces = Material::default().with_blend(Equation::default());
    let shows_alpha =
        Material::default().with_blend(Equation::new(BlendOp::Add, BlendFactor::Zero, BlendFactor::SrcAlpha));
    on_each_driver(|renderer| {
        for (name, bytes, expected) in samples() {
            let [[red, green, blue], [alpha, ..]] = [&replaces, &shows_alpha].map(|material| {
                let scene = showing("a.DDS", &bytes, material.clone()).with_color_space(ColorSpace::Gamma);
                at(&draw(renderer, &scene.with_background(WHITE)), [0.2, -0.2])
            });
            let texel = [red, green, blue, alpha];
            assert!(
                texel.iter().zip(expected).all(|(a, b)| a.abs_diff(b) <= 1),
                "{name}: {texel:?}, not {expected:?}"
            );
        }
    });
}

#[test]
fn the_files_own_mip_levels_are_drawn() {
    let scene = showing("a.dds", &mipmapped(), Material::default());
    on_each_driver(|renderer| {
        for (side, color) in [(4, [255, 0, 0, 255]), (2, [0, 255, 0, 255]), (1, [0, 0, 255, 255])] {
            assert_eq!(renderer.render(&scene, [side; 2], 0.0).unwrap().pixel(0, 0), Some(color), "{side}");
        }
    });
}

#[test]
fn blocks_keep_their_places_where_the_size_is_no_multiple_of_four() {
    let blocks = [0xf800, 0x07e0, 0x001f, 0xffff].map(|color| color_block(color, 0, 0)).concat();
    let scene = showing("a.dds", &dds(FourCc(b"DXT1"), [7, 6], 1, 0, &blocks), Material::default());
    on_each_driver(|renderer| assert_quarters(&draw(renderer, &scene), [RED, GREEN, BLUE, WHITE]));
}

#[test]
fn a_cube_map_on_the_sphere_shows_each_face_as_direct3d_does() {
    let mut scene = showing("sky.dds", &cube_map(), Material::default().with_cull(fogbank::Cull::Front));
    scene.objects[0].mesh = Mesh::sphere();
    let scene = scene.with_handedness(Handedness::Left).with_color_space(ColorSpace::Gamma);
    let (x, y, z) = (glam::Vec3::X, glam::Vec3::Y, glam::Vec3::Z);
    on_each_driver(|renderer| {
        for ((ahead, up), face) in [(x, y), (-x, y), (y, -z), (-y, z), (z, y), (-z, y)].into_iter().zip(0..) {
            let camera =
                Camera::default().with_position([0.0; 3]).with_target(ahead).with_up(up).with_fov(90.0);
            let picture = draw(renderer, &scene.clone().with_camera(camera));
            for (point, [red, green]) in [([0.5, 0.5], [255, 0]), ([-0.5, -0.5], [0, 255])] {
                let seen = at(&picture, point);
                let is_near = seen.iter().zip([red, green, 40 * face]).all(|(a, b)| a.abs_diff(b) < 20);
                assert!(is_near, "face {face} has {seen:?} at {point:?}");
            }
        }
    });
}

#[test]
fn a_two_channel_normal_map_gets_its_third() {
    // A normal of (0.6, 0, 0.8).
    let block = [channel_block(204, 0, 0), channel_block(128, 0, 0)].concat();
    let map =
        Texture::load(Folder::new().write("a.dds", dds(FourCc(b"ATI2"), [4; 2], 1, 0, &block))).unwrap();
    let mut scene = lit(crate::folder::scene_of(Mesh::quad()));
    scene.objects[0].material = Some(scene.add_material(Material::default().with_normal_map(map)));
    on_each_driver(|renderer| assert_color(&draw(renderer, &scene), [0.0; 2], [0.8; 3]));
}

#[test]
fn a_cut_off_or_unknown_file_is_refused_by_name() {
    let (folder, whole, room) = (Folder::new(), mipmapped(), [0; 4096]);
    for (bytes, cause) in [
        (whole[..whole.len() - 4].to_vec(), "truncated"),
        (whole[..140].to_vec(), "truncated"),
        (whole[..60].to_vec(), "truncated"),
        (cube_map()[..400].to_vec(), "truncated"),
        (dds(FourCc(b"ETC9"), [4; 2], 1, 0, &room), "unknown format"),
        (dds(Masks(0x20, 8, [0; 4]), [4; 2], 1, 0, &room), "unknown format"),
        (dds(ARGB, [4; 2], 1, 0x0e00, &room), "lacks faces"),
        (dds(ARGB, [1, 64], 7, CUBE_MAP, &room), "not square"),
        (dds(ARGB, [0, 4], 1, 0, &room), "DDS"),
        (dds(FourCc(b"DXT1"), [1 << 20, 4], 1, 0, &vec![0; 2 << 20]), "16384"),
    ] {
        let path = folder.write("wall.dds", bytes);
        let error = Texture::load(&path).expect_err(cause);
        let message = error.to_string();
        assert!(error.kind() == ErrorKind::Input && message.starts_with(path.to_str().unwrap()), "{message}");
        assert!(message.contains(cause), "no `{cause}` in: {message}");
    }
}

#[test]
fn a_loose_header_is_put_right() {
    let folder = Folder::new();
    let red = |faces: usize| color_block(0xf800, 0, 0).repeat(faces);
    let (flags, depth, mip_count, caps2, dimension, misc, array_size) = (2, 6, 7, 28, 33, 34, 35);
    for (words, faces) in [
        (&[(array_size, 0)][..], 1),
        (&[(dimension, 0)], 1),
        (&[(dimension, 0), (array_size, 0)], 1),
        (&[(dimension, 4), (depth, 1), (flags, 0x80_1007), (caps2, 0x20_0000)], 1),
        (&[(1, 0), (19, 0), (flags, 0)], 1),
        (&[(flags, 0x2_1007), (mip_count, 3)], 1),
        (&[(misc, 4), (array_size, 6)], 6),
    ] {
        let mut bytes = dds(Dxgi(71), [4; 2], 1, 0, &red(faces));
        words.iter().for_each(|&(at, word)| bytes[4 * at..][..4].copy_from_slice(&u32::to_le_bytes(word)));
        let image = fogbank::Image::load(folder.write("a.dds", bytes)).unwrap();
        assert_eq!(image.pixel(1, 1), Some([255, 0, 0, 255]), "{words:?}");
    }
}
