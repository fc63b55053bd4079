//! Many frames in one file: a GIF, or an MP4 or WebM video through `ffmpeg`. Nothing is written before the last frame.

use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::process::{Child, Command, Stdio};

use fogbank::Image;
use quantette::deps::palette::Srgb;
use quantette::wu::{BinnerU8x3, WuU8x3};
use quantette::{ImageRef, PaletteSize, Pipeline};

use super::failure::{Failure, Outcome};
use super::stills::{is_see_through, over_white};

/// A GIF counts hundredths of a second, and browsers slow down a frame of fewer than two.
pub const MOST_GIF_FPS: f64 = 50.0;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Gif,
    Mp4,
    Webm,
}

/// What can be done for a frame beside the others.
pub enum Frame {
    Gif(gif::Frame<'static>),
    Video(Image),
}

pub struct Movie {
    kind: Kind,
    fps: f64,
    frames: u32,
    /// Each is made for the first frame.
    gif: Option<gif::Encoder<Vec<u8>>>,
    ffmpeg: Option<Ffmpeg>,
}

impl Frame {
    pub fn new(kind: Kind, picture: Image) -> Self {
        if kind == Kind::Gif { Self::Gif(gif_frame(&picture)) } else { Self::Video(picture) }
    }
}

/// With a palette of its own, and dithered. A pixel is either clear or not.
fn gif_frame(picture: &Image) -> gif::Frame<'static> {
    let ([width, height], pixels) = (picture.size(), picture.rgba().as_chunks::<4>().0);
    let colors: Vec<_> = pixels.iter().map(|&[r, g, b, _]| Srgb::new(r, g, b)).collect();
    let colors = ImageRef::new(width, height, &colors[..]).expect("it has that size");
    // With the usual bins, a picture of fog fills too few of them for a whole palette.
    let bins = WuU8x3::run_image(colors, BinnerU8x3::<64, 64, 64>::new()).expect("it has pixels");
    let indexed = Pipeline::new()
        .quantize_method(bins.palette(PaletteSize::from_u8_clamped(255)))
        .input_image(colors)
        .output_srgb8_indexed_image();
    let (palette, mut indices) = indexed.into_parts();
    let clear = palette.len() as u8;
    indices.iter_mut().zip(pixels).filter(|(_, pixel)| pixel[3] < 128).for_each(|(index, _)| *index = clear);
    let palette: Vec<_> =
        palette.iter().flat_map(|color| [color.red, color.green, color.blue]).chain([255; 3]).collect();
    let transparent = indices.contains(&clear).then_some(clear);
    let mut frame =
        gif::Frame::from_palette_pixels(width as u16, height as u16, indices, palette, transparent);
    frame.dispose = gif::DisposalMethod::Background;
    frame.make_lzw_pre_encoded();
    frame
}

impl Movie {
    pub fn new(kind: Kind, fps: f64) -> Self {
        Self { kind, fps, frames: 0, gif: None, ffmpeg: None }
    }

    pub fn add(&mut self, frame: Frame) -> Outcome {
        let [start, end] = [0, 1].map(|next| (f64::from(self.frames + next) * 100.0 / self.fps).round());
        self.frames += 1;
        match frame {
            Frame::Gif(frame) => {
                self.add_to_gif(gif::Frame { delay: (end - start) as u16, ..frame }).map_err(gif_failure)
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

    fn add_to_gif(&mut self, frame: gif::Frame) -> Result<(), gif::EncodingError> {
        if self.gif.is_none() {
            self.gif
                .insert(gif::Encoder::new(Vec::new(), frame.width, frame.height, &[])?)
                .set_repeat(gif::Repeat::Infinite)?;
        }
        self.gif.iter_mut().try_for_each(|gif| gif.write_lzw_pre_encoded_frame(&frame))
    }

    /// The file's bytes.
    pub fn finish(&mut self) -> Outcome<Vec<u8>> {
        match self.gif.take() {
            Some(gif) => gif.into_inner().map_err(gif_failure),
            None => self.ffmpeg.take().expect("it has had a frame").finish().map_err(ffmpeg_failure),
        }
    }
}

fn gif_failure(error: gif::EncodingError) -> Failure {
    Failure::Other(format!("cannot encode the GIF: {error}"))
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
    /// Where the video has a name, this removes it.
    _name: Option<tempfile::TempPath>,
}

impl Ffmpeg {
    fn start(kind: Kind, first: &Image, fps: f64) -> io::Result<Self> {
        let no_room = |error: io::Error| io::Error::other(format!("it needs a temporary file: {error}"));
        let ((video, name), messages) = (
            tempfile::NamedTempFile::new().map_err(no_room)?.into_parts(),
            tempfile::tempfile().map_err(no_room)?,
        );
        // It must seek in the video, so a pipe will not do. Without a name, no signal can leave the file behind.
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
             -vf scale={even_width}:{even_height}:out_color_matrix=bt709 -pix_fmt {pixels} {SRGB_TAGS} {codec}"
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
        // If it has stopped, its own words say why.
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
const SRGB_TAGS: &str = "-colorspace bt709 -color_primaries bt709 -color_trc iec61966-2-1";
