//! Skinning and morphing. The device does them for the picture, in `shaders/lib/deformation.glsl`. The
//! host does them here for a default pose, for bounds and for traced shadows.

use glam::{Affine3A, Mat4, Vec3};

use crate::scene::Bounds;

/// What a morph target can move. The shader knows them by their numbers.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Morphed {
    Position,
    Normal,
    Tangent,
    Color,
    Alpha,
    Uv,
    SecondUv,
}

/// The stride of one morph target in a packed word. It is larger than the number of [`Morphed`] attributes.
const ATTRIBUTE_SLOTS: usize = 8;

/// What a morph target adds to one attribute of a vertex.
#[derive(Clone, Copy)]
pub(crate) struct Displacement {
    pub target: u32,
    pub attribute: Morphed,
    pub offset: Vec3,
}

/// The skinning and morph data of a primitive's vertices. A vertex may have any number of joints and displacements.
#[derive(Default)]
pub(crate) struct Deformation {
    /// For each vertex: those two counts; a joint and a weight for each joint; then for each displacement,
    /// eight times its target plus its attribute, and its x, y and z. Floats are their bits.
    pub words: Vec<u32>,
    /// The bounds of the vertices that each joint moves. `None` stands for the vertices that no joint moves.
    boxes: Vec<(Option<u32>, Bounds)>,
    /// The bounds of the offsets that each morph target adds to positions.
    reaches: Vec<Bounds>,
    /// For each joint, the sum of its weights. It is negative if the joint mirrors in the default pose.
    signed_weights: Vec<f32>,
}

impl Deformation {
    /// Also returns each vertex's offset into `words`. `influences` are (vertex, joint, weight). Both lists are
    /// sorted by vertex.
    pub fn new(
        positions: &[[f32; 3]],
        influences: &[(u32, u32, f32)],
        displacements: &[(u32, Displacement)],
        joints_at_rest: &[Affine3A],
    ) -> (Self, Vec<u32>) {
        let (mut deformation, mut boxes, mut starts) = (Self::default(), Vec::new(), Vec::new());
        deformation.signed_weights = vec![0.0; joints_at_rest.len()];
        let grow = |boxes: &mut Vec<Bounds>, index: usize, point: Vec3| {
            boxes.resize(boxes.len().max(index + 1), Bounds::EMPTY);
            boxes[index] = boxes[index].union(Bounds { min: point, max: point });
        };
        let (mut influences, mut displacements) = (influences, displacements);
        for (vertex, &position) in (0..).zip(positions) {
            let (joints, morphs);
            (joints, influences) =
                influences.split_at(influences.iter().take_while(|it| it.0 == vertex).count());
            (morphs, displacements) =
                displacements.split_at(displacements.iter().take_while(|it| it.0 == vertex).count());
            let sum: f32 = joints.iter().map(|&(.., weight)| weight).sum();
            let joints = if sum.is_normal() { joints } else { &[] };
            starts.push(deformation.words.len() as u32);
            deformation.words.extend([joints.len() as u32, morphs.len() as u32]);
            for &(_, joint, weight) in joints {
                deformation.words.extend([joint, (weight / sum).to_bits()]);
                deformation.signed_weights[joint as usize] +=
                    weight / sum * handedness(&joints_at_rest[joint as usize]);
                grow(&mut boxes, joint as usize + 1, position.into());
            }
            if joints.is_empty() {
                grow(&mut boxes, 0, position.into());
            }
            for &(_, Displacement { target, attribute, offset }) in morphs {
                deformation.words.push(ATTRIBUTE_SLOTS as u32 * target + attribute as u32);
                deformation.words.extend(offset.to_array().map(f32::to_bits));
                grow(
                    &mut deformation.reaches,
                    target as usize,
                    if attribute == Morphed::Position { offset } else { Vec3::ZERO },
                );
            }
        }
        deformation.boxes = (0_u32..)
            .map(|place| place.checked_sub(1))
            .zip(boxes)
            .filter(|(_, bounds)| !bounds.is_empty())
            .collect();
        (deformation, starts)
    }

    /// The number of morph weights that a pose must supply.
    pub fn targets(&self) -> usize {
        self.reaches.len()
    }

    /// Whether most of the mesh is the mirror image, under `joints`, of what it is in the default pose.
    pub fn is_turned_over(&self, joints: &[Affine3A]) -> bool {
        let used = self.signed_weights.iter().zip(joints).filter(|(weight, _)| **weight != 0.0);
        used.map(|(weight, joint)| weight * handedness(joint)).sum::<f32>() < 0.0
    }

    /// Conservative bounds in a pose. A skinned vertex is a weighted mean of points in its joints' transformed boxes.
    pub fn bounds(&self, joints: &[Affine3A], weights: &[f32]) -> Bounds {
        let (mut least, mut most) = (Vec3::ZERO, Vec3::ZERO);
        for (reach, &weight) in self.reaches.iter().zip(weights).filter(|(reach, _)| !reach.is_empty()) {
            let [a, b] = [reach.min * weight, reach.max * weight];
            (least, most) = (least + a.min(b).min(Vec3::ZERO), most + a.max(b).max(Vec3::ZERO));
        }
        let posed = self.boxes.iter().map(|&(joint, Bounds { min, max })| {
            let morphed = Bounds { min: min + least, max: max + most };
            joint.map_or(morphed, |joint| morphed.transformed(&joints[joint as usize]))
        });
        posed.fold(Bounds::EMPTY, Bounds::union)
    }

    /// For the vertex at `start`: what the targets add to its attributes, and the joints' matrix, if it has any.
    pub(super) fn of_vertex(
        &self,
        start: u32,
        joints: &[Affine3A],
        weights: &[f32],
    ) -> ([Vec3; ATTRIBUTE_SLOTS], Option<Affine3A>) {
        let ([influences, morphs], rest) =
            self.words[start as usize..].split_first_chunk().expect("each vertex has its counts");
        let (influences, rest) = rest.split_at(2 * *influences as usize);
        let mut added = [Vec3::ZERO; ATTRIBUTE_SLOTS];
        for &[place, x, y, z] in &rest.as_chunks().0[..*morphs as usize] {
            added[place as usize % ATTRIBUTE_SLOTS] +=
                weights[place as usize / ATTRIBUTE_SLOTS] * Vec3::from([x, y, z].map(f32::from_bits));
        }
        let terms = influences
            .as_chunks()
            .0
            .iter()
            .map(|&[joint, weight]| Mat4::from(joints[joint as usize]) * f32::from_bits(weight));
        (added, terms.reduce(|sum, term| sum + term).map(Affine3A::from_mat4))
    }

    pub fn position(&self, start: u32, position: Vec3, joints: &[Affine3A], weights: &[f32]) -> Vec3 {
        let ([added, ..], skin) = self.of_vertex(start, joints, weights);
        skin.unwrap_or_default().transform_point3(position + added)
    }
}

/// -1 for a transform that mirrors, and otherwise 1.
pub(super) fn handedness(transform: &Affine3A) -> f32 {
    if transform.matrix3.determinant() < 0.0 { -1.0 } else { 1.0 }
}
