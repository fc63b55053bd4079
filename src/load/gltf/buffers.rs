//! The bytes behind buffers and buffer views.

use std::path::PathBuf;
use std::sync::OnceLock;

use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use bytes::Bytes;
use gltf::json::buffer::View;
use gltf::json::{Buffer, Index};
use rustc_hash::FxHashMap;

use super::document::{Document, get};
use super::meshopt::Compressed;
use crate::load::file;
use crate::load::numbers::at_most;
use crate::load::references::References;
use crate::scene::limits;
use crate::{Error, Result};

pub(super) struct Buffers<'a> {
    pub document: &'a Document,
    buffers: Vec<Bytes>,
    /// Of all buffers together.
    size: usize,
    /// For each view.
    compressed: Vec<Option<(Compressed, Decompressed)>>,
}

/// Filled when a view is first asked for.
type Decompressed = OnceLock<Result<Vec<u32>>>;

impl<'a> Buffers<'a> {
    pub fn read(
        document: &'a Document,
        binary_chunk: Option<Bytes>,
        references: &mut References,
    ) -> Result<Self> {
        let compressed: Vec<_> = document.buffer_views.iter().map(Compressed::of).collect::<Result<_>>()?;
        let is_needed = needed(document, &compressed);
        let stored = || document.buffers.iter().enumerate().filter(|&(index, _)| is_needed[index]);
        let sizes = stored().map(|(_, buffer)| buffer.byte_length.0);
        let total =
            sizes.chain(compressed.iter().flatten().map(Compressed::size)).fold(0, u64::saturating_add);
        at_most(total, limits::MODEL_BYTES, "bytes in its buffers")?;

        let (mut buffers, mut size) = (vec![Bytes::new(); document.buffers.len()], 0);
        let (mut files, mut repeated) = (FxHashMap::<PathBuf, (u64, Vec<usize>)>::default(), 0);
        let blame = |index: usize, error: Error| {
            let file = document.buffers[index].uri.as_ref().filter(|uri| !uri.starts_with("data:"));
            error.within(format_args!(
                "buffer {index}{}",
                file.map_or(String::new(), |uri| format!(": `{uri}`"))
            ))
        };
        for (index, buffer) in stored() {
            let chunk = binary_chunk.as_ref().filter(|_| index == 0);
            match locate(buffer, chunk, references).map_err(|error| blame(index, error))? {
                Place::Memory(bytes) => (size, buffers[index]) = (size + bytes.len(), bytes),
                Place::File(path) => {
                    let (length, users) = files.entry(path).or_default();
                    repeated += buffer.byte_length.0.min(*length);
                    *length = buffer.byte_length.0.max(*length);
                    users.push(index);
                }
            }
        }
        at_most(repeated, limits::REPEATED_BYTES, "bytes in buffers that name another buffer's file again")?;
        for (path, (length, users)) in files {
            let bytes = file::read_start(&path, limits::MODEL_BYTES, length);
            let bytes = Bytes::from(bytes.map_err(|error| blame(users[0], error))?);
            size += bytes.len();
            for index in users {
                buffers[index] =
                    bytes.slice(..bytes.len().min(document.buffers[index].byte_length.0 as usize));
            }
        }
        for (index, buffer) in stored() {
            let (found, declared) = (buffers[index].len(), buffer.byte_length.0);
            if (found as u64) < declared {
                return Err(blame(
                    index,
                    Error::input(format!("truncated: {found} of {declared} bytes are there")),
                ));
            }
        }
        let compressed = compressed.into_iter().map(|view| Some((view?, OnceLock::new()))).collect();
        Ok(Self { document, buffers, size, compressed })
    }

    /// The bytes of all buffers together.
    pub fn size(&self) -> usize {
        self.size
    }

    /// As [`view`](Self::view), to be kept for longer than the buffers.
    pub fn shared_view(&self, index: Index<View>) -> Result<Bytes> {
        let bytes = self.view(index)?;
        Ok(match self.compressed[index.value()] {
            None => self.buffers[self.document.buffer_views[index.value()].buffer.value()].slice_ref(bytes),
            Some(_) => Bytes::copy_from_slice(bytes),
        })
    }

