//! Environment maps from files.

use exr::prelude::{AnyChannel, AnyChannels, FlatSamples, IntegerBounds, Vec2, WritableImage};
use fogbank::{Camera, Environment, EnvironmentMap, Renderer, Scene};
use image::{ImageFormat, Rgb32FImage};

use crate::canvas::*;
use crate::common::shared::on_each_driver;
use crate::folder::{Folder, encode, plain_png, png};

pub const AXES: [[f32; 3]; 6] =
    [[1.0, 0.0, 0.0], [-1.0, 0.0, 0.0], [0.0, 1.0, 0.1], [0.0, -1.0, 0.1], [0.0, 0.0, 1.0], [0.0, 0.0, -1.0]];

pub fn seen(
    renderer: &mut Renderer,
    map: &EnvironmentMap,
    toward: [f32; 3],
    exposure: f32,
) -> fogbank::Image {
    let skybox = Environment::default().with_map(map.clone()).with_visible(true);
    let camera = Camera::default().with_position([0.0; 3]).with_target(toward);
    draw(renderer, &Scene::default().with_environment(skybox).with_camera(camera).with_exposure(exposure))
}

#[test]
fn hdr_and_exr_keep_light_that_is_brighter_than_white() {
    let folder = Folder::new();
    let image =
        Rgb32FImage::from_fn(16, 8, |x, _| if x < 8 { [64.0, 32.0, 0.0] } else { [0.0, 16.0, 48.0] }.into());
    let texel = |x, y| <(f32, f32, f32)>::from(image[(x as u32, y as u32)].0);
    let as_exr = folder.path("written.exr");
    exr::prelude::write_rgb_file(&as_exr, 16, 8, texel).unwrap();
    let files = [("a.hdr", encode(image, ImageFormat::Hdr)), ("a.exr", std::fs::read(as_exr).unwrap())];
    let maps = files.map(|(name, bytes)| {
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

/// Checks the middle of each quarter of a latitude-longitude map: top left, top right, bottom left, bottom right.
#[track_caller]
fn assert_map_quarters(renderer: &mut Renderer, map: &EnvironmentMap, colors: [[f32; 3]; 4]) {
    for ([y, z], color) in [[1.0, -1.0], [1.0, 1.0], [-1.0, -1.0], [-1.0, 1.0]].into_iter().zip(colors) {
        assert_color(&seen(renderer, map, [0.0, y, z], 1.0), [0.0; 2], color);
    }
}

/// Red and green above blue and white, stored in the order of the resolution line `axes`.
fn radiance(header: &str, axes: &str) -> Vec<u8> {
    let [slow, fast] = [&axes[..2], &axes[3..]];
    let length = |axis: &str| if axis.ends_with('X') { 16 } else { 8 };
    let mut bytes = format!("{header}{slow} {} {fast} {}\n", length(slow), length(fast)).into_bytes();
    for at in 0..128 {
        let steps = [(slow, at / length(fast)), (fast, at % length(fast))];
        let quarter = steps.map(|(axis, step)| match (axis, 2 * step >= length(axis)) {
            ("+X", true) | ("-X", false) => 1,
            ("-Y", true) | ("+Y", false) => 2,
            _ => 0,
        });
        let color = [RED, GREEN, BLUE, WHITE][quarter[0] + quarter[1]];
        bytes.extend(color.map(|light| 128 * light as u8).into_iter().chain([129]));
    }
    bytes
}

#[test]
fn a_radiance_file_may_have_any_orientation_and_signature() {
    let folder = Folder::new();
    let orientations = ["-Y +X", "-Y -X", "+Y +X", "+Y -X", "+X -Y", "-X -Y", "-X +Y", "+X +Y"]
        .map(|axes| ("a.hdr", radiance("#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n", axes)));
    let headers = [
        ("a.pic", "#?RGBE\n\n"),
        ("a.hdr", "#?RADIANCE\r\nEXPOSURE=x\r\n\r\n"),
        ("a.hdr", "pfilt -x 16\n\n"),
    ]
    .map(|(name, header)| (name, radiance(header, "-Y +X")));
    on_each_driver(|renderer| {
        for (name, bytes) in orientations.iter().chain(&headers) {
            let map = EnvironmentMap::load(folder.write(name, bytes)).unwrap();
            assert_map_quarters(renderer, &map, [RED, GREEN, BLUE, WHITE]);
        }
    });
    for (text, cause) in [
        ("#?RGBE\n\n-Y 99999 +X 99999\n", "each side"),
        ("#?RGBE\n\n-Y 8 +Y 8\n", "no line such as"),
        ("#?RADIANCE\nFORMAT=32-bit_rle_xyze\n\n", "ra_xyze"),
    ] {
        let message = EnvironmentMap::load(folder.write("a.hdr", text)).unwrap_err().to_string();
        assert!(message.contains("a.hdr") && message.contains(cause), "no `{cause}` in: {message}");
    }
}

/// A data window of 16 by 8 whose corner is at `position` in a display window of that size. Each channel has one value.
fn exr(channels: &[(&str, f32)], position: (i32, i32)) -> Vec<u8> {
    let channel = |&(name, value): &(&str, f32)| AnyChannel::new(name, FlatSamples::F32(vec![value; 128]));
    let mut image =
        exr::image::Image::from_channels((16, 8), AnyChannels::sort(channels.iter().map(channel).collect()));
    image.attributes.display_window = IntegerBounds::new((100, -50), (16, 8));
    image.layer_data.attributes.layer_position = Vec2(100 + position.0, position.1 - 50);
    let mut bytes = std::io::Cursor::new(Vec::new());
    image.write().to_buffered(&mut bytes).unwrap();
    bytes.into_inner()
}

#[test]
fn an_exr_file_may_be_grey_or_layered_or_cropped() {
    let (folder, orange) = (Folder::new(), [0.8, 0.4, 0.2]);
    let load = |channels: &[(&str, f32)], position| {
        EnvironmentMap::load(folder.write("a.exr", exr(channels, position)))
    };
    let luminance = 0.2126 * 0.8 + 0.7152 * 0.4 + 0.0722 * 0.2;
    let passes = [("View.AO.R", 0.1), ("View.AO.G", 0.1), ("View.AO.B", 0.1), ("View.Depth.Z", 9.0)];
    let combined = [("View.Combined.R", 0.8), ("View.Combined.G", 0.4), ("View.Combined.B", 0.2)];
    on_each_driver(|renderer| {
        for (channels, color) in [
            (&[("Y", 0.5)][..], [0.5; 3]),
            (&[("Y", 0.5), ("A", 0.1)], [0.5; 3]),
            (&[("V", 0.5)], [0.5; 3]),
            (&[("Y", luminance), ("RY", 0.8 / luminance - 1.0), ("BY", 0.2 / luminance - 1.0)], orange),
            (&[("sky.red", 0.8), ("sky.green", 0.4), ("sky.blue", 0.2), ("Z", 9.0)], orange),
            (&[&passes[..], &combined].concat(), orange),
        ] {
            assert_map_quarters(renderer, &load(channels, (0, 0)).unwrap(), [color; 4]);
        }
        assert_map_quarters(renderer, &load(&[("Y", 1.0)], (8, -4)).unwrap(), [BLACK, WHITE, BLACK, BLACK]);
    });
    let message = load(&[("N.X", 0.0), ("N.Y", 1.0), ("N.Z", 0.0)], (0, 0)).unwrap_err().to_string();
    assert!(message.contains("a.exr") && message.contains("`N.X`, `N.Y`, `N.Z`"), "{message}");
}

#[test]
fn of_a_multi_part_exr_file_the_main_part_is_read() {
    use exr::prelude::{Encoding, Image, ImageAttributes, Layer, LayerAttributes};
    let part = |(name, value): (&str, f32)| {
        let channels = ["R", "G", "B"].map(|name| AnyChannel::new(name, FlatSamples::F32(vec![value; 128])));
        let channels = AnyChannels::sort(channels.into_iter().collect());
        Layer::new((16, 8), LayerAttributes::named(name), Encoding::default(), channels)
    };
    let (folder, parts) = (Folder::new(), [("albedo", 0.1), ("rgba", 0.5)].map(part).to_vec());
    let attributes = ImageAttributes::with_size((16, 8));
    Image::from_layers(attributes, parts).write().to_file(folder.path("a.exr")).unwrap();
    let map = EnvironmentMap::load(folder.path("a.exr")).unwrap();
    on_each_driver(|renderer| assert_map_quarters(renderer, &map, [[0.5; 3]; 4]));
}

#[test]
fn a_damaged_hdr_or_exr_file_is_read_or_refused_and_never_panics() {
    let (folder, mut random) = (Folder::new(), fastrand::Rng::with_seed(1));
    for (name, whole) in
        [("a.hdr", radiance("#?RGBE\n\n", "+X +Y")), ("a.exr", exr(&[("Y", 0.5), ("A", 1.0)], (1, 1)))]
    {
        let refused = (0..600).filter(|_| {
            let mut bytes = whole.clone();
            (0..3).for_each(|_| bytes[random.usize(..whole.len())] = random.u8(..));
            EnvironmentMap::load(folder.write(name, bytes)).is_err()
        });
        assert!(refused.count() > 10, "{name}");
    }
}
