//! Dead-code elimination: removes the branches that constants rule out, and the functions that only they call.

use rustc_hash::{FxHashMap, FxHashSet};

use super::opcodes::*;
use super::spirv::split;

/// Removes the blocks and functions of baked `spirv` that nothing reaches. It relies on what
/// holds for shaderc's unoptimised code: a block comes after all that lead to it, loops aside, and no
/// instruction in a function has a decoration.
pub fn prune(spirv: &[u32]) -> Vec<u32> {
    let (header, instructions) = split(spirv);
    let mut instructions = instructions.peekable();
    let (mut pruned, mut truths, mut wanted) = (header.to_vec(), FxHashMap::default(), Vec::new());
    // Debug names are put back at the end, for the types, global variables and functions that are kept.
    let (mut names, mut names_at, mut kept) = (Vec::new(), None, FxHashSet::default());
    while let Some(instruction) = instructions.next_if(|it| it[0] & 0xffff != FUNCTION) {
        match instruction[0] & 0xffff {
            NAME => {
                names_at.get_or_insert(pruned.len());
                names.push(instruction);
                continue;
            }
            TYPE_STRUCT => _ = kept.insert(instruction[1]),
            VARIABLE => _ = kept.insert(instruction[2]),
            ENTRY_POINT => wanted.push(instruction[2]),
            opcode @ (TRUE | FALSE) => _ = truths.insert(instruction[2], opcode == TRUE),
            _ => {}
        }
        pruned.extend(instruction);
    }
    let instructions: Vec<_> = instructions.collect();
    let functions = instructions.split_inclusive(|it| it[0] & 0xffff == FUNCTION_END);
    let mut functions: FxHashMap<_, _> = functions.map(|function| (function[0][2], function)).collect();
    while let Some(id) = wanted.pop() {
        if let Some(function) = functions.remove(&id) {
            kept.insert(id);
            prune_function(function, &mut truths, &mut pruned, &mut wanted);
        }
    }
    if let Some(at) = names_at {
        pruned.splice(at..at, names.into_iter().filter(|name| kept.contains(&name[1])).flatten().copied());
    }
    pruned
}

fn prune_function(
    function: &[&[u32]],
    truths: &mut FxHashMap<u32, bool>,
    out: &mut Vec<u32>,
    called: &mut Vec<u32>,
) {
    let (mut edges, mut reached) = (FxHashSet::default(), FxHashSet::default());
    // A construct needs its merge block and its continue block, even if nothing reaches them. The
    // second must lead back to the loop's header.
    let mut needed = FxHashMap::<u32, Option<u32>>::default();
    let (mut block, mut is_live, mut merge) = (0, true, None);
    for instruction in function {
        let (opcode, operands) = (instruction[0] & 0xffff, &instruction[1..]);
        if opcode == LABEL {
            (block, is_live) = (operands[0], block == 0 || reached.contains(&operands[0]));
            if let Some(header) = needed.get(&block).filter(|_| !is_live) {
                emit(out, LABEL, operands);
                emit(out, if header.is_some() { BRANCH } else { UNREACHABLE }, header.as_slice());
            }
        }
        if !is_live && opcode != FUNCTION_END {
            continue;
        }
        let (mut opcode, mut operands) = (opcode, operands.to_vec());
        match (opcode, &operands[..]) {
            (CALL, &[_, _, function, ..]) => called.push(function),
            (AND | OR, &[_, id, a, b]) if [a, b].iter().any(|it| truths.get(it) == Some(&(opcode == OR))) => {
                truths.insert(id, opcode == OR);
            }
            (PHI, &[of_type, id, ref pairs @ ..]) => {
                let live = pairs.chunks(2).filter(|pair| edges.contains(&(pair[1], block))).flatten();
                operands = [of_type, id].into_iter().chain(live.copied()).collect();
                if let [_, _, only, _] = operands[..] {
                    truths.extend(truths.get(&only).map(|&truth| (id, truth)));
                }
            }
            (LOOP_MERGE, &[merge, continue_block, ..]) => {
                needed.extend([(merge, None), (continue_block, Some(block))])
            }
            (SELECTION_MERGE, &[target, control]) => {
                merge = Some([target, control]);
                continue;
            }
            (CONDITIONAL, &[condition, yes, no, ..])
                if merge.is_some() && truths.contains_key(&condition) =>
            {
                (opcode, operands, merge) = (BRANCH, vec![if truths[&condition] { yes } else { no }], None);
            }
            _ => {}
        }
        if let Some(merge) = merge.take() {
            needed.entry(merge[0]).or_default();
            emit(out, SELECTION_MERGE, &merge);
        }
        let targets = match opcode {
            BRANCH => operands.clone(),
            CONDITIONAL => operands[1..3].to_vec(),
            SWITCH => operands[1..].iter().copied().step_by(2).collect(),
            _ => Vec::new(),
        };
        edges.extend(targets.iter().map(|&target| (block, target)));
        reached.extend(targets);
        emit(out, opcode, &operands);
    }
}
