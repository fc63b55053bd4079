//! KTX2 files, put together here byte by byte from Khronos's description of the format.

use std::io::Write;

use fogbank::{EnvironmentMap, Image, Material, Mesh, Texture};
use serde_json::json;

use crate::builder::{Gltf, unlit};
use crate::canvas::*;
use crate::common::shared::on_each_driver;
use crate::dds;
use crate::environment_maps::{AXES, seen};
use crate::folder::{Folder, scene_of};
use crate::textures::showing;

const QUARTERS: [[u8; 4]; 4] = [[255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255], [255, 255, 255, 77]];
const LINEAR: u32 = 1;
const SRGB: u32 = 2;
const ZSTD: u32 = 2;
const ZLIB: u32 = 3;
const R8G8B8A8_SRGB: u32 = 43;

#[derive(Clone)]
pub struct Ktx2 {
    /// The `VkFormat`, which is 0 for UASTC.
    format: u32,
    size: [u32; 2],
    faces: u32,
    supercompression: u32,
    transfer: u32,
    /// The channel ID in the descriptor.
    channel: u32,
    metadata: Vec<(&'static str, &'static str)>,
    /// The largest first.
    levels: Vec<Vec<u8>>,
}

impl Ktx2 {
    /// Four by four texels.
    fn new(format: u32, data: impl Into<Vec<u8>>) -> Self {
        let (levels, metadata) = (vec![data.into()], Vec::new());
        Self {
            format,
            size: [4; 2],
            faces: 1,
            supercompression: 0,
            transfer: SRGB,
            channel: 3,
            metadata,
            levels,
        }
    }

    fn compressed(&self, level: &[u8]) -> Vec<u8> {
        match self.supercompression {
            // A frame with a window of 1 KiB and one raw block.
            ZSTD => [b"\x28\xb5\x2f\xfd\0\0", &(1 | level.len() << 3).to_le_bytes()[..3], level].concat(),
            ZLIB => {
                let mut encoder = flate2::write::ZlibEncoder::new(Vec::new(), Default::default());
                encoder.write_all(level).and_then(|()| encoder.finish()).unwrap()
            }
            _ => level.to_vec(),
        }
    }

    pub fn bytes(&self) -> Vec<u8> {
        let Self { format, size: [width, height], faces, supercompression, transfer, channel, .. } = *self;
        let mut metadata = Vec::new();
        for (key, value) in &self.metadata {
            let entry = format!("{key}\0{value}\0");
            metadata.extend((entry.len() as u32).to_le_bytes().into_iter().chain(entry.bytes()));
            metadata.resize(metadata.len().next_multiple_of(4), 0);
        }
        let (count, metadata_length) = (self.levels.len() as u32, metadata.len() as u32);
        let descriptor_at = 80 + 24 * count;
        let mut words = vec![format, 1, width, height, 0, 0, faces, count, supercompression];
        words.extend([descriptor_at, 44, descriptor_at + 44, metadata_length, 0, 0, 0, 0]);
        let stored: Vec<_> = self.levels.iter().map(|level| self.compressed(level)).collect();
        let mut level_at = descriptor_at + 44 + metadata_length;
        for (level, stored) in self.levels.iter().zip(&stored) {
            words.extend([level_at, 0, stored.len() as u32, 0, level.len() as u32, 0]);
            level_at += stored.len() as u32;
        }
        let model = if format == 0 { 166 } else { 1 };
        words.extend([44, 0, 2 | 40 << 16, model | 1 << 8 | transfer << 16, 3 | 3 << 8, 16, 0]);
        words.extend([127 << 16 | channel << 24, 0, 0, u32::MAX]);
        let words: Vec<_> = words.into_iter().flat_map(u32::to_le_bytes).collect();
        [&b"\xabKTX 20\xbb\r\n\x1a\n"[..], &words, &metadata, &stored.concat()].concat()
    }

    fn image(&self) -> Image {
        Image::load(Folder::new().write("a.ktx2", self.bytes())).unwrap()
    }
}

