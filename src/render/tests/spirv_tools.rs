//! The shaders, as SPIRV-Cross and SPIRV-Tools read them. `.ci/platforms` runs these.

use std::collections::BTreeSet;
use std::path::Path;
use std::process::Command;

use ash::vk;
use rayon::prelude::*;
use tempfile::NamedTempFile;

use crate::gpu::quirks::Quirks;
use crate::gpu::specialize::specialize;
use crate::render::pipeline::Specialization;
use crate::render::pipeline::constants::{
    MAX_GRIDS, MAX_MAPS, MAX_SHADOWS, OIT_OVER, OIT_WEIGHTED, SHADING_PHONG,
};
use crate::render::pipeline::shaders::{self, Shader};

struct Variant {
    shader: &'static Shader,
    /// A bit for each switch.
    switches: usize,
}

impl Variant {
    fn all() -> Vec<Self> {
        let of_shader = |&shader: &&'static Shader| {
            (0..shader.variants.len()).map(move |switches| Self { shader, switches })
        };
        shaders::ALL.iter().flat_map(of_shader).filter(|variant| !variant.spirv().is_empty()).collect()
    }

    fn spirv(&self) -> &'static [u8] {
        self.shader.variants[self.switches]
    }

    fn name(&self) -> String {
        let on = self.shader.switches.iter().enumerate().filter(|(bit, _)| self.switches >> bit & 1 != 0);
        on.fold(self.shader.name.into(), |name, (_, switch)| name + " " + switch)
    }

    /// Runs a tool on a file that holds `spirv`, and returns all that it printed.
    fn run(&self, spirv: &[u8], tool: &str, arguments: &[&str]) -> String {
        let file = NamedTempFile::new().unwrap();
        std::fs::write(&file, spirv).unwrap();
        self.run_on(file.path(), tool, arguments)
    }

    fn run_on(&self, file: &Path, tool: &str, arguments: &[&str]) -> String {
        let output = Command::new(tool).arg(file).args(arguments).output().expect(tool);
        let printed = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
        assert!(output.status.success(), "{tool} on {}: {printed}", self.name());
        printed
    }

    /// Translates `spirv` as MoltenVK does without argument buffers. Returns the name and the length of each array
    /// of textures that the entry point takes, of those that a specialization constant sizes.
    fn metal_arrays(&self, spirv: &[u8]) -> Vec<(String, u32)> {
        let metal = self.run(spirv, "spirv-cross", &["--msl", "--msl-version", "20300"]);
        let entry = metal.lines().find(|line| line.contains(" main0(")).expect(self.shader.name);
        let array = |parameter: &str| {
            let (length, rest) = parameter.split_once(">, ")?.1.split_once("> ")?;
            let name = rest.split(' ').next()?;
            let is_specialized = ["maps", "shadow_maps", "grids"].contains(&name)
                || (name == "inputs" && self.shader.name == "output.frag");
            is_specialized.then(|| (name.into(), length.parse().expect(length)))
        };
        entry.split("array<texture").skip(1).filter_map(array).collect()
    }
}

fn assert_lengths(found: BTreeSet<(String, u32)>, [grids, inputs, maps, shadow_maps]: [u32; 4]) {
    let expected = [("grids", grids), ("inputs", inputs), ("maps", maps), ("shadow_maps", shadow_maps)];
    assert_eq!(found, expected.map(|(name, length)| (name.into(), length)).into());
}

#[test]
#[ignore = "needs spirv-cross"]
fn metal_takes_every_shader_as_it_is_shipped_with_its_longest_arrays() {
    let found = Variant::all().par_iter().flat_map(|it| it.metal_arrays(it.spirv())).collect();
    assert_lengths(found, [MAX_GRIDS, 3, MAX_MAPS, MAX_SHADOWS]);
}

#[test]
#[ignore = "needs spirv-cross"]
fn metal_gets_the_lengths_of_a_pipelines_own_arrays() {
    let moltenvk = Quirks::of(&Default::default(), vk::DriverId::MOLTENVK);
    for (oit, inputs) in [(OIT_WEIGHTED, 3), (OIT_OVER, 1)] {
        let specialization = Specialization {
            samples: 1,
            oit,
            grid_count: 2,
            map_count: 5,
            shadow_map_count: 3,
            // These keep the code that reads the arrays.
            shading: SHADING_PHONG,
            color_map: 1,
            shadow_count: 3,
            marched: 1,
            ..Specialization::new(&moltenvk)
        };
        let translate = |variant: &Variant| {
            let words = specialize(variant.spirv(), &specialization.constants(), &moltenvk);
            variant.metal_arrays(bytemuck::cast_slice(&words))
        };
        assert_lengths(Variant::all().par_iter().flat_map(translate).collect(), [2, inputs, 5, 3]);
    }
}

/// It is undefined where a pixel's neighbours have taken another branch, or have been discarded. That holds for
/// the derivatives that choose a mip level too.
#[test]
#[ignore = "needs spirv-opt and spirv-lint"]
fn no_derivative_is_taken_in_non_uniform_control_flow() {
    // The linter follows neither calls nor variables.
    const FLATTEN: [&str; 6] = [
        "--merge-return",
        "--inline-entry-points-exhaustive",
        "--eliminate-dead-functions",
        "--private-to-local",
        "--scalar-replacement=0",
        "--ssa-rewrite",
    ];
    let complaint = |variant: &Variant| {
        let flat = NamedTempFile::new().unwrap();
        let output = ["-o", flat.path().to_str().unwrap()];
        variant.run(variant.spirv(), "spirv-opt", &[&FLATTEN[..], &output].concat());
        let printed = variant.run_on(flat.path(), "spirv-lint", &[]);
        let start = printed.lines().take(40).collect::<Vec<_>>().join("\n");
        (!printed.is_empty()).then(|| format!("{}:\n{start}", variant.name()))
    };
    let mut variants = Variant::all();
    variants.retain(|variant| variant.shader.name.ends_with(".frag"));
    assert!(variants.len() > 50);
    let complaints: Vec<_> = variants.par_iter().filter_map(complaint).collect();
    assert!(complaints.is_empty(), "{}", complaints.join("\n\n"));
}
