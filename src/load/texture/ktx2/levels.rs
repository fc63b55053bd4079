//! The mip levels of a KTX2 file, and their supercompression.

use std::borrow::Cow;
use std::io::Read;

use ktx2::{Header, LevelIndex, SupercompressionScheme};

use super::container::{damaged, face_size, section};
use crate::load::texture::size::level_size;
use crate::{Error, Result};

/// The largest window that Zstandard's own decoder accepts by default.
const MAX_ZSTD_WINDOW: u64 = 128 << 20;

pub(super) struct Levels<'a> {
    pub file: &'a [u8],
    pub header: Header,
    /// One entry for each level, the largest first.
    pub index: Vec<LevelIndex>,
}

impl<'a> Levels<'a> {
    pub fn new(file: &'a [u8], header: Header) -> Result<Self> {
        let length = u64::from(header.level_count.max(1)) * LevelIndex::LENGTH as u64;
        let entries = section(file, Header::LENGTH as u64, length)?.as_chunks().0;
        Ok(Self { file, header, index: entries.iter().take(32).map(LevelIndex::from_bytes).collect() })
    }

    /// The size of each face in a level.
    pub fn size(&self, level: u32) -> [u32; 2] {
        level_size(face_size(&self.header), level)
    }

    /// The texels or blocks of all the faces in a level, of which each takes `face_bytes`.
    pub fn inflated(&self, level: u32, face_bytes: u64) -> Result<Cow<'a, [u8]>> {
        let (entry, length) = (self.index[level as usize], face_bytes * u64::from(self.header.face_count));
        let stored = section(self.file, entry.byte_offset, entry.byte_length)?;
        let inflater: Box<dyn Read> = match self.header.supercompression_scheme {
            None => return section(stored, 0, length).map(Cow::Borrowed),
            Some(SupercompressionScheme::ZLIB) => Box::new(flate2::bufread::ZlibDecoder::new(stored)),
            Some(SupercompressionScheme::Zstandard) => {
                // The decoder inflates a whole window before it hands out any of it.
                let window = ruzstd::frame::read_frame_header(stored)
                    .ok()
                    .and_then(|it| it.0.header.window_size().ok());
                window.filter(|&window| window <= length.max(MAX_ZSTD_WINDOW)).ok_or_else(damaged)?;
                Box::new(ruzstd::StreamingDecoder::new(stored).map_err(|_| damaged())?)
            }
            Some(other) => {
                return Err(Error::input(format!(
                    "the KTX2 image has the supercompression {other:?}; use Zstandard, zlib or none"
                )));
            }
        };
        let mut bytes = Vec::new();
        // Asking for one more byte makes the decoder check the end of its stream.
        match inflater.take(length + 1).read_to_end(&mut bytes) {
            Ok(read) if read as u64 == length => Ok(bytes.into()),
            _ => Err(damaged()),
        }
    }
}
