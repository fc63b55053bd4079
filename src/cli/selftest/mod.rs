//! `fogbank selftest`: whether a device draws what arithmetic says it should.

mod checks;
mod model;
mod surfaces;

use std::time::{Duration, Instant};

use fogbank::{ColorSpace, ErrorKind, Options, Renderer, Source};
use glam::{Vec2, Vec3};
use image::{Rgb, RgbImage};
use serde::Serialize;

use super::failure::{Failure, Outcome};
use super::terminal;
use checks::{Check, SIDE};

const TIMED_SCENE: &str = "glass";
const TIMED_SIZE: [u32; 2] = [1280, 720];

#[derive(Serialize)]
struct Report {
    fogbank: &'static str,
    system: String,
    device: String,
    kind: &'static str,
    driver: String,
    vulkan_version: String,
    lacks: Vec<String>,
    validated: bool,
    /// `None` if that scene could not be drawn.
    ms_per_frame: Option<f64>,
    checks: Vec<Row>,
    passed: bool,
}

#[derive(Serialize)]
struct Row {
    name: &'static str,
    result: Verdict,
    /// The largest error of any pixel, in levels of 255.
    error: Option<u8>,
    tolerance: u8,
    note: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
enum Verdict {
    Right,
    Wrong,
    /// There is no picture, or validation has objected.
    Failed,
    /// The device lacks a feature that the check needs.
    Skipped,
}

pub fn run(device: Option<String>, json: bool) -> Outcome {
    let options = Options { device, ..Options::default() };
    let (mut renderer, validated) = match Renderer::new(&options.clone().with_validate(true)) {
        Err(error) if error.kind() == ErrorKind::Unavailable => (Renderer::new(&options)?, false),
        opened => (opened?, true),
    };
    let device = renderer.device().clone();
    let all: Vec<_> =
        [surfaces::checks(), checks::fog(), checks::transparency()].into_iter().flatten().collect();
    let mut rows: Vec<_> = terminal::with_count("checks", all.len() as u64, |one_more| {
        all.iter().map(|check| row_of(check, &mut renderer)).inspect(|_| one_more()).collect()
    });
    let timed = renderer.close().and_then(|()| frame_time(&options));
    rows.extend(timed.as_ref().err().map(|error| Row {
        name: "frame-time",
        result: Verdict::Failed,
        error: None,
        tolerance: 0,
        note: error.to_string(),
    }));
    let report = Report {
        fogbank: env!("CARGO_PKG_VERSION"),
        system: format!("{} {}", std::env::consts::OS, std::env::consts::ARCH),
        device: device.name,
        kind: device.kind,
        driver: device.driver,
        vulkan_version: device.vulkan_version,
        lacks: device.lacks,
        validated,
        ms_per_frame: timed.ok(),
        passed: rows.iter().all(|row| matches!(row.result, Verdict::Right | Verdict::Skipped)),
        checks: rows,
    };
    let printed = if json { terminal::print_json(&report) } else { terminal::print(report.to_markdown()) };
    if report.passed { printed } else { Err(Failure::PicturesDiffer) }
}

fn row_of(check: &Check, renderer: &mut Renderer) -> Row {
    let row = |result, error, note| Row { name: check.name, result, error, tolerance: check.tolerance, note };
    let is_needed = |lack: &&String| check.needs.iter().any(|feature| lack.starts_with(feature));
    if let Some(lack) = renderer.device().lacks.iter().find(is_needed) {
        return row(Verdict::Skipped, None, format!("it lacks {lack}"));
    }
    match draw(check, renderer) {
        Err(error) => {
            // Collect this check's validation messages now, so that they are not blamed on the next check.
            let said = renderer.finish().err().map_or(String::new(), |said| format!("; {said}"));
            row(Verdict::Failed, None, format!("{error}{said}"))
        }
        Ok([drawn, expected]) => match drawn.iter().zip(expected.iter()).map(|(a, b)| a.abs_diff(*b)).max() {
            error if error <= Some(check.tolerance) => row(Verdict::Right, error, String::new()),
            error => row(Verdict::Wrong, error, save(check.name, [drawn, expected])),
        },
    }
}

/// Returns the picture, and a copy in which every pixel with a known value has that value.
fn draw(check: &Check, renderer: &mut Renderer) -> Outcome<[RgbImage; 2]> {
    let scene = check.scene()?;
    let picture = renderer.render(&scene, [SIDE; 2], checks::TIME)?;
    let drawn = RgbImage::from_fn(SIDE, SIDE, |x, y| {
        let [red, green, blue, _] = picture.pixel(x, y).unwrap_or_default();
        Rgb([red, green, blue])
    });
    let expected = RgbImage::from_fn(SIDE, SIDE, |x, y| {
        let place = (Vec2::new(x as f32, (SIDE - 1 - y) as f32) + 0.5) * (2.0 / SIDE as f32) - 1.0;
        let Some(color) = (check.expected)(place) else { return drawn[(x, y)] };
        let color = color.clamp(Vec3::ZERO, Vec3::ONE);
        let encoded = if scene.color_space == ColorSpace::Gamma { color } else { color.map(encode_srgb) };
        Rgb(encoded.to_array().map(|value| (value * 255.0).round() as u8))
    });
    Ok([drawn, expected])
}

fn encode_srgb(light: f32) -> f32 {
    if light <= 0.0031308 { 12.92 * light } else { 1.055 * light.powf(1.0 / 2.4) - 0.055 }
}

/// Saves the pictures of a failed check, and returns a note on that for the report.
fn save(name: &str, pictures: [RgbImage; 2]) -> String {
    let files = [format!("selftest-{name}.png"), format!("selftest-{name}-expected.png")];
    let saved = pictures.iter().zip(&files).try_for_each(|(picture, file)| {
        let mut png = std::io::Cursor::new(Vec::new());
        picture.write_to(&mut png, image::ImageFormat::Png).expect("a picture always encodes into memory");
        fogbank::output::write_whole(file, png.get_ref())
    });
    saved.map_or_else(|error| error.to_string(), |()| format!("see {}", files.join(" and ")))
}

/// The time of a frame in milliseconds. It is measured without validation, which would slow it down.
fn frame_time(options: &Options) -> fogbank::Result<f64> {
    let (mut renderer, scene) = (Renderer::new(options)?, Source::new(TIMED_SCENE).load()?);
    renderer.render(&scene, TIMED_SIZE, 0.0)?;
    let (start, mut frames) = (Instant::now(), 0);
    while start.elapsed() < Duration::from_millis(500) {
        renderer.draw(&scene, TIMED_SIZE, 0.0)?;
        frames += 1;
    }
    renderer.finish()?;
    Ok(start.elapsed().as_secs_f64() * 1000.0 / f64::from(frames))
}

impl Report {
    /// Markdown reads as well in a terminal as in a bug report.
    fn to_markdown(&self) -> String {
        let [width, height] = TIMED_SIZE;
        let facts = [
            ("fogbank", format!("{} on {}", self.fogbank, self.system)),
            ("device", format!("{} ({})", self.device, self.kind)),
            ("driver", format!("{}, Vulkan {}", self.driver, self.vulkan_version)),
            (
                "validation",
                if self.validated { "on" } else { "off, since the layer is not installed" }.into(),
            ),
            (
                "frame time",
                self.ms_per_frame.map_or("none".into(), |ms| {
                    format!("{ms:.2} ms for `{TIMED_SCENE}` at {width}x{height}")
                }),
            ),
        ];
        let facts = facts.into_iter().chain(self.lacks.iter().map(|lack| ("lacks", lack.clone())));
        let mut text: String = facts.map(|(label, value)| format!("- {label}: {value}\n")).collect();
        let line = |[name, result, error, note]: [&str; 4]| {
            format!("| {name:20} | {result:7} | {error:9} | {note:4} |\n")
        };
        text += &format!("\n{}{}", line(["check", "result", "off by", "note"]), line(["---"; 4]));
        for Row { name, result, error, tolerance, note } in &self.checks {
            let error = error.map_or(String::new(), |error| format!("{error} of {tolerance}"));
            let result = match result {
                Verdict::Right | Verdict::Skipped => format!("{result:?}").to_lowercase(),
                Verdict::Wrong | Verdict::Failed => format!("{result:?}").to_uppercase(),
            };
            text += &line([name, &result, &error, &note.replace(['\n', '|'], " ")]);
        }
        let right = self.checks.iter().filter(|row| row.result == Verdict::Right).count();
        let verdict = if self.passed { "Passed" } else { "FAILED" };
        text + &format!("\n{verdict}: {right} of {} checks are right.\n", self.checks.len())
    }
}
