//! Holds the library's pictures to the reference's. At an edge, a pixel must lie between the
//! values that the reference gives around it.

use std::cell::OnceCell;

use fogbank::{Image, Options, Scene};
use glam::{DVec2, DVec4, dvec2};

use super::SIZE;
use super::paths::{self, PathsTaken, Setup};
use super::pictures::{Pixel, gap, pixels, report};
use crate::reference::{Lean, Reference};

/// A picture fails if more of its pixels than this differ and are excused as edges.
const MOST_EDGES: f64 = 0.08;

#[derive(Clone, Copy)]
pub struct Tolerance {
    /// Of 255, in each channel.
    pub steps: f64,
    /// The share of the pixels that must be that near.
    pub share: f64,
    /// The steps that the other pixels may be off by.
    pub worst: f64,
    /// How many pixels an edge may be from where the reference has it.
    pub reach: f64,
}

impl Tolerance {
    /// Vulkan lets a device snap vertices to sixteenths of a pixel.
    pub const CLOSE: Self = Self { steps: 2.0, share: 1.0, worst: 0.0, reach: 1.0 / 16.0 };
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
    check_on(Setup::Shared, tolerance, cases);
}

#[track_caller]
pub fn check_with(options: &Options, tolerance: Tolerance, cases: impl IntoIterator<Item = Case>) {
    check_on(Setup::Fresh(options), tolerance, cases);
}

/// For a test of what a quirk draws.
#[track_caller]
pub fn check_with_quirks(tolerance: Tolerance, cases: impl IntoIterator<Item = Case>) {
    check_on(Setup::WithQuirks, tolerance, cases);
}

/// Asserts that a renderer would fail `case` if it drew `other` in its place.
#[track_caller]
pub fn assert_tells_apart(tolerance: Tolerance, case: &Case, other: &Scene) {
    let [expected, mistaken] = [&case.scene, other].map(|scene| {
        Expectation::new(Case { name: String::new(), scene: scene.clone(), ..*case }, tolerance).expected()
    });
    let unlike = expected.iter().zip(mistaken).filter(|(a, b)| f64::from(gap(**a, *b)) > tolerance.steps);
    let (share, excused) =
        (unlike.count() as f64 / expected.len() as f64, MOST_EDGES + 1.0 - tolerance.share);
    assert!(share > excused, "{}: only {share} of the pixels tell the two apart", case.name);
}

