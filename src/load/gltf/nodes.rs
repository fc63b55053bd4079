//! The node hierarchy: where each node is, and which are drawn.

use std::collections::BTreeMap;

use glam::{Affine3A, DAffine3, DQuat, DVec3, DVec4, Mat4, Vec3, Vec4};
use gltf::json::{Accessor, Index, Node};
use serde::Deserialize;

use super::accessor::Elements;
use super::buffers::Buffers;
use super::document::{Document, extension, get};
use crate::scene::limits;
use crate::{Error, Result};

pub(super) struct Nodes {
    /// For every node. In double precision, so that long chains lose nothing.
    pub model_from_node: Vec<DAffine3>,
    /// The nodes of the default scene, parents before their children.
    pub drawn: Vec<usize>,
}

impl Nodes {
    pub fn new(document: &Document) -> Result<Self> {
        let nodes = &document.nodes;
        let roots = roots(nodes)?;
        let mut model_from_node = vec![None; nodes.len()];
        let mut pending: Vec<_> = roots.iter().map(|&root| (root, 1, DAffine3::IDENTITY)).collect();
        while let Some((index, depth, model_from_parent)) = pending.pop() {
            if depth > limits::NODE_DEPTH {
                return Err(Error::input(format!(
                    "nodes nest past the depth limit of {}",
                    limits::NODE_DEPTH
                )));
            }
            let transform = model_from_parent * parent_from_node(&nodes[index]);
            model_from_node[index] = Some(transform);
            pending.extend(children(&nodes[index]).map(|child| (child, depth + 1, transform)));
        }
        // No node has two parents, so one that no root leads to hangs in or from a cycle.
        if let Some(index) = model_from_node.iter().position(Option::is_none) {
            return Err(Error::input(format!("the ancestors of node {index} form a cycle")));
        }

        let scene = match document.scene {
            Some(index) => Some(get(&document.scenes, index, "scene")?),
            None => document.scenes.first(),
        };
        let existing = |&root: &Index<Node>| get(nodes, root, "node").map(|_| root.value());
        let roots = scene.map_or(Ok(roots), |scene| scene.nodes.iter().map(existing).collect())?;
        Ok(Self {
            model_from_node: model_from_node.into_iter().flatten().collect(),
            drawn: descend(nodes, roots),
        })
    }

    /// Adds one placement for node `index`, or one for each of its instances.
    pub fn place(&self, buffers: &Buffers, index: usize, placements: &mut Vec<Affine3A>) -> Result<()> {
        let model_from_node = self.model_from_node[index];
        let Some(instancing) = Instancing::of(&buffers.document.nodes[index])? else {
            placements.push(narrowed(model_from_node)?);
            return Ok(());
        };
        let translations = instancing.attribute(buffers, "TRANSLATION")?;
        let rotations = instancing.attribute(buffers, "ROTATION")?;
        let scales = instancing.attribute(buffers, "SCALE")?;
        for i in 0..instancing.count(buffers.document)? as usize {
            let node_from_instance = compose(translations.get(i), rotations.get(i), scales.get(i));
            placements.push(narrowed(model_from_node * node_from_instance)?);
        }
        Ok(())
    }
}

/// How often a node places its mesh.
pub(super) fn copies(document: &Document, node: &Node) -> Result<u64> {
    Instancing::of(node)?.map_or(Ok(1), |instancing| instancing.count(document))
}

/// Fails if a number is too big to draw with.
pub(super) fn narrowed(transform: DAffine3) -> Result<Affine3A> {
    let numbers = transform.to_cols_array().map(|number| number as f32);
    if numbers.iter().all(|number| number.abs() <= limits::MAGNITUDE) {
        Ok(Affine3A::from_cols_array(&numbers))
    } else {
        Err(Error::input(format!("its transform is not finite or is past ±{:e}", limits::MAGNITUDE)))
    }
}

/// A matrix as glTF stores it.
pub(super) fn widened(columns: &[f32; 16]) -> DAffine3 {
    DAffine3::from_mat4(Mat4::from_cols_array(columns).as_dmat4())
}

/// The nodes without a parent. Refuses shared nodes: a few dozen could multiply into billions.
fn roots(nodes: &[Node]) -> Result<Vec<usize>> {
    let mut has_parent = vec![false; nodes.len()];
    for &child in nodes.iter().flat_map(|node| node.children.iter().flatten()) {
        get(nodes, child, "node")?;
        if std::mem::replace(&mut has_parent[child.value()], true) {
            return Err(Error::input(format!("node {child} is a child twice: it is shared or in a cycle")));
        }
    }
    Ok((0..nodes.len()).filter(|&index| !has_parent[index]).collect())
}

/// `roots` and all below them, each once, in the order of the file.
fn descend(nodes: &[Node], mut roots: Vec<usize>) -> Vec<usize> {
    let (mut order, mut seen) = (Vec::new(), vec![false; nodes.len()]);
    roots.reverse();
    let mut pending = roots;
    while let Some(index) = pending.pop() {
        if !std::mem::replace(&mut seen[index], true) {
            order.push(index);
            pending.extend(children(&nodes[index]).rev());
        }
    }
    order
}

fn children(node: &Node) -> impl DoubleEndedIterator<Item = usize> {
    node.children.iter().flatten().map(Index::value)
}

fn parent_from_node(node: &Node) -> DAffine3 {
    match &node.matrix {
        Some(columns) => widened(columns),
        None => compose(node.translation.as_ref(), node.rotation.as_ref().map(|r| &r.0), node.scale.as_ref()),
    }
}

fn compose(
    translation: Option<&[f32; 3]>,
    rotation: Option<&[f32; 4]>,
    scale: Option<&[f32; 3]>,
) -> DAffine3 {
    let vector = |numbers: &[f32; 3]| Vec3::from(*numbers).as_dvec3();
    let rotation =
        rotation.map_or(DVec4::W, |numbers| Vec4::from(*numbers).as_dvec4().normalize_or(DVec4::W));
    DAffine3::from_scale_rotation_translation(
        scale.map_or(DVec3::ONE, vector),
        DQuat::from_vec4(rotation),
        translation.map_or(DVec3::ZERO, vector),
    )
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
