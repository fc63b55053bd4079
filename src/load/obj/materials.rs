//! MTL materials into phong materials.

use std::collections::BTreeSet;

use image::RgbaImage;
use image::imageops::{self, FilterType};
use rustc_hash::{FxHashMap, FxHashSet};

use super::mtl::{self, Described, MapFile};
use super::shapes::Shapes;
use super::text::shown;
use crate::load::numbers::at_most;
use crate::load::references::References;
use crate::load::texture::Images;
use crate::scene::{Geometry, Imported, Map, Origin, Sampling, Topology, limits};
use crate::{Blend, Color, Cull, Error, Material, Result, Shading, Texture};

/// Of a surface whose file gives it no colour.
const PLAIN: [f32; 3] = [0.7; 3];

/// One for each of `shapes.materials`: `None` if it is unused or no library has it.
pub(super) fn describe(shapes: &Shapes, references: &mut References) -> Result<Vec<Option<Described>>> {
    let (mut known, mut seen) = (FxHashMap::default(), FxHashSet::default());
    let (folder, mut has_all_libraries) = (references.folder().to_owned(), !shapes.libraries.is_empty());
    for name in shapes.libraries.iter().filter(|name| seen.insert(*name)) {
        let regular = |path: std::path::PathBuf| {
            if path.is_file() { Ok(path) } else { Err(Error::input("not a regular file")) }
        };
        match references.find(&folder, name).and_then(regular) {
            Ok(path) => {
                let materials = mtl::read(&path).map_err(|error| error.within(format_args!("`{name}`")))?;
                known.extend(materials.into_iter().map(|material| (material.name.clone(), material)));
            }
            Err(error) => {
                references.warn(format_args!("the materials of `{name}` are left out: {error}"));
                has_all_libraries = false;
            }
        }
    }
    let (mut described, mut unknown) = (vec![None; shapes.materials.len()], Vec::new());
    for index in shapes.batches.iter().map(|batch| batch.kind.material).collect::<BTreeSet<_>>() {
        let name = &shapes.materials[index];
        described[index] = known.get(name).cloned();
        if described[index].is_none() && !name.is_empty() {
            unknown.push(shown(name));
        }
    }
    if has_all_libraries && !unknown.is_empty() {
        references.warn(format_args!("no MTL file has the material `{}`", unknown.join("`, `")));
    }
    Ok(described)
}

/// Materials whose textures are not decoded yet.
pub(super) struct Materials {
    described: Vec<Option<(Described, Places)>>,
    images: Images<'static>,
}

/// Where a material's images are among the decoded ones.
#[derive(Clone, Copy)]
struct Places {
    color: Layers,
    emissive: Layers,
}

/// The images that make one texture.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Layers {
    color: Option<usize>,
    opacity: Option<usize>,
}

impl Materials {
    pub fn gather(described: Vec<Option<Described>>, references: &mut References) -> Self {
        let mut images = Images::default();
        let mut gather = |material: Described| {
            if material.opacity.is_none() && material.transparency == Some(1.0) {
                let name = shown(&material.name);
                references
                    .warn(format_args!("`Tr 1` would make `{name}` invisible, so it is taken as opaque"));
            }
            let [color, opacity, emissive] =
                [&material.diffuse_map, &material.opacity_map, &material.emissive_map].map(|map| {
                    map.as_ref().and_then(|map| images.add_file(references, &map.folder, &map.name))
                });
            let places = Places {
                color: Layers { color, opacity },
                emissive: Layers { color: emissive, opacity: None },
            };
            (material, places)
        };
        let described = described.into_iter().map(|material| material.map(&mut gather)).collect();
        Self { described, images }
    }

    pub fn decode(self) -> Result<Vec<Option<Material>>> {
        let wanted = self.described.iter().flatten().flat_map(|(_, places)| [places.color, places.emissive]);
        let textures = textures(wanted.collect(), self.images.decode()?)?;
        let convert = |(material, places): (Described, Places)| phong(&material, places, &textures);
        Ok(self.described.into_iter().map(|material| material.map(convert)).collect())
    }
}

