//! Buffer views under `EXT_meshopt_compression`, or its successor `KHR_meshopt_compression`.

use gltf::json::buffer::View;
use gltf::json::{Buffer, Index};
use meshopt::ffi;
use serde::Deserialize;

use super::document::extension;
use crate::{Error, Result};

const NAMES: [&str; 2] = ["EXT_meshopt_compression", "KHR_meshopt_compression"];
/// No stream grows more: at best, two bits stand for 256 bytes.
const BEST_RATIO: u64 = 1024;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Compressed {
    pub buffer: Index<Buffer>,
    #[serde(default)]
    pub byte_offset: u64,
    pub byte_length: u64,
    byte_stride: u16,
    count: u32,
    mode: Mode,
    #[serde(default)]
    filter: Filter,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
enum Mode {
    Attributes,
    Triangles,
    Indices,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
enum Filter {
    #[default]
    None,
    Octahedral,
    Quaternion,
    Exponential,
    Color,
}

impl Compressed {
    pub fn of(view: &View) -> Result<Option<Self>> {
        let others = view.extensions.as_ref().map(|extensions| &extensions.others);
        NAMES.iter().find_map(|name| extension(others, name).transpose()).transpose()
    }

    /// Whether `buffer` says that it is only there for readers that cannot decompress.
    pub fn is_tagged_as_fallback(buffer: &Buffer) -> bool {
        let mut ours =
            buffer.extensions.iter().flat_map(|all| NAMES.map(|name| all.others.get(name))).flatten();
        ours.any(|extension| extension["fallback"] == true)
    }

    /// In bytes, once decompressed.
    pub fn size(&self) -> u64 {
        u64::from(self.count) * u64::from(self.byte_stride)
    }

    /// Returns words, because the decoder needs its output aligned.
    pub fn decode(&self, source: &[u8]) -> Result<Vec<u32>> {
        let damaged = || Error::input("the meshopt data is damaged");
        if !self.has_valid_layout() {
            return Err(Error::input(
                "the meshopt `byteStride` or `count` does not suit the mode and filter",
            ));
        }
        if self.size() > source.len() as u64 * BEST_RATIO {
            return Err(damaged());
        }
        let decoder = match self.mode {
            Mode::Attributes => ffi::meshopt_decodeVertexBuffer,
            Mode::Triangles => ffi::meshopt_decodeIndexBuffer,
            Mode::Indices => ffi::meshopt_decodeIndexSequence,
        };
        let filter: Option<unsafe extern "C" fn(_, _, _)> = match self.filter {
            Filter::None => None,
            Filter::Octahedral => Some(ffi::meshopt_decodeFilterOct),
            Filter::Quaternion => Some(ffi::meshopt_decodeFilterQuat),
            Filter::Exponential => Some(ffi::meshopt_decodeFilterExp),
            Filter::Color => Some(ffi::meshopt_decodeFilterColor),
        };
        let mut words = vec![0_u32; self.size().div_ceil(4) as usize];
        let (output, count, stride) =
            (words.as_mut_ptr().cast(), self.count as usize, self.byte_stride.into());
        // SAFETY: `output` is aligned and holds `count` elements of `stride` bytes, a layout that
        // the decoder accepts. It checks its input. The crate's safe forms need a constant stride.
        if unsafe { decoder(output, count, stride, source.as_ptr(), source.len()) } != 0 {
            return Err(damaged());
        }
        if let Some(filter) = filter {
            // SAFETY: as above; the filter works in place.
            unsafe { filter(output, count, stride) };
        }
        Ok(words)
    }

    /// The extension's rules, which the decoder takes for granted.
    fn has_valid_layout(&self) -> bool {
        let stride = self.byte_stride;
        match (self.mode, self.filter) {
            (Mode::Attributes, Filter::None | Filter::Exponential) => {
                (4..=256).contains(&stride) && stride.is_multiple_of(4)
            }
            (Mode::Attributes, Filter::Octahedral | Filter::Color) => matches!(stride, 4 | 8),
            (Mode::Attributes, Filter::Quaternion) => stride == 8,
            (Mode::Triangles, Filter::None) => matches!(stride, 2 | 4) && self.count.is_multiple_of(3),
            (Mode::Indices, Filter::None) => matches!(stride, 2 | 4),
            (Mode::Triangles | Mode::Indices, _) => false,
        }
    }
}
