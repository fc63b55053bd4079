//! The syntax that OBJ and MTL share: a keyword and its words on each line.
//!
//! It works on bytes, because old exporters write names in whatever code page they ran under.

use std::io::{BufRead, BufReader};
use std::path::Path;

use crate::load::file::{self, progress};
use crate::scene::limits;
use crate::{Error, Result};

const LINES_BETWEEN_REPORTS: usize = 1 << 18;
/// The statements that end in a name, whose last byte may be that of a backslash.
const NAMING: [&[u8]; 6] = [b"g", b"o", b"mtllib", b"newmtl", b"usemap", b"usemtl"];

pub(super) struct Statement<'a> {
    pub line: usize,
    /// In lower case.
    pub keyword: &'a [u8],
    pub words: Words<'a>,
    /// About how many bytes of the file come after it.
    pub bytes_left: u64,
}

/// What is left of a statement.
#[derive(Clone, Copy)]
pub(super) struct Words<'a>(&'a [u8]);

impl<'a> Iterator for Words<'a> {
    type Item = &'a [u8];

    /// Stops at a comment.
    fn next(&mut self) -> Option<&'a [u8]> {
        let text = without_blanks(self.0);
        let may_end = |byte: u8| byte as i8 <= b'#' as i8;
        let end = (0..text.len()).find(|&at| may_end(text[at]) && ends_word(text, at)).unwrap_or(text.len());
        self.0 = &text[end..];
        (end > 0).then(|| &text[..end])
    }
}

fn ends_word(text: &[u8], at: usize) -> bool {
    match text.split_at(at) {
        // Microsoft's C library prints `1.#IND`, `1.#INF` and `1.#QNAN`, and rounds them to `1.#J`.
        ([.., b'1', b'.'], [b'#', b'I' | b'J' | b'Q' | b'R' | b'S', ..]) => false,
        (_, rest) => rest.starts_with(b"#") || after_blank(rest).is_some(),
    }
}

/// Web pages and word processors put in no-break and other spaces, and joined files have a
/// byte-order mark in the middle.
fn after_blank(text: &[u8]) -> Option<&[u8]> {
    match text {
        [..=b' ', rest @ ..]
        | [0xc2, 0xa0, rest @ ..]
        | [0xe2, 0x80, 0x80..=0x8b | 0xaf, rest @ ..]
        | [0xe3, 0x80, 0x80, rest @ ..]
        | [0xef, 0xbb, 0xbf, rest @ ..] => Some(rest),
        _ => None,
    }
}

fn without_blanks(mut text: &[u8]) -> &[u8] {
    while let Some(rest) = after_blank(text) {
        text = rest;
    }
    text
}

impl<'a> Words<'a> {
    /// All the rest, which may hold spaces and `#`, without any quotes around it.
    pub fn name(self) -> &'a [u8] {
        let mut name = without_blanks(self.0);
        let is_blank = |end: &[u8]| after_blank(end).is_some_and(<[u8]>::is_empty);
        while let Some(at) = (name.len().saturating_sub(3)..name.len()).find(|&at| is_blank(&name[at..])) {
            name = &name[..at];
        }
        name.strip_prefix(b"\"").and_then(|name| name.strip_suffix(b"\"")).unwrap_or(name)
    }

    /// Takes the next word only if it is a number.
    pub fn next_number(&mut self) -> Option<f32> {
        let mut rest = *self;
        let number = parse(rest.next()?)?;
        *self = rest;
        Some(number as f32)
    }

    /// Fails unless the next word is a number that can be drawn with.
    pub fn number(&mut self) -> Result<f64> {
        number(self.word()?)
    }

    /// As [`number`](Self::number), but `None` for the NaN or infinity that exporters write where
    /// they have divided by zero.
    pub fn number_if_finite(&mut self) -> Result<Option<f32>> {
        let word = self.word()?;
        let has = |mark: &[u8; 3]| word.windows(3).any(|letters| letters.eq_ignore_ascii_case(mark));
        match number(word) {
            Err(_) if [b"nan", b"inf", b"1.#"].into_iter().any(has) => Ok(None),
            number => Ok(Some(number? as f32)),
        }
    }

    fn word(&mut self) -> Result<&'a [u8]> {
        self.next().ok_or_else(|| Error::input("a number is missing"))
    }
}

pub(super) fn number(word: &[u8]) -> Result<f64> {
    let usable = parse(word).filter(|&number| (number as f32).abs() <= limits::MAGNITUDE);
    usable.ok_or_else(|| {
        let hint = if word.contains(&b',') {
            "; write decimals with a point, and only spaces between numbers"
        } else {
            ""
        };
        Error::input(format!("`{}` is not a number within ±{:e}{hint}", shown(word), limits::MAGNITUDE))
    })
}

