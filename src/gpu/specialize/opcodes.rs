//! The opcodes that the rewrites know, from the SPIR-V specification.

pub const NAME: u32 = 5;
pub const EXTENDED_INSTRUCTION: u32 = 12;
pub const ENTRY_POINT: u32 = 15;
pub const TYPE_BOOL: u32 = 20;
pub const TYPE_VECTOR: u32 = 23;
pub const TYPE_MATRIX: u32 = 24;
pub const TYPE_ARRAY: u32 = 28;
pub const TYPE_STRUCT: u32 = 30;
pub const TYPE_POINTER: u32 = 32;
pub const TRUE: u32 = 41;
pub const FALSE: u32 = 42;
pub const CONSTANT: u32 = 43;
pub const SPEC_TRUE: u32 = 48;
pub const SPEC_FALSE: u32 = 49;
pub const SPEC_CONSTANT: u32 = 50;
pub const SPEC_EXPRESSION: u32 = 52;
pub const FUNCTION: u32 = 54;
pub const FUNCTION_END: u32 = 56;
pub const CALL: u32 = 57;
pub const VARIABLE: u32 = 59;
pub const LOAD: u32 = 61;
pub const STORE: u32 = 62;
pub const ACCESS_CHAIN: u32 = 65;
pub const DECORATE: u32 = 71;
pub const VECTOR_SHUFFLE: u32 = 79;
pub const COMPOSITE_EXTRACT: u32 = 81;
pub const FIRST_IMAGE_OPCODE: u32 = 86;
pub const LAST_IMAGE_OPCODE: u32 = 107;
pub const ADD: u32 = 128;
pub const SUBTRACT: u32 = 130;
pub const MULTIPLY: u32 = 132;
pub const DIVIDE_UNSIGNED: u32 = 134;
pub const DIVIDE_SIGNED: u32 = 135;
pub const OR: u32 = 166;
pub const AND: u32 = 167;
pub const NOT: u32 = 168;
pub const SELECT: u32 = 169;
pub const EQUAL: u32 = 170;
pub const NOT_EQUAL: u32 = 171;
pub const GREATER: u32 = 173;
pub const GREATER_OR_EQUAL: u32 = 175;
pub const LESS: u32 = 177;
pub const LESS_OR_EQUAL: u32 = 179;
pub const SHIFT_LEFT: u32 = 196;
pub const BITWISE_AND: u32 = 199;
pub const PHI: u32 = 245;
pub const LOOP_MERGE: u32 = 246;
pub const SELECTION_MERGE: u32 = 247;
pub const LABEL: u32 = 248;
pub const BRANCH: u32 = 249;
pub const CONDITIONAL: u32 = 250;
pub const SWITCH: u32 = 251;
pub const UNREACHABLE: u32 = 255;

/// Appends an instruction to `module`.
pub fn emit(module: &mut Vec<u32>, opcode: u32, operands: &[u32]) {
    module.push((operands.len() as u32 + 1) << 16 | opcode);
    module.extend(operands);
}
