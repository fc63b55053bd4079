//! The SPIR-V that `build.rs` compiled: one static for each file in `shaders/passes/`.

pub struct Shader {
    pub name: &'static str,
    pub switches: &'static [&'static str],
    /// One for each combination of the switches, of which the first is the lowest bit. Those
    /// that are never used are empty.
    pub variants: &'static [&'static [u8]],
}

include!(concat!(env!("OUT_DIR"), "/shaders.rs"));

impl Shader {
    /// The variant with each switch, named as in the shader and in its order, on or off.
    pub fn with(&'static self, switches: &[(&str, bool)]) -> ShaderVariant {
        debug_assert!(switches.iter().map(|(name, _)| name).eq(self.switches), "{}", self.name);
        let combination = switches.iter().rev().fold(0, |bits, &(_, on)| bits << 1 | usize::from(on));
        ShaderVariant { shader: self, combination }
    }
}

/// A shader as it was compiled for one setting of its switches.
#[derive(Clone, Copy)]
pub struct ShaderVariant {
    shader: &'static Shader,
    combination: usize,
}

impl ShaderVariant {
    pub fn name(self) -> &'static str {
        self.shader.name
    }

    pub fn spirv(self) -> &'static [u8] {
        self.shader.variants[self.combination]
    }

    fn identity(self) -> (*const Shader, usize) {
        (self.shader, self.combination)
    }
}

impl PartialEq for ShaderVariant {
    fn eq(&self, other: &Self) -> bool {
        self.identity() == other.identity()
    }
}

impl Eq for ShaderVariant {}

impl std::hash::Hash for ShaderVariant {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.identity().hash(state);
    }
}
