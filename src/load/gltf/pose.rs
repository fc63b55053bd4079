//! Morph targets and skins.

use glam::{Affine3A, DAffine3, DVec3, Vec3};
use gltf::json::accessor::Type;
use gltf::json::mesh::Semantic;
use gltf::json::validation::Checked;
use gltf::json::{self, Accessor, Index};

use super::accessor::Elements;
use super::buffers::Buffers;
use super::document::{Document, Mesh, Node, Primitive, get};
use super::matrices::{narrowed, widened};
use super::nodes::Nodes;
use super::source::Source;
use crate::load::anchor;
use crate::load::numbers::at_most;
use crate::scene::{Deformation, Displacement, Morphed, Skin, is_usable, limits};
use crate::{Error, Result};

/// How a node bends its mesh.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Pose {
    pub skin: Option<Index<json::Skin>>,
    /// The bits of each morph target's weight.
    pub weights: Vec<u32>,
}

/// What the accessors of a [`Target`] move. A colour's alpha comes with the colour.
const MORPHED: [Morphed; 6] =
    [Morphed::Position, Morphed::Normal, Morphed::Tangent, Morphed::Color, Morphed::Uv, Morphed::SecondUv];

/// A morph target's accessors, in the order of [`MORPHED`].
pub(super) type Target = [Option<Index<Accessor>>; MORPHED.len()];

impl Pose {
    pub fn of(node: &Node, mesh: &Mesh) -> Self {
        let has_joints = |primitive: &Primitive| {
            primitive.attributes.core.contains_key(&Checked::Valid(Semantic::Joints(0)))
        };
        let weights = node.weights.as_deref().or(mesh.weights.as_deref()).into_iter().flatten();
        Self {
            skin: node.skin.filter(|_| mesh.primitives.iter().any(has_joints)),
            weights: weights.map(|weight| weight.to_bits()).collect(),
        }
    }

    /// Each with the bits of its weight. `uv_sets` are the two sets of texture coordinates that are read.
    pub fn targets(&self, primitive: &Primitive, uv_sets: [Option<u32>; 2]) -> Vec<(Target, u32)> {
        use Semantic::*;
        let [uv, second_uv] = uv_sets.map(|set| set.map(TexCoords));
        let semantics = [Some(Positions), Some(Normals), Some(Tangents), Some(Colors(0)), uv, second_uv];
        let targets = primitive.targets.iter().flatten();
        let targets =
            targets.map(|target| semantics.clone().map(|it| target.get(&Checked::Valid(it?)).copied()));
        targets.zip(self.weights.iter().copied().chain(std::iter::repeat(0))).collect()
    }

    /// Where a skinned mesh goes. Its joints have placed it, and its own node does not count.
    pub fn skinned_placement(&self, document: &Document, nodes: &Nodes) -> Result<Option<DAffine3>> {
        self.skin.map(|skin| Ok(model_from_skin(get(&document.skins, skin, "skin")?, nodes))).transpose()
    }
}

/// Returns each vertex's place in it too. `joints_at_rest` are those of the skin, if there is one. A target is
/// read only for the attributes that are `present`.
pub(super) fn deformation(
    source: &Source,
    positions: &[[f32; 3]],
    joints_at_rest: Option<&[Affine3A]>,
    (targets, present): (&[Target], [bool; MORPHED.len()]),
) -> Result<(Deformation, Vec<u32>)> {
    let joints = joints_at_rest.map(<[_]>::len);
    let mut influences = Vec::new();
    for set in (0..).take_while(|_| joints.is_some()) {
        let numbers = source.read(Semantic::Joints(set), Elements::floats::<4>)?;
        let weights = source.read(Semantic::Weights(set), Elements::floats::<4>)?;
        if numbers.is_empty() {
            break;
        }
        for (vertex, (numbers, weights)) in (0..).zip(numbers.into_iter().zip(weights)) {
            for (joint, weight) in numbers.into_iter().zip(weights).filter(|(_, weight)| *weight != 0.0) {
                if let Some(count) = joints.filter(|&count| joint as usize >= count) {
                    return Err(Error::input(format!("joint {joint} is out of range: there are {count}")));
                }
                influences.push((vertex, joint as u32, usable(weight, "a joint's weight")?));
            }
        }
        at_most(influences.len() as u64, 8 * limits::TRIANGLES as u64, "joint weights")?;
    }

    at_most(
        targets.len() as u64 * positions.len() as u64,
        8 * limits::TRIANGLES as u64,
        "vertices in its morph targets",
    )?;
    let mut displacements = Vec::new();
    for (target, accessors) in (0..).zip(targets) {
        for ((attribute, index), is_present) in MORPHED.into_iter().zip(accessors).zip(present) {
            let Some(index) = index.filter(|_| is_present) else { continue };
            let offsets = offsets(source, index, attribute).map_err(|error| error.within("morph target"))?;
            for (vertex, [x, y, z, alpha]) in (0..).zip(offsets) {
                for (attribute, offset) in
                    [(attribute, Vec3::new(x, y, z)), (Morphed::Alpha, Vec3::X * alpha)]
                {
                    // A broken normal is mended later.
                    if offset != Vec3::ZERO && (attribute == Morphed::Position || offset.is_finite()) {
                        usable(offset.abs().element_sum(), "a morph target")?;
                        displacements.push((vertex, Displacement { target, attribute, offset }));
                    }
                }
            }
        }
        at_most(displacements.len() as u64, limits::TRIANGLES as u64, "displacements in its morph targets")?;
    }
    influences.sort_by_key(|&(vertex, ..)| vertex);
    displacements.sort_by_key(|&(vertex, _)| vertex);
    Ok(Deformation::new(positions, &influences, &displacements, joints_at_rest.unwrap_or_default()))
}

