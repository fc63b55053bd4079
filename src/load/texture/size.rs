//! The sizes of images and of their mip levels.

use crate::scene::limits;
use crate::{Error, Result};

pub(super) fn check_size([width, height]: [u32; 2]) -> Result<()> {
    let max = limits::TEXTURE_SIDE;
    if width.max(height) > max || width.min(height) == 0 {
        return Err(Error::input(format!("the image is {width}x{height}; each side must be 1 to {max}")));
    }
    Ok(())
}

/// The size of a mip level.
pub(super) fn level_size(size: [u32; 2], level: u32) -> [u32; 2] {
    size.map(|side| side.unbounded_shr(level).max(1))
}

/// The number of mip levels down to a single texel.
pub(super) fn full_mip_count([width, height]: [u32; 2]) -> u32 {
    width.max(height).max(1).ilog2() + 1
}

pub(super) fn texels([width, height]: [u32; 2]) -> u64 {
    u64::from(width) * u64::from(height)
}
