//! The nodes, skins and animations of a model.

use std::sync::OnceLock;

use glam::{DAffine3, DQuat, DVec3};

use super::curve::Curve;
use crate::scene::{Bounds, Part};

/// The animated form of a model. Its default pose is drawn from other parts, which need none of this.
pub(crate) struct Rig {
    /// Each has a [`Mount`](crate::scene::Mount). Those with a skin or morph targets have their vertices as the file stores them.
    pub parts: Vec<Part>,
    pub nodes: Vec<RigNode>,
    pub parents_first: Vec<u32>,
    pub skins: Vec<Skin>,
    pub animations: Vec<Animation>,
    /// The same anchor as the model's.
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
    /// The node's local transform at rest.
    pub parent_from_node: DAffine3,
}

#[derive(Clone)]
pub(crate) struct Skin {
    /// Each joint's node, and its inverse bind matrix.
    pub joints: Vec<(u32, DAffine3)>,
}

pub(crate) struct Animation {
    pub name: Option<String>,
    /// The time of its last key.
    pub duration: f32,
    /// The tracks, sorted by node.
    pub tracks: Vec<NodeCurves>,
    pub room: OnceLock<Room>,
}

/// What an animation does to one node.
#[derive(Clone)]
pub(crate) struct NodeCurves {
    pub node: u32,
    /// The scale, rotation and translation to use where the track has no curve.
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

/// The space that a model takes during a whole animation.
pub(crate) struct Room {
    pub bounds: Bounds,
    /// Small boxes that together cover the model in all its poses.
    pub boxes: Vec<Bounds>,
}
