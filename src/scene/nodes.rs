//! The named nodes of a glTF model, and the model without some of them.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::{Contents, Mesh, Part, suggestion};
use crate::{Error, Result};

impl Mesh {
    /// The names of a glTF model's nodes, for [`without_nodes`](Self::without_nodes).
    pub fn nodes(&self) -> impl Iterator<Item = &str> {
        self.0.hierarchy.names.iter().map(|(name, _)| name.as_str())
    }

    /// The model without the meshes and lights of the nodes that have these names, and of all nodes below
    /// them. It is what `hide` does in a scene file. The two models share their vertices and textures.
    ///
    /// Fails if the model has no node of one of the names.
    pub fn without_nodes(&self, names: impl IntoIterator<Item = impl AsRef<str>>) -> Result<Self> {
        let (model, mut roots, mut hidden_nodes) =
            (&self.0, FxHashSet::default(), self.0.hidden_nodes.clone());
        for name in names {
            let name = name.as_ref();
            let named = model.hierarchy.names.iter().filter(|(known, _)| known == name);
            if named.clone().next().is_none() {
                return Err(self.unknown_node(name));
            }
            roots.extend(named.map(|&(_, node)| node));
            hidden_nodes.push(name.to_owned());
        }
        let is_shown = |node: u32| {
            let mut ancestors = std::iter::successors(Some(node), |&it| model.hierarchy.parents[it as usize]);
            !ancestors.any(|it| roots.contains(&it))
        };
        let shown = |parts: &[Part]| {
            let without_hidden = |part: &Part| {
                let placed = part.nodes.iter().copied().zip(part.placements.iter().copied());
                let (nodes, placements) = placed.filter(|&(node, _)| is_shown(node)).unzip();
                Part { nodes, placements, ..part.clone() }
            };
            parts.iter().map(without_hidden).collect()
        };
        if roots.is_empty() {
            return Ok(self.clone());
        }
        let contents = Contents {
            parts: shown(&model.parts),
            lights: model.lights.iter().filter(|&&(_, node)| is_shown(node)).cloned().collect(),
            variants: model.variants.clone(),
            cameras: model.cameras.clone(),
            rig: model.rig.as_ref().map(|rig| rig.with_parts(shown(&rig.parts))),
            hierarchy: Arc::clone(&model.hierarchy),
            hidden_nodes,
            anchor: model.anchor,
            is_right_handed: model.is_right_handed,
            up: model.up,
        };
        Ok(Self::of(contents, model.origin.clone()))
    }

    fn unknown_node(&self, name: &str) -> Error {
        const MAX_LISTED: usize = 20;
        let listed: Vec<_> = self.nodes().take(MAX_LISTED).map(|name| format!("\"{name}\"")).collect();
        Error::input(match self.nodes().count() {
            0 => format!("names the node \"{name}\", but the mesh has no named nodes; only a glTF model has"),
            count => format!(
                "names the unknown node \"{name}\"{} (the model has {}{})",
                suggestion(name, self.nodes()),
                listed.join(", "),
                if count > MAX_LISTED { " and more, which `fogbank info --json` lists" } else { "" }
            ),
        })
    }
}
