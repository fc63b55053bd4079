//! A model at one moment of an animation.

use std::ops::Range;

use glam::{Affine3A, DAffine3, Vec3};

use super::rig::{Clip, NodeCurves};
use crate::scene::{Bounds, Geometry, Light, Part, limits};

pub(crate) struct Pose {
    /// The transforms are in double precision, so that long chains of nodes lose no accuracy.
    model_from_node: Vec<DAffine3>,
    /// One entry for each placement of each of the rig's parts.
    pub placed: Vec<Placed>,
    /// The joint matrices of all skins. `weights` likewise has the morph weights of all placements.
    pub joints: Vec<Affine3A>,
    pub weights: Vec<f32>,
    /// Conservative bounds of the whole model in this pose.
    pub bounds: Bounds,
}

/// One placement of a part.
pub(crate) struct Placed {
    pub model_from_mesh: Affine3A,
    /// The bounds in the mesh's own space.
    pub bounds: Bounds,
    /// Its joints mirror it, compared with the default pose, so its triangles wind the other way.
    pub is_turned_over: bool,
    /// This placement's range of the pose's `joints`. `weights` is its range of the pose's `weights`.
    pub joints: Range<usize>,
    pub weights: Range<usize>,
}

impl Clip<'_> {
    pub fn pose(self, time: f32) -> Pose {
        let (rig, tracks) = (self.rig, &self.animation.tracks);
        let mut model_from_node: Vec<_> = rig.nodes.iter().map(|node| node.parent_from_node).collect();
        for track in tracks {
            track.place(time, &mut model_from_node[track.node as usize]);
        }
        for &node in &rig.parents_first {
            let parent = rig.nodes[node as usize]
                .parent
                .map_or(DAffine3::from_translation(-rig.anchor), |it| model_from_node[it as usize]);
            model_from_node[node as usize] = parent * model_from_node[node as usize];
        }

        let mut joints = Vec::new();
        let skins: Vec<_> = (rig.skins.iter())
            .map(|skin| {
                // The joint matrices are relative to the first joint, since the skeleton may lie far from the origin.
                let root = skin.joints.first().map(|&(node, _)| model_from_node[node as usize].translation);
                let (placement, start) = (DAffine3::from_translation(root.unwrap_or_default()), joints.len());
                let skin_from_model = placement.inverse();
                joints.extend(
                    skin.joints.iter().map(|&(node, bind)| {
                        narrowed(skin_from_model * model_from_node[node as usize] * bind)
                    }),
                );
                (narrowed(placement), start..joints.len())
            })
            .collect();

        let (mut placed, mut weights, mut all) = (Vec::new(), Vec::new(), Bounds::EMPTY);
        for Part { geometry, placements, nodes, mount, .. } in &rig.parts {
            let (mount, deformation) =
                (mount.as_ref().expect("a rig's parts have one"), &geometry.attributes.deformation);
            for (&node, node_from_mesh) in nodes.iter().zip(placements) {
                let (model_from_mesh, own_joints) = match mount.skin {
                    Some(skin) => skins[skin as usize].clone(),
                    None => (narrowed(model_from_node[node as usize] * node_from_mesh.as_daffine3()), 0..0),
                };
                let start = weights.len();
                let at_rest = mount.weights.iter().copied().map(f32::from_bits).chain(std::iter::repeat(0.0));
                weights.extend(at_rest.take(deformation.as_ref().map_or(0, |it| it.targets())));
                if let Some(curve) = tracks
                    .binary_search_by_key(&node, |it| it.node)
                    .ok()
                    .and_then(|it| tracks[it].weights.as_ref())
                {
                    curve.sample(time, &mut weights[start..]);
                }
                let bounds = deformation
                    .as_ref()
                    .map_or(geometry.bounds, |it| it.bounds(&joints[own_joints.clone()], &weights[start..]));
                all = all.union(bounds.transformed(&model_from_mesh));
                placed.push(Placed {
                    model_from_mesh,
                    bounds,
                    is_turned_over: deformation
                        .as_ref()
                        .is_some_and(|it| it.is_turned_over(&joints[own_joints.clone()])),
                    joints: own_joints,
                    weights: start..weights.len(),
                });
            }
        }
        Pose { model_from_node, placed, joints, weights, bounds: all }
    }

    /// The part of each of a pose's `placed`, with its index.
    pub fn parts_by_placement(&self) -> impl Iterator<Item = (usize, &Part)> {
        self.rig
            .parts
            .iter()
            .enumerate()
            .flat_map(|(index, part)| std::iter::repeat_n((index, part), part.placements.len()))
    }
}

impl NodeCurves {
    fn place(&self, time: f32, parent_from_node: &mut DAffine3) {
        if self.scale.is_some() || self.rotation.is_some() || self.translation.is_some() {
            *parent_from_node = DAffine3::from_scale_rotation_translation(
                self.scale.as_ref().map_or(self.rest.0, |curve| curve.vector(time)),
                self.rotation.as_ref().map_or(self.rest.1, |curve| curve.rotation(time)),
                self.translation.as_ref().map_or(self.rest.2, |curve| curve.vector(time)),
            );
        }
    }
}

impl Pose {
    pub fn model_from_node(&self, node: u32) -> Affine3A {
        narrowed(self.model_from_node[node as usize])
    }

    /// Returns `light`, moved to where `node` is in this pose.
    pub fn light(&self, light: &Light, node: u32) -> Light {
        let place = self.model_from_node(node);
        let direction = place.transform_vector3(Vec3::NEG_Z).normalize_or(Vec3::NEG_Z);
        light.clone().with_position(place.translation).with_direction(direction)
    }

    /// The vertex `index` of the `geometry` that is `placed`, in the mesh's space.
    pub fn vertex(&self, geometry: &Geometry, placed: &Placed, index: usize) -> Vec3 {
        let (position, attributes) = (geometry.vertices.positions[index].into(), &geometry.attributes);
        attributes.deformation.as_ref().map_or(position, |deformation| {
            let (joints, weights) =
                (&self.joints[placed.joints.clone()], &self.weights[placed.weights.clone()]);
            deformation.position(attributes.deformation_starts[index], position, joints, weights)
        })
    }
}

/// Converts to single precision. A transform that an animation has driven out of range becomes zero.
fn narrowed(transform: DAffine3) -> Affine3A {
    let numbers = transform.to_cols_array().map(|number| number as f32);
    if numbers.iter().all(|number| number.abs() <= limits::MAGNITUDE) {
        Affine3A::from_cols_array(&numbers)
    } else {
        Affine3A::ZERO
    }
}
