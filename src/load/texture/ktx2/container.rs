//! The parts of a KTX2 file that every format shares.

use ktx2::{Header, TransferFunction};

use crate::{Error, Result};

/// A one-dimensional texture has a height of 0.
pub(super) fn face_size(header: &Header) -> [u32; 2] {
    [header.pixel_width, header.pixel_height.max(1)]
}

/// What is needed of the basic block of the data format descriptor.
pub(super) struct Descriptor {
    pub model: Option<ktx2::ColorModel>,
    pub transfer: Option<TransferFunction>,
    /// The channel ID of each sample.
    pub channels: Vec<u8>,
}

impl Descriptor {
    pub fn read(bytes: &[u8]) -> Result<Self> {
        let (fixed, rest) = bytes.split_first_chunk::<28>().ok_or_else(damaged)?;
        let samples = usize::from(u16::from_le_bytes([fixed[10], fixed[11]])).saturating_sub(24) / 16;
        Ok(Self {
            model: ktx2::ColorModel::new(fixed[12]),
            transfer: TransferFunction::new(fixed[14]),
            channels: rest.as_chunks::<16>().0.iter().take(samples).map(|sample| sample[3] & 0xf).collect(),
        })
    }
}

pub(super) fn section(file: &[u8], offset: u64, length: u64) -> Result<&[u8]> {
    let range = usize::try_from(offset).ok().zip(usize::try_from(length).ok());
    range.and_then(|(offset, length)| file.get(offset..)?.get(..length)).ok_or_else(damaged)
}

pub(super) fn damaged() -> Error {
    Error::input("the KTX2 image is truncated or damaged")
}
