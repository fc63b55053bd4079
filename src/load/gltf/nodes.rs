//! The node hierarchy: where each node is, and which are drawn.

use std::collections::BTreeMap;

use glam::{DAffine3, DQuat, DVec3, DVec4};
use gltf::json::{Accessor, Index};
use serde::Deserialize;

use super::accessor::Elements;
use super::buffers::Buffers;
use super::document::{Document, Node, extension, get};
use super::matrices::widened;
use super::placements::Placements;
use crate::load::numbers::at_most;
use crate::load::references::References;
use crate::scene::{Hierarchy, limits};
use crate::{Error, Result};

pub(super) struct Nodes {
    /// For every node, by way of one parent. In double precision, so that long chains lose nothing.
    pub model_from_node: Vec<DAffine3>,
    /// The nodes of the default scene in the order of the file, and how many ways lead to each.
    pub drawn: Vec<(usize, u64)>,
    /// Those of the default scene that are below no other.
    roots: Vec<usize>,
    /// All nodes, each after its parents.
    pub parents_first: Vec<usize>,
}

impl Nodes {
    pub fn new(document: &Document, references: &mut References) -> Result<Self> {
        let nodes = &document.nodes;
        let (order, orphans) = parents_first(nodes)?;
        let scene = match document.scene {
            Some(index) => Some(get(&document.scenes, index, "scene")?),
            None => document.scenes.first(),
        };
        let existing = |&root: &Index<Node>| get(nodes, root, "node").map(|_| root.value());
        let mut roots: Vec<usize> = match scene {
            Some(scene) => scene.nodes.iter().map(existing).collect::<Result<_>>()?,
            None => order[..orphans].to_vec(),
        };
        let ways = count_ways(nodes, &order, &mut roots);
        // A few dozen shared nodes can multiply into billions.
        let placing =
            (0..nodes.len()).filter(|&index| nodes[index].mesh.is_some() || has_light(&nodes[index]));
        let instances = placing.map(|index| ways[index]).fold(0, u64::saturating_add);
        at_most(instances, limits::MODEL_INSTANCES, "instances or more")?;
        at_most(ways.iter().copied().fold(0, u64::saturating_add), limits::NODES, "nodes to visit")?;
        if let Some(index) = order.iter().find(|&&index| ways[index] > 1) {
            references.warn(format_args!(
                "node {index} has more than one parent, which glTF forbids, and is drawn once for each; \
                 give each parent a node of its own"
            ));
        }

        let mut model_from_node = vec![DAffine3::IDENTITY; nodes.len()];
        for &index in &order {
            let transform = model_from_node[index] * parent_from_node(&nodes[index]);
            model_from_node[index] = transform;
            children(&nodes[index]).for_each(|child| model_from_node[child] = transform);
        }
        let drawn = descend(nodes, &roots).into_iter().map(|index| (index, ways[index])).collect();
        Ok(Self { model_from_node, drawn, roots, parents_first: order })
    }

    pub fn hierarchy(&self, document: &Document) -> Hierarchy {
        let mut hierarchy = Hierarchy { names: Vec::new(), parents: vec![None; document.nodes.len()] };
        for &(index, _) in &self.drawn {
            let node = &document.nodes[index];
            children(node).for_each(|child| hierarchy.parents[child] = Some(index as u32));
            let name = node.name.as_ref().and_then(|name| name.as_str());
            hierarchy.names.extend(name.map(|name| (name.to_owned(), index as u32)));
        }
        hierarchy
    }

    /// Calls `visit` with each drawn node and its place in the model, once for each way to it.
    pub fn walk(
        &self,
        document: &Document,
        mut visit: impl FnMut(usize, DAffine3) -> Result<()>,
    ) -> Result<()> {
        let mut pending = Vec::new();
        for &root in &self.roots {
            pending.push((root, self.model_from_node[root]));
            while let Some((index, model_from_node)) = pending.pop() {
                visit(index, model_from_node).map_err(|error| error.within(format_args!("node {index}")))?;
                let placed =
                    |child: usize| (child, model_from_node * parent_from_node(&document.nodes[child]));
                pending.extend(children(&document.nodes[index]).rev().map(placed));
            }
        }
        Ok(())
    }
}

/// Adds one placement for `node`, or one for each of its instances.
pub(super) fn place(
    buffers: &Buffers,
    node: &Node,
    model_from_node: DAffine3,
    placements: &mut Placements,
) -> Result<()> {
    let Some(instancing) = Instancing::of(node)? else { return placements.push(model_from_node) };
    let translations = instancing.attribute(buffers, "TRANSLATION")?;
    let rotations = instancing.attribute(buffers, "ROTATION")?;
    let scales = instancing.attribute(buffers, "SCALE")?;
    for i in 0..instancing.count(buffers.document)? as usize {
        let node_from_instance = compose(factors(translations.get(i), rotations.get(i), scales.get(i)));
        placements.push(model_from_node * node_from_instance)?;
    }
    Ok(())
}

pub(super) fn has_light(node: &Node) -> bool {
    node.extensions.as_ref().is_some_and(|all| all.khr_lights_punctual.is_some())
}

