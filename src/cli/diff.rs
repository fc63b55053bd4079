//! `fogbank diff`: how two pictures differ.

use fogbank::Image;
use serde::Serialize;

use super::args::Diff;
use super::claims::Claims;
use super::failure::{Failure, Outcome};
use super::{output, terminal};

#[derive(Serialize)]
struct Report {
    size: [u32; 2],
    largest: u8,
    worst_pixel: [u32; 2],
    mean: f64,
    tolerance: u8,
    pixels_beyond: usize,
    share_beyond: f64,
}

pub fn run(Diff { a, b, tolerance, output, json }: &Diff) -> Outcome {
    if let Some(path) = output {
        if path == output::STANDARD_OUTPUT {
            return Err(Failure::Arguments(
                "-o -: standard output has the report; name a file for the heat map".into(),
            ));
        }
        output::check_name(path, &["png"], "a heat map is a PNG file")?;
        let mut claims = Claims::default();
        for picture in [a, b] {
            claims.add_input(picture, || "one of the pictures that are compared".into());
        }
        claims.check_output(path, a)?;
    }
    let (first, second) = (Image::load(a)?, Image::load(b)?);
    let difference = first
        .difference(&second)
        .map_err(|error| Failure::Arguments(format!("{} and {}: {error}", a.display(), b.display())))?;
    if let Some(path) = output {
        difference.heat_map(*tolerance).save(path)?;
    }
    let (pixels_beyond, pixels) = (difference.pixels_beyond(*tolerance), first.rgba().len() / 4);
    let report = Report {
        size: first.size(),
        largest: difference.largest(),
        worst_pixel: difference.worst_pixel(),
        mean: difference.mean(),
        tolerance: *tolerance,
        pixels_beyond,
        share_beyond: pixels_beyond as f64 / pixels as f64,
    };
    let printed = if *json { terminal::print_json(&report) } else { report.print(pixels) };
    // The exit status gives the verdict, even if the report could not be printed.
    if pixels_beyond > 0 { Err(Failure::PicturesDiffer) } else { printed }
}

impl Report {
    fn print(&self, pixels: usize) -> Outcome {
        let Self { largest, worst_pixel: [x, y], mean, tolerance, pixels_beyond, share_beyond, .. } = self;
        let place = if *largest > 0 { format!(", at the pixel {x},{y}") } else { String::new() };
        terminal::print_table(&[
            ("largest", format!("{largest} of 255{place}")),
            ("mean", format!("{mean:.4}")),
            (
                "beyond",
                format!(
                    "{pixels_beyond} of {pixels} pixels ({:.3}%) differ by more than {tolerance}",
                    100.0 * share_beyond
                ),
            ),
        ])
    }
}
