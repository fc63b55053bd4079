//! The named values that a material's keys take.

named_values! {
    /// How a surface responds to light.
    #[derive(Default)]
    pub enum Shading {
        /// Ambient, diffuse and a Phong highlight.
        #[default]
        Phong = "phong",
        /// The colour times the texture, whatever the lights.
        Unlit = "unlit",
        /// The glTF metallic-roughness model.
        Pbr = "pbr",
        /// Direct3D 9's fixed-function lighting: at each vertex, with Blinn's half vector, and clamped.
        Direct3d9 = "direct3d9",
    }
}

named_values! {
    /// Which faces are left out. Counter-clockwise faces are front faces.
    #[derive(Default)]
    pub enum Cull {
        /// Only front faces are drawn.
        #[default]
        Back = "back",
        /// Only back faces are drawn.
        Front = "front",
        /// Both sides are drawn.
        None = "none",
    }
}
