//! A primitive's accessors into vertices.

use glam::Affine2;
use gltf::json::mesh::{Mode, Semantic};
use gltf::json::validation::Checked;
use gltf::json::{Accessor, Index};

use super::accessor::Elements;
use super::buffers::Buffers;
use super::document::{Attributes, Document, Primitive, get, known};
use super::material::Needs;
use super::nodes::Nodes;
use super::pose::{Pose, Target};
use super::source::Source;
use super::splats::SplatRecipe;
use super::{draco, pose};
use crate::load::numbers::{at_most, fraction};
use crate::load::{normals, tangents};
use crate::scene::{Geometry, ModelAttributes, Topology, is_usable, limits};
use crate::{Result, Vertices};

/// All that decides a geometry. Primitives with equal recipes share one.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Recipe<'a> {
    attributes: &'a Attributes,
    indices: Option<Index<Accessor>>,
    draco: Option<draco::Compressed>,
    splats: Option<SplatRecipe<'a>>,
    topology: Topology,
    chain: Chain,
    /// How many indices the geometry will have, by the file's own account.
    pub corners: u64,
    /// Each with the bits of its weight.
    targets: Vec<(Target, u32)>,
    skin: Option<Index<gltf::json::Skin>>,
    uv_sets: [Option<u32>; 2],
    /// Which of `uv_sets` the tangents follow, and the bits of its transform.
    tangent_space: Option<(u8, [u32; 6])>,
}

/// What is built from a recipe.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Form {
    /// The vertices in the default pose.
    Posed,
    /// The vertices as the file stores them, with their joints and morph targets.
    Deformable,
}

/// How indices join into triangles or lines.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Chain {
    List,
    Strip,
    Fan,
    Loop,
}

impl<'a> Recipe<'a> {
    /// `None` for a primitive that draws nothing.
    pub fn new(
        document: &Document,
        primitive: &'a Primitive,
        pose: &Pose,
        needs: Needs,
    ) -> Result<Option<Self>> {
        let (attributes, indices) = (&primitive.attributes.core, &primitive.indices);
        let Some(&positions) = attributes.get(&Checked::Valid(Semantic::Positions)) else { return Ok(None) };
        let count = get(&document.accessors, indices.unwrap_or(positions), "accessor")?.count.0;
        at_most(count / 3, limits::TRIANGLES as u64, "triangles")?;
        let (topology, chain, corners) = match known(primitive.mode, "mode")? {
            Mode::Points => (Topology::Points, Chain::List, count),
            Mode::Lines => (Topology::Lines, Chain::List, count),
            Mode::LineLoop => (Topology::Lines, Chain::Loop, count * 2),
            Mode::LineStrip => (Topology::Lines, Chain::Strip, count.saturating_sub(1) * 2),
            Mode::Triangles => (Topology::Triangles, Chain::List, count),
            Mode::TriangleStrip => (Topology::Triangles, Chain::Strip, count.saturating_sub(2) * 3),
            Mode::TriangleFan => (Topology::Triangles, Chain::Fan, count.saturating_sub(2) * 3),
        };
        let tangent_space = needs.tangents.filter(|_| topology == Topology::Triangles);
        Ok((corners > 0).then_some(Self {
            attributes,
            indices: *indices,
            draco: draco::Compressed::of(primitive)?,
            splats: SplatRecipe::of(primitive).filter(|_| topology == Topology::Points),
            topology,
            chain,
            corners,
            targets: pose.targets(primitive, needs.uv_sets),
            skin: pose.skin,
            uv_sets: needs.uv_sets,
            tangent_space: tangent_space
                .map(|(set, transform)| (set, transform.to_cols_array().map(f32::to_bits))),
        }))
    }

    pub fn can_deform(&self) -> bool {
        self.splats.is_none() && (self.skin.is_some() || !self.targets.is_empty())
    }

