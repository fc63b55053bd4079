//! Writes `shaders.rs`, which embeds the SPIR-V of `shaders/passes/`.
//!
//! A shader's line `// switches: A B` names the macros that change its inputs, outputs or
//! descriptors. It is compiled once for each combination of them, but for those that it rules out
//! with `#error never used`. Everything else that varies is a specialization constant.

#[cfg(feature = "glsl")]
#[path = "build/compile.rs"]
mod compile;
#[path = "src/render/pipeline/constants.rs"]
mod constants;
#[path = "build/shipped.rs"]
mod shipped;
#[cfg(feature = "glsl")]
#[path = "src/gpu/specialize/spirv.rs"]
mod spirv;

use std::error::Error;
use std::fmt::Write as _;
use std::path::PathBuf;
use std::{env, fs};

type Result<T> = std::result::Result<T, Box<dyn Error + Send + Sync>>;

macro_rules! specialization_constants {
    ($($(#[$doc:meta])* $name:ident: $type:ident $(= $default:tt)?,)*) => {
        /// The name, the type and the default, if any, of each, in the order of their ids.
        const SPECIALIZATION: &[[&str; 3]] = &[$([stringify!($name), stringify!($type), stringify!($($default)?)]),*];
    };
}

include!("src/render/pipeline/specialization_table.rs");

struct Shader {
    file: String,
    switches: Vec<String>,
}

/// The bytes of each variant of each shader, in order. One that is never used has none.
type Spirv = Vec<Vec<u8>>;

fn main() {
    println!("cargo::rerun-if-changed=shaders");
    if let Err(error) = run() {
        // shaderc's messages start with the file and the line.
        error.to_string().lines().for_each(|line| println!("cargo::error={line}"));
    }
}

fn run() -> Result<()> {
    let shaders = list()?;
    #[cfg(feature = "glsl")]
    let spirv = compile::all(&shaders).and_then(shipped::pack_if_asked)?;
    #[cfg(not(feature = "glsl"))]
    let spirv = shipped::unpack()?;
    check_budget(&spirv)?;
    embed(&shaders, spirv)
}

/// Each switch can double a shader's variants, and all of them are part of every program.
fn check_budget(spirv: &Spirv) -> Result<()> {
    const MAX_MODULES: usize = 100;
    const MAX_BYTES: usize = 10_000_000;
    let modules = spirv.iter().filter(|bytes| !bytes.is_empty()).count();
    let bytes: usize = spirv.iter().map(Vec::len).sum();
    if modules > MAX_MODULES || bytes > MAX_BYTES {
        let advice = "use a specialization constant in place of a switch";
        return Err(format!("{modules} SPIR-V modules of {bytes} bytes pass the budget of {MAX_MODULES} and {MAX_BYTES}; {advice}").into());
    }
    Ok(())
}

fn list() -> Result<Vec<Shader>> {
    let mut shaders = Vec::new();
    for entry in fs::read_dir("shaders/passes")? {
        let path = entry?.path();
        if path
            .extension()
            .is_some_and(|ending| ["vert", "frag", "comp"].iter().any(|known| ending == *known))
        {
            let source = fs::read_to_string(&path)?;
            let listed = source.lines().find_map(|line| line.strip_prefix("// switches:"));
            shaders.push(Shader {
                file: path.file_name().unwrap_or_default().to_string_lossy().into(),
                switches: listed.unwrap_or_default().split_whitespace().map(String::from).collect(),
            });
        }
    }
    shaders.sort_by(|a, b| a.file.cmp(&b.file));
    Ok(shaders)
}

fn embed(shaders: &[Shader], spirv: Spirv) -> Result<()> {
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let (mut code, mut names, mut spirv) = (String::new(), Vec::new(), spirv.into_iter());
    for Shader { file, switches } in shaders {
        let mut variants = String::new();
        for (combination, bytes) in spirv.by_ref().take(1 << switches.len()).enumerate() {
            if bytes.is_empty() {
                variants += "&[],";
            } else {
                let target = out.join(format!("{file}.{combination}.spv"));
                fs::write(&target, bytes)?;
                write!(variants, "include_bytes!({target:?}),")?;
            }
        }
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
