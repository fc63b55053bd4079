//! A model's animations, and the nodes and skins that they move.

use std::collections::BTreeMap;
use std::collections::hash_map::Entry;
use std::sync::Arc;

use glam::DVec3;
use gltf::json::{Accessor, Index};
use rustc_hash::FxHashMap;
use serde::Deserialize;

use super::accessor::Elements;
use super::buffers::Buffers;
use super::document::{Node, get, parsed};
use super::nodes::{Nodes, children, factors_of, parent_from_node};
use super::pose::{self, usable};
use crate::scene::{Animation, Curve, CurveKind, NodeCurves, Part, Rig, RigNode, Skin};
use crate::{Error, Result};

#[derive(Deserialize)]
struct Described {
    name: Option<String>,
    channels: Vec<Channel>,
    samplers: Vec<Sampler>,
}

#[derive(Deserialize)]
struct Channel {
    sampler: Index<Sampler>,
    target: Target,
}

#[derive(Deserialize)]
struct Target {
    /// Without one, an extension says what moves.
    node: Option<Index<Node>>,
    path: String,
}

#[derive(Deserialize)]
struct Sampler {
    input: Index<Accessor>,
    output: Index<Accessor>,
    interpolation: Option<String>,
}

/// `parts` are mounted on their nodes.
pub(super) fn rig(buffers: &Buffers, nodes: &Nodes, parts: Vec<Part>, anchor: DVec3) -> Result<Rig> {
    let document = buffers.document;
    let mut rig_nodes: Vec<_> = document
        .nodes
        .iter()
        .map(|node| RigNode { parent: None, parent_from_node: parent_from_node(node) })
        .collect();
    for (parent, node) in (0..).zip(&document.nodes) {
        if let Some(child) = children(node).find(|&child| rig_nodes[child].parent.replace(parent).is_some()) {
            return Err(Error::input(format!("node {child} has more than one parent")));
        }
    }
    let mut skins: Vec<_> = document.skins.iter().map(|_| Skin { joints: Vec::new() }).collect();
    for skin in parts.iter().filter_map(|part| part.mount.as_ref()?.skin) {
        if skins[skin as usize].joints.is_empty() {
            skins[skin as usize] = pose::skin(buffers, Index::new(skin))?;
        }
    }
    let mut reader = Reader { buffers, lists: FxHashMap::default() };
    let animations = document.animations.iter().enumerate().map(|(index, value)| {
        parsed(value)
            .and_then(|described| reader.animation(described))
            .map_err(|error| error.within(format_args!("animation {index}")))
    });
    let (animations, parents_first) =
        (animations.collect::<Result<_>>()?, nodes.parents_first.iter().map(|&node| node as u32).collect());
    Ok(Rig { parts, nodes: rig_nodes, parents_first, skins, animations, anchor })
}

struct Reader<'a> {
    buffers: &'a Buffers<'a>,
    /// Many curves share their times. Each list comes with whether it never falls.
    lists: FxHashMap<Index<Accessor>, (Arc<[f32]>, bool)>,
}

impl Reader<'_> {
    fn animation(&mut self, Described { name, channels, samplers }: Described) -> Result<Animation> {
        let (mut tracks, mut duration) = (BTreeMap::new(), 0.0_f32);
        for Channel { sampler, target: Target { node, path } } in channels {
            let Some(index) = node else { continue };
            let (node, rest) =
                (index.value() as u32, factors_of(get(&self.buffers.document.nodes, index, "node")?));
            let track = tracks.entry(node).or_insert(NodeCurves {
                node,
                rest,
                scale: None,
                rotation: None,
                translation: None,
                weights: None,
            });
            let (place, width) = match path.as_str() {
                "translation" => (&mut track.translation, Some(3)),
                "rotation" => (&mut track.rotation, Some(4)),
                "scale" => (&mut track.scale, Some(3)),
                "weights" => (&mut track.weights, None),
                _ => continue,
            };
            let curve = self
                .curve(get(&samplers, sampler, "sampler")?, width)
                .map_err(|error| error.within(format_args!("sampler {sampler}")))?;
            duration = duration.max(curve.times[curve.times.len() - 1]);
            *place = Some(curve);
        }
        Ok(Animation {
            name: name.filter(|name| !name.is_empty()),
            duration,
            tracks: tracks.into_values().collect(),
            room: Default::default(),
        })
    }

    /// Morph weights may have any `width`.
    fn curve(&mut self, sampler: &Sampler, width: Option<usize>) -> Result<Curve> {
        let ((times, never_fall), (values, _)) = (self.list(sampler.input)?, self.list(sampler.output)?);
        let (interpolation, values_a_key) = match sampler.interpolation.as_deref() {
            None | Some("LINEAR") => (CurveKind::Linear, 1),
            Some("STEP") => (CurveKind::Step, 1),
            Some("CUBICSPLINE") => (CurveKind::CubicSpline, 3),
            Some(other) => {
                return Err(Error::input(format!("`{other}` is no interpolation that glTF defines")));
            }
        };
        if times.is_empty() || !never_fall {
            return Err(Error::input("its keys are missing, or not in the order of their times"));
        }
        let width = width.unwrap_or(values.len() / (times.len() * values_a_key));
        if values.len() != times.len() * values_a_key * width {
            return Err(Error::input(format!("it has {} numbers for {} keys", values.len(), times.len())));
        }
        Ok(Curve { times, values, width, interpolation })
    }

    fn list(&mut self, index: Index<Accessor>) -> Result<(Arc<[f32]>, bool)> {
        Ok(match self.lists.entry(index) {
            Entry::Occupied(known) => known.get().clone(),
            Entry::Vacant(place) => {
                let numbers = Elements::read(self.buffers, index)?.numbers()?;
                numbers.iter().try_for_each(|&number| usable(number, "a key").map(drop))?;
                let never_falls = numbers.is_sorted();
                place.insert((numbers.into(), never_falls)).clone()
            }
        })
    }
}
