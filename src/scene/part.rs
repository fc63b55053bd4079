//! The parts of a model, each of which is one geometry in one material.

use std::sync::{Arc, LazyLock};

use glam::Affine3A;

use super::{Blend, Capture, Geometry, Material, ModelAttributes, Vertices, shapes};

/// One geometry in one material, drawn at each of its placements.
#[derive(Clone)]
pub(crate) struct Part {
    pub geometry: Arc<Geometry>,
    pub material: Material,
    /// The materials that replace `material` in some variants, each with the indices of those variants.
    pub variants: Vec<(Vec<u32>, Material)>,
    /// The transforms from the geometry's space to the model's.
    pub placements: Vec<Affine3A>,
    /// The glTF node of each placement. Empty for other formats.
    pub nodes: Vec<u32>,
    /// The part's skin and morph weights. Only the parts of a rig have them.
    pub mount: Option<Mount>,
}

impl Part {
    /// A part with a single, untransformed placement.
    pub fn new(geometry: Geometry, material: Material) -> Self {
        Self {
            geometry: geometry.into(),
            material,
            variants: Vec::new(),
            placements: vec![Affine3A::IDENTITY],
            nodes: Vec::new(),
            mount: None,
        }
    }

    /// Whether joints or morph targets move its vertices.
    pub fn is_deformed(&self) -> bool {
        self.geometry.attributes.deformation.is_some()
    }

    pub fn capture(&self) -> Option<&Arc<Capture>> {
        self.geometry.attributes.capture.as_ref()
    }

    pub fn material_in(&self, variant: Option<u32>) -> &Material {
        let chosen =
            variant.and_then(|variant| self.variants.iter().find(|(users, _)| users.contains(&variant)));
        chosen.map_or(&self.material, |(_, material)| material)
    }

    pub fn materials_mut(&mut self) -> impl Iterator<Item = &mut Material> {
        self.variants.iter_mut().map(|(_, material)| material).chain([&mut self.material])
    }

    /// The quad of which each sprite is an instance.
    pub fn of_sprites() -> &'static Self {
        static SPRITE: LazyLock<Part> = LazyLock::new(|| {
            let quad = shapes::quad();
            let geometry =
                Geometry::new(Vertices { uvs1: quad.uvs.clone(), ..quad }, ModelAttributes::default());
            Part::new(
                geometry.expect("the built-in shapes are sound"),
                Material::default().with_blend(Blend::Alpha),
            )
        });
        &SPRITE
    }
}

/// What deforms a part of a rig. Each of the part's placements leads to the space of its node.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Mount {
    /// The index of the part's skin. With a skin, the joints place the part, and its nodes give only morph weights.
    pub skin: Option<u32>,
    /// The morph weights at rest, as the bits of floats so that they can be hashed.
    pub weights: Vec<u32>,
}
