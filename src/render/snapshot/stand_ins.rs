//! A model with many parts, placed many times with different materials, would need a primitive for each part
//! in each material. Out of view only its shadow shows, so there one material stands in for all that differ
//! from it only in their shading parameters.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::scan::{Pairing, pairing_of};
use super::scene::PreparedScene;
use crate::render::frustum::{Viewpoint, box_along};
use crate::scene::{Color, Material, Object, Texture};

/// Up to this many primitives, creating them all is faster than testing the objects' visibility.
const MAX_UNCULLED_PARTS: usize = 4096;

/// A mesh's address, its variant, and a texture's address.
type Kind = (usize, Option<u32>, usize);

pub struct StandIns {
    /// The pairings that some camera may see. `None` means all of them.
    in_view: Option<FxHashSet<Pairing>>,
    known: FxHashMap<Kind, Vec<(Material, Pairing)>>,
}

impl StandIns {
    /// `pairings` yields one object for each pairing of a mesh and a material.
    pub fn new<'a>(scene: &PreparedScene, pairings: impl Iterator<Item = &'a Object>) -> Self {
        let further_parts: usize = pairings.map(|object| object.parts().len().saturating_sub(1)).sum();
        let in_view = (further_parts > MAX_UNCULLED_PARTS).then(|| {
            let targets = scene.source.targets.iter().map(|target| (scene.camera_of(target), target.size));
            let cameras = targets.chain([(scene.camera.clone(), scene.size)]);
            let views: Vec<_> = cameras
                .map(|(camera, size)| Viewpoint::new(scene.source, &camera, size, scene.time))
                .collect();
            let axes: Vec<_> = views.iter().map(Viewpoint::axes).collect();
            let is_seen = |object: &&Object| {
                let mut views = views.iter().zip(&axes);
                views.any(|(view, &axes)| {
                    view.frustum.may_hold(box_along(
                        axes,
                        scene.source,
                        (object, *object.lasting_bounds()),
                        scene.time,
                        view.eye,
                    ))
                })
            };
            scene.source.objects.iter().filter(is_seen).map(pairing_of).collect()
        });
        Self { in_view, known: FxHashMap::default() }
    }

    /// The pairing whose primitives `object` uses: its own, or an equivalent one that was seen earlier.
    pub fn pairing_for(&mut self, object: &Object, material: Option<&Material>) -> Pairing {
        let own = pairing_of(object);
        let is_out_of_view = self.in_view.as_ref().is_some_and(|in_view| !in_view.contains(&own));
        let Some(material) = material.filter(|_| is_out_of_view) else { return own };
        let texture = material
            .texture
            .as_ref()
            .and_then(Texture::pixels)
            .map_or(0, |pixels| Arc::as_ptr(pixels).addr());
        let (like, known) =
            (without_shading_parameters(material), self.known.entry((own.0, own.2, texture)).or_default());
        // Search only the latest few, to avoid quadratic time when all materials differ.
        known
            .iter()
            .rev()
            .take(16)
            .find(|(other, _)| *other == like)
            .map(|(_, pairing)| *pairing)
            .unwrap_or_else(|| {
                known.push((like, own));
                own
            })
    }
}

/// Keeps what decides a material's pipelines, textures and shadow.
fn without_shading_parameters(material: &Material) -> Material {
    let on_or_off = |color: Color| if color.is_black() { Color::BLACK } else { Color::WHITE };
    let alpha = |alpha: f32| if alpha < 1.0 && material.blend.is_none() { 0.5 } else { alpha };
    Material {
        color: material.color.map(|color| [1.0, 1.0, 1.0, alpha(color.alpha())].into()),
        specular: material.specular.map(on_or_off),
        emissive: material.emissive.map(on_or_off),
        ambient: None,
        shininess: None,
        metallic: material.metallic.map(f32::ceil),
        roughness: None,
        ..material.clone()
    }
}
