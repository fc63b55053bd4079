//! Niantic's `.spz` files, of versions 2 to 4. The `spz` crate does not read version 4.

use std::f32::consts::FRAC_1_SQRT_2;
use std::io::Read;
use std::path::Path;

use glam::{Quat, Vec3};

use super::with_largest;
use crate::load::file;
use crate::load::references::References;
use crate::scene::{Capture, CaptureBuilder, Contents, Splat, limits};
use crate::{Axis, Error, Result};

const MAGIC: [u8; 4] = *b"NGSP";
const HEADER_BYTES: u64 = 16;
const IS_ANTIALIASED: u8 = 1;
/// A colour's byte spans the first harmonic times this.
const COLOR_SCALE: f32 = 0.15;
/// A Zstandard frame may ask its reader for this much memory.
const MAX_WINDOW: u64 = 128 << 20;

struct Header {
    version: u32,
    count: usize,
    terms: usize,
    fraction_bits: u8,
    flags: u8,
}

pub fn read(path: &Path, references: &mut References) -> Result<Contents> {
    // Before version 4, the header is inside one gzip stream with everything else.
    let is_gzip = file::read_start(path, limits::MODEL_BYTES, 4)? != MAGIC;
    let file = file::open(path, limits::MODEL_BYTES)?;
    let mut source: Box<dyn Read> =
        if is_gzip { Box::new(flate2::read::GzDecoder::new(file)) } else { Box::new(file) };
    let header = Header::parse(&take(&mut source, HEADER_BYTES).unwrap_or_default())?;
    let mut capture = CaptureBuilder::new(header.count as u64, header.terms)?;
    capture.capture.antialiasing = (header.flags & IS_ANTIALIASED != 0).then_some(Capture::MIP_FILTER);

    let widths = [9, 1, 3, 3, if header.version < 3 { 3 } else { 4 }, 3 * (header.terms - 1)];
    let sizes = widths.map(|width| (width * header.count) as u64);
    let lists = if is_gzip { in_one_stream(source, sizes)? } else { in_frames(source, sizes)? };
    capture.extend(header.count, |index| {
        header.splat(std::array::from_fn(|list| &lists[list][index * widths[list]..][..widths[list]]))
    });
    super::contents(capture, Axis::Y, references)
}

fn damaged(cause: impl std::fmt::Display) -> Error {
    Error::input(format!("it is truncated or damaged: {cause}"))
}

fn take(source: impl Read, size: u64) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    source.take(size).read_to_end(&mut bytes).map_err(damaged)?;
    if bytes.len() as u64 == size {
        Ok(bytes)
    } else {
        Err(damaged("it has less data than its header promises"))
    }
}

fn in_one_stream(mut source: impl Read, sizes: [u64; 6]) -> Result<Vec<Vec<u8>>> {
    let lists = sizes.into_iter().map(|size| take(&mut source, size)).collect::<Result<_>>()?;
    // Reaching the stream's end checks its sum.
    std::io::copy(&mut source.take(1 << 20), &mut std::io::sink()).map_err(damaged)?;
    Ok(lists)
}

/// The rest of the header gives the place of a table, which has the size of each list's Zstandard frame.
fn in_frames(mut source: impl Read, sizes: [u64; 6]) -> Result<Vec<Vec<u8>>> {
    let table_start: u32 = bytemuck::pod_read_unaligned(&take(&mut source, 4)?);
    take(&mut source, u64::from(table_start).saturating_sub(HEADER_BYTES + 4))?;
    let table = take(&mut source, 16 * sizes.iter().filter(|&&size| size > 0).count() as u64)?;
    let mut entries = bytemuck::pod_collect_to_vec::<_, [u64; 2]>(&table).into_iter();
    let list = |size: u64| {
        let Some([stored, _]) = entries.next().filter(|_| size > 0) else { return Ok(Vec::new()) };
        let frame = take(&mut source, stored)?;
        let window = ruzstd::frame::read_frame_header(&frame[..])
            .map_err(damaged)?
            .0
            .header
            .window_size()
            .map_err(damaged)?;
        if window > MAX_WINDOW.max(size) {
            return Err(damaged("a Zstandard frame asks for too much memory"));
        }
        take(ruzstd::StreamingDecoder::new(&frame[..]).map_err(damaged)?, size)
    };
    sizes.into_iter().map(list).collect()
}

impl Header {
    fn parse(bytes: &[u8]) -> Result<Self> {
        let &[MAGIC, version, count, [degree, fraction_bits, flags, _]] = bytes.as_chunks().0 else {
            return Err(Error::input("it is no .spz file, or its start is damaged"));
        };
        let (version, count) = (u32::from_le_bytes(version), u32::from_le_bytes(count) as usize);
        if !(2..=4).contains(&version) {
            return Err(Error::input(format!("it is .spz of version {version}; versions 2 to 4 are read")));
        }
        if degree > 4 || fraction_bits > 24 {
            return Err(damaged(format_args!(
                "it claims the degree {degree}, and {fraction_bits} bits after the point"
            )));
        }
        Ok(Self { version, count, terms: (usize::from(degree) + 1).pow(2), fraction_bits, flags })
    }

    fn splat(&self, [position, alpha, color, scale, rotation, harmonics]: [&[u8]; 6]) -> Splat {
        let vector = |bytes: &[u8]| Vec3::new(bytes[0].into(), bytes[1].into(), bytes[2].into());
        let fixed = |at: usize| {
            (i32::from_le_bytes([0, position[at], position[at + 1], position[at + 2]]) >> 8) as f32
        };
        let rotation = match *rotation {
            [a, b, c, d] => {
                let word = u32::from_le_bytes([a, b, c, d]);
                let signed = |bits: u32| (bits & 511) as f32 / if bits & 512 == 0 { 511.0 } else { -511.0 };
                with_largest(
                    [20, 10, 0].map(|shift| FRAC_1_SQRT_2 * signed(word >> shift)),
                    word as usize >> 30,
                )
            }
            _ => with_largest((vector(rotation) / 127.5 - 1.0).into(), 3),
        };
        let first = (vector(color) / 255.0 - 0.5) / COLOR_SCALE;
        let splat = Splat {
            centre: Vec3::from([0, 3, 6].map(fixed)) / (1 << self.fraction_bits) as f32,
            log_scale: vector(scale) / 16.0 - 10.0,
            rotation: Quat::from_array(rotation),
            opacity: f32::from(alpha[0]) / 255.0,
            ..Splat::of_color(Vec3::ZERO)
        };
        splat.with_harmonics(
            [first].into_iter().chain(harmonics.chunks(3).map(|term| vector(term) / 128.0 - 1.0)),
            0,
        )
    }
}