/// A UASTC block of one colour.
fn solid(color: [u8; 4]) -> [u8; 16] {
    (0x17 | u128::from(u32::from_le_bytes(color)) << 5).to_le_bytes()
}

/// Eight texels a side, in quarters of one colour each. The second level is yellow, which is not their mean.
/// There is one as UASTC and one as plain texels, in each supercompression.
pub fn quarters() -> Vec<Ktx2> {
    let yellow = [255, 255, 0, 255];
    let uastc = vec![QUARTERS.map(solid).concat(), solid(yellow).into()];
    let plain = vec![(0..64).flat_map(|at| QUARTERS[at / 32 * 2 + at % 8 / 4]).collect(), yellow.repeat(16)];
    let files = [(0, uastc), (R8G8B8A8_SRGB, plain)].map(|(format, levels)| Ktx2 {
        size: [8; 2],
        levels,
        ..Ktx2::new(format, [])
    });
    files
        .iter()
        .flat_map(|file| [0, ZSTD, ZLIB].map(|it| Ktx2 { supercompression: it, ..file.clone() }))
        .collect()
}

fn corners(image: &Image) -> [[u8; 4]; 4] {
    [(0, 0), (7, 0), (0, 7), (7, 7)].map(|(x, y)| image.pixel(x, y).unwrap())
}

#[test]
fn it_has_its_texels_and_its_own_mip_levels() {
    on_each_driver(|renderer| {
        for file in quarters() {
            assert_eq!(corners(&file.image()), QUARTERS);
            let scene = showing("a.ktx2", &file.bytes(), Material::default());
            assert_color(&renderer.render(&scene, [2; 2], 0.0).unwrap(), [-0.5, 0.5], [1.0, 1.0, 0.0]);
        }
    });
}

#[test]
fn each_plain_format_gives_its_texels() {
    let halves =
        |values: &[f32]| values.iter().flat_map(|&it| half::f16::from_f32(it).to_le_bytes()).collect();
    for (format, texel, expected) in [
        (15, vec![77], [77, 77, 77, 255]),
        (22, vec![200, 100], [200, 100, 0, 255]),
        (29, vec![200, 100, 50], [200, 100, 50, 255]),
        (43, vec![200, 100, 50, 25], [200, 100, 50, 25]),
        (50, vec![50, 100, 200, 25], [200, 100, 50, 25]),
        (2, vec![0x21, 0x43], [68, 51, 34, 17]),
        (4, vec![0x1f, 0x80], [132, 0, 255, 255]),
        (84, vec![200, 200, 100, 100, 50, 50], [200, 100, 50, 255]),
        (97, halves(&[1.0, 0.2, 0.0, 0.4]), [255, 51, 0, 102]),
    ] {
        assert_eq!(
            Ktx2::new(format, texel.repeat(16)).image().pixel(3, 3),
            Some(expected),
            "VkFormat {format}"
        );
    }
    // An ASTC block of one colour, at 4x4 and at 12x12.
    let block = [0xfc, 0xfd, 255, 255, 255, 255, 255, 255, 200, 200, 100, 100, 50, 50, 255, 255];
    for format in [158, 184] {
        assert_eq!(
            Ktx2::new(format, block).image().pixel(3, 3),
            Some([200, 100, 50, 255]),
            "VkFormat {format}"
        );
    }
}

#[test]
fn bc_blocks_give_the_texels_that_they_do_in_dds() {
    let (folder, samples) = (Folder::new(), dds::samples());
    let of_both = |name: &str, format, block_bytes| {
        let dds = &samples.iter().find(|sample| sample.0 == name).unwrap().1;
        let ktx2 = Ktx2::new(format, &dds[dds.len() - block_bytes..]);
        (ktx2.image(), Image::load(folder.write("a.dds", dds)).unwrap())
    };
    for (name, format, block_bytes) in [
        ("DXT1", 132, 8),
        ("DXT1 with a hole", 134, 8),
        ("DXT3", 136, 16),
        ("DXT5 with its ends swapped", 138, 16),
        ("BC4", 139, 8),
        ("BC5", 141, 16),
        ("BC7", 146, 16),
    ] {
        let (ktx2, dds) = of_both(name, format, block_bytes);
        assert_eq!(ktx2.rgba(), dds.rgba(), "{name}");
    }
    // BC1 without alpha has black in the place of a hole.
    assert_eq!(of_both("DXT1 with a hole", 132, 8).0.pixel(0, 0), Some([0, 0, 0, 255]));
}

