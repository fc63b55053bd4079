//! The header of a PLY file, and the rows of numbers that it describes.

use crate::load::words::{Words, cut_off, quoted};
use crate::{Error, Result};

#[derive(Clone, Copy)]
pub(super) enum Scalar {
    /// Of so many bytes.
    Signed(usize),
    Unsigned(usize),
    Float(usize),
}

pub(super) struct Property {
    /// In lower case.
    pub name: Vec<u8>,
    pub kind: Scalar,
    /// Of the length, if it is a list.
    pub length: Option<Scalar>,
}

pub(super) struct Element<'a> {
    pub name: &'a [u8],
    pub count: usize,
    pub properties: Vec<Property>,
}

pub(super) struct Header<'a> {
    pub elements: Vec<Element<'a>>,
    /// From MeshLab's `comment TextureFile NAME`.
    pub textures: Vec<&'a [u8]>,
}

pub(super) enum Body<'a> {
    Text(Words<'a>),
    Binary { bytes: &'a [u8], is_big_endian: bool },
}

pub(super) fn read(file: &[u8]) -> Result<(Header<'_>, Body<'_>)> {
    let mut words = Words::new(file);
    if !words.next().is_some_and(|word| word.eq_ignore_ascii_case(b"ply")) {
        return Err(Error::input("not a PLY file: it does not begin with `ply`"));
    }
    // Binary data may begin with a line feed of its own.
    let line_break = if words.rest().starts_with(b"\r\n") { 2 } else { 1 };
    let (mut header, mut format) = (Header { elements: Vec::new(), textures: Vec::new() }, None);
    loop {
        let keyword = words
            .next()
            .ok_or_else(|| Error::input("the file is truncated: it ends without `end_header`"))?;
        let mut word = || words.next_on_line().unwrap_or_default();
        let mut is_sound = true;
        match keyword {
            b"end_header" => break,
            b"format" => format = Some(word()),
            b"comment" if word().eq_ignore_ascii_case(b"TextureFile") => {
                header.textures.push(words.rest_of_line())
            }
            b"element" => match (word(), str::from_utf8(word()).ok().and_then(|count| count.parse().ok())) {
                (name, Some(count)) => header.elements.push(Element { name, count, properties: Vec::new() }),
                (_, None) => is_sound = false,
            },
            b"property" => match header.elements.last_mut().zip(property(word)) {
                Some((element, property)) => element.properties.push(property),
                None => is_sound = false,
            },
            // Such as `obj_info`, or a comment that lacks its keyword.
            _ => {}
        }
        words.rest_of_line();
        if !is_sound {
            return Err(if words.rest().is_empty() {
                cut_off()
            } else {
                words.error(format_args!("this {} is none that PLY defines", quoted(keyword)))
            });
        }
    }
    words.rest_of_line();
    let bytes = words.rest().get(line_break..).unwrap_or_default();
    let body = match format.unwrap_or_default() {
        b"ascii" => Body::Text(words),
        b"binary_little_endian" => Body::Binary { bytes, is_big_endian: false },
        b"binary_big_endian" => Body::Binary { bytes, is_big_endian: true },
        other => {
            return Err(Error::input(format!(
                "its `format` is {}, which PLY does not define",
                quoted(other)
            )));
        }
    };
    Ok((header, body))
}

fn property<'a>(mut word: impl FnMut() -> &'a [u8]) -> Option<Property> {
    let (length, kind) = match word() {
        b"list" => (Some(Scalar::named(word())?), Scalar::named(word())?),
        kind => (None, Scalar::named(kind)?),
    };
    Some(Property { name: word().to_ascii_lowercase(), kind, length })
}

impl Scalar {
    fn named(name: &[u8]) -> Option<Self> {
        Some(match name {
            b"char" | b"int8" => Self::Signed(1),
            b"short" | b"int16" => Self::Signed(2),
            b"int" | b"int32" => Self::Signed(4),
            b"int64" => Self::Signed(8),
            b"uchar" | b"uint8" => Self::Unsigned(1),
            b"ushort" | b"uint16" => Self::Unsigned(2),
            b"uint" | b"uint32" => Self::Unsigned(4),
            b"uint64" => Self::Unsigned(8),
            b"float" | b"float32" => Self::Float(4),
            b"double" | b"float64" => Self::Float(8),
            _ => return None,
        })
    }
}

impl Body<'_> {
    /// Hands each row to `take`: the numbers of each property, of which a scalar has one.
    pub fn each_row(
        &mut self,
        element: &Element,
        mut take: impl FnMut(&[Vec<f64>]) -> Result<()>,
    ) -> Result<()> {
        let mut row = vec![Vec::new(); element.properties.len()];
        for _ in (0..element.count).take_while(|_| !element.properties.is_empty()) {
            if let Self::Text(words) = self {
                words.skip_blanks();
            }
            for (property, numbers) in element.properties.iter().zip(&mut row) {
                numbers.clear();
                for _ in 0..property.length.map_or(Ok(1.0), |kind| self.number(kind))? as usize {
                    numbers.push(self.number(property.kind)?);
                }
            }
            let taken = take(&row);
            match self {
                Self::Text(words) => {
                    taken.map_err(|error| words.error(error)).map(|()| _ = words.rest_of_line())?
                }
                Self::Binary { .. } => taken?,
            }
        }
        Ok(())
    }

    fn number(&mut self, kind: Scalar) -> Result<f64> {
        let (bytes, is_big_endian) = match self {
            Self::Text(words) => return words.number(),
            Self::Binary { bytes, is_big_endian } => (bytes, *is_big_endian),
        };
        let (Scalar::Signed(size) | Scalar::Unsigned(size) | Scalar::Float(size)) = kind;
        let (number, shift_in) =
            (bytes.split_off(..size).ok_or_else(cut_off)?.iter(), |bits: u64, byte: &u8| {
                bits << 8 | u64::from(*byte)
            });
        let bits = if is_big_endian { number.fold(0, shift_in) } else { number.rfold(0, shift_in) };
        Ok(match kind {
            Scalar::Unsigned(_) => bits as f64,
            Scalar::Signed(_) => ((bits << (64 - 8 * size)) as i64 >> (64 - 8 * size)) as f64,
            Scalar::Float(4) => f32::from_bits(bits as u32).into(),
            Scalar::Float(_) => f64::from_bits(bits),
        })
    }

    /// Whether more than padding is left.
    pub fn has_more(&self) -> bool {
        let rest = match self {
            Self::Text(words) => words.rest(),
            Self::Binary { bytes, .. } => bytes,
        };
        rest.iter().any(|&byte| byte > b' ')
    }
}
