//! Shapes: one list of triangles, or a whole model.

use std::sync::{Arc, LazyLock, OnceLock};

use glam::{Affine3A, DVec3, Vec3};

use super::{Blend, Bounds, Light, Material, Origin, Serial, limits, shapes};
use crate::{Error, Result};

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

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum Topology {
    #[default]
    Triangles,
    Lines,
    Points,
}

impl Topology {
    pub fn corners(self) -> usize {
        match self {
            Self::Triangles => 3,
            Self::Lines => 2,
            Self::Points => 1,
        }
    }
}

/// What models hold beyond [`Vertices`].
#[derive(Default)]
pub(crate) struct Extras {
    pub topology: Topology,
    /// As in glTF: `w` is the sign of the bitangent.
    pub tangents: Vec<[f32; 4]>,
    /// Whether the vertex colours are decoded as a texture's are.
    pub has_srgb_colors: bool,
}

/// Vertices that passed their checks: every number is finite and every index in range.
pub(crate) struct Geometry {
    pub vertices: Vertices,
    pub extras: Extras,
    /// Of the vertices that the indices use.
    pub bounds: Bounds,
    /// What sorting measures the distance to.
    pub centre: Vec3,
    /// Of a sphere about `centre` that holds the used vertices.
    pub radius: f32,
    /// The largest channel of any vertex colour, and at least 1.
    pub brightest_color: f32,
    /// It is likely to be replaced in the next frame.
    pub is_streamed: bool,
    pub serial: Serial,
    is_closed: OnceLock<bool>,
}

impl Geometry {
    /// Empty `indices` stand for the positions in order.
    pub fn new(mut vertices: Vertices, extras: Extras) -> Result<Self> {
        let count = vertices.positions.len();
        if count.max(vertices.indices.len()) > limits::TRIANGLES * 3 {
            return Err(Error::input(format!(
                "a mesh has more than the limit of {} triangles",
                limits::TRIANGLES
            )));
        }
        if vertices.indices.is_empty() {
            vertices.indices = (0..count as u32).collect();
        }
        check_attribute("positions", &vertices.positions, count)?;
        check_attribute("normals", &vertices.normals, count)?;
        check_attribute("texture coordinates", &vertices.uvs, count)?;
        check_attribute("second texture coordinates", &vertices.uvs1, count)?;
        check_attribute("colours", &vertices.colors, count)?;
        check_attribute("tangents", &extras.tangents, count)?;
        let (indices, corners) = (vertices.indices.len(), extras.topology.corners());
        if !indices.is_multiple_of(corners) {
            return Err(Error::input(format!(
                "a mesh has {indices} corners, which is no multiple of {corners}"
            )));
        }
        // A vertex is the corner of six triangles or so, and need only be measured once.
        let mut is_used = vec![false; count];
        for &index in &vertices.indices {
            let beyond = || Error::input(format!("index {index} is out of range for {count} vertices"));
            *is_used.get_mut(index as usize).ok_or_else(beyond)? = true;
        }
        let used = vertices.positions.iter().zip(&is_used).filter(|(_, is_used)| **is_used);
        let used = used.map(|(&position, _)| Vec3::from(position));
        let bounds = Bounds::around(used.clone());
        let centre = if indices == 0 { Vec3::ZERO } else { bounds.centre() };
        let radius = farthest(used, centre);
        for normal in &mut vertices.normals {
            let given = Vec3::from(*normal);
            // A cross product of short edges is too short to square in single precision.
            let is_tiny = !given.length_squared().is_normal();
            *normal =
                if is_tiny { given.as_dvec3().normalize_or_zero().as_vec3() } else { given.normalize() }
                    .into();
        }
        let brightest_color = vertices.colors.as_flattened().iter().copied().fold(1.0, f32::max);
        Ok(Self {
            vertices,
            extras,
            bounds,
            centre,
            radius,
            brightest_color,
            is_streamed: false,
            serial: Serial::next(),
            is_closed: OnceLock::new(),
        })
    }

    fn centred_on(self, centre: Vec3) -> Self {
        Self { centre, radius: farthest(self.corners(), centre), ..self }
    }