#[test]
fn a_linear_one_is_not_decoded_from_srgb() {
    let (folder, file) = (Folder::new(), Ktx2 { transfer: LINEAR, ..Ktx2::new(0, solid([55, 55, 55, 255])) });
    assert_eq!(file.image().pixel(0, 0), Some([55, 55, 55, 255]));
    let map = EnvironmentMap::load(folder.write("a.ktx2", file.bytes())).unwrap();
    let depth = image::ImageBuffer::from_pixel(4, 4, image::Luma([5_u16]));
    let depth = folder.write("depth.png", crate::folder::encode(depth, image::ImageFormat::Png));
    let backdrop = fogbank::Scene::default()
        .with_backdrop(fogbank::Backdrop::load(folder.path("a.ktx2"), depth).unwrap());
    // With an opacity map, the model's texture is mixed from two images.
    folder.write("a.mtl", "newmtl it\nKd 1 1 1\nKs 0 0 0\nmap_Kd a.ktx2\nmap_d white.png");
    folder.write("white.png", crate::folder::plain_png([255; 4]));
    let model = "mtllib a.mtl\nusemtl it\nv -9 -9 0\nv 9 -9 0\nv 0 9 0\nvt 0 0\nf 1/1 2/1 3/1";
    let scenes = [
        showing("a.ktx2", &file.bytes(), Material::default()),
        lit(folder.load("a.obj", model)),
        staged(backdrop),
    ];
    on_each_driver(|renderer| {
        scenes.iter().for_each(|scene| assert_color(&draw(renderer, scene), [0.0; 2], [55.0 / 255.0; 3]));
        assert_color(&seen(renderer, &map, AXES[0], 1.0), [0.0; 2], [55.0 / 255.0; 3]);
    });
}

#[test]
fn its_orientation_and_swizzle_are_applied() {
    for file in quarters() {
        let with = |key, value| corners(&Ktx2 { metadata: vec![(key, value)], ..file.clone() }.image());
        for (value, order) in
            [("rd", [0, 1, 2, 3]), ("ru", [2, 3, 0, 1]), ("ld", [1, 0, 3, 2]), ("lu", [3, 2, 1, 0])]
        {
            assert_eq!(with("KTXorientation", value), order.map(|at| QUARTERS[at]), "{value}");
        }
        assert_eq!(with("KTXswizzle", "bgra"), QUARTERS.map(|[r, g, b, a]| [b, g, r, a]));
        assert_eq!(with("KTXswizzle", "a01r"), QUARTERS.map(|[r, _, _, a]| [a, 0, 255, r]));
    }
    let rrrg = Ktx2 { channel: 5, ..Ktx2::new(0, solid([200, 200, 200, 100])) };
    for (swizzle, expected) in
        [("ra01", [200, 100, 0, 255]), ("rg01", [200, 100, 0, 255]), ("rrrg", [200, 200, 200, 100])]
    {
        let file = Ktx2 { metadata: vec![("KTXswizzle", swizzle)], ..rrrg.clone() };
        assert_eq!(file.image().pixel(0, 0), Some(expected), "{swizzle}");
    }
}

