//! Turns specialization constants into plain constants.

use rustc_hash::FxHashMap;

use super::opcodes::*;
use super::spirv::split;

/// A decoration, from the SPIR-V specification.
const SPEC_ID: u32 = 1;

/// Turns the specialization constants of `spirv`, and expressions of them, into plain constants.
/// `constants[n]` is the one with id `n`.
pub fn bake(spirv: &[u32], constants: &[u32]) -> Vec<u32> {
    let (header, instructions) = split(spirv);
    let (mut baked, mut values, mut bool_type) = (header.to_vec(), FxHashMap::default(), 0);
    for instruction in instructions {
        let known = match (instruction[0] & 0xffff, &instruction[1..]) {
            (DECORATE, &[id, SPEC_ID, index]) => {
                values.insert(id, constants[index as usize]);
                continue;
            }
            (TYPE_BOOL, &[id]) => {
                bool_type = id;
                None
            }
            (TRUE, &[of_type, id]) => Some((of_type, id, 1)),
            (FALSE, &[of_type, id]) => Some((of_type, id, 0)),
            (CONSTANT, &[of_type, id, value]) => Some((of_type, id, value)),
            (SPEC_TRUE | SPEC_FALSE | SPEC_CONSTANT, &[of_type, id, ..]) => Some((of_type, id, values[&id])),
            (SPEC_EXPRESSION, &[of_type, id, operation, ref operands @ ..]) => {
                let operands: Option<Vec<_>> = operands.iter().map(|id| values.get(id).copied()).collect();
                operands.and_then(|operands| evaluate(operation, &operands)).map(|value| (of_type, id, value))
            }
            _ => None,
        };
        match known {
            None => baked.extend(instruction),
            Some((of_type, id, 0)) if of_type == bool_type => baked.extend([3 << 16 | FALSE, of_type, id]),
            Some((of_type, id, _)) if of_type == bool_type => baked.extend([3 << 16 | TRUE, of_type, id]),
            Some((of_type, id, value)) => baked.extend([4 << 16 | CONSTANT, of_type, id, value]),
        }
        values.extend(known.map(|(_, id, value)| (id, value)));
    }
    baked
}

/// Evaluates the operations that fogbank's shaders use. Any other is left to the driver.
fn evaluate(operation: u32, operands: &[u32]) -> Option<u32> {
    Some(match (operation, operands) {
        (ADD, &[a, b]) => a.wrapping_add(b),
        (SUBTRACT, &[a, b]) => a.wrapping_sub(b),
        (MULTIPLY, &[a, b]) => a.wrapping_mul(b),
        (DIVIDE_UNSIGNED, &[a, b]) => a.checked_div(b).unwrap_or_default(),
        (DIVIDE_SIGNED, &[a, b]) => {
            a.cast_signed().checked_div(b.cast_signed()).unwrap_or_default().cast_unsigned()
        }
        (SHIFT_LEFT, &[a, b]) => a.wrapping_shl(b),
        (OR, &[a, b]) => a | b,
        (AND | BITWISE_AND, &[a, b]) => a & b,
        (NOT, &[a]) => (a == 0).into(),
        (SELECT, &[0, _, value] | &[_, value, _]) => value,
        (EQUAL, &[a, b]) => (a == b).into(),
        (NOT_EQUAL, &[a, b]) => (a != b).into(),
        (GREATER, &[a, b]) | (LESS, &[b, a]) => (a.cast_signed() > b.cast_signed()).into(),
        (GREATER_OR_EQUAL, &[a, b]) | (LESS_OR_EQUAL, &[b, a]) => (a.cast_signed() >= b.cast_signed()).into(),
        _ => return None,
    })
}
