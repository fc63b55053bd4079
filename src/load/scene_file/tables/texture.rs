//! A texture in a scene file: its name, or a table that also says how it is read.

use serde::{Deserialize, Serialize};

#[cfg(feature = "schema")]
use super::shapes::OrApiName;
use super::shapes::{NameOr, OneOrList, unless};
use crate::{Filter, StageOp, Texture, Wrap};

pub type TextureKey = NameOr<Box<TextureTable>>;

/// A picture, and how a surface reads it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "Texture", extend("required" = ["file"])))]
#[serde(deny_unknown_fields)]
pub struct TextureTable {
    /// An image's path, "builtin:NAME" or "target:NAME".
    // A piece of a long file may lack it.
    #[serde(default)]
    pub file: String,
    /// Only in `stages`: how its texel combines with the colour so far. Default modulate.
    #[cfg_attr(feature = "schema", schemars(with = "Option<OrApiName<StageOp>>"))]
    pub op: Option<StageOp>,
    /// What lies outside the coordinates 0 to 1: one rule, or `[u, v]`. Default repeat; for a target, clamp.
    #[cfg_attr(feature = "schema", schemars(with = "Option<OneOrList<OrApiName<Wrap>>>"))]
    pub wrap: Option<OneOrList<Wrap>>,
    /// How texels are mixed. Default linear.
    #[cfg_attr(feature = "schema", schemars(with = "Option<OrApiName<Filter>>"))]
    pub filter: Option<Filter>,
    /// Whether distant surfaces read smaller copies of the picture. Default true.
    pub mipmaps: Option<bool>,
    /// How those copies are mixed: nearest reads only one. Default: as `filter`.
    #[cfg_attr(feature = "schema", schemars(with = "Option<OrApiName<Filter>>"))]
    pub mip_filter: Option<Filter>,
    /// Which of the mesh's two sets of coordinates is used, 0 or 1. Default 0.
    pub uv: Option<u32>,
    /// It is read at uv · scale + offset + scroll · time. Default `[1, 1]`.
    pub scale: Option<[f32; 2]>,
    /// Default `[0, 0]`.
    pub offset: Option<[f32; 2]>,
    /// Added to the offset each second. Default `[0, 0]`.
    pub scroll: Option<[f32; 2]>,
    /// The columns and rows of a flipbook, played over a particle's life or at `fps`. Default `[1, 1]`.
    pub frames: Option<[u32; 2]>,
    /// The flipbook's frames a second. Default: once in a particle's life, and still on an object.
    pub fps: Option<f32>,
}

impl TextureKey {
    pub fn file(&self) -> &str {
        match self {
            Self::Name(name) => name,
            Self::Table(table) => &table.file,
        }
    }

    /// The shortest form that gives `texture`, whose picture is called `file`.
    pub fn of(texture: &Texture, file: String, op: Option<StageOp>) -> Self {
        let (sampling, usual_wrap) =
            (texture.sampling, if texture.target_name().is_some() { Wrap::Clamp } else { Wrap::Repeat });
        let wrap =
            unless(sampling.wrap, [usual_wrap; 2]).map(|[u, v]| if u == v { vec![u] } else { vec![u, v] });
        let table = TextureTable {
            file: String::new(),
            op,
            wrap: wrap.map(OneOrList),
            filter: unless(sampling.minify, Filter::Linear),
            mipmaps: unless(sampling.mip.is_some(), true),
            mip_filter: sampling.mip.filter(|&filter| filter != sampling.minify),
            uv: unless(texture.uv_set, 0),
            scale: unless(texture.scale(), [1.0; 2]),
            offset: unless(texture.uv_transform.translation.into(), [0.0; 2]),
            scroll: unless(texture.scroll, [0.0; 2]),
            frames: unless(texture.frames, [1; 2]),
            fps: texture.fps,
        };
        if table == TextureTable::default() {
            Self::Name(file)
        } else {
            Self::Table(TextureTable { file, ..table }.into())
        }
    }
}

impl TextureTable {
    /// `None` if `wrap` is a list of another length than 1 or 2.
    pub fn applied_to(&self, texture: Texture) -> Option<Texture> {
        let wrap = match self.wrap.as_ref().map(|wrap| &wrap.0[..]) {
            None => texture.sampling.wrap,
            Some(&[both]) => [both; 2],
            Some(each) => each.try_into().ok()?,
        };
        let texture = texture
            .with_wrap(wrap)
            .with_filter(self.filter.unwrap_or_default())
            .with_mipmaps(self.mipmaps.unwrap_or(true))
            .with_mip_filter(self.mip_filter.or(self.filter).unwrap_or_default())
            .with_uv(self.uv.unwrap_or(0))
            .with_scale(self.scale.unwrap_or([1.0; 2]))
            .with_offset(self.offset.unwrap_or_default())
            .with_scroll(self.scroll.unwrap_or_default())
            .with_frames(self.frames.unwrap_or([1; 2]));
        Some(Texture { fps: self.fps, ..texture })
    }
}
