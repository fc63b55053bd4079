//! MTL materials into phong materials, or pbr ones where they give roughness or metalness.

use glam::Affine2;

use super::mtl::{Described, MapFile};
use super::shapes::{Kind, Side};
use super::text::shown;
use crate::Texture;
use crate::load::references::References;
use crate::load::single_mesh::PLAIN;
use crate::load::texture::{Images, Recipe};
use crate::scene::{Geometry, Imported, Topology};
use crate::{Blend, Color, Cull, Material, Result, Shading};

pub(super) fn convert(
    described: &[Option<Described>],
    references: &mut References,
    images: &mut Images,
) -> Result<Vec<Option<Material>>> {
    let mut convert = |described: &Described| material(described, references, images);
    described.iter().map(|described| described.as_ref().map(&mut convert).transpose()).collect()
}

/// `Ka` is not used: exporters fill it with 0 or 1 whatever the colour, which would leave the
/// shaded side black or grey.
fn material<'a>(
    described: &'a Described,
    references: &mut References,
    images: &mut Images,
) -> Result<Material> {
    let mut find = |file: Option<&'a MapFile>| -> Result<Option<(usize, &'a MapFile)>> {
        let Some(file) = file else { return Ok(None) };
        Ok(images.add_file(references, &file.folder, &file.name)?.map(|place| (place, file)))
    };
    let (color, opacity) = (find(described.diffuse_map.as_ref())?, find(described.opacity_map.as_ref())?);
    let (emissive, normals) = (find(described.emissive_map.as_ref())?, find(described.normal_map.as_ref())?);
    let bumps = find(described.bump_map.as_ref().filter(|_| normals.is_none()))?;
    let (roughness, metallic) =
        (find(described.roughness_map.as_ref())?, find(described.metallic_map.as_ref())?);

    let place = |found: Option<(usize, _)>| found.map(|(place, _)| place);
    let mut map =
        |found: Option<(usize, &MapFile)>, recipe: &dyn Fn(usize) -> Recipe| -> Result<Option<Texture>> {
            let Some((place, file)) = found else { return Ok(None) };
            let texture = images.texture(recipe(place))?.with_wrap(file.wrap);
            Ok(Some(Texture { uv_transform: file.uv_transform, ..texture }))
        };
    let maps = Material {
        texture: map(color.or(opacity), &|first| match opacity {
            Some((opacity, _)) => Recipe::WithOpacity { color: place(color), opacity },
            None => Recipe::Plain(first),
        })?,
        emissive_map: map(emissive, &Recipe::Plain)?,
        normal_map: map(normals, &Recipe::Plain)?.or(map(bumps, &Recipe::Bump)?),
        metallic_roughness_map: map(roughness.or(metallic), &|_| {
            Recipe::RoughnessAndMetallic([roughness, metallic].map(place))
        })?,
        ..Material::default()
    };
    let imported = Imported {
        normal_scale: normals.or(bumps).map_or(1.0, |(_, file)| file.strength),
        clear_texels: color.filter(|_| opacity.is_none()).map(|(_, file)| shown(&file.name).into()),
        ..Imported::NOTHING
    };

    // Some exporters write black, or zero, where a texture has taken a number's place.
    let diffuse = described.diffuse.filter(|&color| color != [0.0; 3] || described.diffuse_map.is_none());
    let [r, g, b] = diffuse.unwrap_or(if color.is_some() { [1.0; 3] } else { PLAIN });
    let emissive = match (&described.emissive_map, emissive) {
        (None, _) => described.emissive,
        (Some(_), Some(_)) => described.emissive.filter(|&color| color != [0.0; 3]).or(Some([1.0; 3])),
        (Some(_), None) => None,
    };
    let [roughness, metallic] =
        [(described.roughness, roughness), (described.metallic, metallic)].map(|(number, map)| {
            if map.is_some() { number.filter(|&it| it > 0.0).or(Some(1.0)) } else { number }
        });
    let alpha =
        described.opacity.or(described.transparency.filter(|&tr| tr < 1.0).map(|tr| 1.0 - tr)).unwrap_or(1.0);
    // An exponent of 0 would spread the highlight over the whole surface.
    let has_highlight =
        described.shininess.is_none_or(|ns| ns >= 1.0) && described.model.is_none_or(|illum| illum >= 2.0);
    Ok(Material {
        shading: roughness.or(metallic).map(|_| Shading::Pbr),
        color: Some([r, g, b, alpha].into()),
        specular: described.specular.filter(|_| has_highlight).map(Color::from),
        shininess: described.shininess.filter(|_| has_highlight),
        emissive: emissive.map(Color::from),
        roughness,
        metallic,
        blend: opacity.map(|_| Blend::Alpha),
        imported: Some(Box::new(imported)),
        ..maps
    })
}

/// The transform of its normal map's texture coordinates, if it has such a map.
pub(super) fn normal_map_transform(material: Option<&Material>) -> Option<Affine2> {
    Some(material?.normal_map.as_ref()?.uv_transform)
}

/// Both sides are drawn, because OBJ has no way to say that a surface is open, unless each face has
/// another for its back.
pub(super) fn for_batch(
    material: Option<&Material>,
    kind: Kind,
    geometry: &Geometry,
    references: &mut References,
) -> Material {
    let color = if geometry.vertices.colors.is_empty() { PLAIN } else { [1.0; 3] };
    let mut material = material.cloned().unwrap_or_else(|| Material::default().with_color(color));
    let is_faces = kind.topology == Topology::Triangles;
    let is_textured = material.textures_mut().next().is_some();
    if is_faces && is_textured && geometry.vertices.uvs.is_empty() {
        references.warn(
            "some faces have a texture but no `vt`, so they show one texel of it; export the model with \
             texture coordinates",
        );
    }
    let shading = if is_faces { material.shading.unwrap_or(Shading::Phong) } else { Shading::Unlit };
    material.with_shading(shading).with_cull(if kind.side == Side::Both { Cull::None } else { Cull::Back })
}
