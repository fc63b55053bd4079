//! `Quirks::hoists_uniforms`: copies the uniforms that a shader reads into private variables, at the start of `main`.
//!
//! Inside a loop or a branch, the driver gathers each uniform lane by lane, in about 20 instructions. The copies stay in
//! registers or on the stack, and the driver removes those that nothing reads.

use rustc_hash::FxHashMap;

use super::opcodes::*;
use super::spirv::split;

// Storage classes, from the SPIR-V specification.
const UNIFORM: u32 = 2;
const PRIVATE: u32 = 6;
const PUSH_CONSTANT: u32 = 9;

/// A longer array costs more to copy than it saves.
const MAX_ARRAY_LENGTH: u32 = 13;

/// A part of a uniform block that constant indices lead to, and the private variable that holds it.
struct Hoisted {
    /// The block's variable, and then the indices.
    path: Vec<u32>,
    of_type: u32,
    variable: u32,
}

/// The module's global declarations, and those that are added to them.
#[derive(Default)]
struct Globals<'a> {
    definitions: FxHashMap<u32, &'a [u32]>,
    added: Vec<u32>,
    pointers: FxHashMap<[u32; 2], u32>,
    next_id: u32,
}

impl Globals<'_> {
    fn new_id(&mut self) -> u32 {
        self.next_id += 1;
        self.next_id - 1
    }

    /// The operands of the instruction that defines `id`, if its opcode is `opcode`.
    fn operands(&self, id: u32, opcode: u32) -> Option<&[u32]> {
        self.definitions.get(&id).filter(|words| words[0] & 0xffff == opcode).map(|words| &words[1..])
    }

    fn constant(&self, id: u32) -> Option<u32> {
        self.operands(id, CONSTANT).map(|operands| operands[2])
    }

    fn pointee(&self, pointer: u32) -> u32 {
        self.definitions[&pointer][3]
    }

    fn pointer_to(&mut self, of_type: u32, storage: u32) -> u32 {
        if let Some(&known) = self.pointers.get(&[of_type, storage]) {
            return known;
        }
        let id = self.new_id();
        emit(&mut self.added, TYPE_POINTER, &[id, storage, of_type]);
        self.pointers.insert([of_type, storage], id);
        id
    }

    /// Returns how many words of `path` lead to the part that should be copied, and that part's type.
    fn part_to_copy(&self, path: &[u32]) -> Option<(usize, u32)> {
        let &[pointer, _, UNIFORM | PUSH_CONSTANT] = self.operands(path[0], VARIABLE)? else { return None };
        let (mut length, mut of_type) = (1, self.pointee(pointer));
        for index in path[1..].iter().map_while(|&index| self.constant(index)) {
            let member = if self.operands(of_type, TYPE_STRUCT).is_some() { index as usize } else { 0 };
            (length, of_type) = (length + 1, self.definitions[&of_type][2 + member]);
        }
        let elements = self.operands(of_type, TYPE_ARRAY).map_or(Some(1), |array| self.constant(array[2]))?;
        (elements <= MAX_ARRAY_LENGTH).then_some((length, of_type))
    }
}

/// Rewrites pruned `spirv`, whose first function is its entry point.
pub fn hoist_uniforms(spirv: &[u32]) -> Vec<u32> {
    let (header, instructions) = split(spirv);
    let mut instructions = instructions.peekable();
    let (mut module, mut globals) = (header.to_vec(), Globals { next_id: header[3], ..Globals::default() });
    while let Some(words) = instructions.next_if(|words| words[0] & 0xffff != FUNCTION) {
        match words[0] & 0xffff {
            TYPE_VECTOR | TYPE_MATRIX | TYPE_ARRAY | TYPE_STRUCT | TYPE_POINTER => {
                globals.definitions.insert(words[1], words)
            }
            CONSTANT | VARIABLE => globals.definitions.insert(words[2], words),
            _ => None,
        };
        module.extend(words);
    }
    let mut start_of_main = Vec::new();
    while let Some(words) =
        instructions.next_if(|words| [FUNCTION, LABEL, VARIABLE].contains(&(words[0] & 0xffff)))
    {
        start_of_main.extend(words);
    }

    let (mut rest, mut hoisted) = (Vec::new(), Vec::<Hoisted>::new());
    for words in instructions {
        if let (ACCESS_CHAIN, &[pointer, id, ref path @ ..]) = (words[0] & 0xffff, &words[1..])
            && let Some((length, of_type)) = globals.part_to_copy(path)
        {
            let (path, indices) = path.split_at(length);
            let variable =
                hoisted.iter().find(|it| it.path == path).map(|it| it.variable).unwrap_or_else(|| {
                    hoisted.push(Hoisted { path: path.into(), of_type, variable: globals.new_id() });
                    hoisted[hoisted.len() - 1].variable
                });
            let pointer = globals.pointer_to(globals.pointee(pointer), PRIVATE);
            emit(&mut rest, ACCESS_CHAIN, &[&[pointer, id, variable], indices].concat());
        } else {
            rest.extend(words);
        }
    }

    for Hoisted { path, of_type, variable } in hoisted {
        let storage = globals.definitions[&path[0]][3];
        let [in_block, private] = [storage, PRIVATE].map(|storage| globals.pointer_to(of_type, storage));
        emit(&mut globals.added, VARIABLE, &[private, variable, PRIVATE]);
        let [source, value] = [globals.new_id(), globals.new_id()];
        emit(&mut start_of_main, ACCESS_CHAIN, &[&[in_block, source], &path[..]].concat());
        emit(&mut start_of_main, LOAD, &[of_type, value, source]);
        emit(&mut start_of_main, STORE, &[variable, value]);
    }
    module[3] = globals.next_id;
    [module, globals.added, start_of_main, rest].concat()
}
