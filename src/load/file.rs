//! The one way in which a file is read.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::{Error, Result};

/// Opens a regular file of at most `limit` bytes. The caller adds the file's name to an error.
///
/// The kind of file is checked first, because merely opening a named pipe waits for ever.
pub(crate) fn open(path: &Path, limit: u64) -> Result<std::io::Take<File>> {
    let size = size(path)?;
    if size > limit {
        return Err(Error::input(format!("the file has {size} bytes; the limit is {} MiB", limit >> 20)));
    }
    Ok(File::open(path).map_err(Error::input)?.take(size))
}

/// The bytes in a regular file. For anything else, the error says what it is.
pub(crate) fn size(path: &Path) -> Result<u64> {
    match std::fs::metadata(path) {
        Ok(file) if file.is_file() => Ok(file.len()),
        Ok(other) => Err(Error::input(format!("{}, not a regular file", kind_of(other.file_type())))),
        Err(error) => Err(Error::input(match path.read_link() {
            Ok(target) => format!("a broken link to {}: {error}", target.display()),
            Err(_) => error.to_string(),
        })),
    }
}

fn kind_of(file: std::fs::FileType) -> &'static str {
    #[cfg(unix)]
    use std::os::unix::fs::FileTypeExt;
    match file {
        _ if file.is_dir() => "a folder",
        #[cfg(unix)]
        _ if file.is_fifo() => "a pipe",
        #[cfg(unix)]
        _ if file.is_socket() => "a socket",
        _ => "a device",
    }
}

/// All of a file that [`open`] accepts.
pub(crate) fn read(path: &Path, limit: u64) -> Result<Vec<u8>> {
    read_start(path, limit, limit)
}

/// The first `length` bytes of a file that [`open`] accepts, or all of a shorter one.
pub(crate) fn read_start(path: &Path, limit: u64, length: u64) -> Result<Vec<u8>> {
    let mut file = open(path, limit)?;
    file.set_limit(file.limit().min(length));
    let mut bytes = Vec::new();
    bytes.try_reserve_exact(file.limit() as usize).map_err(Error::input)?;
    file.read_to_end(&mut bytes).map_err(Error::input)?;
    Ok(bytes)
}

/// Turns text that has a byte-order mark into UTF-8 without one. Any other passes as it is.
pub(crate) fn decoded(text: impl Read) -> impl Read {
    DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(text)
}

/// All of a text file that [`open`] accepts, [`decoded`].
pub(crate) fn read_decoded(path: &Path, limit: u64) -> Result<Vec<u8>> {
    let (file, mut bytes) = (open(path, limit)?, Vec::new());
    bytes.try_reserve_exact(file.limit() as usize).map_err(Error::input)?;
    decoded(file).read_to_end(&mut bytes).map_err(Error::input)?;
    Ok(bytes)
}

/// Says what a long load is busy with.
pub(super) fn progress(message: std::fmt::Arguments) {
    log::info!(target: "fogbank::progress", "{message}");
}
