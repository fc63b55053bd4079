//! Grids that are opened by themselves, and the keys for media.

use npyz::WriterBuilder;

use crate::sandbox::Sandbox;

const PLUME: &[u8] = include_bytes!("../compatibility/plume-1.npz");

/// A grid that is twice as long along x, with `value` of each cell's distance from the middle of an ellipsoid.
fn npy<T: npyz::AutoSerialize>(value: impl Fn(f32) -> T) -> Vec<u8> {
    let mut file = Vec::new();
    let mut writer =
        npyz::WriteOptions::new().default_dtype().shape(&[16, 16, 32]).writer(&mut file).begin_nd().unwrap();
    let cell = |index: u16| {
        glam::vec3(
            f32::from(index % 32) / 31.0,
            f32::from(index / 32 % 16) / 15.0,
            f32::from(index / 512) / 15.0,
        )
    };
    writer.extend((0..8192).map(|index| value((2.0 * cell(index) - 1.0).length()))).unwrap();
    writer.finish().unwrap();
    file
}

#[test]
fn smoke_and_a_scan_are_framed_and_lit_with_no_options() {
    let sandbox = Sandbox::new();
    sandbox.write("smoke.npy", npy(|radius| 0.001 * (0.9 - radius).max(0.0)));
    sandbox.write(
        "scan.npy",
        npy(|radius| {
            if radius < 0.5 {
                1200_i16
            } else if radius < 0.9 {
                40
            } else {
                -1000
            }
        }),
    );
    for name in ["smoke", "scan"] {
        let run = sandbox.draw(&format!(
            "render {name}.npy -o a.png --size 96x96 --set camera.azimuth=0 --set camera.elevation=0"
        ));
        run.succeeds();
        let picture = sandbox.picture("a.png");
        let shows = |x, y| picture.get_pixel(x, y)[0] > picture.get_pixel(0, 0)[0] + 10;
        let (width, height) =
            ((0..96).filter(|&x| shows(x, 48)).count(), (0..96).filter(|&y| shows(48, y)).count());
        assert!(
            (30..90).contains(&width) && (1.7..2.3).contains(&(width as f32 / height as f32)),
            "{name}: {width} {height}"
        );
        assert!(
            (130..255).contains(&picture.get_pixel(48, 48)[0]),
            "{name}: {:?}",
            picture.get_pixel(48, 48)
        );
    }
}

#[test]
fn no_output_replaces_a_frame_of_a_sequence() {
    let sandbox = Sandbox::without_driver();
    sandbox.write("s-01.npy", npy(|radius| radius));
    sandbox.write("a.toml", "fog_volume = [{ density_map = 's-%02d.npy' }]");
    for scene in ["a.toml", "s-%02d.npy"] {
        sandbox
            .run(&format!("render {scene} -o %d.png --frames 0..2 --layer depth=s-%02d.npy"))
            .ends_with(2, &["s-01.npy"]);
    }
}

#[cfg(unix)]
#[test]
fn a_strangers_sequence_cannot_link_out_of_its_folder() {
    let sandbox = Sandbox::without_driver();
    let private = sandbox.write("private.npy", npy(|radius| radius));
    std::fs::create_dir(sandbox.path("in")).unwrap();
    std::os::unix::fs::symlink(private, sandbox.path("in/s-1.npy")).unwrap();
    let file = sandbox.write("in/a.toml", "fog_volume = [{ density_map = 's-%d.npy' }]");
    let error = fogbank::Source::new(file).confined_to(sandbox.path("in")).load().unwrap_err();
    assert!(error.to_string().contains("--allow-read"), "{error}");
}

#[test]
fn the_keys_for_media_keep_their_picture_and_survive_saving() {
    let sandbox = Sandbox::new();
    sandbox.write("plume-1.npz", PLUME);
    let file = sandbox.write("a.toml", crate::MEDIA_KEYS);
    fogbank::Scene::load(file).unwrap().save(sandbox.path("saved.toml")).unwrap();
    for file in ["a.toml", "saved.toml"] {
        sandbox.assert_draws(file, "tests/compatibility/media-v1.png");
    }
}
