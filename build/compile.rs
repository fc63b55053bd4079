//! From GLSL to SPIR-V, with shaderc.

use std::collections::HashSet;
use std::fs;
use std::path::Path;

use rayon::prelude::*;
use shaderc::{CompileOptions, Compiler, EnvVersion, ResolvedInclude, ShaderKind, TargetEnv};

use crate::{Result, Shader, Spirv, constants, spirv};

/// A smaller module keeps all its names.
const SMALL_MODULE_BYTES: usize = 16 << 10;

pub fn all(shaders: &[Shader]) -> Result<Spirv> {
    // While one lives, the others share its tables.
    let _compiler = Compiler::new()?;
    let variants =
        shaders.iter().flat_map(|shader| (0..1 << shader.switches.len()).map(move |bits| (shader, bits)));
    variants.collect::<Vec<_>>().into_par_iter().map(|(shader, bits)| compile(shader, bits)).collect()
}

fn compile(Shader { file, switches }: &Shader, combination: u32) -> Result<Vec<u8>> {
    let (compiler, options) = (Compiler::new()?, options(switches, combination)?);
    let name = format!("shaders/passes/{file}");
    let source = fs::read_to_string(&name)?;
    let preprocessed = compiler.preprocess(&source, &name, "main", Some(&options));
    if preprocessed.is_err_and(|error| error.to_string().contains("never used")) {
        return Ok(Vec::new());
    }
    let kind = match file.rsplit('.').next() {
        Some("vert") => ShaderKind::Vertex,
        Some("frag") => ShaderKind::Fragment,
        _ => ShaderKind::Compute,
    };
    let module = compiler.compile_into_spirv(&source, kind, &name, "main", Some(&options))?;
    Ok(match module.len() {
        ..SMALL_MODULE_BYTES => module.as_binary_u8().into(),
        _ => bytemuck::cast_slice(&without_local_names(&without_unused_constants(module.as_binary()))).into(),
    })
}

/// Every shader declares all the specialization constants, and uses few of them.
fn without_unused_constants(module: &[u32]) -> Vec<u32> {
    // From the SPIR-V specification.
    const NAME: u32 = 5;
    const DECORATE: u32 = 71;
    const SPECIALIZATION_CONSTANTS: std::ops::RangeInclusive<u32> = 48..=52;
    let (header, instructions) = spirv::split(module);
    let (instructions, mut used, mut unused) =
        (Vec::from_iter(instructions), HashSet::<u32>::new(), HashSet::new());
    // A constant comes before its uses. A literal that is mistaken for an id only keeps a constant.
    for words in instructions.iter().rev() {
        match words[0] & 0xffff {
            NAME | DECORATE => {}
            opcode if SPECIALIZATION_CONSTANTS.contains(&opcode) && !used.contains(&words[2]) => {
                _ = unused.insert(words[2])
            }
            _ => used.extend(&words[1..]),
        }
    }
    let kept = instructions.into_iter().filter(|words| match words[0] & 0xffff {
        NAME | DECORATE => !unused.contains(&words[1]),
        opcode => !(SPECIALIZATION_CONSTANTS.contains(&opcode) && unused.contains(&words[2])),
    });
    [header].into_iter().chain(kept).flatten().copied().collect()
}

/// Drops the names of local variables, their members and constants, which are an eighth of a module. Functions, types and
/// global variables keep theirs, for debuggers and for the validation layer's messages.
fn without_local_names(module: &[u32]) -> Vec<u32> {
    // From the SPIR-V specification.
    const NAME: u32 = 5;
    const MEMBER_NAME: u32 = 6;
    const MEMBER_DECORATE: u32 = 72;
    const TYPE_STRUCT: u32 = 30;
    const FUNCTION: u32 = 54;
    const VARIABLE: u32 = 59;
    const FUNCTION_STORAGE: u32 = 7;
    let (header, instructions) = spirv::split(module);
    let instructions: Vec<_> = instructions.collect();
    let named: HashSet<_> = (instructions.iter())
        .filter_map(|words| match (words[0] & 0xffff, &words[1..]) {
            (TYPE_STRUCT, &[id, ..]) | (FUNCTION, &[_, id, ..]) => Some(id),
            (VARIABLE, &[_, id, storage, ..]) if storage != FUNCTION_STORAGE => Some(id),
            _ => None,
        })
        .collect();
    // Only the structs in buffers have a layout.
    let laid_out: HashSet<_> = instructions
        .iter()
        .filter(|words| words[0] & 0xffff == MEMBER_DECORATE)
        .map(|words| words[1])
        .collect();
    let kept = instructions.into_iter().filter(|words| match words[0] & 0xffff {
        NAME => named.contains(&words[1]),
        MEMBER_NAME => laid_out.contains(&words[1]),
        _ => true,
    });
    [header].into_iter().chain(kept).flatten().copied().collect()
}

/// Drivers optimise after specialization anyway, and unoptimised code keeps its functions for debuggers.
fn options(switches: &[String], combination: u32) -> Result<CompileOptions<'static>> {
    let mut options = CompileOptions::new()?;
    // Later versions turn `discard` into an instruction that needs a device feature.
    options.set_target_env(TargetEnv::Vulkan, EnvVersion::Vulkan1_1 as u32);
    options.set_warnings_as_errors();
    for (name, value) in constants::ALL {
        options.add_macro_definition(name, Some(&value.to_string()));
    }
    for (bit, name) in switches.iter().enumerate() {
        options.add_macro_definition(name, Some(&(combination >> bit & 1).to_string()));
    }
    options.set_include_callback(|name, _, _, _| {
        let content = match name {
            "specialization constants" => specialization_constants(),
            _ => fs::read_to_string(Path::new("shaders").join(name)).map_err(|error| error.to_string())?,
        };
        Ok(ResolvedInclude { resolved_name: format!("shaders/{name}"), content })
    });
    Ok(options)
}

fn specialization_constants() -> String {
    let declaration = |(id, &[name, kind, default]): (usize, &[&str; 3])| {
        let default = match (kind, default) {
            ("bool", "") => "false",
            (_, "") => "0",
            _ => default,
        };
        format!("layout(constant_id = {id}) const {kind} {} = {default};\n", name.to_uppercase())
    };
    crate::SPECIALIZATION.iter().enumerate().map(declaration).collect()
}
