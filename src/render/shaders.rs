//! The SPIR-V that `build.rs` compiled: one static for each file in `shaders/`.

pub struct Shader {
    pub name: &'static str,
    pub switches: &'static [&'static str],
    /// One for each combination of the switches, of which the first is the lowest bit.
    pub builds: &'static [&'static [u8]],
}

include!(concat!(env!("OUT_DIR"), "/shaders.rs"));

impl Shader {
    /// The build with each switch, named as in the shader and in its order, on or off.
    pub fn with(&'static self, switches: &[(&str, bool)]) -> Build {
        debug_assert!(switches.iter().map(|(name, _)| name).eq(self.switches), "{}", self.name);
        let combination = switches.iter().rev().fold(0, |bits, &(_, on)| bits << 1 | usize::from(on));
        Build { shader: self, combination }
    }
}

#[derive(Clone, Copy)]
pub struct Build {
    pub shader: &'static Shader,
    combination: usize,
}

impl Build {
    pub fn spirv(self) -> &'static [u8] {
        self.shader.builds[self.combination]
    }

    fn identity(self) -> (*const Shader, usize) {
        (self.shader, self.combination)
    }
}

impl PartialEq for Build {
    fn eq(&self, other: &Self) -> bool {
        self.identity() == other.identity()
    }
}

impl Eq for Build {}

impl std::hash::Hash for Build {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.identity().hash(state);
    }
}
