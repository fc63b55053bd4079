//! Shapes: one list of triangles, or a whole model.

use std::sync::{Arc, LazyLock, OnceLock};

use glam::{Affine3A, DVec3, Vec3};

use super::model_camera::ModelCamera;
use super::{Blend, Bounds, Extras, Geometry, Hierarchy, Light, Material, Mount, Origin, Rig, shapes};
use crate::Result;

/// Your own triangles, for [`Mesh::new`].
///
/// Each list but `positions` and `indices` is empty or has one entry for each position.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Vertices {
    /// In the mesh's own space.
    pub positions: Vec<[f32; 3]>,
    /// Of any length. Default: none, so that each face is lit flat.
    pub normals: Vec<[f32; 3]>,
    /// Texture coordinates: `[0, 0]` is the picture's top left corner. Default: all `[0, 0]`.
    pub uvs: Vec<[f32; 2]>,
    /// A second set, for a light map say. Default: all `[0, 0]`.
    pub uvs1: Vec<[f32; 2]>,
    /// Red, green, blue and alpha, which multiply the material's colour. Default: white.
    pub colors: Vec<[f32; 4]>,
    /// Three for each triangle, counter-clockwise from the front (in a left-handed scene,
    /// clockwise). Default: the positions in order.
    pub indices: Vec<u32>,
}

setters!(Vertices {
    with_positions => positions: into(Vec<[f32; 3]>),
    with_normals => normals: into(Vec<[f32; 3]>),
    with_uvs => uvs: into(Vec<[f32; 2]>),
    with_uvs1 => uvs1: into(Vec<[f32; 2]>),
    with_colors => colors: into(Vec<[f32; 4]>),
    with_indices => indices: into(Vec<u32>),
});

/// One geometry in one material, drawn at each of its placements.
#[derive(Clone)]
pub(crate) struct Part {
    pub geometry: Arc<Geometry>,
    pub material: Material,
    /// What takes the place of `material` in some of the model's variants, by their indices.
    pub variants: Vec<(Vec<u32>, Material)>,
    /// From the geometry's space to the model's.
    pub placements: Vec<Affine3A>,
    /// The glTF node of each placement. Empty for other formats.
    pub nodes: Vec<u32>,
    /// Only in a rig.
    pub mount: Option<Mount>,
}

impl Part {
    /// Once, where it is.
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

    /// Joints or morph targets move its vertices.
    pub fn is_deformed(&self) -> bool {
        self.geometry.extras.deformation.is_some()
    }

    pub fn material_in(&self, variant: Option<u32>) -> &Material {
        let chosen =
            variant.and_then(|variant| self.variants.iter().find(|(users, _)| users.contains(&variant)));
        chosen.map_or(&self.material, |(_, material)| material)
    }

    pub fn materials_mut(&mut self) -> impl Iterator<Item = &mut Material> {
        self.variants.iter_mut().map(|(_, material)| material).chain([&mut self.material])
    }

    /// What each sprite is a copy of.
    pub fn of_sprites() -> &'static Self {
        static SPRITE: LazyLock<Part> = LazyLock::new(|| {
            let quad = shapes::quad();
            let geometry = Geometry::new(Vertices { uvs1: quad.uvs.clone(), ..quad }, Extras::default());
            Part::new(
                geometry.expect("the built-in shapes are sound"),
                Material::default().with_blend(Blend::Alpha),
            )
        });
        &SPRITE
    }
}

/// What a reader finds in a file. [`Model`] explains it.
#[derive(Default)]
pub(crate) struct Contents {
    pub parts: Vec<Part>,
    pub lights: Vec<(Light, u32)>,
    pub variants: Vec<String>,
    pub cameras: Vec<ModelCamera>,
    pub rig: Option<Rig>,
    pub hierarchy: Arc<Hierarchy>,
    pub hidden_nodes: Vec<String>,
    pub anchor: DVec3,
    pub is_right_handed: bool,
    pub is_z_up: bool,
}

pub(crate) struct Model {
    /// In its default pose.
    pub parts: Vec<Part>,
    /// The point of the file's coordinates that is the origin of the model's space. It is zero
    /// unless the model lies so far out that 32-bit floats would lose its detail.
    pub anchor: DVec3,
    /// In the model's space, each with its node.
    pub lights: Vec<(Light, u32)>,
    /// The names of its sets of materials.
    pub variants: Vec<String>,
    pub origin: Origin,
    /// The number of placements of all parts.
    pub instances: u64,
    /// Holds all parts, loosely.
    pub bounds: Bounds,
    /// No part reaches further from the origin of the file's coordinates.
    pub reach: f32,
    /// It is one part, as it is, whose centre is that origin.
    pub is_centred: bool,
    /// Its format says so, and a left-handed scene therefore mirrors it.
    pub is_right_handed: bool,
    /// So it is by custom, and the default camera follows.
    pub is_z_up: bool,
    pub cameras: Vec<ModelCamera>,
    /// If it has animations.
    pub rig: Option<Rig>,
    pub hierarchy: Arc<Hierarchy>,
    /// The names that [`Mesh::without_nodes`] was given.
    pub hidden_nodes: Vec<String>,
    /// Made when the model is first framed.
    pub outline: OnceLock<super::outline::Outline>,
}

