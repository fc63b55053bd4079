//! A folder of its own in which a test runs the command.

use std::path::PathBuf;
use std::process::{Command, Output};

use image::RgbaImage;

use crate::neighbours::beyond_neighbours;

pub const FOGBANK: &str = env!("CARGO_BIN_EXE_fogbank");
pub const CUBE: &str = "[[object]]\nmesh = 'cube'\n";
pub const TRIANGLE_OBJ: &str = "v 0 0 0\nv 2 0 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 0 1\nf 1/1 2/2 3/3\n";

/// The steps, of 255, beyond which a pixel is far off a golden picture.
const FAR: u8 = 12;
/// A detail thinner than a pixel may show on one driver only, and then no neighbour has its colour.
/// SwiftShader has up to 24 such pixels in a picture, up to 100 steps from their neighbours.
const MOST_STRAYS: usize = 28;
const WORST_STRAY: u8 = 104;

pub struct Sandbox {
    folder: tempfile::TempDir,
    has_driver: bool,
}

impl Sandbox {
    pub fn new() -> Self {
        crate::common::devices();
        Self { folder: tempfile::tempdir().unwrap(), has_driver: true }
    }

    pub fn without_driver() -> Self {
        Self { has_driver: false, ..Self::new() }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(&path, content).unwrap();
        path
    }

    /// A picture of two by two colours.
    pub fn write_texture(&self, name: &str) {
        let colors = [[255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255], [255; 4]];
        RgbaImage::from_raw(2, 2, colors.concat()).unwrap().save(self.write(name, "")).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    pub fn picture(&self, name: &str) -> RgbaImage {
        image::load_from_memory(&self.read(name))
            .unwrap_or_else(|error| panic!("{name}: {error}"))
            .into_rgba8()
    }

    /// The names in the folder, hidden ones too, sorted.
    pub fn files(&self) -> Vec<String> {
        let entries = std::fs::read_dir(&self.folder).unwrap();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// Any program, started in this folder with no display.
    pub fn program(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(&self.folder);
        for name in ["DISPLAY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET", "FOGBANK_LOG"] {
            command.env_remove(name);
        }
        if !self.has_driver {
            let nothing = self.path("no-driver.json");
            command
                .env("VK_DRIVER_FILES", &nothing)
                .env("VK_ICD_FILENAMES", &nothing)
                .env_remove("VK_ADD_DRIVER_FILES");
        }
        command
    }

    /// `arguments` are split at spaces.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = self.program(FOGBANK);
        command.args(arguments.split_whitespace());
        command
    }

    pub fn run(&self, arguments: &str) -> Run {
        Run::new(arguments, self.command(arguments).output().unwrap())
    }

    /// Runs `arguments` under validation on the first test driver.
    pub fn draw(&self, arguments: &str) -> Run {
        self.run(&validated(arguments))
    }

    /// Compares `scene` on each driver with a picture that `scripts/pictures` made on lavapipe.
    /// Drivers differ in how they filter textures and which pixels an edge covers, so a few pixels
    /// may be far off. Those must lie between their neighbours, but for a few strays.
    pub fn assert_draws(&self, scene: &str, golden: &str) {
        self.assert_draws_and_warns(scene, golden, &[]);
    }

    /// The same for a scene that gives a warning with each of `causes`, and no other.
    pub fn assert_draws_and_warns(&self, scene: &str, golden: &str, causes: &[&str]) {
        let golden = image::open(format!("{}/{golden}", env!("CARGO_MANIFEST_DIR"))).unwrap().into_rgba8();
        for device in crate::common::devices() {
            let run =
                self.run(&format!("render {scene} -o a.png --size 192x108 --validate --device {device}"));
            run.succeeds();
            let has_causes = causes.iter().all(|cause| run.stderr.contains(cause));
            assert!(
                has_causes && run.stderr.matches("warning").count() == causes.len(),
                "{scene} on {device}: {}",
                run.stderr
            );
            let drawn = self.picture("a.png");
            assert_eq!(drawn.dimensions(), golden.dimensions());
            let pairs = drawn.pixels().zip(golden.pixels());
            let errors: Vec<_> =
                pairs.map(|(a, b)| (0..4).map(|i| a[i].abs_diff(b[i])).max().unwrap()).collect();
            let mean = errors.iter().map(|&error| f64::from(error)).sum::<f64>() / errors.len() as f64;
            let far_off = errors.iter().filter(|&&error| error > FAR).count() as f64 / errors.len() as f64;
            let golden_at = |x, y| golden.get_pixel_checked(x, y).map(|pixel| pixel.0);
            let beyond =
                drawn.enumerate_pixels().map(|(x, y, pixel)| beyond_neighbours(pixel.0, [x, y], golden_at));
            let strays: Vec<_> = beyond.filter(|&error| error > FAR).collect();
            let what = format!(
                "{scene} on {device}: mean error {mean:.2}, share far off {far_off:.4}, strays {strays:?}"
            );
            println!("{what}");
            assert!(mean <= 1.0 && far_off <= 0.01, "{what}");
            let most_strays = if device == "llvmpipe" { 0 } else { MOST_STRAYS };
            assert!(
                strays.len() <= most_strays && strays.iter().all(|&error| error <= WORST_STRAY),
                "{what}"
            );
        }
    }
}

pub fn validated(arguments: &str) -> String {
    format!("{arguments} --validate --device {}", crate::common::devices()[0])
}

#[must_use]
pub struct Run {
    arguments: String,
    status: Option<i32>,
    pub stdout: Vec<u8>,
    pub stderr: String,
}

impl Run {
    pub fn new(arguments: &str, output: Output) -> Self {
        let stderr = String::from_utf8_lossy(&output.stderr).into_owned();
        Self { arguments: arguments.to_owned(), status: output.status.code(), stdout: output.stdout, stderr }
    }

    /// Asserts the exit status, and that standard error has each of `phrases`.
    #[track_caller]
    pub fn ends_with(&self, status: i32, phrases: &[&str]) {
        let Self { arguments, stderr, .. } = self;
        assert_eq!(self.status, Some(status), "fogbank {arguments}\n{stderr}");
        assert!(status == 0 || self.stdout.is_empty(), "fogbank {arguments} failed, yet printed a result");
        for phrase in phrases {
            assert!(stderr.contains(phrase), "fogbank {arguments} does not say {phrase:?}:\n{stderr}");
        }
    }

    #[track_caller]
    pub fn succeeds(&self) {
        self.ends_with(0, &[]);
    }

    #[track_caller]
    pub fn text(self) -> String {
        self.succeeds();
        String::from_utf8(self.stdout).unwrap()
    }

    #[track_caller]
    pub fn json(self) -> serde_json::Value {
        serde_json::from_str(&self.text()).unwrap()
    }
}
