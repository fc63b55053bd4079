//! Morph targets and skins.

use glam::{Affine3A, DAffine3, DVec3, Vec3};
use gltf::json::mesh::{Primitive, Semantic};
use gltf::json::validation::Checked;
use gltf::json::{self, Accessor, Index, Mesh};

use super::accessor::Elements;
use super::buffers::Buffers;
use super::document::{Document, Node, get};
use super::nodes::{Nodes, narrowed, widened};
use super::primitive::Source;
use crate::load::anchor;
use crate::load::numbers::at_most;
use crate::scene::{self, Deformation, Displacement, Skin, is_usable, limits};
use crate::{Error, Result};

/// How a node bends its mesh.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Pose {
    pub skin: Option<Index<json::Skin>>,
    /// The bits of each morph target's weight.
    pub weights: Vec<u32>,
}

/// A morph target's positions, normals and tangents.
pub(super) type Target = [Option<Index<Accessor>>; 3];

impl Pose {
    pub fn of(node: &Node, mesh: &Mesh) -> Self {
        let has_joints =
            |primitive: &Primitive| primitive.attributes.contains_key(&Checked::Valid(Semantic::Joints(0)));
        let weights = node.weights.as_deref().or(mesh.weights.as_deref()).into_iter().flatten();
        Self {
            skin: node.skin.filter(|_| mesh.primitives.iter().any(has_joints)),
            weights: weights.map(|weight| weight.to_bits()).collect(),
        }
    }

    /// Each with the bits of its weight.
    pub fn targets(&self, primitive: &Primitive) -> Vec<(Target, u32)> {
        let targets = primitive
            .targets
            .iter()
            .flatten()
            .map(|target| [target.positions, target.normals, target.tangents]);
        targets.zip(self.weights.iter().copied().chain(std::iter::repeat(0))).collect()
    }

    /// Where a skinned mesh goes. Its joints have placed it, and its own node does not count.
    pub fn skinned_placement(&self, document: &Document, nodes: &Nodes) -> Result<Option<DAffine3>> {
        self.skin.map(|skin| Ok(model_from_skin(get(&document.skins, skin, "skin")?, nodes))).transpose()
    }
}

/// Returns each vertex's place in it too. A target is read only for the attributes that are `present`.
pub(super) fn deformation(
    source: &Source,
    positions: &[[f32; 3]],
    skin: Option<Index<json::Skin>>,
    (targets, present): (&[Target], [bool; 3]),
) -> Result<(Deformation, Vec<u32>)> {
    let joints = skin
        .map(|skin| get(&source.buffers.document.skins, skin, "skin"))
        .transpose()?
        .map(|skin| skin.joints.len());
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
        for (attribute, index) in (0..)
            .zip(accessors)
            .filter_map(|(place, index)| Some((place, index.filter(|_| present[place as usize])?)))
        {
            let read = || source.for_each_vertex(Elements::read(source.buffers, index)?)?.floats::<3>();
            for (vertex, offset) in (0..).zip(read().map_err(|error| error.within("morph target"))?) {
                let offset = Vec3::from(offset);
                // A broken normal is mended later.
                if offset != Vec3::ZERO && (attribute == 0 || offset.is_finite()) {
                    usable(offset.abs().element_sum(), "a morph target")?;
                    displacements.push((vertex, Displacement { target, attribute, offset }));
                }
            }
        }
        at_most(displacements.len() as u64, limits::TRIANGLES as u64, "displacements in its morph targets")?;
    }
    influences.sort_by_key(|&(vertex, ..)| vertex);
    displacements.sort_by_key(|&(vertex, _)| vertex);
    Ok(Deformation::new(positions, &influences, &displacements))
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

fn model_from_skin(skin: &json::Skin, nodes: &Nodes) -> DAffine3 {
    let joints = || skin.joints.iter().filter_map(|joint| nodes.model_from_node.get(joint.value()));
    let places: Vec<DVec3> =
        joints().map(|joint| joint.translation).filter(|place| place.is_finite()).collect();
    scene::model_from_skin(joints().next().unwrap_or(&DAffine3::IDENTITY), anchor::middle(&places))
}
