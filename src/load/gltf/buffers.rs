//! The bytes behind buffers and buffer views.

use std::borrow::Cow;
use std::sync::OnceLock;

use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use gltf::json::buffer::View;
use gltf::json::{Buffer, Index};

use super::document::{Document, get};
use super::meshopt::Compressed;
use crate::load::file;
use crate::load::numbers::at_most;
use crate::load::references::References;
use crate::scene::limits;
use crate::{Error, Result};

pub(super) struct Buffers<'a> {
    pub document: &'a Document,
    buffers: Vec<Cow<'a, [u8]>>,
    /// For each view.
    compressed: Vec<Option<(Compressed, Decompressed)>>,
}

/// Filled when a view is first asked for.
type Decompressed = OnceLock<Result<Vec<u32>>>;

impl<'a> Buffers<'a> {
    pub fn read(
        document: &'a Document,
        binary_chunk: Option<&'a [u8]>,
        references: &mut References,
    ) -> Result<Self> {
        let compressed: Vec<_> = document.buffer_views.iter().map(Compressed::of).collect::<Result<_>>()?;
        let stored = document.buffers.iter().filter(|buffer| !Compressed::replaces(buffer));
        let sizes = stored.map(|buffer| buffer.byte_length.0);
        let total =
            sizes.chain(compressed.iter().flatten().map(Compressed::size)).fold(0, u64::saturating_add);
        at_most(total, limits::MODEL_BYTES, "bytes in its buffers")?;

        let read = |(index, buffer)| {
            let bytes = read_buffer(buffer, binary_chunk.filter(|_| index == 0), references);
            bytes.map_err(|error| error.within(format_args!("buffer {index}")))
        };
        let buffers = document.buffers.iter().enumerate().map(read).collect::<Result<_>>()?;
        let compressed = compressed.into_iter().map(|view| Some((view?, OnceLock::new()))).collect();
        Ok(Self { document, buffers, compressed })
    }

    /// The bytes of all buffers together.
    pub fn size(&self) -> usize {
        self.buffers.iter().map(|buffer| buffer.len()).sum()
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

fn read_buffer<'a>(
    buffer: &Buffer,
    binary_chunk: Option<&'a [u8]>,
    references: &mut References,
) -> Result<Cow<'a, [u8]>> {
    if Compressed::replaces(buffer) {
        return Ok(Cow::default());
    }
    let declared = buffer.byte_length.0;
    let whole = |bytes: Cow<'a, [u8]>| match bytes.len() as u64 {
        size if size < declared => {
            Err(Error::input(format!("truncated: {size} of {declared} bytes are there")))
        }
        _ => Ok(bytes),
    };
    let Some(uri) = &buffer.uri else {
        return whole(binary_chunk.ok_or_else(|| Error::input("has no `uri` and no binary chunk"))?.into());
    };
    if let Some(bytes) = data_uri(uri) {
        return whole(bytes?.into());
    }
    let folder = references.folder().to_owned();
    let bytes =
        references.find(&folder, uri).and_then(|path| file::read_start(&path, limits::MODEL_BYTES, declared));
    bytes.and_then(|bytes| whole(bytes.into())).map_err(|error| error.within(format_args!("`{uri}`")))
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
