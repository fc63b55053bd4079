//! A helper invocation only gives its neighbours their derivatives. Vulkan says that its atomics do nothing, but
//! Metal turns them into loads, which may be out of bounds.

use std::collections::BTreeSet;

use rspirv::binary::Assemble;
use rspirv::dr::{Instruction, Module, Operand, load_words};
use rspirv::spirv::{BuiltIn, Op};

use crate::gpu::specialize::prune;
use crate::render::pipeline::shaders;

fn has_atomics(module: &Module) -> bool {
    module.all_inst_iter().any(|instruction| instruction.class.opname.starts_with("Atomic"))
}

/// The code that is left where `gl_HelperInvocation` is true.
fn as_a_helper_runs_it(mut module: Module) -> Module {
    let is_built_in = |it: &&Instruction| it.operands.contains(&Operand::BuiltIn(BuiltIn::HelperInvocation));
    let variable = module.annotations.iter().find(is_built_in).map(|it| it.operands[0].clone());
    for block in module.functions.iter_mut().flat_map(|function| &mut function.blocks) {
        let reads_it =
            |it: &mut Instruction| it.class.opcode == Op::Load && it.operands.first() == variable.as_ref();
        let as_true =
            |load: Instruction| Instruction::new(Op::ConstantTrue, load.result_type, load.result_id, vec![]);
        module.types_global_values.extend(block.instructions.extract_if(.., reads_it).map(as_true));
    }
    load_words(prune(&module.assemble())).unwrap()
}

#[test]
fn no_helper_invocation_reaches_an_atomic() {
    let mut with_atomics = BTreeSet::new();
    for shader in shaders::ALL.iter().filter(|shader| shader.name.ends_with(".frag")) {
        for (number, bytes) in shader.variants.iter().enumerate().filter(|(_, bytes)| !bytes.is_empty()) {
            let module = load_words(bytemuck::pod_collect_to_vec(bytes)).unwrap();
            if has_atomics(&module) {
                with_atomics.insert(shader.name);
                assert!(
                    !has_atomics(&as_a_helper_runs_it(module)),
                    "{}, variant {number}, needs `if (gl_HelperInvocation) return;` before its atomics",
                    shader.name
                );
            }
        }
    }
    assert!(with_atomics.is_superset(&["capture.frag", "explain.frag", "output.frag"].into()));
}
