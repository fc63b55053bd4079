//! Colours and opacities for the values of a grid.

use serde::{Deserialize, Serialize};

use super::keys::{KeyValue, Range, Table};
use super::{ColorSpace, Named, decode_srgb, limits};
use crate::Result;

named_values! {
    /// The colours of a [`ColorMap`] that spans its grid's values. They follow Matplotlib's maps of these names.
    pub enum Palette aliases with_one_spelling_of_grey {
        /// From violet through green to yellow.
        Viridis = "viridis",
        /// From blue through magenta to yellow.
        Plasma = "plasma",
        /// From black through red to yellow.
        Inferno = "inferno",
        /// From black through pink to cream.
        Magma = "magma",
        /// From blue through grey to red.
        Coolwarm = "coolwarm",
        /// From black through blue-grey to white.
        Bone = "bone",
        /// From black to white.
        Grey = "grey",
    }
}

fn with_one_spelling_of_grey(spelling: &str) -> String {
    spelling.replace("gray", "grey")
}

impl Palette {
    /// Evenly spaced sRGB colours.
    fn colors(self) -> [u32; 9] {
        match self {
            Self::Viridis => {
                [0x440154, 0x472d7b, 0x3b528b, 0x2c728e, 0x21918c, 0x28ae80, 0x5ec962, 0xaddc30, 0xfde725]
            }
            Self::Plasma => {
                [0x0d0887, 0x4c02a1, 0x7e03a8, 0xaa2395, 0xcc4778, 0xe66c5c, 0xf89540, 0xfdc527, 0xf0f921]
            }
            Self::Inferno => {
                [0x000004, 0x210c4a, 0x57106e, 0x8a226a, 0xbc3754, 0xe45a31, 0xf98e09, 0xf9cb35, 0xfcffa4]
            }
            Self::Magma => {
                [0x000004, 0x1d1147, 0x51127c, 0x832681, 0xb73779, 0xe75263, 0xfc8961, 0xfec488, 0xfcfdbf]
            }
            Self::Coolwarm => {
                [0x3b4cc0, 0x6282ea, 0x8db0fe, 0xb9d0f9, 0xdddcdc, 0xf5c4ac, 0xf4987a, 0xdd5f4b, 0xb40426]
            }
            Self::Bone => {
                [0x000000, 0x1c1c27, 0x38384e, 0x545574, 0x707b90, 0x8ca1ac, 0xa9c8c8, 0xd5e4e4, 0xffffff]
            }
            Self::Grey => {
                [0x000000, 0x202020, 0x404040, 0x606060, 0x808080, 0x9f9f9f, 0xbfbfbf, 0xdfdfdf, 0xffffff]
            }
        }
    }
}

/// Turns each value of a volume's `density_map` into a colour and a share of its `density`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Written", into = "Written")]
#[non_exhaustive]
pub enum ColorMap {
    /// It spans the grid's values, and the share rises from 0 to 1.
    Palette(Palette),
    /// Rows of value, red, green, blue and share, in the order of their values. The map is linear between rows, and holds
    /// beyond the ends. Two rows with one value make a step.
    Rows(Vec<[f32; 5]>),
}

impl From<Palette> for ColorMap {
    fn from(palette: Palette) -> Self {
        Self::Palette(palette)
    }
}

impl From<Vec<[f32; 5]>> for ColorMap {
    fn from(rows: Vec<[f32; 5]>) -> Self {
        Self::Rows(rows)
    }
}

impl ColorMap {
    /// Its rows, for a grid whose values span `range`.
    pub(crate) fn rows(&self, [least, greatest]: [f32; 2], space: ColorSpace) -> Vec<[f32; 5]> {
        let colors = match self {
            Self::Palette(palette) => palette.colors(),
            Self::Rows(rows) => return rows.clone(),
        };
        let decode = if space == ColorSpace::Linear { decode_srgb } else { std::convert::identity };
        let row = |(index, color): (usize, u32)| {
            let [_, red, green, blue] = color.to_be_bytes().map(|byte| decode(f32::from(byte) / 255.0));
            let share = index as f32 / (colors.len() - 1) as f32;
            [least + share * (greatest - least), red, green, blue, share]
        };
        colors.into_iter().enumerate().map(row).collect()
    }
}

impl KeyValue for ColorMap {
    fn check(&self, key: &str, _: &Range, table: &Table) -> Result<()> {
        let Self::Rows(rows) = self else { return Ok(()) };
        table.require(!rows.is_empty(), key, "has no rows; each is value, r, g, b, share")?;
        table.at_most(key, rows.len(), limits::COLOR_MAP_ROWS, "rows")?;
        for (index, row) in rows.iter().enumerate() {
            let key = format!("{key}[{index}]");
            table.finite(&key, row)?;
            table.require(
                row[1..].iter().all(|&it| it >= 0.0),
                &key,
                "must have a colour and a share of 0 or more",
            )?;
            let before = rows[index.saturating_sub(1)][0];
            let problem = format_args!(
                "has the value {}, after a row with {before}; sort the rows by their values",
                row[0]
            );
            table.require(row[0] >= before, &key, problem)?;
        }
        Ok(())
    }
}

/// A palette's name, or rows of value, r, g, b and share.
#[derive(Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(untagged, expecting = "expected a palette's name, or rows of value, r, g, b and share")]
enum Written {
    Name(#[cfg_attr(feature = "schema", schemars(with = "Palette"))] String),
    Rows(Vec<Vec<f32>>),
}

#[cfg(feature = "schema")]
impl schemars::JsonSchema for ColorMap {
    fn schema_name() -> std::borrow::Cow<'static, str> {
        "ColorMap".into()
    }

    fn json_schema(generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
        Written::json_schema(generator)
    }
}

impl TryFrom<Written> for ColorMap {
    type Error = String;

    fn try_from(written: Written) -> Result<Self, String> {
        let whole = |(index, row): (usize, Vec<f32>)| {
            let wrong = |row: Vec<f32>| {
                format!("row [{index}] with {} numbers; a row is value, r, g, b, share", row.len())
            };
            row.try_into().map_err(wrong)
        };
        match written {
            Written::Name(name) => Palette::parse(&name).map(Self::Palette),
            Written::Rows(rows) => {
                rows.into_iter().enumerate().map(whole).collect::<Result<_, _>>().map(Self::Rows)
            }
        }
    }
}

impl From<ColorMap> for Written {
    fn from(map: ColorMap) -> Self {
        match map {
            ColorMap::Palette(palette) => Self::Name(palette.name().into()),
            ColorMap::Rows(rows) => Self::Rows(rows.into_iter().map(Vec::from).collect()),
        }
    }
}
