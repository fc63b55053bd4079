//! The SPIR-V that `build.rs` compiled: one static for each file in `shaders/passes/`.

pub struct Shader {
    pub name: &'static str,
    pub switches: &'static [&'static str],
    /// The SPIR-V for each combination of switches, indexed with the first switch as the lowest bit. Unused
    /// combinations are empty.
    pub variants: &'static [&'static [u8]],
}

include!(concat!(env!("OUT_DIR"), "/shaders.rs"));

impl Shader {
    /// Selects a variant. The first value given for a switch wins, and names that the shader lacks are ignored.
    pub fn with(&'static self, values: &[(&str, bool)]) -> ShaderVariant {
        let is_on = |switch: &&str| {
            values.iter().find(|(name, _)| name == switch).expect("each switch has a value").1
        };
        let combination =
            self.switches.iter().rev().fold(0, |bits, switch| bits << 1 | usize::from(is_on(switch)));
        debug_assert!(
            !self.variants[combination].is_empty(),
            "{} is not compiled with {values:?}",
            self.name
        );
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