fn parse(word: &[u8]) -> Option<f64> {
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

/// Calls `visit` with each statement, without holding the whole file in memory.
pub(super) fn read(path: &Path, visit: impl FnMut(Statement) -> Result<()>) -> Result<()> {
    read_lines(path, None, visit)
}

/// Calls `visit` with the words of each statement that has this `keyword`. It is much quicker than [`read`].
pub(super) fn read_keyword(path: &Path, keyword: &[u8], mut visit: impl FnMut(Words)) -> Result<()> {
    read_lines(path, Some(keyword[0]), |statement| {
        if statement.keyword == keyword {
            visit(statement.words);
        }
        Ok(())
    })
}

/// With a `letter`, it may skip lines that lack it, and the line numbers are then wrong.
fn read_lines(path: &Path, letter: Option<u8>, mut visit: impl FnMut(Statement) -> Result<()>) -> Result<()> {
    let file = file::open(path, limits::MODEL_BYTES)?;
    let size = file.limit();
    let mut lines = Lines {
        source: BufReader::with_capacity(1 << 16, file::decoded(file)),
        read: 0,
        after_return: false,
    };
    let (mut text, mut keyword) = (Vec::new(), Vec::new());
    for line in 1.. {
        let in_line = |error: Error| error.within(format_args!("line {line}"));
        let start = text.len();
        if let Some(letter) = letter.filter(|_| start == 0) {
            lines.skip_to(letter)?;
        }
        let has_more = lines.append_next(&mut text).map_err(in_line)?;
        text.truncate(start + text[start..].trim_ascii_end().len());
        if is_continued(&text, start) {
            text.pop();
            text.push(b' ');
            if has_more {
                continue;
            }
        }
        let (mut words, bytes_left) = (Words(&text), size.saturating_sub(lines.read));
        if let Some(word) = words.next() {
            keyword.clear();
            keyword.extend(word.iter().map(u8::to_ascii_lowercase));
            visit(Statement { line, keyword: &keyword, words, bytes_left }).map_err(in_line)?;
        }
        if !has_more {
            break;
        }
        text.clear();
        if line.is_multiple_of(LINES_BETWEEN_REPORTS) {
            progress(format_args!("reading {}: {}%", path.display(), 100 - bytes_left * 100 / size));
        }
    }
    Ok(())
}

/// Whether the statement `text`, whose last line begins at `start`, goes on in the next line.
fn is_continued(text: &[u8], start: usize) -> bool {
    let Some(line) = text[start..].strip_suffix(b"\\") else { return false };
    let is_naming = |keyword: &[u8]| NAMING.iter().any(|naming| naming.eq_ignore_ascii_case(keyword));
    let ends_a_name = start == 0 && line.last() > Some(&b' ') && Words(line).next().is_some_and(is_naming);
    !ends_a_name && !line.contains(&b'#')
}

/// Lines that end in LF, CR LF or CR.
struct Lines<R> {
    source: R,
    /// In bytes.
    read: u64,
    after_return: bool,
}

impl<R: BufRead> Lines<R> {
    /// Skips the buffered lines that come before the next one with `letter`, in either case.
    fn skip_to(&mut self, letter: u8) -> Result<()> {
        let bytes = self.source.fill_buf().map_err(Error::input)?;
        let next = memchr::memchr3(letter, letter.to_ascii_uppercase(), 0, bytes).unwrap_or(bytes.len());
        let skipped = memchr::memrchr2(b'\n', b'\r', &bytes[..next]).map_or(0, |end| end + 1);
        self.source.consume(skipped);
        self.read += skipped as u64;
        Ok(())
    }

    /// Returns false after the last line.
    fn append_next(&mut self, text: &mut Vec<u8>) -> Result<bool> {
        loop {
            let bytes = self.source.fill_buf().map_err(Error::input)?;
            let Some(&first) = bytes.first() else { return Ok(false) };
            let start = usize::from(std::mem::take(&mut self.after_return) && first == b'\n');
            let end = memchr::memchr3(b'\n', b'\r', 0, &bytes[start..]).map_or(bytes.len(), |at| start + at);
            let (stop, length) = (bytes.get(end).copied(), bytes.len().min(end + 1));
            text.extend_from_slice(&bytes[start..end]);
            self.source.consume(length);
            self.read += length as u64;
            if text.len() > limits::STATEMENT_BYTES {
                return Err(Error::input(format!(
                    "is longer than the limit of {} MiB",
                    limits::STATEMENT_BYTES >> 20
                )));
            }
            match stop {
                None => {}
                Some(0) => {
                    return Err(Error::input(
                        "holds a zero byte, so it is binary, or UTF-16 without a byte-order mark; \
                         save it as UTF-8",
                    ));
                }
                Some(stop) => {
                    self.after_return = stop == b'\r';
                    return Ok(true);
                }
            }
        }
    }
}
