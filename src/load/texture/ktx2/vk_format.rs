//! KTX2 files that hold a plain `VkFormat`: uncompressed texels, BC blocks or ASTC blocks.

use std::io::Read;

use dds::{Format, Precision};
use image::{Rgb32FImage, RgbaImage};

use super::levels::Levels;
use super::swizzle::Swizzle;
use crate::load::texture::gpu_formats;
use crate::load::texture::size::texels;
use crate::{Error, Result};

#[derive(Clone, Copy)]
pub(super) struct VkFormat {
    /// The DXGI format that it is decoded as.
    decoded_as: Format,
    /// DXGI has no format with three channels of 16 bits, so such texels are padded to four.
    is_padded: bool,
    is_opaque: bool,
}

impl VkFormat {
    pub fn new(format: ktx2::Format) -> Result<Self> {
        use ktx2::Format as Vk;
        let decoded_as = dxgi_twin(format).ok_or_else(|| {
            Error::input(format!(
                "the KTX2 image has the VkFormat {} ({format:?}), which is not read; encode its source again \
                 with KTX-Software: `ktx create --format R8G8B8A8_SRGB --encode uastc in.png out.ktx2`",
                format.value()
            ))
        })?;
        let is_padded = matches!(format, Vk::R16G16B16_UNORM | Vk::R16G16B16_SNORM | Vk::R16G16B16_SFLOAT);
        let is_opaque = is_padded || matches!(format, Vk::BC1_RGB_UNORM_BLOCK | Vk::BC1_RGB_SRGB_BLOCK);
        Ok(Self { decoded_as, is_padded, is_opaque })
    }

    pub fn swizzle(self) -> Swizzle {
        if self.is_opaque {
            Swizzle::OPAQUE
        } else if gpu_formats::has_two_channels(self.decoded_as) {
            Swizzle::TWO_CHANNELS
        } else {
            Swizzle::IDENTITY
        }
    }

    /// Whether it has more than 8 bits a channel.
    pub fn is_precise(self) -> bool {
        self.decoded_as.precision() != Precision::U8
    }

    /// The faces of one level.
    pub fn decode(self, levels: &Levels, level: u32) -> Result<Vec<RgbaImage>> {
        self.each_face(levels, level, gpu_formats::decode)
    }

    /// The faces of the largest level.
    pub fn decode_floats(self, levels: &Levels) -> Result<Vec<Rgb32FImage>> {
        self.each_face(levels, 0, gpu_formats::decode_floats)
    }

    fn each_face<T>(
        self,
        levels: &Levels,
        level: u32,
        decode: fn(&mut dyn Read, Format, [u32; 2]) -> Result<T>,
    ) -> Result<Vec<T>> {
        let size = levels.size(level);
        let bytes = if self.is_padded {
            let narrow = levels.inflated(level, 6 * texels(size))?;
            narrow.as_chunks().0.iter().flat_map(|&[a, b, c, d, e, f]| [a, b, c, d, e, f, 0, 0]).collect()
        } else {
            levels.inflated(level, gpu_formats::byte_length(self.decoded_as, size))?
        };
        let mut rest = &bytes[..];
        (0..levels.header.face_count).map(|_| decode(&mut rest, self.decoded_as, size)).collect()
    }
}

