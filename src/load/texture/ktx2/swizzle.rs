//! Where each channel of a KTX2 texture comes from.

use ktx2::ColorModel;

use super::container::Descriptor;
use crate::{Error, Result};

/// The letters of `KTXswizzle`, in the order of the indices in a [`Swizzle`].
const SOURCES: &[u8; 6] = b"rgba01";
const ALPHA: usize = 3;
const ZERO: usize = 4;
const ONE: usize = 5;

/// The source of red, green, blue and alpha: a channel of the decoded texel, or a constant.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Swizzle([usize; 4]);

impl Swizzle {
    pub const IDENTITY: Self = Self([0, 1, 2, ALPHA]);
    pub const OPAQUE: Self = Self([0, 1, 2, ONE]);
    pub const TWO_CHANNELS: Self = Self([0, 1, ZERO, ONE]);
    /// Basis Universal stores two channels as RRRG, because it compresses alpha independently of the colour.
    const GREEN_IN_ALPHA: Self = Self([0, ALPHA, ZERO, ONE]);

    /// Follows the channel IDs that the Khronos Data Format Specification gives ETC1S and UASTC.
    pub fn of_basis(descriptor: &Descriptor) -> Self {
        const ETC1S_GGG: u8 = 4;
        const UASTC_RRRG: u8 = 5;
        const UASTC_RG: u8 = 6;
        match (descriptor.model, &descriptor.channels[..]) {
            (Some(ColorModel::ETC1S), [_, ETC1S_GGG]) | (Some(ColorModel::UASTC), [UASTC_RRRG]) => {
                Self::GREEN_IN_ALPHA
            }
            (Some(ColorModel::UASTC), [UASTC_RG]) => Self::TWO_CHANNELS,
            _ => Self::IDENTITY,
        }
    }

    /// Applies the value of `KTXswizzle` on top of the format's own layout.
    pub fn followed_by(self, text: &[u8]) -> Result<Self> {
        if text == b"rgba" {
            return Ok(self);
        }
        let source = |letter: &u8| match SOURCES.iter().position(|known| known == letter)? {
            // Writers name the second channel of RRRG either `g` or, by where it is stored, `a`.
            ALPHA if self == Self::GREEN_IN_ALPHA => Some(ALPHA),
            index => Some(self.0.get(index).copied().unwrap_or(index)),
        };
        let sources = text.iter().map(source).collect::<Option<Vec<_>>>().and_then(|it| it.try_into().ok());
        sources.map(Self).ok_or_else(|| {
            Error::input("the KTX2 image is damaged: its `KTXswizzle` is not four of r, g, b, a, 0 and 1")
        })
    }

    /// Whether it has only two channels, so that a normal's Z must be worked out.
    pub fn lacks_blue(self) -> bool {
        self.0[1] < ZERO && self.0[2] >= ZERO
    }

    pub fn apply<T: Copy + Default>(self, [r, g, b, a]: [T; 4], one: T) -> [T; 4] {
        self.0.map(|source| [r, g, b, a, T::default(), one][source])
    }
}
