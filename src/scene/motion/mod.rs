//! glTF animation: keys move nodes, and nodes carry meshes, joints, lights and cameras.
//!
//! | file | holds |
//! | --- | --- |
//! | `curve` | The keys of one property, and the value between them |
//! | `pose` | Where all of a model is at one moment |
//! | `deformation` | What joints and morph targets do to each vertex |
//! | `room` | The space that a whole animation takes |

mod curve;
mod deformation;
mod pose;
mod room;

use std::sync::OnceLock;

use glam::{DAffine3, DQuat, DVec3};

pub(crate) use curve::{Curve, Interpolation};
pub(crate) use deformation::{Deformation, Displacement, Morphed};
pub(crate) use pose::{Placed, Pose};

use super::{Object, Part};

/// A model as it moves. Its default pose is drawn from other parts, which need none of this.
pub(crate) struct Rig {
    /// Each has a [`Mount`]. Those with a skin or morph targets have their vertices as the file stores them.
    pub parts: Vec<Part>,
    pub nodes: Vec<RigNode>,
    pub parents_first: Vec<u32>,
    pub skins: Vec<Skin>,
    pub animations: Vec<Animation>,
    /// The model's.
    pub anchor: DVec3,
}

impl Rig {
    /// The same nodes and animations with other parts.
    pub fn with_parts(&self, parts: Vec<Part>) -> Self {
        let unmeasured = |Animation { name, duration, tracks, .. }: &Animation| Animation {
            name: name.clone(),
            duration: *duration,
            tracks: tracks.clone(),
            room: OnceLock::new(),
        };
        Self {
            parts,
            nodes: self.nodes.clone(),
            parents_first: self.parents_first.clone(),
            skins: self.skins.clone(),
            animations: self.animations.iter().map(unmeasured).collect(),
            anchor: self.anchor,
        }
    }
}

#[derive(Clone)]
pub(crate) struct RigNode {
    pub parent: Option<u32>,
    /// At rest.
    pub parent_from_node: DAffine3,
}

#[derive(Clone)]
pub(crate) struct Skin {
    /// Each joint's node, and its inverse bind matrix.
    pub joints: Vec<(u32, DAffine3)>,
}

/// What deforms a part of a rig. Each of the part's placements leads to the space of its node.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Mount {
    /// With one, the joints place it, and the nodes only have its morph weights.
    pub skin: Option<u32>,
    /// The bits of the morph weights at rest.
    pub weights: Vec<u32>,
}

pub(crate) struct Animation {
    pub name: Option<String>,
    /// The time of its last key.
    pub duration: f32,
    /// In the order of their nodes.
    pub tracks: Vec<Track>,
    pub room: OnceLock<room::Room>,
}

/// What an animation does to one node.
#[derive(Clone)]
pub(crate) struct Track {
    pub node: u32,
    /// The scale, rotation and translation for which it has no curve.
    pub rest: (DVec3, DQuat, DVec3),
    pub scale: Option<Curve>,
    pub rotation: Option<Curve>,
    pub translation: Option<Curve>,
    pub weights: Option<Curve>,
}

/// One animation of one model.
#[derive(Clone, Copy)]
pub(crate) struct Clip<'a> {
    pub rig: &'a Rig,
    pub animation: &'a Animation,
}

impl Object {
    /// The animation that it plays.
    #[inline]
    pub(crate) fn clip(&self) -> Option<Clip<'_>> {
        let (choice, rig) = (self.animation.as_ref()?, self.mesh.0.rig.as_ref()?);
        let index = choice.find(self.mesh.animations().map(|(name, _)| name))?;
        Some(Clip { rig, animation: &rig.animations[index] })
    }

    /// What it is drawn from.
    #[inline]
    pub(crate) fn parts(&self) -> &[Part] {
        self.clip().map_or(&self.mesh.0.parts, |clip| &clip.rig.parts)
    }

    /// The moment of `clip` that it shows at the scene's `time`.
    pub(crate) fn time_in(&self, clip: Clip, time: f64) -> f32 {
        let played = time * f64::from(self.animation_speed) + f64::from(self.animation_offset);
        Some(played.rem_euclid(clip.animation.duration.into()) as f32)
            .filter(|time| time.is_finite())
            .unwrap_or(0.0)
    }

    pub(crate) fn pose(&self, time: f64) -> Option<Pose> {
        self.clip().map(|clip| clip.pose(self.time_in(clip, time)))
    }
}