    pub fn view(&self, index: Index<View>) -> Result<&[u8]> {
        let view = get(&self.document.buffer_views, index, "buffer view")?;
        let bytes = match &self.compressed[index.value()] {
            None => self.range(view.buffer, view.byte_offset.unwrap_or_default().0, view.byte_length.0),
            Some((compressed, words)) => {
                let source = || self.range(compressed.buffer, compressed.byte_offset, compressed.byte_length);
                let words = words.get_or_init(|| compressed.decode(source()?)).as_ref().map_err(Error::clone);
                words.map(|words| &bytemuck::cast_slice(words)[..compressed.size() as usize])
            }
        };
        bytes.map_err(|error| error.within(format_args!("buffer view {index}")))
    }

    fn range(&self, buffer: Index<Buffer>, offset: u64, length: u64) -> Result<&[u8]> {
        get(&self.document.buffers, buffer, "buffer")?;
        slice(&self.buffers[buffer.value()], offset, length, "its buffer")
    }
}

/// `length` bytes from `offset` on. `whole` says what `bytes` are, for the message.
pub(super) fn slice<'a>(bytes: &'a [u8], offset: u64, length: u64, whole: &str) -> Result<&'a [u8]> {
    let (end, size) = (offset.saturating_add(length), bytes.len());
    if end > size as u64 {
        return Err(Error::input(format!("out of range: it ends at byte {end}, but {whole} has {size}")));
    }
    Ok(&bytes[offset as usize..end as usize])
}

/// Whether each buffer is more than a fallback for readers that cannot decompress. Saying so is optional.
fn needed(document: &Document, compressed: &[Option<Compressed>]) -> Vec<bool> {
    let mut is_needed: Vec<bool> =
        document.buffers.iter().map(|buffer| !Compressed::is_tagged_as_fallback(buffer)).collect();
    let views = || document.buffer_views.iter().zip(compressed);
    let replaced =
        views().filter(|(_, compressed)| compressed.is_some()).map(|(view, _)| (view.buffer, false));
    let read =
        views().map(|(view, compressed)| (compressed.as_ref().map_or(view.buffer, |it| it.buffer), true));
    for (index, is_read) in replaced.chain(read) {
        if let Some(buffer) = document.buffers.get(index.value()) {
            is_needed[index.value()] = is_read && !Compressed::is_tagged_as_fallback(buffer);
        }
    }
    is_needed
}

enum Place {
    Memory(Bytes),
    /// The same for all names of one file.
    File(PathBuf),
}

fn locate(buffer: &Buffer, binary_chunk: Option<&Bytes>, references: &mut References) -> Result<Place> {
    let Some(uri) = &buffer.uri else {
        let chunk = binary_chunk.ok_or_else(|| Error::input("has no `uri` and no binary chunk"))?;
        return Ok(Place::Memory(chunk.clone()));
    };
    if let Some(bytes) = data_uri(uri) {
        return Ok(Place::Memory(bytes?.into()));
    }
    let folder = references.folder().to_owned();
    references.find(&folder, uri.as_bytes())??.canonicalize().map(Place::File).map_err(Error::input)
}

/// The content of a `data:` URI, or `None` for any other URI.
pub(super) fn data_uri(uri: &str) -> Option<Result<Vec<u8>>> {
    const BASE64: GeneralPurpose = GeneralPurpose::new(
        &base64::alphabet::STANDARD,
        GeneralPurposeConfig::new().with_decode_padding_mode(DecodePaddingMode::Indifferent),
    );
    Some(match uri.strip_prefix("data:")?.split_once(";base64,") {
        Some((_, text)) => BASE64.decode(text).map_err(|error| Error::input(error).within("base64 data URI")),
        None => Err(Error::input("a data URI must be base64")),
    })
}
