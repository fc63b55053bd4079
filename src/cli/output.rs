//! Where pictures go: names, numbered names, and whether they can be written.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use super::failure::{Failure, Outcome};
use super::terminal;

const STANDARD_OUTPUT: &str = "-";

/// A name with a place for the frame's number, written as for ffmpeg: `f-%04d.png`.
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
}

/// Refuses a name that promises another format. That also guards `-o scene.toml`.
pub fn check_name(path: &Path) -> Outcome {
    if path == STANDARD_OUTPUT && io::stdout().is_terminal() {
        return Err(Failure::Arguments(
            "-o -: standard output is a terminal, which cannot show a PNG file; redirect it, or name a file"
                .into(),
        ));
    }
    match path.extension() {
        Some(extension) if !extension.eq_ignore_ascii_case("png") && !path.is_dir() => {
            Err(Failure::Arguments(format!(
                "cannot write {}: pictures are PNG files, so end the name in .png",
                path.display()
            )))
        }
        _ => Ok(()),
    }
}

/// Finds out before the rendering what would make saving fail after it. Changes nothing.
pub fn check_writable(path: &Path) -> Outcome {
    if path == STANDARD_OUTPUT { Ok(()) } else { Ok(fogbank::output::check_writable(path)?) }
}

pub fn write(path: &Path, png: &[u8]) -> Outcome {
    if path == STANDARD_OUTPUT { terminal::print(png) } else { Ok(fogbank::output::write_whole(path, png)?) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn patterns_number_frames_as_ffmpeg_reads_them() {
        let seventh = |pattern: &str| Pattern::find(pattern.as_ref()).map(|pattern| pattern.path(7));
        assert_eq!(seventh("f-%04d.png"), Some("f-0007.png".into()));
        assert_eq!(seventh("%d.png"), Some("7.png".into()));
        assert_eq!(seventh("50%%d/é%3d%%.png"), Some("50%d/é007%.png".into()));
        assert_eq!(seventh("my%20dog/%02d.png"), Some("my%20dog/07.png".into()));
        assert_eq!(seventh("100%.png"), None);
        assert_eq!(seventh("%"), None);
    }
}
