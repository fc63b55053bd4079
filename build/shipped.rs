//! The SPIR-V that comes with the source, for builds without shaderc. `scripts/ship-shaders` writes it.
//!
//! It is a stream of 32-bit words under Zstandard: a checksum of the sources, and then each variant's
//! length and words.

use std::fs;

use crate::{Result, Spirv, constants};

/// Of all that the SPIR-V is made from, whatever the line ends of the checkout.
fn checksum() -> Result<u32> {
    let mut files = vec!["build/compile.rs".into()];
    for folder in fs::read_dir("shaders")?.flatten().filter_map(|entry| fs::read_dir(entry.path()).ok()) {
        files.extend(folder.flatten().map(|entry| entry.path()));
    }
    files.retain(|file| {
        file.extension()
            .is_some_and(|it| ["rs", "glsl", "vert", "frag", "comp"].iter().any(|known| it == *known))
    });
    files.sort();
    let mut text = format!("{:?} {:?}", constants::ALL, crate::SPECIALIZATION);
    for file in files {
        text += &fs::read_to_string(file)?.replace('\r', "");
    }
    Ok(crc32fast::hash(text.as_bytes()))
}

#[cfg(feature = "glsl")]
pub fn pack_if_asked(spirv: Spirv) -> Result<Spirv> {
    println!("cargo::rerun-if-env-changed=FOGBANK_PACK_SPIRV");
    let Some(target) = std::env::var_os("FOGBANK_PACK_SPIRV") else { return Ok(spirv) };
    let mut words = vec![checksum()?];
    for bytes in &spirv {
        let module: Vec<u32> = bytemuck::pod_collect_to_vec(bytes);
        words.push(module.len() as u32);
        words.extend(module);
    }
    fs::write(target, bytemuck::cast_slice(&words))?;
    Ok(spirv)
}

#[cfg(not(feature = "glsl"))]
pub fn unpack() -> Result<Spirv> {
    let mut bytes = Vec::new();
    std::io::copy(&mut ruzstd::StreamingDecoder::new(&fs::read("shaders/spirv.zst")?[..])?, &mut bytes)?;
    let words: Vec<u32> = bytemuck::pod_collect_to_vec(&bytes);
    let (mut rest, mut spirv) = (&words[..], Vec::new());
    if rest.split_off_first() != Some(&checksum()?) {
        return Err(
            "shaders/spirv.zst is stale: run scripts/ship-shaders, or build with the feature `glsl`".into()
        );
    }
    while let Some(&length) = rest.split_off_first() {
        let module = rest.split_off(..length as usize).ok_or("shaders/spirv.zst is cut short")?;
        spirv.push(bytemuck::cast_slice(module).into());
    }
    Ok(spirv)
}
