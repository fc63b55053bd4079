//! The names of files that are numbered by frame.

use std::path::{Path, PathBuf};

/// A name with a placeholder for the frame's number, written as for ffmpeg: `f-%04d.png`.
pub struct Pattern {
    before: String,
    digits: usize,
    after: String,
}

impl Pattern {
    pub fn find(path: &Path) -> Option<Self> {
        let text = path.to_str()?;
        let mut start = 0;
        loop {
            start += text[start..].find('%')?;
            let tail = &text[start + 1..];
            let rest = tail.trim_start_matches(|letter: char| letter.is_ascii_digit());
            let digits = match &tail[..tail.len() - rest.len()] {
                "" => Some(0),
                digits => digits.parse::<u8>().ok().filter(|digits| *digits < 20),
            };
            if let (Some(digits), Some(after)) = (digits, rest.strip_prefix('d')) {
                let [before, after] = [&text[..start], after].map(|part| part.replace("%%", "%"));
                return Some(Self { before, digits: digits.into(), after });
            }
            start += if tail.starts_with('%') { 2 } else { 1 };
        }
    }

    pub fn path(&self, frame: u32) -> PathBuf {
        format!("{}{frame:0digits$}{}", self.before, self.after, digits = self.digits).into()
    }

    /// The number for which [`path`](Self::path) gives `name`, if there is one.
    pub fn number_of(&self, name: &Path) -> Option<u32> {
        let digits = name.to_str()?.strip_prefix(&self.before)?.strip_suffix(&self.after)?;
        digits.parse().ok().filter(|&frame| self.path(frame) == name)
    }
}
