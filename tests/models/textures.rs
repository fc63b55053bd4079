//! Image files, and how textures look when they are magnified and minified.

use fogbank::{Blend, ColorSpace, ErrorKind, Material, Mesh, Scene, Shading, Texture};
use image::{DynamicImage, ImageBuffer, ImageFormat, Luma, LumaA, Rgb, RgbImage};

use crate::canvas::*;
use crate::common::shared::on_each_driver;
use crate::folder::{Folder, encode, plain_png, png, png_header, scene_of};

/// An unlit quad that fills the picture.
pub fn showing(name: &str, bytes: &[u8], material: Material) -> Scene {
    let texture = Texture::load(Folder::new().write(name, bytes)).unwrap();
    let mut scene = staged(scene_of(Mesh::quad()));
    scene.objects[0].scale = [2.0; 3];
    scene.objects[0].material =
        Some(scene.add_material(material.with_shading(Shading::Unlit).with_texture(texture)));
    scene
}

#[test]
fn every_format_and_depth_at_any_size() {
    let grey = || DynamicImage::from(RgbImage::from_pixel(5, 3, Rgb([128; 3])));
    let files = [
        ("rgb.png", encode(grey(), ImageFormat::Png)),
        ("grey.png", encode(grey().to_luma8(), ImageFormat::Png)),
        ("grey-alpha.png", encode(ImageBuffer::from_pixel(1, 7, LumaA([128_u8, 255])), ImageFormat::Png)),
        ("grey-16.png", encode(ImageBuffer::from_pixel(300, 1, Luma([0x8080_u16])), ImageFormat::Png)),
        ("rgb-16.png", encode(grey().to_rgb16(), ImageFormat::Png)),
        ("photo.JPG", encode(grey(), ImageFormat::Jpeg)),
        ("misnamed.png", encode(grey(), ImageFormat::Jpeg)),
        ("web.webp", encode(grey(), ImageFormat::WebP)),
        ("old.bmp", encode(grey(), ImageFormat::Bmp)),
        ("old.TGA", encode(grey(), ImageFormat::Tga)),
    ];
    on_each_driver(|renderer| {
        for (name, bytes) in &files {
            println!("{name}");
            assert_quarters(
                &draw(renderer, &showing(name, bytes, Material::default())),
                [[decode_srgb(128); 3]; 4],
            );
        }
    });
}

#[test]
fn every_texel_of_an_image_without_alpha_keeps_its_place() {
    let image = RgbImage::from_fn(50, 50, |x, y| Rgb([5 * x as u8, 5 * y as u8, (x * y) as u8]));
    let scene = showing("rgb.png", &encode(image.clone(), ImageFormat::Png), Material::default());
    let scene = scene.with_color_space(ColorSpace::Gamma);
    let expected = DynamicImage::from(image).into_rgba8();
    on_each_driver(|renderer| {
        let picture = renderer.render(&scene, [50; 2], 0.0).unwrap();
        assert!(picture.rgba().iter().zip(expected.iter()).all(|(a, b)| a.abs_diff(*b) <= 1));
    });
}

#[test]
fn bad_images_are_refused_by_name() {
    let folder = Folder::new();
    let jpeg = encode(RgbImage::from_fn(64, 64, |x, y| Rgb([(x * y) as u8; 3])), ImageFormat::Jpeg);
    let paths = [
        folder.write("cut.jpg", &jpeg[..jpeg.len() - 100]),
        folder.path("missing.png"),
        folder.write("empty.png", ""),
        folder.write("cut.png", &plain_png([255; 4])[..45]),
        folder.write("words.txt", "no picture"),
        folder.write("huge.png", png_header([100_000; 2])),
    ];
    for path in paths {
        let error = Texture::load(&path).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Input);
        assert!(error.to_string().starts_with(path.to_str().unwrap()), "{error}");
    }
}

#[test]
fn mip_levels_average_light_rather_than_bytes() {
    let checks = png([256; 2], |x, y| if (x + y) % 2 == 0 { [255; 4] } else { [0, 0, 0, 255] });
    let scene = showing("checks.png", &checks, Material::default());
    on_each_driver(|renderer| assert_quarters(&draw(renderer, &scene), [[0.5; 3]; 4]));
}

#[test]
fn cut_outs_have_no_dark_outline() {
    let is_inside = |x: u32, y: u32| (x as f32 - 31.5).hypot(y as f32 - 31.5) < 20.0;
    let disc = png([64; 2], |x, y| if is_inside(x, y) { [255; 4] } else { [0; 4] });
    on_each_driver(|renderer| {
        for material in
            [Material::default().with_blend(Blend::Alpha), Material::default().with_alpha_cutoff(0.1)]
        {
            let scene = showing("disc.png", &disc, material);
            for side in [3, 11, 50, 200] {
                assert!(covered(&renderer.render(&scene, [side; 2], 0.0).unwrap()) > 0);
                let on_white =
                    renderer.render(&scene.clone().with_background(WHITE), [side; 2], 0.0).unwrap();
                assert_eq!(on_white.rgba().iter().min(), Some(&255), "at {side} pixels a side");
            }
        }
    });
}

#[test]
fn leaves_keep_their_coverage_at_every_mip_level() {
    let mut random = fastrand::Rng::with_seed(5);
    let is_leaf: Vec<bool> = (0..128 * 128).map(|_| random.f32() < 0.3).collect();
    let coverage = is_leaf.iter().filter(|&&leaf| leaf).count() as f32 / is_leaf.len() as f32;
    let leaves =
        png([256; 2], |x, y| [0, 255, 0, if is_leaf[(y / 2 * 128 + x / 2) as usize] { 255 } else { 0 }]);
    on_each_driver(|renderer| {
        for cutoff in [0.25, 0.5, 0.75] {
            let scene = showing("leaves.png", &leaves, Material::default().with_alpha_cutoff(cutoff));
            for side in [256, 128, 64, 32, 16] {
                let share =
                    covered(&renderer.render(&scene, [side; 2], 0.0).unwrap()) as f32 / (side * side) as f32;
                assert!(
                    (share - coverage).abs() <= 0.05,
                    "{share} of {coverage} at level {side}, cutoff {cutoff}"
                );
            }
        }
    });
}

#[test]
fn a_texture_ignores_its_exif_orientation() {
    use image::ImageEncoder;
    let (quarters, mut bytes) =
        (image::load_from_memory(&crate::folder::quarters_png()).unwrap(), Vec::new());
    let mut encoder = image::codecs::png::PngEncoder::new(&mut bytes);
    let upside_down = b"II*\0\x08\0\0\0\x01\0\x12\x01\x03\0\x01\0\0\0\x03\0\0\0\0\0\0\0";
    encoder.set_exif_metadata(upside_down.into()).unwrap();
    quarters.write_with_encoder(encoder).unwrap();
    let scene = showing("a.png", &bytes, Material::default());
    on_each_driver(|renderer| assert_quarters(&draw(renderer, &scene), [RED, GREEN, BLUE, WHITE]));
}
