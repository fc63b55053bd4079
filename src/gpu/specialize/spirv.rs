//! The layout of a SPIR-V module. `build.rs` reads this file too.

/// Splits a module into its header and its instructions. Each begins with a word that holds its length and opcode.
pub fn split(module: &[u32]) -> (&[u32], impl Iterator<Item = &[u32]>) {
    let (header, mut rest) = module.split_at(5);
    (header, std::iter::from_fn(move || rest.split_off(..(rest.first()? >> 16) as usize)))
}