/// What one accessor of a morph target adds to each vertex, padded with zeros.
fn offsets(source: &Source, index: Index<Accessor>, attribute: Morphed) -> Result<Vec<[f32; 4]>> {
    let elements = source.for_each_vertex(Elements::read(source.buffers, index)?)?;
    let has_alpha = source.buffers.document.accessors[index.value()].type_ == Checked::Valid(Type::Vec4);
    Ok(match attribute {
        Morphed::Color if has_alpha => elements.floats()?,
        Morphed::Uv | Morphed::SecondUv => {
            elements.floats()?.into_iter().map(|[u, v]| [u, v, 0.0, 0.0]).collect()
        }
        _ => elements.floats()?.into_iter().map(|[x, y, z]| [x, y, z, 0.0]).collect(),
    })
}

pub(super) fn usable(number: f32, what: &str) -> Result<f32> {
    if is_usable(number) { Ok(number) } else { Err(Error::input(format!("{what} has the value {number:e}"))) }
}

pub(super) fn skin(buffers: &Buffers, index: Index<json::Skin>) -> Result<Skin> {
    let skin = get(&buffers.document.skins, index, "skin")?;
    let read = || {
        let inverse_binds = skin
            .inverse_bind_matrices
            .map(|index| Elements::read(buffers, index)?.floats::<16>())
            .transpose()?;
        let joint = |(place, joint): (usize, &Index<json::Node>)| {
            get(&buffers.document.nodes, Index::new(joint.value() as u32), "node")?;
            let joint_from_mesh = match &inverse_binds {
                Some(all) => {
                    widened(all.get(place).ok_or_else(|| Error::input("too few inverse bind matrices"))?)
                }
                None => DAffine3::IDENTITY,
            };
            Ok((joint.value() as u32, joint_from_mesh))
        };
        Ok(Skin { joints: skin.joints.iter().enumerate().map(joint).collect::<Result<_>>()? })
    };
    read().map_err(|error: Error| error.within(format_args!("skin {index}")))
}

/// In the default pose.
pub(super) fn joint_matrices(
    buffers: &Buffers,
    nodes: &Nodes,
    index: Index<json::Skin>,
) -> Result<Vec<Affine3A>> {
    let joints = skin(buffers, index)?.joints;
    let skin_from_model = model_from_skin(&buffers.document.skins[index.value()], nodes).inverse();
    let matrices = joints
        .iter()
        .map(|&(node, bind)| narrowed(skin_from_model * nodes.model_from_node[node as usize] * bind));
    matrices.collect::<Result<_>>().map_err(|error| error.within(format_args!("skin {index}")))
}

/// A skinned mesh counts from the middle of its skeleton, which may lie far from the origin.
fn model_from_skin(skin: &json::Skin, nodes: &Nodes) -> DAffine3 {
    let joints = skin.joints.iter().filter_map(|joint| nodes.model_from_node.get(joint.value()));
    let places: Vec<DVec3> =
        joints.map(|joint| joint.translation).filter(|place| place.is_finite()).collect();
    DAffine3::from_translation(anchor::middle(&places))
}