#[test]
fn a_two_channel_normal_map_gets_its_third() {
    // Each is the normal (0.6, 0, 0.8).
    let linear = |file| Ktx2 { transfer: LINEAR, ..file }.bytes();
    let files = [
        linear(Ktx2 { channel: 5, ..Ktx2::new(0, solid([204, 204, 204, 128])) }),
        linear(Ktx2 { channel: 6, ..Ktx2::new(0, solid([204, 128, 0, 255])) }),
        linear(Ktx2 { metadata: vec![("KTXswizzle", "ag01")], ..Ktx2::new(0, solid([0, 128, 0, 204])) }),
        linear(Ktx2::new(16, [204, 128].repeat(16))),
        include_bytes!("../data/etc1s-normals.ktx2").into(),
    ];
    on_each_driver(|renderer| {
        for bytes in &files {
            let map = Texture::load(Folder::new().write("a.ktx2", bytes)).unwrap();
            let mut scene = lit(scene_of(Mesh::quad()));
            scene.objects[0].material = Some(scene.add_material(Material::default().with_normal_map(map)));
            assert_color(&draw(renderer, &scene), [0.0; 2], [0.8; 3]);
        }
    });
}

#[test]
fn a_cube_has_its_faces_on_the_axes() {
    let (folder, colors) =
        (Folder::new(), [1_u8, 2, 3, 4, 5, 6].map(|bits| [bits & 1, bits >> 1 & 1, bits >> 2, 1]));
    let floats =
        colors.map(|color| color.map(|bit| (50.0 * f32::from(bit)).to_le_bytes()).concat().repeat(16));
    let uastc = colors.map(|color| solid(color.map(|bit| 255 * bit)));
    let cubes = [(Ktx2::new(109, floats.concat()), 0.01), (Ktx2::new(0, uastc.concat()), 0.5)];
    on_each_driver(|renderer| {
        for (file, exposure) in cubes.clone() {
            let path = folder
                .write("a.ktx2", Ktx2 { faces: 6, transfer: LINEAR, supercompression: ZLIB, ..file }.bytes());
            assert_eq!(Image::load(&path).unwrap().size(), [16, 8]);
            let map = EnvironmentMap::load(path).unwrap();
            for (toward, [r, g, b, _]) in AXES.into_iter().zip(colors) {
                let expected = [r, g, b].map(|bit| 0.5 * f32::from(bit));
                assert_color(&seen(renderer, &map, toward, exposure), [0.0; 2], expected);
            }
        }
    });
}

#[test]
fn a_gltf_model_may_require_it() {
    let mut model = Gltf::square().with_material(unlit(json!({ "baseColorTexture": { "index": 0 } })));
    model.texture(&quarters()[0].bytes());
    model.json["images"][0]["mimeType"] = "image/ktx2".into();
    model.json["textures"][0] = json!({ "extensions": { "KHR_texture_basisu": { "source": 0 } } });
    model.require("KHR_texture_basisu");
    on_each_driver(|renderer| {
        assert_quarters(&draw(renderer, &staged(model.load())), [RED, GREEN, BLUE, WHITE])
    });
}

#[test]
fn a_cut_off_or_foreign_one_is_refused_by_name() {
    let (folder, files) = (Folder::new(), quarters());
    let changed = |file: usize, at: usize, word: u32| {
        let whole = files[file].bytes();
        [&whole[..at], &word.to_le_bytes(), &whole[at + 4..]].concat()
    };
    let cut = |whole: Vec<u8>| (12..whole.len()).map(move |length| (whole[..length].to_vec(), "truncated"));
    for (bytes, cause) in files.iter().map(Ktx2::bytes).flat_map(cut).chain([
        (changed(0, 12, 147), "VkFormat 147 (ETC2_R8G8B8_UNORM_BLOCK)"),
        (changed(0, 28, 2), "a volume"),
        (changed(0, 32, 2), "an array"),
        (changed(0, 36, 5), "cube map"),
        (changed(0, 100, 1 << 20), "damaged"),
        (changed(0, 20, 1 << 20), "each side"),
        (changed(3, 44, 1), "supercompression"),
        // The levels inflate to more than a picture of this width has.
        (changed(4, 20, 4), "damaged"),
        (changed(5, 20, 4), "damaged"),
        (Ktx2 { metadata: vec![("KTXswizzle", "rgbx")], ..files[0].clone() }.bytes(), "KTXswizzle"),
    ]) {
        let message = Texture::load(folder.write("a.ktx2", bytes)).unwrap_err().to_string();
        assert!(message.contains("a.ktx2") && message.contains(cause), "no `{cause}` in: {message}");
    }
}
