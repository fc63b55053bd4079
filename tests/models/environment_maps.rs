//! Environment maps from files.

use fogbank::{Camera, Environment, EnvironmentMap, Renderer, Scene};
use image::{ImageFormat, Rgb32FImage};

use crate::canvas::*;
use crate::common::on_each_driver;
use crate::folder::{Folder, encode, plain_png, png};

const AXES: [[f32; 3]; 6] =
    [[1.0, 0.0, 0.0], [-1.0, 0.0, 0.0], [0.0, 1.0, 0.1], [0.0, -1.0, 0.1], [0.0, 0.0, 1.0], [0.0, 0.0, -1.0]];

fn seen(renderer: &mut Renderer, map: &EnvironmentMap, toward: [f32; 3], exposure: f32) -> fogbank::Image {
    let skybox = Environment::default().with_map(map.clone()).with_visible(true);
    let camera = Camera::default().with_position([0.0; 3]).with_target(toward);
    draw(renderer, &Scene::default().with_environment(skybox).with_camera(camera).with_exposure(exposure))
}

#[test]
fn hdr_and_exr_keep_light_that_is_brighter_than_white() {
    let folder = Folder::new();
    let image =
        Rgb32FImage::from_fn(16, 8, |x, _| if x < 8 { [64.0, 32.0, 0.0] } else { [0.0, 16.0, 48.0] }.into());
    let maps = [("a.hdr", ImageFormat::Hdr), ("a.exr", ImageFormat::OpenExr)].map(|(name, format)| {
        let bytes = encode(image.clone(), format);
        let cut = EnvironmentMap::load(folder.write("cut", &bytes[..bytes.len() - 9])).unwrap_err();
        assert!(cut.to_string().contains("cut"), "{cut}");
        let path = folder.write(name, bytes);
        assert!(fogbank::Texture::load(&path).unwrap_err().to_string().contains("`environment.map`"));
        EnvironmentMap::load(path).unwrap()
    });
    on_each_driver(|renderer| {
        for map in &maps {
            assert_color(&seen(renderer, map, [0.0, 0.0, -1.0], 0.01), [0.0; 2], [0.64, 0.32, 0.0]);
            assert_color(&seen(renderer, map, [0.0, 0.0, 1.0], 0.01), [0.0; 2], [0.0, 0.16, 0.48]);
        }
    });
}

#[test]
fn six_images_and_a_dds_cube_have_their_faces_on_the_axes() {
    let folder = Folder::new();
    let colors = [1_u8, 2, 3, 4, 5, 6].map(|bits| [bits & 1, bits >> 1 & 1, bits >> 2].map(|bit| 128 * bit));
    let mut faces: [_; 6] = std::array::from_fn(|face| {
        let [r, g, b] = colors[face];
        folder.write(&format!("{face}.png"), png([4, 4], |_, _| [r, g, b, 255]))
    });
    // A cube of one texel a face, in Direct3D 9's A32B32G32R32F.
    let mut header = [0_u32; 32];
    (header[0], header[1], header[2], header[3], header[4]) =
        (u32::from_le_bytes(*b"DDS "), 124, 0x1007, 1, 1);
    (header[19], header[20], header[21], header[27], header[28]) = (32, 4, 116, 0x1008, 0xfe00);
    let floats = colors.map(|[r, g, b]| [r, g, b, 255].map(decode_srgb));
    let words = header.into_iter().chain(floats.as_flattened().iter().map(|float| float.to_bits()));
    let dds = folder.write("cube.dds", words.flat_map(u32::to_le_bytes).collect::<Vec<_>>());
    let maps = [EnvironmentMap::load_cube(faces.clone()).unwrap(), EnvironmentMap::load(dds).unwrap()];
    on_each_driver(|renderer| {
        for map in &maps {
            for (toward, color) in AXES.into_iter().zip(colors) {
                assert_color(&seen(renderer, map, toward, 1.0), [0.0; 2], color.map(decode_srgb));
            }
        }
    });
    faces[3] = folder.write("odd.png", plain_png([0; 4]));
    let error = EnvironmentMap::load_cube(faces).unwrap_err().to_string();
    assert!(error.contains("odd.png") && error.contains("squares of one size"), "{error}");
}
