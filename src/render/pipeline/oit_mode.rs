//! The kinds of order-independent transparency (OIT).

use super::constants::*;

/// How a view draws the surfaces that it does not sort.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum OitMode {
    None,
    Weighted,
    /// `any_blend` makes each fragment carry its equation.
    Exact {
        any_blend: bool,
    },
}

impl OitMode {
    /// The value of the shaders' `OIT`.
    pub fn constant(self) -> u32 {
        match self {
            Self::None => OIT_NONE,
            Self::Weighted => OIT_WEIGHTED,
            Self::Exact { any_blend: false } => OIT_OVER,
            Self::Exact { any_blend: true } => OIT_ANY_BLEND,
        }
    }

    pub fn is_exact(self) -> bool {
        matches!(self, Self::Exact { .. })
    }
}