/// A shape for an [`Object`](crate::Object): built in, your own vertices, or a loaded model.
///
/// Clones share the vertices, and a renderer uploads them once and frees them after the last
/// clone is gone. Two meshes are equal if one is a clone of the other.
#[derive(Clone)]
pub struct Mesh(pub(crate) Arc<Model>);

impl PartialEq for Mesh {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl std::fmt::Debug for Mesh {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "Mesh({} parts from {:?})", self.0.parts.len(), self.0.origin)
    }
}

impl Mesh {
    /// Fails if the lists differ in length, an index is out of range or a number is not finite.
    pub fn new(vertices: Vertices) -> Result<Self> {
        Ok(Self::plain(Geometry::new(vertices, Extras::default())?, Origin::Code))
    }

    /// Replaces the vertices, given as for [`new`](Self::new). Clones keep the old ones. Of a model or
    /// a built-in shape nothing else stays: neither materials, nor lights, nor a left-handed scene's mirroring.
    ///
    /// It suits cloth or water: called for every frame, it reuses the device's memory and never
    /// makes the renderer wait.
    pub fn set_vertices(&mut self, vertices: Vertices) -> Result<()> {
        *self = Self::plain(Geometry::new(vertices, Extras::default())?.streamed(), Origin::Code);
        Ok(())
    }

    /// A cube of side 1, with the whole texture on each face.
    pub fn cube() -> Self {
        static CUBE: LazyLock<Mesh> = LazyLock::new(|| Mesh::built_in("cube", shapes::cube()));
        CUBE.clone()
    }

    /// A square of side 1 in the XY plane, facing +Z, with the texture upright.
    pub fn quad() -> Self {
        static QUAD: LazyLock<Mesh> = LazyLock::new(|| Mesh::built_in("quad", shapes::quad()));
        QUAD.clone()
    }

    /// A sphere of diameter 1.
    pub fn sphere() -> Self {
        static SPHERE: LazyLock<Mesh> = LazyLock::new(|| Mesh::built_in("sphere", shapes::sphere()));
        SPHERE.clone()
    }

    /// Martin Newell's teapot, 1 high, with the spout toward +X.
    pub fn teapot() -> Self {
        static TEAPOT: LazyLock<Mesh> = LazyLock::new(|| Mesh::built_in("teapot", shapes::teapot()));
        TEAPOT.clone()
    }

    /// The names of a glTF model's sets of materials, for [`Object::variant`](crate::Object::variant).
    pub fn variants(&self) -> impl Iterator<Item = &str> {
        self.0.variants.iter().map(String::as_str)
    }

    /// The name, if it has one, and the length in seconds of each of a glTF model's animations, for
    /// [`Object::animation`](crate::Object::animation).
    pub fn animations(&self) -> impl Iterator<Item = (Option<&str>, f32)> {
        self.0
            .rig
            .iter()
            .flat_map(|rig| &rig.animations)
            .map(|animation| (animation.name.as_deref(), animation.duration))
    }

    pub(crate) fn of(contents: Contents, origin: Origin) -> Self {
        let Contents {
            mut parts,
            lights,
            variants,
            cameras,
            mut rig,
            hierarchy,
            hidden_nodes,
            anchor,
            is_right_handed,
            is_z_up,
        } = contents;
        for parts in rig.iter_mut().map(|rig| &mut rig.parts).chain([&mut parts]) {
            parts.retain(|part| !part.placements.is_empty() && !part.geometry.vertices.indices.is_empty());
        }
        let instances = parts.iter().map(|part| part.placements.len() as u64).sum();
        let boxes = parts
            .iter()
            .flat_map(|part| part.placements.iter().map(|place| part.geometry.bounds.transformed(place)));
        let bounds = boxes.fold(Bounds::EMPTY, Bounds::union);
        let (is_centred, reach) = match &parts[..] {
            [only]
                if only.placements == [Affine3A::IDENTITY]
                    && only.geometry.centre == Vec3::ZERO
                    && anchor == DVec3::ZERO =>
            {
                (true, only.geometry.radius)
            }
            _ => (false, reach_of(bounds, anchor)),
        };
        Self(Arc::new(Model {
            parts,
            anchor,
            lights,
            variants,
            origin,
            instances,
            bounds,
            reach,
            is_centred,
            is_right_handed,
            is_z_up,
            cameras,
            rig,
            hierarchy,
            hidden_nodes,
            outline: OnceLock::new(),
        }))
    }

    fn built_in(name: &'static str, vertices: Vertices) -> Self {
        let geometry = Geometry::new(vertices, Extras::default()).expect("the built-in shapes are sound");
        Self::plain(geometry.centred_on(Vec3::ZERO), Origin::BuiltIn(name))
    }

    pub(crate) fn plain(geometry: Geometry, origin: Origin) -> Self {
        let (parts, is_right_handed) =
            (vec![Part::new(geometry, Material::default())], matches!(origin, Origin::BuiltIn(_)));
        Self::of(Contents { parts, is_right_handed, ..Contents::default() }, origin)
    }
}

impl Model {
    /// From the origin of the file's coordinates.
    pub(super) fn reach_of(&self, bounds: Bounds) -> f32 {
        reach_of(bounds, self.anchor)
    }
}

fn reach_of(bounds: Bounds, anchor: DVec3) -> f32 {
    bounds.min.abs().max(bounds.max.abs()).length() + 1.001 * anchor.length() as f32
}
