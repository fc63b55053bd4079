//! How a surface's colour `S`, of alpha `a`, is combined with the colour `D` behind it.

use super::Color;

/// A preset or an equation. `S` is the surface's colour, `a` its alpha, `D` what lies behind.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Blend {
    /// `S`.
    Opaque,
    /// `a·S + (1-a)·D`.
    Alpha,
    /// `S + (1-a)·D`.
    Premultiplied,
    /// `D + a·S`.
    Additive,
    /// `D - a·S`.
    Subtract,
    /// `(1 - a + a·S)·D`.
    Multiply,
    /// `D + a·S·(1 - D)`.
    Screen,
    /// `min(S, D)`.
    Min,
    /// `max(S, D)`.
    Max,
    /// The fixed-function state in full.
    Equation(Equation),
}

/// The presets are the named values; an equation is written as a table.
impl super::Named for Blend {
    const ALL: &[Self] = &[
        Self::Opaque,
        Self::Alpha,
        Self::Premultiplied,
        Self::Additive,
        Self::Subtract,
        Self::Multiply,
        Self::Screen,
        Self::Min,
        Self::Max,
    ];

    fn name(self) -> &'static str {
        match self {
            Self::Opaque => "opaque",
            Self::Alpha => "alpha",
            Self::Premultiplied => "premultiplied",
            Self::Additive => "additive",
            Self::Subtract => "subtract",
            Self::Multiply => "multiply",
            Self::Screen => "screen",
            Self::Min => "min",
            Self::Max => "max",
            Self::Equation(_) => "equation",
        }
    }
}

impl From<Equation> for Blend {
    fn from(equation: Equation) -> Self {
        Self::Equation(equation)
    }
}

/// Fixed-function blending: `op(src · S, dst · D)`, with a state of its own for alpha.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Equation {
    /// Default add.
    pub op: BlendOp,
    /// The factor of the surface's colour. Default one.
    pub src: BlendFactor,
    /// The factor of the colour behind. Default zero.
    pub dst: BlendFactor,
    /// Default: `op`.
    pub alpha_op: Option<BlendOp>,
    /// Default: `src`.
    pub alpha_src: Option<BlendFactor>,
    /// Default: `dst`.
    pub alpha_dst: Option<BlendFactor>,
    /// What the constant factors read. Default opaque white, as in Direct3D.
    pub constant: Color,
}

impl Default for Equation {
    fn default() -> Self {
        Self::new(BlendOp::Add, BlendFactor::One, BlendFactor::Zero)
    }
}

setters!(Equation {
    with_alpha_op => alpha_op: some(BlendOp),
    with_alpha_src => alpha_src: some(BlendFactor),
    with_alpha_dst => alpha_dst: some(BlendFactor),
    with_constant => constant: into(Color),
});

impl Equation {
    /// The same state for colour and alpha.
    pub const fn new(op: BlendOp, src: BlendFactor, dst: BlendFactor) -> Self {
        Self { op, src, dst, alpha_op: None, alpha_src: None, alpha_dst: None, constant: Color::WHITE }
    }

    pub(crate) fn color_state(&self) -> (BlendOp, BlendFactor, BlendFactor) {
        (self.op, self.src, self.dst)
    }

    pub(crate) fn alpha_state(&self) -> (BlendOp, BlendFactor, BlendFactor) {
        (
            self.alpha_op.unwrap_or(self.op),
            self.alpha_src.unwrap_or(self.src),
            self.alpha_dst.unwrap_or(self.dst),
        )
    }

    /// The share of the fog's own light that the source must carry for the surface to vanish in
    /// fog. It exists for the equations that leave `D` scaled by 1, `1 - a` or 0.
    pub(crate) fn fog_share(&self) -> Option<FogShare> {
        use BlendFactor::{One, OneMinusSrcAlpha, SrcAlpha, Zero};
        match self.color_state() {
            (BlendOp::Min | BlendOp::Max, ..)
            | (BlendOp::Add, One, Zero)
            | (BlendOp::Add, SrcAlpha, OneMinusSrcAlpha)
            | (BlendOp::Add, OneMinusSrcAlpha, SrcAlpha) => Some(FogShare::All),
            (BlendOp::Add, One, OneMinusSrcAlpha) => Some(FogShare::Alpha),
            (BlendOp::Add | BlendOp::ReverseSubtract, src, One) if !src.reads_colors() => {
                Some(FogShare::None)
            }
            _ => None,
        }
    }
}

/// How much of `L`, the light that fog adds, goes into a source colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum FogShare {
    All,
    Alpha,
    None,
}

named_values! {
    /// How the weighted source and destination are combined.
    pub enum BlendOp aliases op_from_api_name {
        /// Source plus destination.
        Add = "add",
        /// Source minus destination.
        Subtract = "subtract",
        /// Destination minus source.
        ReverseSubtract = "reverse-subtract",
        /// The lesser of the two colours. Ignores the factors.
        Min = "min",
        /// The greater of the two colours. Ignores the factors.
        Max = "max",
    }
}

