//! What a binding to another language needs beyond the public API. It may change in any release.

pub use toml;

#[cfg(target_os = "linux")]
pub use crate::gpu::loader::offer_spare_driver;
pub use crate::load::{Asset, Editor, MeshLists, Step, VertexColors};
use crate::{Error, Image, Result};

/// A picture from its bytes, to encode it.
pub fn image(size @ [width, height]: [u32; 2], rgba: Vec<u8>) -> Result<Image> {
    match rgba.len() as u64 {
        bytes @ 1.. if bytes == 4 * u64::from(width) * u64::from(height) => Ok(Image { size, rgba }),
        bytes => Err(Error::input(format!("a picture of {width}x{height} cannot have {bytes} bytes"))),
    }
}
