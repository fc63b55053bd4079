//! Plans a model's parts from the JSON alone, so that limits are checked before any data is read.

use std::collections::hash_map::Entry;
use std::sync::Arc;

use gltf::json::{self, Index};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::buffers::Buffers;
use super::document::{Document, get};
use super::material::Described;
use super::nodes::{self, Nodes};
use super::pose::Pose;
use super::primitive::Recipe;
use super::textures::Textures;
use crate::load::numbers::at_most;
use crate::scene::{Geometry, Part, Topology, limits};
use crate::{Error, Result, Shading};

type MaterialIndex = Option<Index<json::Material>>;

#[derive(Default)]
pub(super) struct Plan<'a> {
    groups: Vec<Group>,
    /// Each differs from the others, and comes with the mesh that first asked for it.
    recipes: Vec<(Recipe<'a>, Index<json::Mesh>)>,
    materials: FxHashMap<MaterialIndex, Described<'a>>,
}

/// The nodes that show one mesh in one pose.
struct Group {
    pose: Pose,
    nodes: Vec<usize>,
    /// The recipe and the material of each primitive.
    primitives: Vec<(usize, MaterialIndex)>,
}

impl<'a> Plan<'a> {
    pub fn new(document: &'a Document, nodes: &Nodes) -> Result<Self> {
        let mut plan = Self::default();
        let (mut groups, mut recipes) = (FxHashMap::default(), FxHashMap::default());
        let (mut instances, mut placed_corners) = (0_u64, 0_u64);
        for &index in &nodes.drawn {
            let node = &document.nodes[index];
            let Some(mesh_index) = node.mesh else { continue };
            let in_node = |error: Error| error.within(format_args!("node {index}"));
            let mesh = get(&document.meshes, mesh_index, "mesh").map_err(in_node)?;
            let group = match groups.entry((mesh_index, Pose::of(node, mesh))) {
                Entry::Occupied(known) => *known.get(),
                Entry::Vacant(new) => {
                    let added = plan.add_group(document, mesh_index, new.key().1.clone(), &mut recipes);
                    *new.insert(added.map_err(|error| error.within(format_args!("mesh {mesh_index}")))?)
                }
            };
            let group = &mut plan.groups[group];
            group.nodes.push(index);

            let copies = nodes::copies(document, node).map_err(in_node)?;
            instances = instances.saturating_add(copies.saturating_mul(group.primitives.len().max(1) as u64));
            at_most(instances, limits::MODEL_INSTANCES, "instances or more")?;
            for &(recipe, _) in &group.primitives {
                placed_corners += copies * plan.recipes[recipe].0.corners;
            }
        }
        let stored_corners: u64 = plan.recipes.iter().map(|(recipe, _)| recipe.corners).sum();
        at_most(stored_corners / 3, limits::TRIANGLES as u64, "triangles")?;
        at_most(placed_corners / 3, limits::PLACED_TRIANGLES, "triangles in all its instances")?;
        Ok(plan)
    }

    fn add_group(
        &mut self,
        document: &'a Document,
        mesh: Index<json::Mesh>,
        pose: Pose,
        recipes: &mut FxHashMap<Recipe<'a>, usize>,
    ) -> Result<usize> {
        let mut primitives = Vec::new();
        for primitive in &document.meshes[mesh.value()].primitives {
            let material = match self.materials.entry(primitive.material) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(new) => new.insert(Described::new(document, primitive.material)?),
            };
            let Some(recipe) = Recipe::new(document, primitive, &pose, material)? else { continue };
            let place = recipes.entry(recipe).or_insert_with_key(|recipe| {
                self.recipes.push((recipe.clone(), mesh));
                self.recipes.len() - 1
            });
            primitives.push((*place, primitive.material));
        }
        self.groups.push(Group { pose, nodes: Vec::new(), primitives });
        Ok(self.groups.len() - 1)
    }

    /// The textures that are drawn with, some more than once.
    pub fn textures(&self) -> impl Iterator<Item = Index<json::Texture>> {
        self.materials.values().flat_map(Described::textures)
    }

    /// One for each recipe.
    pub fn geometries(&self, buffers: &Buffers, nodes: &Nodes) -> Result<Vec<Arc<Geometry>>> {
        let build = |(recipe, mesh): &(Recipe, Index<json::Mesh>)| {
            recipe
                .build(buffers, nodes)
                .map(Arc::new)
                .map_err(|error| error.within(format_args!("mesh {mesh}")))
        };
        self.recipes.par_iter().map(build).collect()
    }

    pub fn into_parts(
        self,
        buffers: &Buffers,
        nodes: &Nodes,
        geometries: &[Arc<Geometry>],
        textures: &Textures,
    ) -> Result<Vec<Part>> {
        let mut parts = Vec::new();
        for group in self.groups {
            let mut placements = Vec::new();
            for &node in &group.nodes {
                match group.pose.skinned_placement(buffers.document, nodes)? {
                    Some(placement) => placements.push(placement),
                    None => nodes
                        .place(buffers, node, &mut placements)
                        .map_err(|error| error.within(format_args!("node {node}")))?,
                }
            }
            let placements = std::iter::repeat_n(placements, group.primitives.len());
            for ((recipe, material), placements) in group.primitives.into_iter().zip(placements) {
                let geometry = geometries[recipe].clone();
                let mut material = self.materials[&material].material(buffers.document, textures)?;
                if geometry.extras.topology != Topology::Triangles && geometry.vertices.normals.is_empty() {
                    material.shading = Some(Shading::Unlit);
                }
                parts.push(Part { geometry, material, placements });
            }
        }
        Ok(parts)
    }
}
