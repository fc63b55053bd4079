//! The `.splat` files of antimatter15's viewer: 32 bytes for each splat, and no header.

use std::path::Path;

use glam::Vec3;

use super::{UP_OF_TRAINERS, from_wxyz};
use crate::load::file;
use crate::load::references::References;
use crate::scene::{CaptureBuilder, Contents, Splat, limits};
use crate::{Error, Result};

const ROW_BYTES: usize = 32;

pub fn read(path: &Path, references: &mut References) -> Result<Contents> {
    let size = file::size(path)?;
    let mut capture = CaptureBuilder::new(size / ROW_BYTES as u64, 1)?;
    let bytes = file::read(path, limits::MODEL_BYTES)?;
    let (rows, []) = bytes.as_chunks::<ROW_BYTES>() else {
        return Err(Error::input(format!(
            "it is truncated, or no .splat file: its {size} bytes are no multiple of {ROW_BYTES}"
        )));
    };
    capture.extend(rows.len(), |index| {
        let words: [[u8; 4]; 8] = bytemuck::cast(rows[index]);
        let vector = |first: usize| Vec3::from([0, 1, 2].map(|axis| f32::from_le_bytes(words[first + axis])));
        let [red, green, blue, opacity] = words[6].map(|byte| f32::from(byte) / 255.0);
        Splat {
            centre: vector(0),
            log_scale: vector(3).map(f32::ln),
            rotation: from_wxyz(words[7].map(|byte| f32::from(byte) - 128.0)),
            opacity,
            ..Splat::of_color(Vec3::new(red, green, blue))
        }
    });
    super::contents(capture, UP_OF_TRAINERS, references)
}
