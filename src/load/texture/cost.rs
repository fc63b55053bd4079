//! The memory that textures will take, and whether it is to be had.

use image::RgbaImage;

use super::size::texels;
use crate::{Error, ErrorKind, Result};

/// Less than this is not worth asking about.
const TRIFLE: u64 = 64 << 20;

/// In bytes of decoded pixels.
#[derive(Clone, Copy, Default)]
pub(in crate::load) struct Cost {
    textures: u64,
    largest_texture: u64,
    /// Images that are only held until textures are made from them.
    ingredients: u64,
}

impl Cost {
    pub fn of_texture(size: [u32; 2]) -> Self {
        Self { textures: 4 * texels(size), largest_texture: 4 * texels(size), ingredients: 0 }
    }

    pub fn of_ingredient(size: [u32; 2]) -> Self {
        Self { ingredients: 4 * texels(size), ..Self::default() }
    }

    /// Fails if the textures could not be both decoded and drawn.
    pub fn check(self) -> Result<()> {
        // The device's copy, mip levels included, is in the host's memory on a CPU driver or an
        // integrated GPU. One texture at a time also has its mip levels on the host, and is staged.
        let drawing = self.textures * 4 / 3 + self.largest_texture * 5 / 3;
        let needed = self.textures + drawing.max(self.ingredients);
        if needed < TRIFLE || (can_reserve(needed) && container_limit().is_none_or(|most| needed <= most)) {
            return Ok(());
        }
        let [needed, pixels] = [needed, self.textures].map(|bytes| bytes.div_ceil(1 << 20));
        let problem = format!(
            "out of memory: the textures have {pixels} MiB of pixels and need {needed} MiB to be drawn, \
             which is not to be had; use fewer or smaller images"
        );
        Err(Error::new(ErrorKind::OutOfMemory, problem))
    }
}

impl std::iter::Sum for Cost {
    fn sum<I: Iterator<Item = Self>>(costs: I) -> Self {
        costs.fold(Self::default(), |sum, cost| Self {
            textures: sum.textures + cost.textures,
            largest_texture: sum.largest_texture.max(cost.largest_texture),
            ingredients: sum.ingredients + cost.ingredients,
        })
    }
}

/// Touches none of it.
fn can_reserve(bytes: u64) -> bool {
    let mut room = Vec::<u8>::new();
    let is_reserved = usize::try_from(bytes).is_ok_and(|bytes| room.try_reserve_exact(bytes).is_ok());
    // The compiler may otherwise drop the allocation and take it to succeed.
    std::hint::black_box(&room);
    is_reserved
}

/// A Linux container grants any reservation, and kills the process that uses too much of it.
fn container_limit() -> Option<u64> {
    std::fs::read_to_string("/sys/fs/cgroup/memory.max").ok()?.trim().parse().ok()
}

/// Clear black pixels, or an error where [`RgbaImage::new`] would abort.
pub(super) fn blank_image([width, height]: [u32; 2]) -> Result<RgbaImage> {
    let bytes = bytemuck::try_zeroed_vec(4 * texels([width, height]) as usize).ok();
    bytes.and_then(|bytes| RgbaImage::from_raw(width, height, bytes)).ok_or_else(|| {
        Error::new(ErrorKind::OutOfMemory, format!("out of memory for an image of {width}x{height}"))
    })
}
