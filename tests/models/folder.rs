//! A temporary folder to write models into and load them from.

use std::io::Cursor;
use std::path::PathBuf;
use std::sync::{Mutex, Once};

use fogbank::{ErrorKind, Mesh, Object, Scene};
use image::{DynamicImage, ImageFormat, RgbaImage};
use tempfile::TempDir;

static WARNINGS: Mutex<Vec<String>> = Mutex::new(Vec::new());

struct Recorder;

impl log::Log for Recorder {
    fn enabled(&self, metadata: &log::Metadata) -> bool {
        metadata.level() <= log::Level::Warn
    }

    fn log(&self, record: &log::Record) {
        WARNINGS.lock().unwrap().push(record.args().to_string());
    }

    fn flush(&self) {}
}

/// For a warning that names no file.
pub fn has_warned_of(subject: &str) -> bool {
    WARNINGS.lock().unwrap().iter().any(|warning| warning.contains(subject))
}

pub struct Folder(TempDir);

impl Folder {
    pub fn new() -> Self {
        static RECORDING: Once = Once::new();
        RECORDING.call_once(|| {
            log::set_logger(&Recorder).unwrap();
            log::set_max_level(log::LevelFilter::Warn);
        });
        Self(TempDir::new().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(&path, bytes).unwrap();
        path
    }

    /// Writes a model and makes it the one object of a scene.
    #[track_caller]
    pub fn load(&self, name: &str, bytes: impl AsRef<[u8]>) -> Scene {
        scene_of(Mesh::load(self.write(name, bytes)).unwrap())
    }

    /// Writes a model, which must be refused with its name and `cause`.
    #[track_caller]
    pub fn assert_refused(&self, name: &str, bytes: impl AsRef<[u8]>, cause: &str) {
        let error = Mesh::load(self.write(name, bytes)).expect_err(cause);
        let message = error.to_string();
        assert_eq!(error.kind(), ErrorKind::Input);
        assert!(message.contains(name) && message.contains(cause), "no `{cause}` in: {message}");
    }

    /// What was logged about this folder's models since the last call.
    pub fn take_warnings(&self) -> Vec<String> {
        let folder = self.0.path().display().to_string();
        WARNINGS.lock().unwrap().extract_if(.., |warning| warning.contains(&folder)).collect()
    }

    /// There must have been one warning for each of `subjects`, in order, and no other.
    #[track_caller]
    pub fn assert_warned_of(&self, subjects: &[&str]) {
        let warnings = self.take_warnings();
        let all_named = warnings.iter().zip(subjects).all(|(warning, subject)| warning.contains(subject));
        assert!(warnings.len() == subjects.len() && all_named, "expected {subjects:?}, got {warnings:?}");
    }
}

pub fn scene_of(mesh: Mesh) -> Scene {
    let mut scene = Scene::default();
    scene.objects.push(Object::new(mesh));
    scene
}

#[track_caller]
pub fn assert_shape(scene: &Scene, triangles: u64, min: [f32; 3], max: [f32; 3]) {
    assert_eq!(scene.triangles(), triangles);
    let (bounds, expected) = (scene.bounds().unwrap(), [min, max]);
    let close = bounds.as_flattened().iter().zip(expected.as_flattened()).all(|(a, b)| (a - b).abs() < 1e-5);
    assert!(close, "the bounds are {bounds:?}, not {expected:?}");
}

pub fn encode(image: impl Into<DynamicImage>, format: ImageFormat) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    image.into().write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

pub fn png([width, height]: [u32; 2], paint: impl Fn(u32, u32) -> [u8; 4]) -> Vec<u8> {
    encode(RgbaImage::from_fn(width, height, |x, y| paint(x, y).into()), ImageFormat::Png)
}

pub fn plain_png(color: [u8; 4]) -> Vec<u8> {
    png([1, 1], |_, _| color)
}

/// Red and green above blue and white.
pub fn quarters_png() -> Vec<u8> {
    let colors = [[255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255], [255; 4]];
    png([16, 16], |x, y| colors[(x / 8 + y / 8 * 2) as usize])
}

/// The start of a PNG file that claims `size`.
pub fn png_header([width, height]: [u32; 2]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut writer = png::Encoder::new(&mut bytes, width, height).write_header().unwrap();
    writer.write_chunk(png::chunk::IDAT, &[0; 8]).unwrap();
    drop(writer);
    bytes
}

/// With its byte-order mark.
pub fn utf16(text: &str, order: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(order).collect()
}
