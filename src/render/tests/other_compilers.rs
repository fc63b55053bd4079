//! The pipelines, as the compiler of hardware that is not here takes them. `.ci/platforms` runs this.

use std::cmp::Reverse;
use std::collections::HashMap;

use ash::vk::{self, ShaderStageFlags as Stage};
use rayon::prelude::*;

use crate::gpu::quirks::Quirks;
use crate::gpu::statistics::{self, Statistics};
use crate::gpu::{Arena, Capabilities, Device, Instance};
use crate::render::devices;
use crate::render::pipeline::{PipelineKey, Pipelines};
use crate::render::prepare::Preparer;
use crate::render::snapshot::{Delivery, PreparedScene, Request};
use crate::{Options, Source};

/// All that a window compiles for the built-in scenes on a GPU, each with the first scene that needs it.
fn pipelines_of_the_built_in_scenes() -> HashMap<PipelineKey, String> {
    let instance = Instance::new(false, &[]).unwrap();
    let lavapipe = devices::open(&instance, &Options::default().with_device("llvmpipe"), None).unwrap();
    let capabilities = Capabilities { quirks: Quirks::default(), ..lavapipe.capabilities.clone() };
    let device = Device::new(&instance, lavapipe.physical, capabilities, false).unwrap();

    let (mut preparer, mut keys) = (Preparer::new(&device, 1 << 20).unwrap(), HashMap::new());
    let size = [64, 36];
    let window = Delivery::Window { format: vk::Format::B8G8R8A8_UNORM };
    let sources = Source::built_ins().map(|(name, _)| Source::new(name));
    for source in sources.chain([Source::new("crystal").with_override("environment.occlusion=true")]) {
        let scene = source.load().unwrap();
        let scene = scene.at(0.0).unwrap();
        let scene = PreparedScene::new(&device.capabilities, Request::new(&scene, size, 0.0)).unwrap();
        while preparer.stage_textures(&scene).unwrap().is_some() {}
        preparer.prepare(&scene, window, 0, &mut Arena::new(&device)).unwrap();
        preparer.uploaded();
        for key in preparer.resources.pipelines.keys() {
            keys.entry(key.clone()).or_insert_with(|| source.name());
        }
    }
    keys
}

/// Mesa's driver compiles for a card that it does not have, though it can make no image and run nothing.
fn on_amd(family: &str, keys: &HashMap<PipelineKey, String>) -> Vec<(String, Statistics)> {
    // SAFETY: this test runs alone, and has no driver open.
    unsafe { std::env::set_var("RADV_FORCE_FAMILY", family) };
    let (instance, keys) = (Instance::new(false, &[]).unwrap(), Vec::from_iter(keys));
    let compile = |keys: &[(&PipelineKey, &String)]| {
        let mut pipelines = None;
        statistics::gather(|| {
            let device = devices::open(&instance, &Options::default().with_device("null"), None).unwrap();
            pipelines = Some(Pipelines::new(&device).unwrap());
        });
        let of_key = |&(key, scene): &(_, &String)| {
            let pipelines = pipelines.as_mut().unwrap();
            pipelines.get(key).unwrap();
            let shaders = statistics::gather(|| pipelines.compile_wanted().unwrap());
            shaders.into_iter().map(|shader| (scene.clone(), shader)).collect::<Vec<_>>()
        };
        keys.iter().flat_map(of_key).collect::<Vec<_>>()
    };
    keys.par_chunks(keys.len().div_ceil(rayon::current_num_threads())).flat_map(compile).collect()
}

#[test]
#[ignore = "needs RADV, and sets the environment"]
fn amd_compiles_every_pipeline_of_the_built_in_scenes_without_new_spills() {
    // These kernels have not yet been made to fit. Each has the most that it spills today, and must not get worse.
    const KNOWN: [(&str, &str, [u64; 3]); 4] = [
        ("crystal", "occlusion.comp", [34, 7, 9216]),
        ("crystal", "light_hits.comp", [6, 11, 2048]),
        ("", "paths.comp", [4, 0, 1024]),
        ("fire", "march.comp", [1, 10, 1024]),
    ];
    const SPILLS: [&str; 3] = ["Spilled VGPRs", "Spilled SGPRs", "Scratch size"];
    let line = |(scene, Statistics { pipeline, figures, .. }): &(String, Statistics)| {
        let names = ["Subgroups per SIMD", "VGPRs", "SGPRs", "Instructions"].iter().chain(&SPILLS);
        format!(
            "{scene}, {pipeline}: {}",
            names.map(|&name| format!("{name} {}", figures[name])).collect::<Vec<_>>().join(", ")
        )
    };
    let (keys, mut spilling) = (pipelines_of_the_built_in_scenes(), Vec::new());
    // GCN 4, RDNA 2 and RDNA 3.
    let families = std::env::var("FOGBANK_AMD_FAMILIES").unwrap_or("polaris10,navi21,gfx1100".into());
    for family in families.split(',') {
        let mut all = on_amd(family, &keys);
        assert!(all.len() > keys.len());
        all.sort_by_key(|(_, shader)| {
            (shader.figures["Subgroups per SIMD"], Reverse(shader.figures["VGPRs"]))
        });
        println!("{family}: {} pipelines, of which these have the least occupancy", keys.len());
        for stage in [Stage::FRAGMENT, Stage::COMPUTE] {
            all.iter()
                .filter(|(_, shader)| shader.stage == stage)
                .take(6)
                .for_each(|it| println!("  {}", line(it)));
        }
        all.retain(|(scene, shader)| {
            let known =
                KNOWN.iter().find(|(of, name, _)| scene.starts_with(of) && shader.pipeline.starts_with(name));
            SPILLS
                .iter()
                .zip(known.map_or([0; 3], |(.., most)| *most))
                .any(|(&name, most)| shader.figures[name] > most)
        });
        spilling.extend(all.iter().map(|it| format!("{family}, {}", line(it))));
    }
    assert!(spilling.is_empty(), "{}", spilling.join("\n"));
}