    /// The position that each index names.
    pub fn corners(&self) -> impl Iterator<Item = Vec3> {
        self.vertices.indices.iter().map(|&index| self.vertices.positions[index as usize].into())
    }

    /// Whether it has an inside, or nearly: seen from any side, its front faces then cover as much as its back faces.
    pub fn is_closed(&self) -> bool {
        *self.is_closed.get_or_init(|| {
            let areas =
                self.vertices.indices.as_chunks::<3>().0.iter().take(self.triangles()).map(|corners| {
                    let [a, b, c] =
                        corners.map(|index| Vec3::from(self.vertices.positions[index as usize]).as_dvec3());
                    (b - a).cross(c - a)
                });
            let (left_over, all) =
                areas.fold((DVec3::ZERO, 0.0), |(sum, all), area| (sum + area, all + area.length()));
            left_over.length() < 0.2 * all
        })
    }

    pub fn uvs(&self, set: u32) -> &[[f32; 2]] {
        if set == 0 { &self.vertices.uvs } else { &self.vertices.uvs1 }
    }

    pub fn triangles(&self) -> usize {
        if self.extras.topology == Topology::Triangles { self.vertices.indices.len() / 3 } else { 0 }
    }
}

fn farthest(points: impl Iterator<Item = Vec3>, centre: Vec3) -> f32 {
    points.map(|point| point.distance_squared(centre)).fold(0.0, f32::max).sqrt()
}

fn check_attribute<const N: usize>(name: &str, values: &[[f32; N]], count: usize) -> Result<()> {
    if !values.is_empty() && values.len() != count {
        return Err(Error::input(format!("a mesh has {} {name} for {count} positions", values.len())));
    }
    match values.as_flattened().iter().find(|value| !super::check::is_usable(**value)) {
        Some(value) => Err(Error::input(format!("a mesh has the value {value:e} among its {name}"))),
        None => Ok(()),
    }
}

/// One geometry in one material, drawn at each of its placements.
pub(crate) struct Part {
    pub geometry: Arc<Geometry>,
    pub material: Material,
    /// What takes the place of `material` in some of the model's variants, by their indices.
    pub variants: Vec<(Vec<u32>, Material)>,
    /// From the geometry's space to the model's.
    pub placements: Vec<Affine3A>,
}

impl Part {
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
            Part {
                geometry: geometry.expect("the built-in shapes are sound").into(),
                material: Material::default().with_blend(Blend::Alpha),
                variants: Vec::new(),
                placements: vec![Affine3A::IDENTITY],
            }
        });
        &SPRITE
    }
}

pub(crate) struct Model {
    pub parts: Vec<Part>,
    /// The point of the file's coordinates that is the origin of the model's space. It is zero
    /// unless the model lies so far out that 32-bit floats would lose its detail.
    pub anchor: DVec3,
    /// In the model's space.
    pub lights: Vec<Light>,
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
        *self = Self::plain(
            Geometry { is_streamed: true, ..Geometry::new(vertices, Extras::default())? },
            Origin::Code,
        );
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

    pub(crate) fn from_parts(
        mut parts: Vec<Part>,
        lights: Vec<Light>,
        variants: Vec<String>,
        anchor: DVec3,
        origin: Origin,
        is_right_handed: bool,
    ) -> Self {
        parts.retain(|part| !part.placements.is_empty() && !part.geometry.vertices.indices.is_empty());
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
            _ => (false, bounds.min.abs().max(bounds.max.abs()).length() + 1.001 * anchor.length() as f32),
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
            outline: OnceLock::new(),
        }))
    }

    fn built_in(name: &'static str, vertices: Vertices) -> Self {
        let geometry = Geometry::new(vertices, Extras::default()).expect("the built-in shapes are sound");
        Self::plain(geometry.centred_on(Vec3::ZERO), Origin::BuiltIn(name))
    }

    pub(crate) fn plain(geometry: Geometry, origin: Origin) -> Self {
        let part = Part {
            geometry: Arc::new(geometry),
            material: Material::default(),
            variants: Vec::new(),
            placements: vec![Affine3A::IDENTITY],
        };
        let is_built_in = matches!(origin, Origin::BuiltIn(_));
        Self::from_parts(vec![part], Vec::new(), Vec::new(), DVec3::ZERO, origin, is_built_in)
    }
}
