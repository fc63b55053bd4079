//! Compiles `shaders/passes/` to SPIR-V and writes `shaders.rs`, which embeds the result.
//!
//! A shader's line `// switches: A B` names the macros that change its inputs, outputs or
//! descriptors. It is compiled once for each combination of them, but for those that it rules out
//! with `#error never used`. Everything else that varies is a specialization constant.

#[path = "src/render/pipeline/constants.rs"]
mod constants;

use std::error::Error;
use std::fmt::Write as _;
use std::path::{Path, PathBuf};
use std::{env, fs};

use rayon::prelude::*;
use shaderc::{CompileOptions, Compiler, EnvVersion, ResolvedInclude, ShaderKind, TargetEnv};

type Result<T> = std::result::Result<T, Box<dyn Error + Send + Sync>>;

fn main() {
    println!("cargo::rerun-if-changed=shaders");
    if let Err(error) = compile_all() {
        // shaderc's messages start with the file and the line.
        error.to_string().lines().for_each(|line| println!("cargo::error={line}"));
    }
}

fn compile_all() -> Result<()> {
    // While one lives, the others share its tables.
    let _compiler = Compiler::new()?;
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let mut paths =
        fs::read_dir("shaders/passes")?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    paths.sort();

    let (mut code, mut names) = (String::new(), Vec::new());
    for path in paths {
        let kind = match path.extension().and_then(|extension| extension.to_str()) {
            Some("vert") => ShaderKind::Vertex,
            Some("frag") => ShaderKind::Fragment,
            Some("comp") => ShaderKind::Compute,
            _ => continue,
        };
        let file = path.file_name().unwrap_or_default().to_string_lossy();
        let source = fs::read_to_string(&path)?;
        let listed = source.lines().find_map(|line| line.strip_prefix("// switches:"));
        let switches: Vec<_> = listed.unwrap_or_default().split_whitespace().collect();

        let combinations: Vec<u32> = (0..1 << switches.len()).collect();
        let compile = |&combination: &u32| compile(&source, &file, kind, &switches, combination, &out);
        let variants = combinations.par_iter().map(compile).collect::<Result<String>>()?;
        let name = file.to_uppercase().replace('.', "_");
        writeln!(
            code,
            "pub static {name}: Shader = Shader {{ name: {file:?}, switches: &{switches:?}, variants: &[{variants}] }};"
        )?;
        names.push(format!("&{name}"));
    }
    writeln!(code, "#[cfg(test)] pub static ALL: &[&Shader] = &[{}];", names.join(", "))?;
    Ok(fs::write(out.join("shaders.rs"), code)?)
}

/// Returns the variant's entry in the list.
fn compile(
    source: &str,
    file: &str,
    kind: ShaderKind,
    switches: &[&str],
    combination: u32,
    out: &Path,
) -> Result<String> {
    let (compiler, options) = (Compiler::new()?, options(switches, combination)?);
    let name = format!("shaders/passes/{file}");
    let preprocessed = compiler.preprocess(source, &name, "main", Some(&options));
    if preprocessed.is_err_and(|error| error.to_string().contains("never used")) {
        return Ok("&[],".into());
    }
    let spirv = compiler.compile_into_spirv(source, kind, &name, "main", Some(&options))?;
    let target = out.join(format!("{file}.{combination}.spv"));
    fs::write(&target, spirv.as_binary_u8())?;
    Ok(format!("include_bytes!({target:?}),"))
}

/// Drivers optimise after specialization anyway, and unoptimised code keeps its names for debuggers.
fn options(switches: &[&str], combination: u32) -> Result<CompileOptions<'static>> {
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
        let content =
            fs::read_to_string(Path::new("shaders").join(name)).map_err(|error| error.to_string())?;
        Ok(ResolvedInclude { resolved_name: format!("shaders/{name}"), content })
    });
    Ok(options)
}
