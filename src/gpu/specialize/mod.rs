//! Applies specialization constants to SPIR-V, and removes the code that they rule out.
//!
//! `VkSpecializationInfo` asks the driver to do this, and most programs use that. Our few shaders hold every
//! feature, and drivers do it too late for those:
//!
//! - Mesa's drivers inline the whole shader first, which takes most of the time to compile it.
//! - SwiftShader optimises first, and then runs every branch.
//! - Metal cannot size an array of samplers by a specialization constant.

mod bake;
mod hoist;
mod opcodes;
mod prune;
mod retest;
mod spirv;

use super::quirks::Quirks;

/// `constants[n]` is the value of the specialization constant with id `n`.
pub fn specialize(spirv: &[u8], constants: &[u32], quirks: &Quirks) -> Vec<u32> {
    let mut module = prune::prune(&bake::bake(&bytemuck::pod_collect_to_vec(spirv), constants));
    if quirks.retests_loops {
        module = retest::retest_loops(&module);
    }
    if quirks.hoists_uniforms {
        module = hoist::hoist_uniforms(&module);
    }
    module
}

#[cfg(test)]
pub use {bake::bake, prune::prune};
