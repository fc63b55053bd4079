//! Where pictures go: names, numbered names, and whether they can be written.

use std::ffi::OsStr;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use super::failure::{Failure, Outcome};
use super::terminal;
use crate::numbered::Pattern;

pub const STANDARD_OUTPUT: &str = "-";
const NAME: &str = "{name}";

/// The name of an output, which may have placeholders for the scene's name and the frame's number.
pub struct Template {
    given: PathBuf,
    pattern: Option<Pattern>,
}

impl Template {
    /// Fails unless the name has the placeholders that a sequence, or several scenes, need.
    pub fn new(given: &Path, is_sequence: bool, scenes: usize) -> Outcome<Self> {
        let template = Self { given: given.to_owned(), pattern: Pattern::find(given) };
        let ending = given.extension().map_or("png".into(), |ending| ending.to_string_lossy());
        let advice = match (is_sequence, &template.pattern) {
            (true, None) => {
                format!(
                    "has no place for a frame's number, which --frames and --turntable need: write it like 'f-%04d.{ending}'"
                )
            }
            (false, Some(_)) => {
                "has a place for a frame's number: say which frames, as in --frames 0..120".into()
            }
            _ if scenes > 1 && !template.has_name() => {
                format!("has no place for the names of {scenes} scenes: write it like 'out/{NAME}.{ending}'")
            }
            _ => return Ok(template),
        };
        Err(Failure::Arguments(format!("the output {} {advice}", given.display())))
    }

    /// Whether the name has a placeholder for the frame's number.
    pub fn is_numbered(given: &Path) -> bool {
        Pattern::find(given).is_some()
    }

    pub fn has_frame_number(&self) -> bool {
        self.pattern.is_some()
    }

    fn has_name(&self) -> bool {
        self.given.to_str().is_some_and(|text| text.contains(NAME))
    }

    /// `name` takes the place of `{name}`.
    pub fn path(&self, name: &Path, frame: u32) -> PathBuf {
        let path = self.pattern.as_ref().map_or(self.given.clone(), |pattern| pattern.path(frame));
        let Some(text) = path.to_str() else { return path };
        let pieces: Vec<_> = text.split(NAME).map(OsStr::new).collect();
        pieces.join(name.as_os_str()).into()
    }

    /// Finds out before the rendering what would make saving fail after it. Makes the folders of a name
    /// that has a place for the scene's.
    pub fn make_ready(&self, path: &Path) -> Outcome {
        if let Some(folder) = path.parent().filter(|_| self.has_name()) {
            let failed =
                |error| Failure::Other(format!("cannot make the folder {}: {error}", folder.display()));
            std::fs::create_dir_all(folder).map_err(failed)?;
        }
        if path == STANDARD_OUTPUT { Ok(()) } else { Ok(fogbank::output::check_writable(path)?) }
    }
}

pub fn check_is_no_terminal(path: &Path) -> Outcome {
    if path == STANDARD_OUTPUT && io::stdout().is_terminal() {
        return Err(Failure::Arguments(
            "-o -: standard output is a terminal, which cannot show a PNG file; redirect it, or name a file"
                .into(),
        ));
    }
    Ok(())
}

/// Refuses a name whose ending is that of another format. That also guards against `-o scene.toml`.
pub fn check_name(path: &Path, endings: &[&str], rule: &str) -> Outcome {
    match path.extension() {
        Some(ending) if !endings.iter().any(|known| ending.eq_ignore_ascii_case(known)) && !path.is_dir() => {
            let (last, others) = endings.split_last().expect("some format is written");
            let endings = if others.is_empty() {
                last.to_string()
            } else {
                format!("{} or .{last}", others.join(", ."))
            };
            Err(Failure::Arguments(format!(
                "cannot write {}: {rule}, so end the name in .{endings}",
                path.display()
            )))
        }
        _ => Ok(()),
    }
}

pub fn write(path: &Path, bytes: &[u8]) -> Outcome {
    if path == STANDARD_OUTPUT {
        terminal::print(bytes)
    } else {
        Ok(fogbank::output::write_whole(path, bytes)?)
    }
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
