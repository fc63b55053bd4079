//! `[backdrop]` and its files.

use exr::prelude::{AnyChannel, AnyChannels, FlatSamples, WritableImage};
use image::{GrayImage, ImageBuffer, ImageEncoder, Luma, RgbImage};
use npyz::{Order, WriterBuilder};

use crate::sandbox::Sandbox;

const DEPTHS: [u16; 6] = [1000, 2000, 3000, 4000, 5000, 6000];

fn with_photograph(sandbox: Sandbox) -> Sandbox {
    RgbImage::from_fn(3, 2, |x, y| [80 * x as u8, 200 * y as u8, 9].into())
        .save(sandbox.path("street.png"))
        .unwrap();
    sandbox
        .write("street.toml", "backdrop = { image = 'street.png', depth = 'f4.npy', depth_scale = 0.001 }");
    write_npy(&sandbox, "f4.npy", &[2, 3], Order::C, DEPTHS.map(f32::from));
    sandbox
}

fn write_npy<T: npyz::AutoSerialize>(
    sandbox: &Sandbox,
    name: &str,
    shape: &[u64],
    order: Order,
    values: [T; 6],
) {
    let mut file = Vec::new();
    let mut writer = npyz::WriteOptions::new()
        .default_dtype()
        .shape(shape)
        .order(order)
        .writer(&mut file)
        .begin_nd()
        .unwrap();
    writer.extend(values).unwrap();
    writer.finish().unwrap();
    sandbox.write(name, file);
}

/// Each channel has the depths times its factor.
fn write_exr(sandbox: &Sandbox, name: &str, size: (usize, usize), channels: &[(&str, f32)]) {
    let channel = |&(name, factor): &(&str, f32)| {
        AnyChannel::new(name, FlatSamples::F32(DEPTHS.map(|depth| factor * f32::from(depth)).into()))
    };
    let channels = AnyChannels::sort(channels.iter().map(channel).collect());
    exr::image::Image::from_channels(size, channels).write().to_file(sandbox.path(name)).unwrap();
}

#[test]
fn every_kind_of_depth_map_gives_the_same_depths_and_the_photographs_size() {
    let sandbox = with_photograph(Sandbox::new());
    write_npy(&sandbox, "u2.npy", &[2, 3], Order::C, DEPTHS);
    write_npy(&sandbox, "f8.npy", &[2, 3], Order::Fortran, [1e3, 4e3, 2e3, 5e3, 3e3, 6e3]);
    write_npy(&sandbox, "hw1.npy", &[2, 3, 1], Order::C, DEPTHS);
    write_npy(&sandbox, "1hw.npy", &[1, 2, 3], Order::C, DEPTHS);
    ImageBuffer::<Luma<u16>, _>::from_raw(3, 2, DEPTHS.to_vec())
        .unwrap()
        .save(sandbox.path("d.PNG"))
        .unwrap();
    write_exr(&sandbox, "y.exr", (3, 2), &[("Y", 1.0)]);
    write_exr(&sandbox, "rgba.exr", (3, 2), &[("R", 1.0), ("G", 1.0), ("B", 1.0), ("A", 0.0)]);
    write_exr(
        &sandbox,
        "blender.exr",
        (3, 2),
        &[("View.Combined.R", 0.1), ("View.Depth.Z", 1.0), ("View.Normal.Z", 0.0)],
    );
    for depth in
        ["f4.npy", "u2.npy", "f8.npy", "hw1.npy", "1hw.npy", "d.PNG", "y.exr", "rgba.exr", "blender.exr"]
    {
        let run = sandbox
            .draw(&format!("render street.toml --set backdrop.depth={depth} -o a.png --layer depth=a.npy"));
        assert_eq!((run.stderr.clone(), run.text()), Default::default());
        assert_eq!(sandbox.picture("a.png"), sandbox.picture("street.png"));
        assert_rising_depths(&sandbox, depth);
    }
}

/// The depth layer `a.npy` must hold 1 to 6.
fn assert_rising_depths(sandbox: &Sandbox, case: &str) {
    let depths: Vec<f32> = npyz::NpyFile::new(&sandbox.read("a.npy")[..]).unwrap().into_vec().unwrap();
    assert!(
        depths.iter().zip(1_u8..).all(|(depth, metres)| (depth - f32::from(metres)).abs() < 1e-5),
        "{case}: {depths:?}"
    );
}

