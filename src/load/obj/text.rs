//! The syntax that OBJ and MTL share: a keyword and its words on each line.
//!
//! It works on bytes, because old exporters write names in whatever code page they ran under.

use std::io::{BufRead, BufReader, Read};
use std::path::Path;

use crate::load::file::{self, progress};
use crate::scene::limits;
use crate::{Error, Result};

const LONGEST_LINE: u64 = 64 << 20;
const LINES_BETWEEN_REPORTS: usize = 1 << 18;

/// What is left of a statement.
#[derive(Clone, Copy)]
pub(super) struct Words<'a>(&'a [u8]);

impl<'a> Iterator for Words<'a> {
    type Item = &'a [u8];

    /// Stops at a comment.
    fn next(&mut self) -> Option<&'a [u8]> {
        let text = self.0.trim_ascii_start();
        let end = text.iter().position(|&byte| byte <= b' ' || byte == b'#').unwrap_or(text.len());
        self.0 = &text[end..];
        (end > 0).then(|| &text[..end])
    }
}

impl<'a> Words<'a> {
    /// All the rest, which may hold spaces and `#`, without any quotes around it.
    pub fn name(self) -> &'a [u8] {
        let name = self.0.trim_ascii();
        name.strip_prefix(b"\"").and_then(|name| name.strip_suffix(b"\"")).unwrap_or(name)
    }

    /// Takes the next word only if it is a number.
    pub fn next_number(&mut self) -> Option<f32> {
        let mut rest = *self;
        let number = parse(rest.next()?)?;
        *self = rest;
        Some(number)
    }

    /// Fails unless the next word is a number that can be drawn with.
    pub fn number(&mut self) -> Result<f32> {
        number(self.next().ok_or_else(|| Error::input("a number is missing"))?)
    }
}

pub(super) fn number(word: &[u8]) -> Result<f32> {
    let usable = parse(word).filter(|number| number.abs() <= limits::MAGNITUDE);
    usable.ok_or_else(|| {
        Error::input(format!("`{}` is not a number within ±{:e}", shown(word), limits::MAGNITUDE))
    })
}

fn parse(word: &[u8]) -> Option<f32> {
    str::from_utf8(word).ok()?.parse().ok()
}

/// No digits are 0. Faces are most of a file, so they are spared the check that makes a `str`.
pub(super) fn integer(word: &[u8]) -> Option<i64> {
    let (sign, digits) = match word {
        [b'-', digits @ ..] => (-1, digits),
        [b'+', digits @ ..] | digits => (1, digits),
    };
    let add =
        |sum: i64, &digit: &u8| sum.checked_mul(10)?.checked_add(char::from(digit).to_digit(10)?.into());
    Some(sign * digits.iter().try_fold(0, add)?)
}

/// The start of `word`, for a message.
pub(super) fn shown(word: &[u8]) -> String {
    String::from_utf8_lossy(&word[..word.len().min(60)]).into_owned()
}

/// Calls `visit` with the line number, keyword and words of each statement, without holding the
/// whole file in memory.
pub(super) fn read(path: &Path, mut visit: impl FnMut(usize, &[u8], Words) -> Result<()>) -> Result<()> {
    let mut reader = BufReader::with_capacity(1 << 16, file::open(path, limits::MODEL_BYTES)?);
    let size = reader.get_ref().limit();
    let (mut text, mut line) = (Vec::new(), 0);
    loop {
        line += 1;
        let in_line = |error: Error| error.within(format_args!("line {line}"));
        let room = LONGEST_LINE - text.len() as u64;
        let length = reader.by_ref().take(room).read_until(b'\n', &mut text).map_err(Error::input)?;
        if text[text.len() - length..].contains(&0) {
            return Err(in_line(Error::input(
                "holds a zero byte, so it is binary or UTF-16, not UTF-8 text",
            )));
        }
        if length as u64 == room {
            return Err(in_line(Error::input(format!("is longer than {} MiB", LONGEST_LINE >> 20))));
        }
        let end = text.trim_ascii_end().len();
        if length > 0 && text[..end].ends_with(b"\\") && !text.trim_ascii_start().starts_with(b"#") {
            text.truncate(end);
            text[end - 1] = b' ';
            continue;
        }
        let statements = text[..end].strip_prefix("\u{feff}".as_bytes()).unwrap_or(&text[..end]);
        for statement in statements.split(|&byte| byte == b'\r') {
            let mut words = Words(statement);
            words.next().map_or(Ok(()), |keyword| visit(line, keyword, words)).map_err(in_line)?;
        }
        if length == 0 {
            return Ok(());
        }
        text.clear();
        if line.is_multiple_of(LINES_BETWEEN_REPORTS) {
            let percent = 100 - reader.get_ref().limit() * 100 / size;
            progress(format_args!("reading {}: {percent}%", path.display()));
        }
    }
}