#[track_caller]
fn check_on(setup: Setup, tolerance: Tolerance, cases: impl IntoIterator<Item = Case>) {
    let mut cases: Vec<_> = cases.into_iter().map(|case| (case, Vec::new())).collect();
    assert!(!cases.is_empty(), "there is nothing to check");
    paths::run(setup, |renderer, mut is_anisotropic| {
        let driver = renderer.device().name.split(' ').next().unwrap().to_owned();
        for (Case { name, scene, size, time }, drawn) in &mut cases {
            let mut actual = None;
            let taken = PathsTaken::during(|| actual = Some(renderer.render(scene, *size, *time)));
            let actual = actual.unwrap().unwrap_or_else(|error| panic!("{name} on {driver}: {error}"));
            // A renderer names its filter once, when it makes the sampler.
            is_anisotropic |= taken.anisotropies.iter().any(|&taps| taps > 1);
            drawn.push((driver.clone(), is_anisotropic, actual));
        }
    });

    // One case at a time, since the reference of a crowded scene takes hundreds of megabytes.
    let mut failures = Vec::new();
    for (case, mut drawn) in cases {
        let mut expectation = Expectation::new(case, tolerance);
        drawn.sort_by_key(|(driver, ..)| driver == "SwiftShader");
        for (driver, is_anisotropic, actual) in drawn {
            expectation.mirror_depth(driver == "SwiftShader");
            expectation.driver_is_anisotropic = is_anisotropic;
            let what = format!("{} on {driver}", expectation.case.name);
            failures.extend(expectation.judge(&actual, &what).err());
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

struct Expectation {
    case: Case,
    tolerance: Tolerance,
    reference: Reference,
    /// Other ways in which a device may rightly draw the scene.
    variants: OnceCell<Vec<Reference>>,
    driver_mirrors_depth: bool,
    driver_is_anisotropic: bool,
    pixels: Vec<DVec4>,
}

impl Expectation {
    fn new(case: Case, tolerance: Tolerance) -> Self {
        let reference = Reference::new(&case.scene, case.size, case.time);
        let pixels = reference.corners().map(|corner| reference.pixel(corner)).collect();
        Self {
            case,
            tolerance,
            reference,
            variants: Default::default(),
            driver_mirrors_depth: false,
            driver_is_anisotropic: false,
            pixels,
        }
    }

    fn mirror_depth(&mut self, driver_mirrors: bool) {
        if std::mem::replace(&mut self.driver_mirrors_depth, driver_mirrors) != driver_mirrors {
            self.variants.take();
        }
        let mirrors = driver_mirrors && self.case.scene.samples > 1;
        if std::mem::replace(&mut self.reference.mirrors_depth, mirrors) != mirrors {
            self.pixels = self.reference.corners().map(|corner| self.reference.pixel(corner)).collect();
        }
    }

    fn expected(&self) -> Vec<Pixel> {
        self.pixels.iter().map(|pixel| pixel.round().as_u8vec4().to_array()).collect()
    }

    /// The pixels that fail the picture, if any do.
    fn wrong_pixels(&self, actual: &[Pixel]) -> Vec<usize> {
        let Tolerance { steps, share, worst, reach } = self.tolerance;
        let (mut edges, mut rough, mut wrong) = (Vec::new(), Vec::new(), Vec::new());
        // Snapping can give a sliver any slope, and so any depth at a sample's mirror image.
        let mut unforeseeable = usize::from(self.reference.mirrors_depth);
        for (at, corner) in self.reference.corners().enumerate() {
            let seen = weighed(DVec4::from(actual[at].map(f64::from)));
            let expected = weighed(self.pixels[at].round());
            if (seen - expected).abs().max_element() <= steps {
                continue;
            }
            let beyond = |reach, probes| {
                let (low, high) = self.range_around(corner, &moves(reach, probes), expected);
                (seen - seen.clamp(low, high)).abs().max_element()
            };
            let mut error = beyond(reach, 3);
            // Snapping widens slivers that lie between the first few probes. The search for
            // those is slow, and cannot save a picture that is wrong all over.
            if error > steps && (share == 1.0 || error > worst) && wrong.len() < 10 {
                error = beyond(reach, 17);
                if reach > Tolerance::CLOSE.reach {
                    error = error.min(beyond(Tolerance::CLOSE.reach, 17));
                }
            }
            if error <= steps {
                edges.push(at);
            } else if share < 1.0 && error <= worst {
                rough.push(at);
            } else if unforeseeable > 0 && beyond(1.0, 17) <= steps {
                unforeseeable -= 1;
            } else {
                wrong.push(at);
            }
        }
        for (mut some, most) in [(edges, MOST_EDGES), (rough, 1.0 - share)] {
            if some.len() as f64 > most * actual.len() as f64 {
                wrong.append(&mut some);
            }
        }
        wrong
    }

    fn judge(&self, actual: &Image, what: &str) -> Result<(), String> {
        assert_eq!(actual.size(), self.case.size, "{what}");
        let wrong = self.wrong_pixels(pixels(actual));
        let report = || report(actual, &self.expected(), &wrong, what);
        if std::env::var_os("FOGBANK_TEST_PICTURES").is_some() {
            println!("{}", report());
        }
        if wrong.is_empty() { Ok(()) } else { Err(report()) }
    }

    /// The least and the most that the reference gives after any of `moves`.
    fn range_around(&self, corner: DVec2, moves: &[DVec2], unmoved: DVec4) -> (DVec4, DVec4) {
        let references = self.variants().iter().chain([&self.reference]);
        let references = references.filter(|variant| self.driver_is_anisotropic || !variant.is_anisotropic);
        let extremes = references.flat_map(|reference| reference.extremes(corner, moves));
        let extremes = extremes.map(|pixel| weighed(pixel.round()));
        extremes.fold((unmoved, unmoved), |(low, high), pixel| (low.min(pixel), high.max(pixel)))
    }

    fn variants(&self) -> &[Reference] {
        self.variants.get_or_init(|| {
            let (Case { scene, size, time, .. }, moves) = (&self.case, moves(self.tolerance.reach, 3));
            let mut variants = vec![Reference::snapped(scene, *size, *time)];
            // The widths of a tie that the manual gives.
            let tie_pixels = if self.driver_mirrors_depth { 1.0 / 7.0 } else { 1.0 / 40.0 };
            let mut tied = self.reference.clone();
            tied.tie_pixels = tie_pixels;
            let mut anisotropic = self.reference.clone();
            anisotropic.is_anisotropic = true;
            variants.extend([tied, anisotropic]);
            // A moved edge in a target changes a whole texel, which no small move of the pixel shows.
            if !scene.targets.is_empty() {
                let lean = |bright| Lean {
                    bright,
                    moves: &moves,
                    mirrors_depth: self.driver_mirrors_depth,
                    tie_pixels,
                };
                variants.extend(
                    [false, true].map(|bright| Reference::leaning(scene, *size, *time, Some(lean(bright)))),
                );
            }
            variants.iter_mut().for_each(|variant| variant.mirrors_depth = self.reference.mirrors_depth);
            variants
        })
    }
}

/// A square of `probes` a side, out to `reach` each way.
fn moves(reach: f64, probes: u32) -> Vec<DVec2> {
    let along = |probe| reach * (2.0 * f64::from(probe) / f64::from(probes - 1) - 1.0);
    (0..probes * probes).map(|at| dvec2(along(at % probes), along(at / probes))).collect()
}

/// A see-through pixel's colour counts only as much as it shows.
fn weighed(pixel: DVec4) -> DVec4 {
    (pixel * (pixel.w / 255.0)).with_w(pixel.w)
}

mod tests {
    use fogbank::Texture;

    use super::*;
    use crate::harness::{add, quad, stage, unlit};

    const ROUGH: Tolerance = Tolerance { share: 0.99, worst: 10.0, ..Tolerance::CLOSE };
    const DARK: u8 = 51;
    const LIGHT: u8 = 153;
    /// The border runs through this pixel's centre.
    const AT_THE_EDGE: usize = 10 * 21 + 10;
    const IN_THE_DARK: usize = 10 * 21 + 3;

    /// Dark on the left and light on the right.
    fn halves() -> Scene {
        let mut scene = stage().with_color_space(fogbank::ColorSpace::Gamma).with_background([0.2; 3]);
        add(&mut scene, quad([5.0, 0.0, 0.0], [10.0; 2]), unlit([0.6; 3]));
        scene
    }

    fn expecting(scene: Scene, tolerance: Tolerance) -> Expectation {
        Expectation::new(Case { size: [21; 2], ..Case::new("halves", scene) }, tolerance)
    }

    /// Judges the reference's own picture, with the pixels at `places` set to the grey `level`.
    fn accepts(expectation: &Expectation, places: impl IntoIterator<Item = usize>, level: u8) -> bool {
        let mut picture = expectation.expected();
        places.into_iter().for_each(|at| picture[at] = [level, level, level, 255]);
        expectation.wrong_pixels(&picture).is_empty()
    }

    #[test]
    fn a_pixel_at_an_edge_must_lie_between_the_two_sides() {
        for samples in [1, 4] {
            let expectation =
                expecting(halves().with_samples(samples), Tolerance { reach: 0.5, ..Tolerance::CLOSE });
            for (level, is_right) in [(DARK - 3, false), (DARK, true), (LIGHT, true), (LIGHT + 3, false)] {
                assert_eq!(accepts(&expectation, [AT_THE_EDGE], level), is_right, "{level} of {samples}");
            }
            assert!(!accepts(&expectation, [AT_THE_EDGE - 2], LIGHT), "beside the edge");
        }
    }

    #[test]
    fn the_pixels_outside_the_share_are_few_and_not_far_off() {
        let expectation = expecting(halves(), ROUGH);
        assert!(accepts(&expectation, 0..4, DARK + 10));
        assert!(!accepts(&expectation, 0..5, DARK + 3));
        assert!(!accepts(&expectation, [IN_THE_DARK], DARK + 11));
        assert!(!accepts(&expectation, [IN_THE_DARK], DARK - 11));
        assert!(!accepts(&expectation, [AT_THE_EDGE], 255));
    }

    #[test]
    fn the_one_pixel_that_mirrored_depth_excuses_must_lie_between_its_neighbours() {
        let mut expectation = expecting(halves().with_samples(4), Tolerance::CLOSE);
        let beside = AT_THE_EDGE - 1;
        assert!(!accepts(&expectation, [beside], DARK + 20));
        expectation.mirror_depth(true);
        assert!(accepts(&expectation, [beside], DARK + 20));
        assert!(!accepts(&expectation, [beside, beside + 21], DARK + 20));
        assert!(!accepts(&expectation, [beside], 255));
        assert!(!accepts(&expectation, [IN_THE_DARK], DARK + 20));
    }

    #[test]
    fn an_edge_in_a_target_may_move_by_a_texel_and_bring_no_other_colour() {
        let mut scene = halves().with_camera(fogbank::Camera::default().with_orthographic(4.0));
        scene.targets = crate::harness::scene("target.feed = { size = [7, 7] }").targets;
        add(
            &mut scene,
            quad([0.0, 0.0, 1.0], [4.0; 2]),
            unlit([1.0; 3]).with_texture(Texture::target("feed")),
        );
        let expectation = expecting(scene, Tolerance::CLOSE);
        for (level, is_right) in [(DARK - 3, false), (DARK, true), (LIGHT, true), (LIGHT + 3, false)] {
            assert_eq!(accepts(&expectation, [AT_THE_EDGE], level), is_right, "{level}");
        }
        assert!(!accepts(&expectation, [IN_THE_DARK], DARK + 3));
    }
}