fn textures(wanted: FxHashSet<Layers>, mut images: Vec<RgbaImage>) -> Result<FxHashMap<Layers, Texture>> {
    let (mut textures, mut texels) = (FxHashMap::default(), 0);
    for &layers in &wanted {
        let Some(opacity) = layers.opacity else { continue };
        let merged = with_opacity(layers.color.map(|color| &images[color]), &images[opacity]);
        texels += merged.pixels().len() as u64;
        at_most(texels, limits::MODEL_TEXELS, "texels or more in its textures")?;
        textures.insert(layers, Texture::from_image(merged, Origin::Code)?);
    }
    // Last, so that these can take the pixels without a copy.
    for layers in wanted {
        let Layers { color: Some(color), opacity: None } = layers else { continue };
        textures.insert(layers, Texture::from_image(std::mem::take(&mut images[color]), Origin::Code)?);
    }
    Ok(textures)
}

/// The alpha is that of `opacity` if it has any, and otherwise its red.
fn with_opacity(color: Option<&RgbaImage>, opacity: &RgbaImage) -> RgbaImage {
    let channel = if opacity.pixels().any(|pixel| pixel[3] < 255) { 3 } else { 0 };
    let white = || RgbaImage::from_pixel(opacity.width(), opacity.height(), [255; 4].into());
    let mut merged = color.map_or_else(white, RgbaImage::clone);
    let (width, height) = (merged.width().max(opacity.width()), merged.height().max(opacity.height()));
    let enlarged = |image: &RgbaImage| {
        (image.dimensions() != (width, height))
            .then(|| imageops::resize(image, width, height, FilterType::Triangle))
    };
    merged = enlarged(&merged).unwrap_or(merged);
    for (pixel, mask) in merged.pixels_mut().zip(enlarged(opacity).as_ref().unwrap_or(opacity).pixels()) {
        pixel[3] = mask[channel];
    }
    merged
}

/// `Ka` is not used: exporters fill it with 0 or 1 whatever the colour, which would leave the
/// shaded side black or grey.
fn phong(material: &Described, places: Places, textures: &FxHashMap<Layers, Texture>) -> Material {
    let map = |layers: Layers, file: Option<&MapFile>| {
        let (texture, file) = (textures.get(&layers)?.clone(), file?);
        let sampling = Sampling { wrap: [file.wrap; 2], ..Sampling::default() };
        Some(Map { texture, sampling, uv_set: 0, uv_transform: file.uv_transform })
    };
    let imported = Imported {
        color_map: map(places.color, material.diffuse_map.as_ref().or(material.opacity_map.as_ref())),
        emissive_map: map(places.emissive, material.emissive_map.as_ref()),
        ..Imported::NOTHING
    };
    // Some exporters write black where a texture has taken the colour's place.
    let diffuse = material.diffuse.filter(|&color| color != [0.0; 3] || material.diffuse_map.is_none());
    let [r, g, b] = diffuse.unwrap_or(if places.color.color.is_some() { [1.0; 3] } else { PLAIN });
    let alpha =
        material.opacity.or(material.transparency.filter(|&tr| tr < 1.0).map(|tr| 1.0 - tr)).unwrap_or(1.0);
    // An exponent of 0 would spread the highlight over the whole surface.
    let has_highlight =
        material.shininess.is_none_or(|ns| ns >= 1.0) && material.model.is_none_or(|illum| illum >= 2.0);
    let emissive = match (&material.emissive_map, &imported.emissive_map) {
        (None, _) => material.emissive,
        (Some(_), Some(_)) => material.emissive.filter(|&color| color != [0.0; 3]).or(Some([1.0; 3])),
        (Some(_), None) => None,
    };
    Material {
        color: Some([r, g, b, alpha].into()),
        specular: material.specular.filter(|_| has_highlight).map(Color::from),
        shininess: material.shininess.filter(|_| has_highlight),
        emissive: emissive.map(Color::from),
        blend: places.color.opacity.map(|_| Blend::Alpha),
        imported: Some(Box::new(imported)),
        ..Material::default()
    }
}

/// Both sides are drawn, because OBJ has no way to say that a surface is open.
pub(super) fn for_geometry(material: Option<&Material>, geometry: &Geometry) -> Material {
    let color = if geometry.vertices.colors.is_empty() { PLAIN } else { [1.0; 3] };
    let material = material.cloned().unwrap_or_else(|| Material::default().with_color(color));
    let shading =
        if geometry.extras.topology == Topology::Triangles { Shading::Phong } else { Shading::Unlit };
    material.with_shading(shading).with_cull(Cull::None)
}
