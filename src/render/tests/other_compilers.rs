//! The shaders, as the compilers of hardware that is not here take them. `.ci/platforms` runs these.

use std::process::Command;

use ash::vk::{self, ShaderStageFlags as Stage};
use rayon::prelude::*;

use crate::gpu::statistics::{self, Statistics};
use crate::gpu::{Arena, Instance};
use crate::render::devices;
use crate::render::pipeline::shaders;
use crate::render::prepare::{Delivery, PreparedScene, Preparer, Request};
use crate::{Options, Source};

/// With `RADV_FORCE_FAMILY`, Mesa's driver compiles for a card that it does not have. It can run nothing.
#[test]
#[ignore = "needs RADV, and RADV_FORCE_FAMILY"]
fn amd_compiles_every_pipeline_of_the_built_in_scenes_without_spills() {
    let mut all = statistics::gather(|| {
        let instance = Instance::new(false, &[]).unwrap();
        let device = devices::open(&instance, &Options::default().with_device("null"), None).unwrap();
        let mut preparer = Preparer::new(&device, 1 << 20).unwrap();
        // A window compiles ahead all that the camera and the sliders could come to need.
        let (size, area) = ([64, 36], vk::Extent2D { width: 64, height: 36 }.into());
        let window = Delivery::Window { format: vk::Format::B8G8R8A8_UNORM, size, area };
        let sources = Source::built_ins().map(|(name, _)| Source::new(name));
        for source in sources.chain([Source::new("crystal").with_override("environment.occlusion=true")]) {
            let scene = source.load().unwrap();
            let scene = PreparedScene::new(&device.capabilities, Request::new(&scene, size, 0.0)).unwrap();
            while preparer.stage_textures(&scene).unwrap().is_some() {}
            preparer.prepare(&scene, window, 0, &mut Arena::new(&device)).unwrap();
            preparer.uploaded();
            println!("after {}: {} pipelines", source.name(), preparer.resources.pipelines.count());
        }
    });
    assert!(all.len() > 200);
    all.sort_by_key(|shader| {
        (shader.figures["Subgroups per SIMD"], std::cmp::Reverse(shader.figures["VGPRs"]))
    });
    let line = |Statistics { pipeline, stage, figures }: &Statistics| {
        let names = [
            "Subgroups per SIMD",
            "VGPRs",
            "SGPRs",
            "Spilled VGPRs",
            "Spilled SGPRs",
            "Scratch size",
            "Instructions",
        ];
        format!("{pipeline} {stage:?}: {}", names.map(|name| format!("{name} {}", figures[name])).join(", "))
    };
    for stage in [Stage::FRAGMENT, Stage::COMPUTE] {
        all.iter()
            .filter(|shader| shader.stage == stage)
            .take(8)
            .for_each(|shader| println!("{}", line(shader)));
    }
    let spills = |shader: &&Statistics| {
        ["Spilled VGPRs", "Spilled SGPRs", "Scratch size"].iter().any(|&name| shader.figures[name] > 0)
    };
    let spilling: Vec<_> = all.iter().filter(spills).map(line).collect();
    assert!(spilling.is_empty(), "{}", spilling.join("\n"));
}

/// MoltenVK translates them with SPIRV-Cross too.
#[test]
#[ignore = "needs spirv-cross"]
fn every_shader_translates_to_metal() {
    let variants =
        shaders::ALL.iter().flat_map(|shader| (0..).zip(shader.variants).map(|it| (shader.name, it)));
    let variants: Vec<_> = variants.filter(|(_, (_, spirv))| !spirv.is_empty()).collect();
    variants.into_par_iter().for_each(|(name, (number, spirv))| {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, spirv).unwrap();
        let output = Command::new("spirv-cross")
            .arg(file.path())
            .args(["--msl", "--msl-version", "20300"])
            .output()
            .unwrap();
        assert!(
            output.status.success(),
            "{name}, variant {number}: {}",
            String::from_utf8_lossy(&output.stderr)
        );
        assert!(String::from_utf8_lossy(&output.stdout).contains(" main0("), "{name}, variant {number}");
    });
}
