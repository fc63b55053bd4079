//! A texture's texels on the host, and what their bytes mean.

use std::borrow::Cow;

use rayon::prelude::*;

/// What a texture's bytes mean to a surface. Its format and its mip levels follow from that.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct TextureUsage {
    pub srgb: bool,
    pub alpha: Alpha,
    pub mipmaps: bool,
}

/// What a texture's alpha says about its colour.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Alpha {
    /// Alpha is an independent fourth channel.
    Plain,
    /// The texture is a normal map, and its alpha is replaced by how much the normals in each texel differ.
    NormalDeviation,
    /// Alpha is opacity, so colours are weighted by it.
    Coverage,
    /// Alpha is tested against this threshold.
    CutOut(u8),
}

pub struct Level<'a> {
    pub size: [u32; 2],
    pub texels: Cow<'a, [[u8; 4]]>,
}

impl Level<'static> {
    /// `fill` gets the index and the texels of each row. A large level is filled in parallel.
    pub fn by_rows(size: [u32; 2], fill: impl Fn(usize, &mut [[u8; 4]]) + Sync) -> Self {
        const TEXELS_IN_A_JOB: usize = 1 << 14;
        let [width, height] = size.map(|side| side as usize);
        let mut texels = vec![[0; 4]; width * height];
        let rows = texels.par_chunks_mut(width).with_min_len(TEXELS_IN_A_JOB.div_ceil(width));
        rows.enumerate().for_each(|(y, row)| fill(y, row));
        Self { size, texels: texels.into() }
    }
}
