//! Runs each test twice on each driver: as it is, and on the paths that a GPU takes.

use fogbank::{Options, Renderer};
use log::Level;

use super::logs::logged_during;
use crate::common;

pub fn on_each_driver(test: impl FnMut(&mut Renderer)) {
    on_each_driver_with(&Options::default(), test);
}

pub fn on_each_driver_with(options: &Options, mut test: impl FnMut(&mut Renderer)) {
    // The least limits leave no other paths.
    if !options.minimum_limits {
        common::on_each_driver_with(options, &mut test);
    }
    println!("on the paths of a GPU");
    for device in common::devices() {
        on_the_paths_of_a_gpu(device, options.clone(), &mut test);
    }
}

/// All that SwiftShader has for speed, but `bake_constants`.
const OTHER_QUIRKS: &str = "trim_triangles shades_in_order fragment_pools cheap_half_floats fitted_srgb \
    sparse_timestamps small_shadow_maps coarse_froxels few_rays no_anisotropy";

fn on_the_paths_of_a_gpu(device: &str, mut options: Options, test: impl FnOnce(&mut Renderer)) {
    // SwiftShader compiles the branches that constants rule out too, which makes a test several
    // times as long. So it goes on baking them, and lavapipe stands for a GPU in that.
    let bakes = device == "SwiftShader";
    match bakes {
        true => options.disabled_features.extend(OTHER_QUIRKS.split(' ').map(|name| format!("quirk:{name}"))),
        false => options.disabled_features.push("quirks".into()),
    }
    // Vulkan leaves the anisotropic filter to the driver. Lavapipe 22's is a Gaussian even where it
    // magnifies, which no GPU's is, so SwiftShader's stands for theirs.
    if device == "llvmpipe" {
        options.disabled_features.push("samplerAnisotropy".into());
    }
    let taken = PathsTaken::during(|| common::on_driver(device, &options, test));
    let anisotropy =
        if options.disabled_features.iter().any(|name| name == "samplerAnisotropy") { 1 } else { 16 };
    assert!(
        taken.trimmed_meshes + taken.sets_of_points == 0 && (taken.baked_shaders == 0 || bakes),
        "{taken:?}"
    );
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
    pub baked_shaders: usize,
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
            baked_shaders: numbers_of("baking").count(),
            fragment_pools: numbers_of("pool(s)").map(|numbers| numbers[2]).collect(),
            anisotropies: numbers_of("sampler with anisotropy").map(|numbers| numbers[0]).collect(),
            shadow_maps: numbers_of("cascade(s)").map(|numbers| [numbers[0], numbers[1]]).collect(),
            froxel_columns: numbers_of("of froxels").map(|n| [n[0].max(n[1]), n[2].max(n[3])]).collect(),
        }
    }
}