/// Vulkan names the channels of a packed format from the highest bit, and DXGI from the lowest.
fn dxgi_twin(format: ktx2::Format) -> Option<Format> {
    use Format::*;
    use ktx2::Format as Vk;
    Some(match format {
        Vk::R8_UNORM | Vk::R8_SRGB => R8_UNORM,
        Vk::R8_SNORM => R8_SNORM,
        Vk::A8_UNORM => A8_UNORM,
        Vk::R8G8_UNORM | Vk::R8G8_SRGB => R8G8_UNORM,
        Vk::R8G8_SNORM => R8G8_SNORM,
        Vk::R8G8B8_UNORM | Vk::R8G8B8_SRGB => R8G8B8_UNORM,
        Vk::B8G8R8_UNORM | Vk::B8G8R8_SRGB => B8G8R8_UNORM,
        Vk::R8G8B8A8_UNORM | Vk::R8G8B8A8_SRGB | Vk::A8B8G8R8_UNORM_PACK32 | Vk::A8B8G8R8_SRGB_PACK32 => {
            R8G8B8A8_UNORM
        }
        Vk::R8G8B8A8_SNORM | Vk::A8B8G8R8_SNORM_PACK32 => R8G8B8A8_SNORM,
        Vk::B8G8R8A8_UNORM | Vk::B8G8R8A8_SRGB => B8G8R8A8_UNORM,
        Vk::R5G6B5_UNORM_PACK16 => B5G6R5_UNORM,
        Vk::A1R5G5B5_UNORM_PACK16 => B5G5R5A1_UNORM,
        Vk::A4R4G4B4_UNORM_PACK16 => B4G4R4A4_UNORM,
        Vk::R4G4B4A4_UNORM_PACK16 => A4B4G4R4_UNORM,
        Vk::A2B10G10R10_UNORM_PACK32 => R10G10B10A2_UNORM,
        Vk::R16_UNORM => R16_UNORM,
        Vk::R16_SNORM => R16_SNORM,
        Vk::R16_SFLOAT => R16_FLOAT,
        Vk::R16G16_UNORM => R16G16_UNORM,
        Vk::R16G16_SNORM => R16G16_SNORM,
        Vk::R16G16_SFLOAT => R16G16_FLOAT,
        Vk::R16G16B16_UNORM | Vk::R16G16B16A16_UNORM => R16G16B16A16_UNORM,
        Vk::R16G16B16_SNORM | Vk::R16G16B16A16_SNORM => R16G16B16A16_SNORM,
        Vk::R16G16B16_SFLOAT | Vk::R16G16B16A16_SFLOAT => R16G16B16A16_FLOAT,
        Vk::R32_SFLOAT => R32_FLOAT,
        Vk::R32G32_SFLOAT => R32G32_FLOAT,
        Vk::R32G32B32_SFLOAT => R32G32B32_FLOAT,
        Vk::R32G32B32A32_SFLOAT => R32G32B32A32_FLOAT,
        Vk::B10G11R11_UFLOAT_PACK32 => R11G11B10_FLOAT,
        Vk::E5B9G9R9_UFLOAT_PACK32 => R9G9B9E5_SHAREDEXP,
        Vk::BC1_RGB_UNORM_BLOCK
        | Vk::BC1_RGB_SRGB_BLOCK
        | Vk::BC1_RGBA_UNORM_BLOCK
        | Vk::BC1_RGBA_SRGB_BLOCK => BC1_UNORM,
        Vk::BC2_UNORM_BLOCK | Vk::BC2_SRGB_BLOCK => BC2_UNORM,
        Vk::BC3_UNORM_BLOCK | Vk::BC3_SRGB_BLOCK => BC3_UNORM,
        Vk::BC4_UNORM_BLOCK => BC4_UNORM,
        Vk::BC4_SNORM_BLOCK => BC4_SNORM,
        Vk::BC5_UNORM_BLOCK => BC5_UNORM,
        Vk::BC5_SNORM_BLOCK => BC5_SNORM,
        Vk::BC6H_UFLOAT_BLOCK => BC6H_UF16,
        Vk::BC6H_SFLOAT_BLOCK => BC6H_SF16,
        Vk::BC7_UNORM_BLOCK | Vk::BC7_SRGB_BLOCK => BC7_UNORM,
        // Each block size of ASTC has two consecutive values, UNORM and SRGB.
        _ => *[
            ASTC_4X4_UNORM,
            ASTC_5X4_UNORM,
            ASTC_5X5_UNORM,
            ASTC_6X5_UNORM,
            ASTC_6X6_UNORM,
            ASTC_8X5_UNORM,
            ASTC_8X6_UNORM,
            ASTC_8X8_UNORM,
            ASTC_10X5_UNORM,
            ASTC_10X6_UNORM,
            ASTC_10X8_UNORM,
            ASTC_10X10_UNORM,
            ASTC_12X10_UNORM,
            ASTC_12X12_UNORM,
        ]
        .get(format.value().checked_sub(Vk::ASTC_4x4_UNORM_BLOCK.value())? as usize / 2)?,
    })
}
