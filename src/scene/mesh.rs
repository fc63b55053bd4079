//! Shapes: one list of triangles, or a whole model.

use std::sync::{Arc, LazyLock, OnceLock};

use glam::{Affine3A, DVec3, Vec3};

use super::strays::Strays;
use super::{
    Axis, Bounds, Camera, Geometry, Light, Material, ModelAttributes, Origin, Part, Rig, Vertices, shapes,
};
use crate::Result;

/// What a reader finds in a file. Each field is documented on [`Model`].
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
    pub up: Axis,
}

pub(crate) struct Model {
    /// The parts in the model's default pose.
    pub parts: Vec<Part>,
    /// The point of the file's coordinates that is the origin of the model's space. It is zero
    /// unless the model lies so far out that 32-bit floats would lose its detail.
    pub anchor: DVec3,
    /// The model's lights in its own space, each with its node.
    pub lights: Vec<(Light, u32)>,
    /// The names of its sets of materials.
    pub variants: Vec<String>,
    pub origin: Origin,
    /// The number of placements of all parts.
    pub instances: u64,
    /// Conservative bounds of all parts.
    pub bounds: Bounds,
    /// The radius, about the origin of the file's coordinates, that holds all parts.
    pub reach: f32,
    /// Whether the model is one untransformed part whose centre is that origin.
    pub is_centred: bool,
    /// Whether the file format is right-handed, so that a left-handed scene mirrors the model.
    pub is_right_handed: bool,
    /// The axis that is up by the format's convention. The default camera follows this.
    pub up: Axis,
    pub cameras: Vec<ModelCamera>,
    /// The animated form of the model, if it has animations.
    pub rig: Option<Rig>,
    pub hierarchy: Arc<Hierarchy>,
    /// The names that [`Mesh::without_nodes`] was given.
    pub hidden_nodes: Vec<String>,
    /// Vertices far from the rest, which framing leaves out. They are found when the model is first framed.
    pub(super) strays: OnceLock<Option<Strays>>,
    /// Small boxes around the other vertices, which are made when the model is first framed.
    pub(super) boxes: OnceLock<Vec<Bounds>>,
}

#[derive(Clone)]
pub(crate) struct ModelCamera {
    pub name: Option<String>,
    /// Only this camera's projection, `near` and `far` are used.
    pub lens: Camera,
    pub node: Option<u32>,
    /// The camera's transform in the default pose.
    pub model_from_camera: Affine3A,
}

/// A model's node hierarchy, as far as hiding needs it.
#[derive(Default)]
pub(crate) struct Hierarchy {
    /// The drawn nodes that have names, in the order of the file.
    pub names: Vec<(String, u32)>,
    /// The parent of each node.
    pub parents: Vec<Option<u32>>,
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
        Ok(Self::plain(Geometry::new(vertices, ModelAttributes::default())?, Origin::Code))
    }

    /// Replaces the vertices, given as for [`new`](Self::new). Clones keep the old ones. Of a model or
    /// a built-in shape nothing else stays: neither materials, nor lights, nor a left-handed scene's mirroring.
    ///
    /// It suits cloth or water: called for every frame, it reuses the device's memory and never
    /// makes the renderer wait.
    pub fn set_vertices(&mut self, vertices: Vertices) -> Result<()> {
        *self = Self::plain(Geometry::new(vertices, ModelAttributes::default())?.streamed(), Origin::Code);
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

    /// A closed cylinder along Y, of diameter 1 and height 1.
    pub fn cylinder() -> Self {
        static CYLINDER: LazyLock<Mesh> = LazyLock::new(|| Mesh::built_in("cylinder", shapes::cylinder()));
        CYLINDER.clone()
    }

    /// A closed cone with its tip toward +Y, of diameter 1 and height 1.
    pub fn cone() -> Self {
        static CONE: LazyLock<Mesh> = LazyLock::new(|| Mesh::built_in("cone", shapes::cone()));
        CONE.clone()
    }

    /// A ring about Y, of diameter 1, whose tube is 0.25 thick.
    pub fn torus() -> Self {
        static TORUS: LazyLock<Mesh> = LazyLock::new(|| Mesh::built_in("torus", shapes::torus()));
        TORUS.clone()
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
            up,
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
            up,
            cameras,
            rig,
            hierarchy,
            hidden_nodes,
            strays: OnceLock::new(),
            boxes: OnceLock::new(),
        }))
    }

    fn built_in(name: &'static str, vertices: Vertices) -> Self {
        let geometry =
            Geometry::new(vertices, ModelAttributes::default()).expect("the built-in shapes are sound");
        Self::plain(geometry.centred_on(Vec3::ZERO), Origin::BuiltIn(name))
    }

    pub(crate) fn plain(geometry: Geometry, origin: Origin) -> Self {
        let (parts, is_right_handed) =
            (vec![Part::new(geometry, Material::default())], matches!(origin, Origin::BuiltIn(_)));
        Self::of(Contents { parts, is_right_handed, ..Contents::default() }, origin)
    }
}

impl Model {
    pub fn has_only_splats(&self) -> bool {
        !self.parts.is_empty() && self.parts.iter().all(|part| part.capture().is_some())
    }

    /// The radius, about the origin of the file's coordinates, that holds `bounds`.
    pub(super) fn reach_of(&self, bounds: Bounds) -> f32 {
        reach_of(bounds, self.anchor)
    }
}

fn reach_of(bounds: Bounds, anchor: DVec3) -> f32 {
    bounds.min.abs().max(bounds.max.abs()).length() + 1.001 * anchor.length() as f32
}
