//! Numbers that the host and the shaders must agree on. `build.rs` reads this file too, and
//! defines each one as a GLSL macro.

macro_rules! shared {
    ($($(#[$doc:meta])* $name:ident = $value:expr;)*) => {
        $($(#[$doc])* pub const $name: u32 = $value;)*

        #[allow(dead_code, reason = "only build.rs reads the list")]
        pub const ALL: &[(&str, u32)] = &[$((stringify!($name), $name)),*];
    };
}

shared! {
    MAX_LIGHTS = 64;
    MAX_VOLUMES = 32;
    MAX_SHADOWS = 4;
    CASCADES = 4;

    SET_UNIFORMS = 0;
    SET_MAPS = 1;
    SET_SHADOWS = 2;
    SET_FRAGMENTS = 3;

    MAP_COLOR = 0;
    MAP_METALLIC_ROUGHNESS = 1;
    MAP_NORMAL = 2;
    MAP_OCCLUSION = 3;
    MAP_EMISSIVE = 4;
    MAP_TRANSMISSION = 5;
    MAP_COUNT = 6;

    SHADING_UNLIT = 0;
    SHADING_PHONG = 1;
    SHADING_PBR = 2;

    FOG_NONE = 0;
    FOG_LINEAR = 1;
    /// Linear fog whose start equals its end.
    FOG_STEP = 2;
    FOG_EXP = 3;
    FOG_EXP2 = 4;
    FOG_HEIGHT = 5;

    STAGE_PIXEL = 0;
    STAGE_VERTEX = 1;
    STAGE_VERTEX_COLOR = 2;

    SHARE_ALL = 0;
    SHARE_ALPHA = 1;
    SHARE_NONE = 2;

    /// The forms in which a shader hands its colour to blending; see `blend.glsl`.
    FORM_OPAQUE = 0;
    FORM_STRAIGHT = 1;
    FORM_OVER = 2;
    FORM_GLOW = 3;
    FORM_FILTER = 4;
    FORM_FOGGED_MULTIPLY = 5;
    FORM_FOGGED_SCREEN = 6;
    FORM_GLASS = 7;

    /// What the output pass lays over the opaque picture.
    LAYERS_NONE = 0;
    LAYERS_WEIGHTED = 1;
    /// Exact, and every fragment is premultiplied colour over what lies behind it.
    LAYERS_OVER = 2;
    /// Exact, and each fragment brings its own equation.
    LAYERS_ANY = 3;

    /// 32-bit words in a stored fragment.
    OVER_WORDS = 5;
    ANY_WORDS = 8;

    /// Threads a side in a workgroup of `shafts.comp`.
    SHAFT_GROUP = 8;
}
