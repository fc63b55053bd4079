//! KTX2 files of UASTC, put together here byte by byte from Khronos's description of the format.

use fogbank::{Image, Material, Texture};
use serde_json::json;

use crate::builder::{Gltf, unlit};
use crate::canvas::*;
use crate::common::on_each_driver;
use crate::folder::Folder;
use crate::textures::showing;

const QUARTERS: [[u8; 4]; 4] = [[255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255], [255, 255, 255, 77]];

/// Eight texels a side, in four blocks of one colour each. Its second level is yellow, which is not their mean.
pub fn quarters() -> Vec<u8> {
    let solid = |color: [u8; 4]| (0x17 | u128::from(u32::from_le_bytes(color)) << 5).to_le_bytes();
    let header = [0, 1, 8, 8, 0, 0, 1, 2, 0, 128, 44, 0, 0, 0, 0, 0, 0];
    let levels = [192, 0, 64, 0, 64, 0, 176, 0, 16, 0, 16, 0];
    let descriptor = [
        44,
        0,
        2 | 40 << 16,
        166 | 1 << 8 | 2 << 16,
        3 | 3 << 8,
        16,
        0,
        127 << 16 | 3 << 24,
        0,
        0,
        u32::MAX,
        0,
    ];
    let words = header.into_iter().chain(levels).chain(descriptor).flat_map(u32::to_le_bytes);
    let blocks = [[255, 255, 0, 255]].into_iter().chain(QUARTERS).flat_map(solid);
    b"\xabKTX 20\xbb\r\n\x1a\n".iter().copied().chain(words).chain(blocks).collect()
}

#[test]
fn it_has_its_texels_and_its_own_mip_levels() {
    let image = Image::load(Folder::new().write("a.ktx2", quarters())).unwrap();
    assert_eq!([(0, 0), (7, 0), (0, 7), (7, 7)].map(|(x, y)| image.pixel(x, y).unwrap()), QUARTERS);
    let scene = showing("a.ktx2", &quarters(), Material::default());
    on_each_driver(|renderer| {
        assert_color(&renderer.render(&scene, [2; 2], 0.0).unwrap(), [-0.5, 0.5], [1.0, 1.0, 0.0])
    });
}

#[test]
fn a_gltf_model_may_require_it() {
    let mut model = Gltf::square().with_material(unlit(json!({ "baseColorTexture": { "index": 0 } })));
    model.texture(&quarters());
    model.json["images"][0]["mimeType"] = "image/ktx2".into();
    model.json["textures"][0] = json!({ "extensions": { "KHR_texture_basisu": { "source": 0 } } });
    model.require("KHR_texture_basisu");
    on_each_driver(|renderer| {
        assert_quarters(&draw(renderer, &staged(model.load())), [RED, GREEN, BLUE, WHITE])
    });
}

#[test]
fn a_cut_off_or_foreign_one_is_refused_by_name() {
    let (folder, whole) = (Folder::new(), quarters());
    let changed = |at: usize, word: u32| [&whole[..at], &word.to_le_bytes(), &whole[at + 4..]].concat();
    let cut = (12..whole.len()).map(|length| (whole[..length].to_vec(), "truncated"));
    for (bytes, cause) in cut.chain([
        (changed(12, 43), "VkFormat 43"),
        (changed(36, 6), "cube map"),
        (changed(100, 1 << 20), "damaged"),
        (changed(20, 1 << 20), "each side"),
    ]) {
        let message = Texture::load(folder.write("a.ktx2", bytes)).unwrap_err().to_string();
        assert!(message.contains("a.ktx2") && message.contains(cause), "no `{cause}` in: {message}");
    }
}
