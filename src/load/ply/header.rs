//! The header of a PLY file, and the rows of numbers that it describes.

use crate::load::numbers::at_most;
use crate::load::words::{Words, cut_off, quoted};
use crate::scene::limits;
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
    pub comments: Vec<&'a [u8]>,
}

pub(super) enum Body<'a> {
    Text(Words<'a>),
    Binary { bytes: &'a [u8], is_big_endian: bool },
}

/// Refuses a file of `length` bytes by its `start`, if the counts in its header are past a limit or past its end.
pub(super) fn check(start: &[u8], length: u64) -> Result<Header<'_>> {
    let (header, format, words) = parse(start, length)?;
    let mut needed = (start.len() - words.rest().len()) as u64;
    for Element { name, count, properties } in &header.elements {
        let count = *count as u64;
        match *name {
            b"face" => at_most(count, limits::TRIANGLES as u64, "faces")?,
            b"vertex" => at_most(count, 3 * limits::TRIANGLES as u64, "vertices")?,
            _ => at_most(count, 3 * limits::TRIANGLES as u64, "elements of one kind")?,
        }
        // A list may be empty, so only its length counts.
        needed +=
            count * properties.iter().map(|it| it.length.unwrap_or(it.kind).bytes() as u64).sum::<u64>();
    }
    if format != Format::Text && length < needed {
        return Err(Error::input(format!(
            "the file is truncated: it has {length} bytes, and its header promises at least {needed}"
        )));
    }
    Ok(header)
}

pub(super) fn read(file: &[u8]) -> Result<(Header<'_>, Body<'_>)> {
    let (header, format, words) = parse(file, file.len() as u64)?;
    let Format::Binary { is_big_endian } = format else { return Ok((header, Body::Text(words))) };
    let (text, rest) = file.split_at(file.len() - words.rest().len());
    let body_after =
        |line_break: usize| Body::Binary { bytes: rest.get(line_break..).unwrap_or_default(), is_big_endian };
    // The lines of one header may end in different ways, so only the end of the last one counts. In a header without
    // line feeds, one after the last carriage return may also be the first byte of the data.
    let returns = rest.iter().take_while(|&&byte| byte == b'\r').count();
    let ends_in_feed = rest.get(returns) == Some(&b'\n')
        && (returns == 0 || text.contains(&b'\n') || !body_after(1).holds_exactly(&header));
    let body = body_after(if ends_in_feed { returns + 1 } else { 1 });
    Ok((header, body))
}

#[derive(PartialEq)]
enum Format {
    Text,
    Binary { is_big_endian: bool },
}

/// Takes the start of a file of `length` bytes. The returned cursor is before the line break that ends the header.
fn parse(file: &[u8], length: u64) -> Result<(Header<'_>, Format, Words<'_>)> {
    let mut words = Words::new(file);
    if !words.next().is_some_and(|word| word.eq_ignore_ascii_case(b"ply")) {
        return Err(Error::input("not a PLY file: it does not begin with `ply`"));
    }
    if length > limits::PLY_HEADER_BYTES && memchr::memmem::find(file, b"end_header").is_none() {
        return Err(Error::input(format!(
            "its header is longer than the limit of {} MiB",
            limits::PLY_HEADER_BYTES >> 20
        )));
    }
    let (mut header, mut format) =
        (Header { elements: Vec::new(), textures: Vec::new(), comments: Vec::new() }, None);
    loop {
        let keyword = words
            .next()
            .ok_or_else(|| Error::input("the file is truncated: it ends without `end_header`"))?;
        let mut word = || words.next_on_line().unwrap_or_default();
        let mut is_sound = true;
        match keyword {
            b"end_header" => break,
            b"format" => format = Some(word()),
            b"comment" => {
                let comment = words.rest_of_line();
                let mut own_words = Words::new(comment);
                match own_words.next().is_some_and(|word| word.eq_ignore_ascii_case(b"TextureFile")) {
                    true => header.textures.push(own_words.rest_of_line()),
                    false => header.comments.push(comment),
                }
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
    let format = match format.unwrap_or_default() {
        b"ascii" => Format::Text,
        b"binary_little_endian" => Format::Binary { is_big_endian: false },
        b"binary_big_endian" => Format::Binary { is_big_endian: true },
        other => {
            return Err(Error::input(format!(
                "its `format` is {}, which PLY does not define",
                quoted(other)
            )));
        }
    };
    Ok((header, format, words))
}

fn property<'a>(mut word: impl FnMut() -> &'a [u8]) -> Option<Property> {
    let (length, kind) = match word() {
        b"list" => (Some(Scalar::named(word())?), Scalar::named(word())?),
        kind => (None, Scalar::named(kind)?),
    };
    Some(Property { name: word().to_ascii_lowercase(), kind, length })
}

impl Scalar {
    pub fn bytes(self) -> usize {
        let (Self::Signed(bytes) | Self::Unsigned(bytes) | Self::Float(bytes)) = self;
        bytes
    }

    /// The number that `bytes` start with.
    #[inline]
    pub fn number(self, bytes: &[u8], is_big_endian: bool) -> f64 {
        let (size, shift_in) = (self.bytes(), |bits: u64, byte: &u8| bits << 8 | u64::from(*byte));
        let bits = match bytes[..size] {
            [a, b, c, d] if !is_big_endian => u32::from_le_bytes([a, b, c, d]).into(),
            ref all if is_big_endian => all.iter().fold(0, shift_in),
            ref all => all.iter().rfold(0, shift_in),
        };
        match self {
            Self::Unsigned(_) => bits as f64,
            Self::Signed(_) => ((bits << (64 - 8 * size)) as i64 >> (64 - 8 * size)) as f64,
            Self::Float(4) => f32::from_bits(bits as u32).into(),
            Self::Float(_) => f64::from_bits(bits),
        }
    }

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
        Ok(kind.number(bytes.split_off(..kind.bytes()).ok_or_else(cut_off)?, is_big_endian))
    }

    /// Whether the elements of `header` take up all of a binary body.
    fn holds_exactly(mut self, header: &Header) -> bool {
        header.elements.iter().all(|element| self.each_row(element, |_| Ok(())).is_ok())
            && matches!(self, Self::Binary { bytes: [], .. })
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