named_values! {
    /// What the source or the destination is multiplied by.
    pub enum BlendFactor aliases factor_from_api_name {
        /// 0.
        Zero = "zero",
        /// 1.
        One = "one",
        /// `S`.
        SrcColor = "src-color",
        /// `1 - S`.
        OneMinusSrcColor = "one-minus-src-color",
        /// `D`.
        DstColor = "dst-color",
        /// `1 - D`.
        OneMinusDstColor = "one-minus-dst-color",
        /// `a`.
        SrcAlpha = "src-alpha",
        /// `1 - a`.
        OneMinusSrcAlpha = "one-minus-src-alpha",
        /// `D.a`.
        DstAlpha = "dst-alpha",
        /// `1 - D.a`.
        OneMinusDstAlpha = "one-minus-dst-alpha",
        /// The equation's constant.
        ConstantColor = "constant-color",
        /// 1 minus the equation's constant.
        OneMinusConstantColor = "one-minus-constant-color",
        /// The constant's alpha.
        ConstantAlpha = "constant-alpha",
        /// 1 minus the constant's alpha.
        OneMinusConstantAlpha = "one-minus-constant-alpha",
        /// `min(a, 1 - D.a)` for colour, and 1 for alpha.
        SrcAlphaSaturate = "src-alpha-saturate",
    }
}

impl BlendFactor {
    fn reads_colors(self) -> bool {
        matches!(self, Self::SrcColor | Self::OneMinusSrcColor | Self::DstColor | Self::OneMinusDstColor)
    }
}

named_values! {
    /// How fog acts on a material.
    pub enum FogRule {
        /// As if the blend happened at the surface and the fog lay in front of the result, so
        /// that a surface deep in fog vanishes, whatever its blend.
        Auto = "auto",
        /// As in Direct3D and OpenGL: the surface's colour is fogged, then blended.
        Classic = "classic",
        /// The surface ignores fog.
        Off = "off",
    }
}

fn without_prefix<'a>(name: &'a str, prefixes: &[&str]) -> &'a str {
    prefixes.iter().find_map(|prefix| name.strip_prefix(prefix)).unwrap_or(name)
}

fn op_from_api_name(name: &str) -> String {
    let prefixes = ["d3dblendop-", "d3d11-blend-op-", "d3d12-blend-op-", "vk-blend-op-", "gl-func-", "gl-"];
    match without_prefix(name, &prefixes) {
        "revsubtract" | "rev-subtract" => "reverse-subtract",
        other => other,
    }
    .to_owned()
}

fn factor_from_api_name(name: &str) -> String {
    let prefixes = ["d3dblend-", "d3d11-blend-", "d3d12-blend-", "vk-blend-factor-", "gl-"];
    let name = without_prefix(name, &prefixes);
    let plain = without_prefix(name, &["inv-", "inv"]);
    let inversion = if plain == name { "" } else { "one-minus-" };
    let plain = match plain.replace('-', "").as_str() {
        "srccolor" => "src-color",
        "srcalpha" => "src-alpha",
        "destcolor" => "dst-color",
        "destalpha" => "dst-alpha",
        "srcalphasat" => "src-alpha-saturate",
        "blendfactor" => "constant-color",
        "alphafactor" => "constant-alpha",
        _ => plain,
    };
    format!("{inversion}{plain}")
}

/// How a surface is made to vanish. Its alpha always goes to 0, and its colour may have to go to
/// the one that leaves `D` as it is.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Fade {
    Alpha,
    ToBlack,
    ToGrey,
    ToWhite,
}

impl Blend {
    /// How a surface with this blend is faded out, or `None` if it cannot be.
    pub(crate) fn fade(self) -> Option<Fade> {
        use BlendFactor::*;
        use BlendOp::{Add, ReverseSubtract, Subtract};
        let state = match self {
            Self::Opaque | Self::Min | Self::Max => return None,
            Self::Premultiplied => return Some(Fade::ToBlack),
            Self::Equation(equation) => equation.color_state(),
            _ => return Some(Fade::Alpha),
        };
        let reads_alpha = |factor| matches!(factor, SrcAlpha | OneMinusSrcAlpha | SrcAlphaSaturate);
        match state {
            (Add | ReverseSubtract, SrcAlpha | SrcAlphaSaturate, One | OneMinusSrcAlpha) => Some(Fade::Alpha),
            (Add | ReverseSubtract, _, One | OneMinusSrcAlpha | OneMinusSrcColor) => Some(Fade::ToBlack),
            (Add, DstColor, SrcColor) => Some(Fade::ToGrey),
            (Add | Subtract, DstColor, Zero) | (Add | ReverseSubtract, Zero, SrcColor) => Some(Fade::ToWhite),
            (Add | Subtract | ReverseSubtract, src, dst) if reads_alpha(src) || reads_alpha(dst) => {
                Some(Fade::Alpha)
            }
            _ => None,
        }
    }
}
