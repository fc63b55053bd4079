//! Colours, and the two spaces in which they are mixed.

use glam::Vec4;
use serde::de::{Error as _, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

named_values! {
    /// The space in which light is added and blended.
    #[derive(Default)]
    pub enum ColorSpace {
        /// Textures are decoded from sRGB, nothing is clamped until the end, and the result is
        /// encoded to sRGB.
        #[default]
        Linear = "linear",
        /// The Direct3D 9 way: values are used as stored, in an 8-bit target.
        Gamma = "gamma",
    }
}

named_values! {
    /// How light brighter than white is brought into range. Applies in linear space only.
    #[derive(Default)]
    pub enum ToneMap {
        /// Each channel is clamped.
        #[default]
        None = "none",
        /// Khronos PBR Neutral.
        Neutral = "neutral",
        /// Stephen Hill's fit of the ACES curve, as bright as three.js's `ACESFilmicToneMapping`.
        Aces = "aces",
    }
}

/// Red, green, blue and straight alpha.
///
/// Made from `[r, g, b]` or `[r, g, b, a]`, it is used exactly as written, and 1 is white or
/// opaque. Made by [`Color::srgb`], it is decoded when the scene's colour space is linear.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Color {
    channels: [f32; 4],
    is_srgb: bool,
}

impl Color {
    pub(crate) const WHITE: Self = Self::grey(1.0);
    pub(crate) const BLACK: Self = Self::grey(0.0);

    pub(crate) const fn grey(level: f32) -> Self {
        Self { channels: [level, level, level, 1.0], is_srgb: false }
    }

    /// The colour that a scene file writes as `"#rrggbbaa"`.
    pub fn srgb(bytes: [u8; 4]) -> Self {
        Self { channels: bytes.map(|byte| f32::from(byte) / 255.0), is_srgb: true }
    }

    /// The four numbers that a scene in `space` computes with.
    pub fn to_array(self, space: ColorSpace) -> [f32; 4] {
        let [r, g, b, a] = self.channels;
        if self.is_srgb && space == ColorSpace::Linear {
            [decode_srgb(r), decode_srgb(g), decode_srgb(b), a]
        } else {
            self.channels
        }
    }

    pub(crate) fn resolve(self, space: ColorSpace) -> Vec4 {
        self.to_array(space).into()
    }

    pub(crate) fn alpha(self) -> f32 {
        self.channels[3]
    }

    pub(super) fn channels_mut(&mut self) -> &mut [f32; 4] {
        &mut self.channels
    }

    pub(crate) fn is_srgb(self) -> bool {
        self.is_srgb
    }

    pub(crate) fn is_black(self) -> bool {
        self.channels[..3] == [0.0; 3]
    }

    pub(crate) fn opaque(mut self) -> Self {
        self.channels[3] = 1.0;
        self
    }

    fn from_hex(text: &str) -> Option<Self> {
        let digits = text.trim().strip_prefix('#')?;
        let all_hex = digits.bytes().all(|digit| digit.is_ascii_hexdigit());
        let value = u32::from_str_radix(digits, 16).ok().filter(|_| all_hex)?;
        match digits.len() {
            6 => Some(Self::srgb((value << 8 | 0xff).to_be_bytes())),
            8 => Some(Self::srgb(value.to_be_bytes())),
            _ => None,
        }
    }
}

impl From<[f32; 3]> for Color {
    fn from([r, g, b]: [f32; 3]) -> Self {
        [r, g, b, 1.0].into()
    }
}

impl From<[f32; 4]> for Color {
    fn from(channels: [f32; 4]) -> Self {
        Self { channels, is_srgb: false }
    }
}

pub(crate) fn luminance(linear: glam::Vec3) -> f32 {
    linear.dot(glam::Vec3::new(0.2126, 0.7152, 0.0722))
}

pub(crate) fn decode_srgb(encoded: f32) -> f32 {
    if encoded <= 0.04045 { encoded / 12.92 } else { ((encoded + 0.055) / 1.055).powf(2.4) }
}

pub(crate) fn encode_srgb(linear: f32) -> f32 {
    if linear <= 0.003_130_8 { linear * 12.92 } else { 1.055 * linear.powf(1.0 / 2.4) - 0.055 }
}

impl Serialize for Color {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let channels = &self.channels[..if self.alpha() == 1.0 { 3 } else { 4 }];
        if !self.is_srgb {
            return channels.serialize(serializer);
        }
        let bytes = channels.iter().map(|value| format!("{:02x}", (value * 255.0).round() as u8));
        serializer.serialize_str(&format!("#{}", bytes.collect::<String>()))
    }
}

impl<'de> Deserialize<'de> for Color {
    fn deserialize<D: Deserializer<'de>>(source: D) -> Result<Self, D::Error> {
        source.deserialize_any(ColorVisitor)
    }
}

struct ColorVisitor;

impl<'de> Visitor<'de> for ColorVisitor {
    type Value = Color;

    fn expecting(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str(r##"a colour: [r, g, b], [r, g, b, a], "#rrggbb" or "#rrggbbaa""##)
    }

    fn visit_str<E: serde::de::Error>(self, text: &str) -> Result<Color, E> {
        Color::from_hex(text).ok_or_else(|| E::invalid_value(serde::de::Unexpected::Str(text), &self))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, list: A) -> Result<Color, A::Error> {
        let channels = Vec::<f32>::deserialize(serde::de::value::SeqAccessDeserializer::new(list))?;
        match channels[..] {
            [r, g, b] => Ok([r, g, b].into()),
            [r, g, b, a] => Ok([r, g, b, a].into()),
            _ => Err(A::Error::invalid_length(channels.len(), &self)),
        }
    }
}

#[cfg(feature = "schema")]
impl schemars::JsonSchema for Color {
    fn schema_name() -> std::borrow::Cow<'static, str> {
        "Color".into()
    }

    fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
        schemars::json_schema!({ "anyOf": [
            { "type": "array", "items": { "type": "number" }, "minItems": 3, "maxItems": 4 },
            { "type": "string", "pattern": "^#([0-9a-fA-F]{6}|[0-9a-fA-F]{8})$" },
        ]})
    }
}
