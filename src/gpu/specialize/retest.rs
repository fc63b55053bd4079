//! `Quirks::retests_loops`: repeats the test of each `[[dont_unroll]]` loop at the loop's end.
//!
//! Lavapipe leaves a loop only at its end. So a test at the top masks every lane off, and the body then runs once more
//! for nothing. That doubles the cost of a loop that usually runs once.
//!
//! The test at the top must stay. Without it, lavapipe 22 gives a lane that has left the loop the values of a later
//! iteration. So the condition of such a loop must have no side effects.

use rustc_hash::FxHashMap;

use super::opcodes::*;
use super::spirv::split;

/// A loop control, from the SPIR-V specification.
const DONT_UNROLL: u32 = 2;

struct Loop<'a> {
    /// The blocks that evaluate the loop's condition, without their last branch.
    test: &'a [&'a [u32]],
    condition: u32,
    header: u32,
    merge: u32,
}

/// Rewrites shaderc's unoptimised code, which keeps all that a loop changes in variables.
pub fn retest_loops(spirv: &[u32]) -> Vec<u32> {
    let (header, instructions) = split(spirv);
    let (instructions, mut module, mut next_id) = (Vec::from_iter(instructions), header.to_vec(), header[3]);
    let (mut by_header, mut block) = (FxHashMap::default(), 0);
    for (at, &words) in instructions.iter().enumerate() {
        match (words[0] & 0xffff, &words[1..]) {
            (LABEL, &[label]) => block = label,
            (LOOP_MERGE, &[merge, continue_block, DONT_UNROLL]) => {
                let blocks = &instructions[at + 1..];
                if let Some(end) = end_of_test(blocks, merge, continue_block) {
                    by_header.insert(
                        block,
                        Loop { test: &blocks[..end], condition: blocks[end][1], header: block, merge },
                    );
                }
            }
            (BRANCH, [target]) if let Some(found) = by_header.get(target) => {
                repeat_test(found, &mut module, &mut next_id);
                continue;
            }
            _ => {}
        }
        module.extend(words);
    }
    module[3] = next_id;
    module
}

/// Finds the branch that enters or leaves the loop whose blocks begin `instructions`, if it has a test that can be copied.
fn end_of_test(instructions: &[&[u32]], merge: u32, continue_block: u32) -> Option<usize> {
    for (at, words) in instructions.iter().enumerate() {
        match (words[0] & 0xffff, &words[1..]) {
            (CONDITIONAL, &[_, _, otherwise]) if otherwise == merge => return Some(at),
            (LABEL, &[label]) if label == continue_block => return None,
            (LOOP_MERGE | SWITCH | FIRST_IMAGE_OPCODE..=LAST_IMAGE_OPCODE, _) => return None,
            _ => {}
        }
    }
    None
}

/// Ends the continue block with a copy of the test, whose results and blocks get new ids.
fn repeat_test(Loop { test, condition, header, merge }: &Loop, module: &mut Vec<u32>, next_id: &mut u32) {
    let results = test.iter().filter_map(|words| match words[0] & 0xffff {
        LABEL => Some(words[1]),
        STORE | BRANCH | CONDITIONAL | SELECTION_MERGE => None,
        _ => Some(words[2]),
    });
    let copies: FxHashMap<_, _> = results.zip(*next_id..).collect();
    *next_id += copies.len() as u32;
    let copy_of = |id| *copies.get(&id).unwrap_or(&id);
    for words in *test {
        let is_literal = |at| match words[0] & 0xffff {
            SELECTION_MERGE => at == 2,
            EXTENDED_INSTRUCTION => at == 4,
            COMPOSITE_EXTRACT => at >= 4,
            VECTOR_SHUFFLE => at >= 5,
            _ => false,
        };
        module.push(words[0]);
        module.extend((1..words.len()).map(|at| if is_literal(at) { words[at] } else { copy_of(words[at]) }));
    }
    emit(module, CONDITIONAL, &[copy_of(*condition), *header, *merge]);
}
