//! The words of an STL or PLY file in text.

use crate::{Error, Result};

/// A cursor in the text.
#[derive(Clone)]
pub(super) struct Words<'a> {
    text: &'a [u8],
    place: usize,
}

impl<'a> Words<'a> {
    pub fn new(text: &'a [u8]) -> Self {
        Self { text, place: 0 }
    }

    pub fn rest(&self) -> &'a [u8] {
        &self.text[self.place..]
    }

    fn take_while(&mut self, goes_on: impl Fn(u8) -> bool) -> &'a [u8] {
        let rest = self.rest();
        let length = rest.iter().position(|&byte| !goes_on(byte)).unwrap_or(rest.len());
        self.place += length;
        &rest[..length]
    }

    /// Returns whether anything is left.
    pub fn skip_blanks(&mut self) -> bool {
        self.take_while(|byte| byte <= b' ');
        !self.rest().is_empty()
    }

    pub fn next_on_line(&mut self) -> Option<&'a [u8]> {
        self.take_while(|byte| byte == b' ' || byte == b'\t');
        Some(self.take_while(|byte| byte > b' ')).filter(|word| !word.is_empty())
    }

    /// Stops before the line break.
    pub fn rest_of_line(&mut self) -> &'a [u8] {
        self.take_while(|byte| byte != b'\n' && byte != b'\r').trim_ascii()
    }

    /// The next word of this line.
    pub fn number(&mut self) -> Result<f64> {
        let Some(word) = self.next_on_line() else {
            return Err(if self.clone().skip_blanks() {
                self.error("a number is missing")
            } else {
                cut_off()
            });
        };
        str::from_utf8(word).ok().and_then(|word| word.parse().ok()).ok_or_else(|| match self.rest() {
            [] => cut_off(),
            _ if word.contains(&b',') => {
                self.error(format_args!("{} is no number; write decimals with a point", quoted(word)))
            }
            _ => self.error(format_args!("{} is no number", quoted(word))),
        })
    }

    /// Names the line.
    pub fn error(&self, problem: impl std::fmt::Display) -> Error {
        let [feeds, returns] =
            [b'\n', b'\r'].map(|end| memchr::memchr_iter(end, &self.text[..self.place]).count());
        Error::input(format!("line {}: {problem}", 1 + feeds.max(returns)))
    }
}

impl<'a> Iterator for Words<'a> {
    type Item = &'a [u8];

    fn next(&mut self) -> Option<&'a [u8]> {
        self.skip_blanks();
        self.next_on_line()
    }
}

/// Its start, for a message.
pub(super) fn quoted(word: &[u8]) -> String {
    format!("`{}`", word[..word.len().min(40)].escape_ascii())
}

pub(super) fn cut_off() -> Error {
    Error::input("the file is truncated: it ends in the middle of its mesh")
}
