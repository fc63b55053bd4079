//! Holds the library's pictures to the reference's, away from edges.

use fogbank::{Image, Options, Scene};
use glam::{DVec2, DVec4, dvec2};

use super::SIZE;
use super::pictures::{pixels, report};
use crate::common::on_each_driver_with;
use crate::reference::Reference;

/// A picture fails if more of its pixels than this differ and are excused as edges.
const MOST_EDGES: f64 = 0.08;

#[derive(Clone, Copy)]
pub struct Tolerance {
    /// Of 255, in each channel.
    pub steps: f64,
    /// The share of the pixels that must be that near.
    pub share: f64,
    /// How many pixels an edge may be from where the reference has it.
    pub reach: f64,
}

impl Tolerance {
    /// Vulkan lets a device snap vertices to sixteenths of a pixel.
    pub const CLOSE: Self = Self { steps: 2.0, share: 1.0, reach: 1.0 / 16.0 };
    /// For many roundings in a row, and for fog against a march.
    pub const LAYERED: Self = Self { steps: 3.0, ..Self::CLOSE };
}

pub struct Case {
    pub name: String,
    pub scene: Scene,
    pub size: [u32; 2],
    pub time: f64,
}

impl Case {
    pub fn new(name: impl Into<String>, scene: Scene) -> Self {
        Self { name: name.into(), scene, size: SIZE, time: 0.0 }
    }
}

/// Draws every case on each driver, and reports all that differ from the reference.
#[track_caller]
pub fn check(tolerance: Tolerance, cases: impl IntoIterator<Item = Case>) {
    check_with(&Options::default(), tolerance, cases);
}

#[track_caller]
pub fn check_with(options: &Options, tolerance: Tolerance, cases: impl IntoIterator<Item = Case>) {
    let mut cases: Vec<_> = cases.into_iter().map(Expectation::new).collect();
    let mut failures = Vec::new();
    on_each_driver_with(options, |renderer| {
        let driver = renderer.device().name.split(' ').next().unwrap().to_owned();
        for expectation in &mut cases {
            expectation.mirror_depth(driver == "SwiftShader" && expectation.case.scene.samples > 1);
            let Case { name, scene, size, time } = &expectation.case;
            let what = format!("{name} on {driver}");
            let actual =
                renderer.render(scene, *size, *time).unwrap_or_else(|error| panic!("{what}: {error}"));
            failures.extend(expectation.judge(&actual, tolerance, &what).err());
        }
    });
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

struct Expectation {
    case: Case,
    reference: Reference,
    pixels: Vec<DVec4>,
}

impl Expectation {
    fn new(case: Case) -> Self {
        let reference = Reference::new(&case.scene, case.size, case.time);
        let pixels = reference.corners().map(|corner| reference.pixel(corner)).collect();
        Self { case, reference, pixels }
    }

    fn mirror_depth(&mut self, mirrors: bool) {
        if std::mem::replace(&mut self.reference.mirrors_depth, mirrors) != mirrors {
            self.pixels = self.reference.corners().map(|corner| self.reference.pixel(corner)).collect();
        }
    }

    fn judge(&self, actual: &Image, tolerance: Tolerance, what: &str) -> Result<(), String> {
        assert_eq!(actual.size(), self.case.size, "{what}");
        let (mut wrong, mut edges) = (Vec::new(), Vec::new());
        for (at, corner) in self.reference.corners().enumerate() {
            let seen = weighed(DVec4::from(pixels(actual)[at].map(f64::from)));
            let expected = weighed(self.pixels[at].round());
            if (seen - expected).abs().max_element() > tolerance.steps {
                let is_at_edge = |probes| {
                    let (low, high) = self.range_around(corner, tolerance.reach, probes, expected);
                    let between = (seen - seen.clamp(low, high)).abs().max_element() <= tolerance.steps;
                    between || (high - low).max_element() > tolerance.steps
                };
                // Snapping widens slivers that lie between the first few probes. The search for
                // those is slow, and cannot save a picture that is wrong all over.
                let excused = is_at_edge(3) || (wrong.len() < 10 && is_at_edge(17));
                if excused { edges.push(at) } else { wrong.push(at) }
            }
        }
        let share = |some: &[usize]| some.len() as f64 / self.pixels.len() as f64;
        if share(&edges) > MOST_EDGES {
            wrong.append(&mut edges);
        }
        let expected: Vec<_> = self.pixels.iter().map(|pixel| pixel.round().as_u8vec4().to_array()).collect();
        if std::env::var_os("FOGBANK_TEST_PICTURES").is_some() {
            println!("{} at edges; {}", edges.len(), report(actual, &expected, &wrong, what));
        }
        // Snapping can give a sliver any slope, and so any depth at a sample's mirror image.
        let unforeseeable = usize::from(self.reference.mirrors_depth);
        if share(&wrong[unforeseeable.min(wrong.len())..]) > 1.0 - tolerance.share {
            Err(report(actual, &expected, &wrong, what))
        } else {
            Ok(())
        }
    }

    /// The least and the most that the reference gives within `reach`, tried at `probes` a side.
    fn range_around(&self, corner: DVec2, reach: f64, probes: u32, unmoved: DVec4) -> (DVec4, DVec4) {
        let along = |probe| reach * (2.0 * f64::from(probe) / f64::from(probes - 1) - 1.0);
        let moves: Vec<_> =
            (0..probes * probes).map(|at| dvec2(along(at % probes), along(at / probes))).collect();
        let [a, b] = self.reference.extremes(corner, &moves).map(|pixel| weighed(pixel.round()));
        (unmoved.min(a).min(b), unmoved.max(a).max(b))
    }
}

/// A see-through pixel's colour counts only as much as it shows.
fn weighed(pixel: DVec4) -> DVec4 {
    (pixel * (pixel.w / 255.0)).with_w(pixel.w)
}