#[test]
fn a_depth_map_of_another_size_rank_or_type_is_refused_by_name() {
    let sandbox = with_photograph(Sandbox::without_driver());
    write_npy(&sandbox, "turned.npy", &[3, 2], Order::C, DEPTHS);
    write_npy(&sandbox, "deep.npy", &[2, 1, 3], Order::C, DEPTHS);
    write_npy(&sandbox, "bytes.npy", &[2, 3], Order::C, [1_u8; 6]);
    sandbox.write("cut.npy", &sandbox.read("f4.npy")[..130]);
    GrayImage::new(3, 2).save(sandbox.path("grey.png")).unwrap();
    write_exr(&sandbox, "wide.exr", (6, 1), &[("Z", 1.0)]);
    write_exr(&sandbox, "colours.exr", (3, 2), &[("R", 1.0), ("G", 2.0)]);
    sandbox.write("cut.exr", &sandbox.read("colours.exr")[..100]);
    for (depth, cause) in [
        ("turned.npy", "is 2x3, but the image is 3x2; its rows and columns are swapped"),
        ("deep.npy", "[2, 1, 3], of rank 3"),
        ("bytes.npy", "u1"),
        ("cut.npy", "not a whole .npy file"),
        ("grey.png", "1 channel(s) of 8 bits"),
        ("wide.exr", "is 6x1, but the image is 3x2"),
        ("colours.exr", "differ"),
        ("cut.exr", "not a whole OpenEXR file"),
        ("depth.tif", "`oiiotool depth.tif -d float -o depth.exr`"),
        ("street.toml", "a .npy, an .exr or a 16-bit .png"),
    ] {
        sandbox
            .run(&format!("info street.toml --set backdrop.depth={depth}"))
            .ends_with(2, &["`backdrop.depth`", depth, cause]);
    }
    sandbox.run("info glass --set backdrop.image=street.png").ends_with(2, &["needs the key `depth`"]);
    sandbox.run("info street.toml --set backdrop.image=no.png").ends_with(2, &["`backdrop.image`", "no.png"]);
    sandbox.run("info street.toml --set backdrop.depth_scale=0").ends_with(2, &["`backdrop.depth_scale`"]);
    sandbox.run("info street.toml --set camera.intrinsics=[0,1,2,3]").ends_with(2, &["`camera.intrinsics`"]);
}

#[test]
fn the_photograph_is_never_written_over() {
    let sandbox = with_photograph(Sandbox::without_driver());
    sandbox
        .run("render street.toml -o {name}.png")
        .ends_with(2, &["street.png: it is an input of street.toml"]);
    sandbox.run("render street.toml -o a.png --layer depth=f4.npy").ends_with(2, &["f4.npy: it is an input"]);
}

#[test]
fn its_keys_keep_their_picture_and_are_saved() {
    let (sandbox, file) =
        (Sandbox::new(), concat!(env!("CARGO_MANIFEST_DIR"), "/tests/compatibility/backdrop-v1.toml"));
    fogbank::Scene::load(file).unwrap().save(sandbox.path("saved.toml")).unwrap();
    // The sky that shows between its teapots cannot be told from holes.
    sandbox.assert_draws_and_warns("saved.toml", "tests/compatibility/backdrop-v1.png", &["are holes"]);
}

#[test]
fn a_photograph_is_turned_upright_with_a_depth_map_that_fits_only_its_stored_shape() {
    let sandbox = with_photograph(Sandbox::new());
    let upright = sandbox.picture("street.png");
    // For each EXIF orientation, the pixels of the upright picture in the order that they are stored in.
    let orders = ["012345", "210543", "543210", "345012", "031425", "251403", "524130", "304152"];
    for (order, orientation) in orders.into_iter().zip(1_u8..) {
        let order: [usize; 6] = std::array::from_fn(|at| usize::from(order.as_bytes()[at] - b'0'));
        let ([width, height], mut png) = (if orientation < 5 { [3, 2] } else { [2, 3] }, Vec::new());
        let mut encoder = image::codecs::png::PngEncoder::new(&mut png);
        let exif = [&b"II*\0\x08\0\0\0\x01\0\x12\x01\x03\0\x01\0\0\0"[..], &[orientation], &[0; 7]].concat();
        encoder.set_exif_metadata(exif).unwrap();
        let stored = order.map(|at| upright.as_chunks::<4>().0[at]).concat();
        encoder.write_image(&stored, width, height, image::ExtendedColorType::Rgba8).unwrap();
        let path = sandbox.write("photo.png", png);
        assert_eq!(fogbank::Image::load(path).unwrap().rgba(), upright.as_raw(), "{orientation}");

        write_npy(&sandbox, "stored.npy", &[3, 2], Order::C, order.map(|at| DEPTHS[at]));
        for depth in ["f4.npy"].into_iter().chain((orientation >= 5).then_some("stored.npy")) {
            let files = format!("--set backdrop.image=photo.png --set backdrop.depth={depth}");
            sandbox.draw(&format!("render street.toml {files} -o a.png --layer depth=a.npy")).succeeds();
            assert_eq!(sandbox.picture("a.png"), upright, "{orientation}");
            assert_rising_depths(&sandbox, &format!("{depth} at {orientation}"));
        }
    }
}
