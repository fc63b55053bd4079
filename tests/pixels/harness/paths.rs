//! Runs each test on the code paths that a GPU takes, and in the full matrix also with each driver's quirks.

use fogbank::{Options, Renderer};
use log::Level;

use super::logs::logged_during;
use crate::common::{self, shared};

/// The renderers that a test needs.
#[derive(Clone, Copy)]
pub enum Setup<'a> {
    /// The default options, and any history.
    Shared,
    /// These options, and no earlier frames.
    Fresh(&'a Options),
    /// As `Shared`, and each driver with its quirks even outside the full matrix.
    WithQuirks,
}

pub fn on_each_driver(mut test: impl FnMut(&mut Renderer)) {
    run(Setup::Shared, |renderer, _| test(renderer));
}

/// For a test of a renderer's memory or of its first frames.
pub fn on_each_fresh_driver(test: impl FnMut(&mut Renderer)) {
    on_each_driver_with(&Options::default(), test);
}

pub fn on_each_driver_with(options: &Options, mut test: impl FnMut(&mut Renderer)) {
    run(Setup::Fresh(options), |renderer, _| test(renderer));
}

/// For a test of what a quirk draws.
pub fn on_each_driver_with_quirks(mut test: impl FnMut(&mut Renderer)) {
    run(Setup::WithQuirks, |renderer, _| test(renderer));
}

/// How many times [`on_each_driver`] calls its test.
pub fn runs_per_test() -> usize {
    common::devices().len() * if common::is_full_matrix() { 2 } else { 1 }
}

/// `test` is also told whether its renderer may already have an anisotropic sampler from an earlier test.
pub fn run(setup: Setup, mut test: impl FnMut(&mut Renderer, bool)) {
    let options = if let Setup::Fresh(options) = setup { options.clone() } else { Options::default() };
    // The minimum limits already turn the quirks off.
    if (common::is_full_matrix() || matches!(setup, Setup::WithQuirks)) && !options.minimum_limits {
        common::on_each_driver_with(&options, |renderer| test(renderer, false));
    }
    println!("on the paths of a GPU");
    for device in common::devices() {
        let is_shared = !matches!(setup, Setup::Fresh(_)) && shared::is_shared(device);
        on_the_paths_of_a_gpu(device, options.clone(), is_shared, &mut test);
    }
}

fn on_the_paths_of_a_gpu(
    device: &str,
    mut options: Options,
    is_shared: bool,
    test: impl FnOnce(&mut Renderer, bool),
) {
    options.disabled_features.push("quirks".into());
    // Vulkan leaves the anisotropic filter to the driver. Lavapipe 22's is a Gaussian even where it
    // magnifies, which no GPU's is, so SwiftShader's stands for theirs.
    if device == "llvmpipe" {
        options.disabled_features.push("samplerAnisotropy".into());
    }
    let anisotropy =
        if options.disabled_features.iter().any(|name| name == "samplerAnisotropy") { 1 } else { 16 };
    let on_driver = if is_shared { shared::on_shared_driver } else { common::on_driver };
    let test = |renderer: &mut Renderer| test(renderer, is_shared && anisotropy > 1);
    let taken = PathsTaken::during(|| on_driver(device, &options, test));
    assert!(taken.trimmed_meshes + taken.sets_of_points == 0, "{taken:?}");
    assert!(taken.fragment_pools.iter().all(|&pools| pools == 1), "{taken:?}");
    assert!(taken.anisotropies.iter().all(|&taps| taps == anisotropy), "{taken:?}");
    assert!(taken.shadow_maps.iter().all(|&[cascades, side]| cascades.isqrt() * side == 4096), "{taken:?}");
    assert!(taken.froxel_columns.iter().all(|&[columns, pixels]| columns == pixels.min(256)), "{taken:?}");
}

/// What renderers said that they did. `paths.rs`, beside the other tests, shows that each is heard.
#[derive(Debug)]
pub struct PathsTaken {
    pub trimmed_meshes: u32,
    pub sets_of_points: u32,
    pub fragment_pools: Vec<u32>,
    pub anisotropies: Vec<u32>,
    /// The number of cascades, and the side of each.
    pub shadow_maps: Vec<[u32; 2]>,
    /// Along the picture's longer side, and that side's pixels.
    pub froxel_columns: Vec<[u32; 2]>,
}

impl PathsTaken {
    pub fn during(work: impl FnOnce()) -> Self {
        let lines = logged_during(Level::Debug, work);
        // The numbers of each line with these words, after the name of its view.
        let numbers_of = |words: &'static str| {
            lines.iter().filter(move |line| line.contains(words)).map(|line| {
                let pieces = line.rsplit(':').next().unwrap().split(|letter: char| !letter.is_ascii_digit());
                pieces.filter_map(|piece| piece.parse().ok()).collect::<Vec<u32>>()
            })
        };
        Self {
            trimmed_meshes: numbers_of("trimmed").map(|numbers| numbers[0]).sum(),
            sets_of_points: numbers_of("as points").map(|numbers| numbers[0]).sum(),
            fragment_pools: numbers_of("pool(s)").map(|numbers| numbers[2]).collect(),
            anisotropies: numbers_of("sampler with anisotropy").map(|numbers| numbers[0]).collect(),
            shadow_maps: numbers_of("cascade(s)").map(|numbers| [numbers[0], numbers[1]]).collect(),
            froxel_columns: numbers_of("of froxels").map(|n| [n[0].max(n[1]), n[2].max(n[3])]).collect(),
        }
    }
}
