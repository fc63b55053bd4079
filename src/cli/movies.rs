//! Many frames in one file: a GIF, or an MP4 or WebM video through `ffmpeg`. Nothing is written before the last frame.

use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::process::{Child, Command, Stdio};

use fogbank::Image;

use super::failure::{Failure, Outcome};
use super::gifs::{Gif, GifFrame};
use super::stills::{is_see_through, over_white};

/// A GIF counts hundredths of a second, and browsers slow down a frame of fewer than two.
pub const MAX_GIF_FPS: f64 = 50.0;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Gif,
    Mp4,
    Webm,
}

/// A frame after the work that can be done in parallel with other frames.
pub enum Frame {
    Gif(GifFrame),
    Video(Image),
}

pub struct Movie {
    kind: Kind,
    fps: f64,
    gif: Gif,
    /// The ffmpeg process, which is started for the first frame of a video.
    ffmpeg: Option<Ffmpeg>,
}

impl Frame {
    pub fn new(kind: Kind, picture: Image) -> Self {
        if kind == Kind::Gif { Self::Gif(GifFrame::new(&picture)) } else { Self::Video(picture) }
    }
}

impl Movie {
    pub fn new(kind: Kind, fps: f64) -> Self {
        Self { kind, fps, gif: Gif::default(), ffmpeg: None }
    }

    pub fn add(&mut self, frame: Frame) -> Outcome {
        match frame {
            Frame::Gif(frame) => {
                self.gif.add(frame);
                Ok(())
            }
            Frame::Video(picture) => {
                let ffmpeg = match self.ffmpeg.take() {
                    Some(running) => running,
                    None => Ffmpeg::start(self.kind, &picture, self.fps).map_err(ffmpeg_failure)?,
                };
                self.ffmpeg.insert(ffmpeg).add(&picture).map_err(ffmpeg_failure)
            }
        }
    }

    /// The file's bytes.
    pub fn finish(&mut self) -> Outcome<Vec<u8>> {
        match self.ffmpeg.take() {
            Some(mut ffmpeg) => ffmpeg.finish().map_err(ffmpeg_failure),
            None => std::mem::take(&mut self.gif)
                .encode(self.fps)
                .map_err(|error| Failure::Other(format!("cannot encode the GIF: {error}"))),
        }
    }
}

fn ffmpeg_failure(error: io::Error) -> Failure {
    Failure::Other(match error.kind() {
        io::ErrorKind::NotFound => {
            "MP4 and WebM need the program `ffmpeg`, which is not on the PATH; install it, or write a .gif"
                .into()
        }
        _ => format!("ffmpeg has failed: {error}"),
    })
}

struct Ffmpeg {
    child: Child,
    kind: Kind,
    video: File,
    messages: File,
    /// If the temporary video has a path, dropping this removes the file.
    _name: Option<tempfile::TempPath>,
}

impl Ffmpeg {
    fn start(kind: Kind, first: &Image, fps: f64) -> io::Result<Self> {
        let no_room = |error: io::Error| io::Error::other(format!("it needs a temporary file: {error}"));
        let ((video, name), messages) = (
            tempfile::NamedTempFile::new().map_err(no_room)?.into_parts(),
            tempfile::tempfile().map_err(no_room)?,
        );
        // ffmpeg must seek in the video, so a pipe will not do. A file without a name cannot be left behind
        // after a signal.
        let (output, name) = if cfg!(unix) {
            name.close().map(|()| ("/dev/stdout".into(), None))?
        } else {
            super::process::VIDEO_DRAFT
                .lock()
                .iter_mut()
                .for_each(|draft| **draft = Some(name.to_path_buf()));
            (name.to_path_buf(), Some(name))
        };
        let (input, pixels, codec) = match kind {
            Kind::Webm if is_see_through(first) => ("rgba", "yuva420p", WEBM),
            Kind::Webm => ("rgba", "yuv420p", WEBM),
            _ => ("rgb24", "yuv420p", MP4),
        };
        let [width, height] = first.size();
        // Players want even sides.
        let [even_width, even_height] = [width, height].map(|side| side.next_multiple_of(2));
        let arguments = format!(
            "-v error -y -f rawvideo -pix_fmt {input} -s {width}x{height} -framerate {fps} -i - \
             -vf scale={even_width}:{even_height}:out_color_matrix=bt709,format={pixels},{SRGB_FILTER} \
             {SRGB_TAGS} {codec}"
        );
        let mut command = Command::new("ffmpeg");
        command
            .args(arguments.split(' '))
            .arg(output)
            .stdin(Stdio::piped())
            .stdout(video.try_clone()?)
            .stderr(messages.try_clone()?);
        Ok(Self { child: command.spawn()?, kind, video, messages, _name: name })
    }

    fn add(&mut self, picture: &Image) -> io::Result<()> {
        let input = self.child.stdin.as_mut().expect("it is piped");
        let written = if self.kind == Kind::Mp4 {
            input.write_all(&over_white(picture, "MP4"))
        } else {
            input.write_all(picture.rgba())
        };
        // If ffmpeg has exited, its own error message says why.
        written.or_else(|error| self.finish().and(Err(error)))
    }

    fn finish(&mut self) -> io::Result<Vec<u8>> {
        let all_of = |file: &mut File| {
            let mut bytes = Vec::new();
            file.rewind().and_then(|()| file.read_to_end(&mut bytes)).map(|_| bytes)
        };
        let (status, video) = (self.child.wait()?, all_of(&mut self.video)?);
        if status.success() && !video.is_empty() {
            return Ok(video);
        }
        Err(io::Error::other(format!(
            "{} ({status})",
            String::from_utf8_lossy(&all_of(&mut self.messages)?).trim()
        )))
    }
}

impl Drop for Ffmpeg {
    fn drop(&mut self) {
        drop(self.child.kill().and_then(|()| self.child.wait()));
    }
}

const MP4: &str = "-c:v libx264 -crf 18 -f mp4";
const WEBM: &str = "-c:v libvpx-vp9 -crf 24 -b:v 0 -row-mt 1 -f webm";
/// From version 7.1 on, ffmpeg takes the colour tags from the frames, which this filter marks.
const SRGB_FILTER: &str = "setparams=colorspace=bt709:color_primaries=bt709:color_trc=iec61966-2-1";
/// Older versions take them from these options.
const SRGB_TAGS: &str = "-colorspace bt709 -color_primaries bt709 -color_trc iec61966-2-1";
