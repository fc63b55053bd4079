//! Morph targets and skins, applied once for the default pose.

use glam::{Affine3A, DAffine3, DVec3, Mat4, Vec3, Vec4};
use gltf::json::mesh::{Primitive, Semantic};
use gltf::json::validation::Checked;
use gltf::json::{Accessor, Index, Mesh, Skin};

use super::accessor::Elements;
use super::document::{Document, Node, get};
use super::nodes::{Nodes, narrowed, widened};
use super::primitive::Source;
use crate::load::anchor;
use crate::scene::Extras;
use crate::{Error, Result, Vertices};

/// How a node bends its mesh.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Pose {
    pub skin: Option<Index<Skin>>,
    /// The bits of each morph target's weight.
    weights: Vec<u32>,
}

/// A morph target whose weight is not zero.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Morph {
    weight_bits: u32,
    /// Of positions, normals and tangents.
    offsets: [Option<Index<Accessor>>; 3],
}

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

    pub fn morphs(&self, primitive: &Primitive) -> Vec<Morph> {
        let targets = primitive.targets.iter().flatten().zip(&self.weights);
        let morphs = targets.map(|(target, &weight_bits)| Morph {
            weight_bits,
            offsets: [target.positions, target.normals, target.tangents],
        });
        morphs.filter(|morph| f32::from_bits(morph.weight_bits) != 0.0).collect()
    }

    /// Where a skinned mesh goes. Its joints have placed it, and its own node does not count.
    pub fn skinned_placement(&self, document: &Document, nodes: &Nodes) -> Result<Option<DAffine3>> {
        self.skin.map(|skin| Ok(model_from_skin(get(&document.skins, skin, "skin")?, nodes))).transpose()
    }
}

impl Morph {
    pub fn apply(&self, source: &Source, vertices: &mut Vertices, extras: &mut Extras) -> Result<()> {
        self.add(source, self.offsets[0], &mut vertices.positions)?;
        self.add(source, self.offsets[1], &mut vertices.normals)?;
        self.add(source, self.offsets[2], &mut extras.tangents)
    }

    fn add<const N: usize>(
        &self,
        source: &Source,
        offsets: Option<Index<Accessor>>,
        values: &mut [[f32; N]],
    ) -> Result<()> {
        let Some(index) = offsets.filter(|_| !values.is_empty()) else { return Ok(()) };
        let read = || source.for_each_vertex(Elements::read(source.buffers, index)?)?.floats::<3>();
        let weight = f32::from_bits(self.weight_bits);
        for (value, offset) in values.iter_mut().zip(read().map_err(|error| error.within("morph target"))?) {
            value.iter_mut().zip(offset).for_each(|(value, offset)| *value += weight * offset);
        }
        Ok(())
    }
}

/// Moves each vertex with its joints.
pub(super) fn skin(
    source: &Source,
    nodes: &Nodes,
    index: Index<Skin>,
    vertices: &mut Vertices,
    extras: &mut Extras,
) -> Result<()> {
    let skin = get(&source.buffers.document.skins, index, "skin")?;
    let joints =
        joint_matrices(source, nodes, skin).map_err(|error| error.within(format_args!("skin {index}")))?;
    let mut sums = vec![Mat4::ZERO; vertices.positions.len()];
    for set in 0.. {
        let numbers = source.read(Semantic::Joints(set), Elements::floats::<4>)?;
        let weights = source.read(Semantic::Weights(set), Elements::floats::<4>)?;
        if numbers.is_empty() {
            break;
        }
        for (sum, (numbers, weights)) in sums.iter_mut().zip(numbers.into_iter().zip(weights)) {
            for (number, weight) in numbers.into_iter().zip(weights).filter(|(_, weight)| *weight != 0.0) {
                let missing =
                    || Error::input(format!("joint {number} is out of range: there are {}", joints.len()));
                *sum += *joints.get(number as usize).ok_or_else(missing)? * weight;
            }
        }
    }
    // The weights add up in the last corner. A vertex without any stays where it is.
    for (i, sum) in sums.into_iter().enumerate().filter(|(_, sum)| sum.w_axis.w != 0.0) {
        let transform = Affine3A::from_mat4(sum / sum.w_axis.w);
        vertices.positions[i] = transform.transform_point3(vertices.positions[i].into()).into();
        if let Some(normal) = vertices.normals.get_mut(i) {
            *normal =
                (transform.matrix3.inverse().transpose() * Vec3::from(*normal)).normalize_or_zero().into();
        }
        if let Some(tangent) = extras.tangents.get_mut(i) {
            let direction = transform.transform_vector3(Vec4::from(*tangent).truncate()).normalize_or_zero();
            *tangent = direction.extend(tangent[3]).into();
        }
    }
    Ok(())
}

fn joint_matrices(source: &Source, nodes: &Nodes, skin: &Skin) -> Result<Vec<Mat4>> {
    let read = |index| Elements::read(source.buffers, index)?.floats::<16>();
    let inverse_binds = skin.inverse_bind_matrices.map(read).transpose()?;
    let skin_from_model = model_from_skin(skin, nodes).inverse();
    let matrix = |(place, &joint): (usize, &Index<gltf::json::Node>)| {
        get(&source.buffers.document.nodes, Index::new(joint.value() as u32), "node")?;
        let joint_from_mesh = match &inverse_binds {
            Some(all) => {
                widened(all.get(place).ok_or_else(|| Error::input("too few inverse bind matrices"))?)
            }
            None => DAffine3::IDENTITY,
        };
        narrowed(skin_from_model * nodes.model_from_node[joint.value()] * joint_from_mesh).map(Mat4::from)
    };
    skin.joints.iter().enumerate().map(matrix).collect()
}

/// A skeleton's mirroring is taken out of the vertices and left to the placement, where the
/// renderer keeps it from turning the mesh inside out. So is its place, which may be far out.
fn model_from_skin(skin: &Skin, nodes: &Nodes) -> DAffine3 {
    let mut joints =
        skin.joints.iter().filter_map(|joint| nodes.model_from_node.get(joint.value())).peekable();
    let mirrors = joints.peek().is_some_and(|root| root.matrix3.determinant() < 0.0);
    let places: Vec<DVec3> =
        joints.map(|joint| joint.translation).filter(|place| place.is_finite()).collect();
    DAffine3::from_translation(anchor::middle(&places))
        * DAffine3::from_scale(DVec3::new(if mirrors { -1.0 } else { 1.0 }, 1.0, 1.0))
}
