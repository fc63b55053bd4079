//! glTF animation: keys move nodes, and nodes carry meshes, joints, lights and cameras.
//!
//! | file | holds |
//! | --- | --- |
//! | `curve` | The keys of one property, and the value between them |
//! | `rig` | The nodes, skins and animations of a model |
//! | `playback` | Which moment of which animation an object shows |
//! | `pose` | Where all of a model is at one moment |
//! | `deformation` | What joints and morph targets do to each vertex |
//! | `baking` | A pose applied to the vertices when a model is loaded |
//! | `room` | The space that a whole animation takes |

mod baking;
mod curve;
mod deformation;
mod playback;
mod pose;
mod rig;
mod room;

pub(crate) use curve::{Curve, CurveKind};
pub(crate) use deformation::{Deformation, Displacement, Morphed};
pub(crate) use pose::{Placed, Pose};
pub(crate) use rig::{Animation, NodeCurves, Rig, RigNode, Skin};