/// How often a node places its mesh.
pub(super) fn copies(document: &Document, node: &Node) -> Result<u64> {
    Instancing::of(node)?.map_or(Ok(1), |instancing| instancing.count(document))
}

/// All nodes, each after its parents, and how many at the start have none.
fn parents_first(nodes: &[Node]) -> Result<(Vec<usize>, usize)> {
    let mut parents_left = vec![0_u32; nodes.len()];
    for &child in nodes.iter().flat_map(|node| node.children.iter().flatten()) {
        get(nodes, child, "node")?;
        parents_left[child.value()] += 1;
    }
    let mut order: Vec<usize> = (0..nodes.len()).filter(|&index| parents_left[index] == 0).collect();
    let (orphans, mut level, mut depth) = (order.len(), 0..order.len(), 0);
    while !level.is_empty() {
        depth += 1;
        if depth > limits::NODE_DEPTH {
            return Err(Error::input(format!("nodes nest past the depth limit of {}", limits::NODE_DEPTH)));
        }
        for at in level.clone() {
            for child in children(&nodes[order[at]]) {
                parents_left[child] -= 1;
                order.extend((parents_left[child] == 0).then_some(child));
            }
        }
        level = level.end..order.len();
    }
    match parents_left.iter().position(|&left| left > 0) {
        Some(index) => Err(Error::input(format!("the ancestors of node {index} form a cycle"))),
        None => Ok((order, orphans)),
    }
}

/// How many ways lead from `roots` to each node. Drops the roots that are repeated or below others.
fn count_ways(nodes: &[Node], parents_first: &[usize], roots: &mut Vec<usize>) -> Vec<u64> {
    let (mut ways, mut is_root) = (vec![0_u64; nodes.len()], vec![false; nodes.len()]);
    roots.iter().for_each(|&root| is_root[root] = true);
    for &index in parents_first {
        is_root[index] &= ways[index] == 0;
        ways[index] += u64::from(is_root[index]);
        children(&nodes[index]).for_each(|child| ways[child] = ways[child].saturating_add(ways[index]));
    }
    roots.retain(|&root| std::mem::take(&mut is_root[root]));
    ways
}

/// `roots` and all below them, each once, in the order of the file.
fn descend(nodes: &[Node], roots: &[usize]) -> Vec<usize> {
    let (mut order, mut seen) = (Vec::new(), vec![false; nodes.len()]);
    let mut pending: Vec<usize> = roots.iter().rev().copied().collect();
    while let Some(index) = pending.pop() {
        if !std::mem::replace(&mut seen[index], true) {
            order.push(index);
            pending.extend(children(&nodes[index]).rev());
        }
    }
    order
}

pub(super) fn children(node: &Node) -> impl DoubleEndedIterator<Item = usize> {
    node.children.iter().flatten().map(Index::value)
}

pub(super) fn parent_from_node(node: &Node) -> DAffine3 {
    match &node.matrix {
        Some(columns) => widened(columns),
        None => compose(factors_of(node)),
    }
}

/// Its scale, rotation and translation.
pub(super) fn factors_of(node: &Node) -> (DVec3, DQuat, DVec3) {
    match &node.matrix {
        Some(columns) => widened(columns).to_scale_rotation_translation(),
        None => factors(node.translation.as_deref(), node.rotation.as_deref(), node.scale.as_deref()),
    }
}

fn factors<N: Copy + Into<f64>>(
    translation: Option<&[N; 3]>,
    rotation: Option<&[N; 4]>,
    scale: Option<&[N; 3]>,
) -> (DVec3, DQuat, DVec3) {
    let vector = |numbers: &[N; 3]| DVec3::from(numbers.map(Into::into));
    let rotation =
        rotation.map_or(DVec4::W, |numbers| DVec4::from(numbers.map(Into::into)).normalize_or(DVec4::W));
    (scale.map_or(DVec3::ONE, vector), DQuat::from_vec4(rotation), translation.map_or(DVec3::ZERO, vector))
}

fn compose((scale, rotation, translation): (DVec3, DQuat, DVec3)) -> DAffine3 {
    DAffine3::from_scale_rotation_translation(scale, rotation, translation)
}

#[derive(Deserialize)]
struct Instancing {
    attributes: BTreeMap<String, Index<Accessor>>,
}

impl Instancing {
    fn of(node: &Node) -> Result<Option<Self>> {
        extension(node.extensions.as_ref().map(|all| &all.others), "EXT_mesh_gpu_instancing")
    }

    fn count(&self, document: &Document) -> Result<u64> {
        let count = |&index| Ok(get(&document.accessors, index, "accessor")?.count.0);
        let counts: Vec<u64> = self.attributes.values().map(count).collect::<Result<_>>()?;
        if counts.iter().any(|&count| count != counts[0]) {
            return Err(Error::input("the attributes of its instances differ in length"));
        }
        Ok(counts.first().copied().unwrap_or(1))
    }

    fn attribute<const N: usize>(&self, buffers: &Buffers, name: &str) -> Result<Vec<[f32; N]>> {
        let read = |&index| Elements::read(buffers, index)?.floats();
        self.attributes.get(name).map_or(Ok(Vec::new()), read).map_err(|error| error.within(name))
    }
}
