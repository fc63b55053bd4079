//! How much memory a loaded asset takes, which is what bounds the caches that keep it.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::{Backdrop, DensityMap, EnvironmentMap, Geometry, Material, Mesh, Pixels, Texture, Vertices};

pub(crate) trait Footprint {
    /// The bytes of its large arrays.
    fn bytes(&self) -> usize;
}

impl Footprint for Pixels {
    fn bytes(&self) -> usize {
        self.rgba.len() + self.smaller.iter().map(Vec::len).sum::<usize>()
    }
}

impl Footprint for Texture {
    fn bytes(&self) -> usize {
        self.pixels().map_or(0, |pixels| pixels.bytes())
    }
}

impl Footprint for Geometry {
    fn bytes(&self) -> usize {
        let Vertices { positions, normals, uvs, uvs1, colors, indices } = &self.vertices;
        let words = 3 * (positions.len() + normals.len())
            + 2 * (uvs.len() + uvs1.len())
            + 4 * (colors.len() + self.attributes.tangents.len())
            + indices.len()
            + self.attributes.deformation.as_ref().map_or(0, |deformation| deformation.words.len());
        4 * words
    }
}

impl Footprint for Mesh {
    /// Geometry and pixels that several parts share count once.
    fn bytes(&self) -> usize {
        let (mut counted, mut bytes) = (FxHashSet::default(), 0);
        for part in self.0.parts.iter().chain(self.0.rig.iter().flat_map(|rig| &rig.parts)) {
            let materials = part.variants.iter().map(|(_, material)| material).chain([&part.material]);
            let pixels = materials.flat_map(textures_of).filter_map(Texture::pixels);
            let arrays = pixels.map(|pixels| (Arc::as_ptr(pixels).addr(), pixels.bytes()));
            for (address, size) in arrays.chain([(Arc::as_ptr(&part.geometry).addr(), part.geometry.bytes())])
            {
                bytes += if counted.insert(address) { size } else { 0 };
            }
            bytes += size_of_val(&part.placements[..]);
        }
        bytes
    }
}

fn textures_of(material: &Material) -> impl Iterator<Item = &Texture> {
    let imported = material.imported.iter().flat_map(|imported| imported.maps.iter().flatten());
    material.textures().map(|(_, texture)| texture).chain(imported)
}

impl Footprint for DensityMap {
    fn bytes(&self) -> usize {
        size_of_val(&self.0.cells[..])
    }
}

impl Footprint for EnvironmentMap {
    fn bytes(&self) -> usize {
        size_of_val(&self.panorama().texels[..])
    }
}

impl Footprint for Backdrop {
    /// Each pixel has a colour and a depth.
    fn bytes(&self) -> usize {
        2 * self.photograph.image.bytes()
    }
}