    /// Compressed data may hold `slack` times the triangles that the file declares.
    pub fn build(&self, buffers: &Buffers, nodes: &Nodes, form: Form, slack: f64) -> Result<Geometry> {
        let draco =
            self.draco.as_ref().map(|draco| draco.decode(buffers, self.corners, slack)).transpose()?;
        let (source, indices) =
            Source::new(buffers, self.attributes, self.indices, draco, |indices| self.listed(indices))?;
        if indices.is_empty() {
            return Geometry::new(Vertices::default(), ModelAttributes::default());
        }
        if let Some(splats) = &self.splats {
            return splats.build(&source);
        }
        let [uvs, uvs1] = self.uv_sets.map(|set| match set {
            Some(set) => source.read(Semantic::TexCoords(set), Elements::floats),
            None => Ok(Vec::new()),
        });
        let mut vertices = Vertices {
            positions: source.read(Semantic::Positions, Elements::floats)?,
            normals: source.read(Semantic::Normals, Elements::floats)?,
            uvs: uvs?,
            uvs1: uvs1?,
            colors: source.read(Semantic::Colors(0), Elements::colors)?,
            indices,
        };
        if self.uv_sets == [Some(0), None] {
            // For a scene's own light map. The model does not need it, so a damaged one is left out.
            let is_sound = |uvs: &Vec<[f32; 2]>| uvs.as_flattened().iter().copied().all(is_usable);
            let spare = source.read(Semantic::TexCoords(1), Elements::floats);
            vertices.uvs1 = spare.ok().filter(is_sound).unwrap_or_default();
        }
        vertices.colors.as_flattened_mut().iter_mut().for_each(|channel| *channel = fraction(*channel));
        let mut attributes = ModelAttributes { topology: self.topology, ..ModelAttributes::default() };
        if self.tangent_space.is_some() && !vertices.normals.is_empty() {
            attributes.tangents = source.read(Semantic::Tangents, Elements::floats)?;
        }

        let counts =
            |(_, weight): &&(Target, u32)| form == Form::Deformable || f32::from_bits(*weight) != 0.0;
        let (targets, weights): (Vec<_>, Vec<_>) =
            self.targets.iter().filter(counts).map(|&(target, bits)| (target, f32::from_bits(bits))).unzip();
        let joints = self.skin.map(|skin| pose::joint_matrices(buffers, nodes, skin)).transpose()?;
        if self.skin.is_some() || !targets.is_empty() {
            let Vertices { positions, normals, colors, uvs, uvs1, .. } = &vertices;
            let counts = [1, normals.len(), attributes.tangents.len(), colors.len(), uvs.len(), uvs1.len()];
            let (deformation, starts) = pose::deformation(
                &source,
                positions,
                joints.as_deref(),
                (&targets, counts.map(|it| it > 0)),
            )?;
            (attributes.deformation, attributes.deformation_starts) = (Some(deformation.into()), starts);
        }
        let joints = joints.unwrap_or_default();
        if form == Form::Posed {
            attributes.rewind_mirrored_triangles(&mut vertices.indices, &joints);
            attributes.bake(&mut vertices, &joints, &weights);
        }
        normals::repair(&mut vertices);
        let mut geometry = match self.tangent_space {
            Some((set, transform)) => tangents::complete(
                vertices,
                attributes,
                set,
                Affine2::from_cols_array(&transform.map(f32::from_bits)),
            )?,
            None => Geometry::new(vertices, attributes)?,
        };
        if form == Form::Deformable {
            // This comes last, because missing normals are made from the winding before the joints apply.
            geometry.attributes.rewind_mirrored_triangles(&mut geometry.vertices.indices, &joints);
        }
        Ok(geometry)
    }

    fn listed(&self, indices: Vec<u32>) -> Vec<u32> {
        match (self.chain, self.topology) {
            (Chain::List, _) => indices,
            (Chain::Strip, Topology::Triangles) => {
                let triangles = indices.windows(3).enumerate();
                triangles.flat_map(|(i, three)| [three[0], three[1 + i % 2], three[2 - i % 2]]).collect()
            }
            (Chain::Strip, _) => indices.windows(2).flatten().copied().collect(),
            (Chain::Fan, _) => {
                indices.windows(2).skip(1).flat_map(|two| [two[0], two[1], indices[0]]).collect()
            }
            (Chain::Loop, _) => {
                (0..indices.len()).flat_map(|i| [indices[i], indices[(i + 1) % indices.len()]]).collect()
            }
        }
    }
}
