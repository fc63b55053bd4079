//! How a texture is read, and how further ones are laid over it.

named_values! {
    /// What a texture shows outside the coordinates 0 to 1.
    #[derive(Default)]
    pub enum Wrap aliases wrap_alias {
        /// It is tiled.
        #[default]
        Repeat = "repeat",
        /// Its edge is drawn out.
        Clamp = "clamp",
        /// It is tiled, with every other copy flipped.
        Mirror = "mirror",
        /// Clear black.
        Border = "border",
    }
}

fn wrap_alias(spelling: &str) -> String {
    spelling.trim_start_matches("d3dtaddress-").replace("wrap", "repeat")
}

impl From<Wrap> for [Wrap; 2] {
    fn from(wrap: Wrap) -> Self {
        [wrap; 2]
    }
}

named_values! {
    /// How the texels around a point are mixed.
    #[derive(Default)]
    pub enum Filter aliases filter_alias {
        /// Bilinear; with mipmaps trilinear, and on a GPU anisotropic.
        #[default]
        Linear = "linear",
        /// Not at all.
        Nearest = "nearest",
    }
}

fn filter_alias(spelling: &str) -> String {
    match spelling.trim_start_matches("d3dtexf-") {
        "point" => "nearest",
        "anisotropic" | "pyramidalquad" | "gaussianquad" => "linear",
        other => other,
    }
    .to_owned()
}

/// The default repeats and is trilinear.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Sampling {
    pub wrap: [Wrap; 2],
    pub magnify: Filter,
    pub minify: Filter,
    /// The filter between mip levels. `None` reads the full-size level only.
    pub mip: Option<Filter>,
}

impl Default for Sampling {
    fn default() -> Self {
        Self {
            wrap: [Wrap::Repeat; 2],
            magnify: Filter::Linear,
            minify: Filter::Linear,
            mip: Some(Filter::Linear),
        }
    }
}

named_values! {
    /// How a [`TextureStage`](crate::TextureStage) combines its texel `t` with the textured colour so far, `C`.
    #[derive(Default)]
    pub enum StageOp aliases stage_op_alias {
        /// `C·t`, as for a light map.
        #[default]
        Modulate = "modulate",
        /// `2·C·t`.
        Modulate2x = "modulate2x",
        /// `4·C·t`.
        Modulate4x = "modulate4x",
        /// `C + t`.
        Add = "add",
        /// `C + t - 0.5`.
        AddSigned = "add-signed",
        /// `t.a·t + (1 - t.a)·C`.
        BlendTextureAlpha = "blend-texture-alpha",
    }
}

fn stage_op_alias(spelling: &str) -> String {
    match spelling.trim_start_matches("d3dtop-") {
        "addsigned" => "add-signed",
        "blendtexturealpha" => "blend-texture-alpha",
        other => other,
    }
    .to_owned()
}
