//! Plans a model's parts from the JSON alone, so that limits are checked before any data is read.

use std::collections::hash_map::Entry;
use std::sync::Arc;

use glam::{DAffine3, DVec3, Vec3};
use gltf::json::mesh::Semantic;
use gltf::json::validation::Checked;
use gltf::json::{self, Index};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::buffers::Buffers;
use super::document::{Document, Mesh, get};
use super::material::{Described, Needs};
use super::nodes::{self, Nodes};
use super::placements::{self, Placements};
use super::pose::Pose;
use super::primitive::{Form, Recipe};
use super::textures::Textures;
use super::variants::{self, Mapping};
use crate::load::numbers::at_most;
use crate::load::references::References;
use crate::scene::{Geometry, Mount, Part, Topology, limits};
use crate::{Error, Material, Result, Shading};

/// The most that compressed data may hold beyond what its accessors declare, as a factor.
const MAX_SLACK: f64 = 3.0;

type MaterialIndex = Option<Index<json::Material>>;

#[derive(Default)]
pub(super) struct Plan<'a> {
    groups: Vec<Group>,
    /// Each differs from the others, and comes with the mesh that first asked for it.
    recipes: Vec<(Recipe<'a>, Index<Mesh>)>,
    materials: FxHashMap<MaterialIndex, Described<'a>>,
    /// For each node that shows a mesh.
    groups_of_nodes: Vec<Option<u32>>,
    /// How many times the declared triangles would still be within the limits.
    slack: f64,
}

pub(super) struct Built {
    pub parts: Vec<Part>,
    /// What they count from.
    pub anchor: DVec3,
    /// For each recipe, the point of the file's that its geometry counts from.
    origins: Vec<Vec3>,
}

/// The nodes that show one mesh in one pose.
struct Group {
    pose: Pose,
    /// The recipe and the materials of each primitive.
    primitives: Vec<(usize, Materials)>,
}

struct Materials {
    usual: MaterialIndex,
    variants: Vec<Mapping>,
    needs: Needs,
}

impl<'a> Plan<'a> {
    pub fn new(document: &'a Document, nodes: &Nodes, references: &mut References) -> Result<Self> {
        let mut plan = Self { groups_of_nodes: vec![None; document.nodes.len()], ..Self::default() };
        let (mut groups, mut recipes) = (FxHashMap::default(), FxHashMap::default());
        let (mut instances, mut placed_corners) = (0_u64, 0_u64);
        for &(index, ways) in &nodes.drawn {
            let node = &document.nodes[index];
            let Some(mesh_index) = node.mesh else { continue };
            let in_node = |error: Error| error.within(format_args!("node {index}"));
            let mesh = get(&document.meshes, mesh_index, "mesh").map_err(in_node)?;
            let group = match groups.entry((mesh_index, Pose::of(node, mesh))) {
                Entry::Occupied(known) => *known.get(),
                Entry::Vacant(new) => {
                    let added =
                        plan.add_group(document, mesh_index, new.key().1.clone(), &mut recipes, references);
                    *new.insert(added.map_err(|error| error.within(format_args!("mesh {mesh_index}")))?)
                }
            };
            plan.groups_of_nodes[index] = Some(group as u32);
            let group = &plan.groups[group];

            let copies = nodes::copies(document, node).map_err(in_node)?.saturating_mul(ways);
            instances = instances.saturating_add(copies.saturating_mul(group.primitives.len().max(1) as u64));
            at_most(instances, limits::MODEL_INSTANCES, "instances or more")?;
            for &(recipe, _) in &group.primitives {
                placed_corners += copies * plan.recipes[recipe].0.corners;
            }
        }
        let stored_corners: u64 = plan.recipes.iter().map(|(recipe, _)| recipe.corners).sum();
        at_most(stored_corners / 3, limits::TRIANGLES as u64, "triangles")?;
        at_most(placed_corners / 3, limits::PLACED_TRIANGLES, "triangles in all its instances")?;
        let room = |limit: u64, corners: u64| 3.0 * limit as f64 / corners as f64;
        let room = room(limits::TRIANGLES as u64, stored_corners)
            .min(room(limits::PLACED_TRIANGLES, placed_corners));
        plan.slack = room.clamp(1.0, MAX_SLACK);
        Ok(plan)
    }

    fn add_group(
        &mut self,
        document: &'a Document,
        mesh: Index<Mesh>,
        pose: Pose,
        recipes: &mut FxHashMap<Recipe<'a>, usize>,
        references: &mut References,
    ) -> Result<usize> {
        let mut primitives = Vec::new();
        for primitive in &document.meshes[mesh.value()].primitives {
            let variants = variants::mappings(primitive)?;
            let indices = [primitive.material].into_iter().chain(variants.iter().map(|it| Some(it.material)));
            for index in indices.clone() {
                if let Entry::Vacant(new) = self.materials.entry(index) {
                    new.insert(Described::new(document, index)?);
                }
            }
            let materials: Vec<_> = indices.map(|index| &self.materials[&index]).collect();
            let (material, needs) = (materials[0], Needs::of(&materials));
            let has = |semantic| primitive.attributes.core.contains_key(&Checked::Valid(semantic));
            if !has(Semantic::Positions) {
                references.warn("ignoring a primitive without `POSITION`; export the model again");
            } else if material.wanted_uv_sets().any(|set| !has(Semantic::TexCoords(set))) {
                references.warn(
                    "a primitive lacks the `TEXCOORD` set that its texture reads, so it shows one texel of it; \
                     export the model with texture coordinates",
                );
            } else if materials
                .iter()
                .flat_map(|it| it.wanted_uv_sets())
                .any(|set| !needs.uv_sets.contains(&Some(set)))
            {
                references.warn(
                    "a material reads more than two `TEXCOORD` sets, and the first stands in for the others; \
                     bake its textures to two",
                );
            }
            let Some(recipe) = Recipe::new(document, primitive, &pose, needs)? else { continue };
            let place = recipes.entry(recipe).or_insert_with_key(|recipe| {
                self.recipes.push((recipe.clone(), mesh));
                self.recipes.len() - 1
            });
            primitives.push((*place, Materials { usual: primitive.material, variants, needs }));
        }
        self.groups.push(Group { pose, primitives });
        Ok(self.groups.len() - 1)
    }

    /// The textures that are drawn with, some more than once.
    pub fn textures(&self) -> impl Iterator<Item = Index<json::Texture>> {
        self.materials.values().flat_map(Described::textures)
    }

    /// In the default pose.
    pub fn parts(&self, buffers: &Buffers, nodes: &Nodes, textures: &mut Textures) -> Result<Built> {
        let geometries = self.geometries(buffers, nodes, Form::Posed)?;
        let geometries: Vec<_> = geometries.into_iter().flatten().collect();
        let placements = self.placements(buffers, nodes)?;
        let uses = self.groups.iter().zip(&placements);
        let uses = uses
            .flat_map(|(group, places)| group.primitives.iter().map(move |&(recipe, _)| (recipe, places)));
        let anchor =
            placements::anchor_of(uses.clone().map(|(recipe, places)| (&geometries[recipe], places)));
        let mut origins = vec![None; geometries.len()];
        for (recipe, places) in uses {
            origins[recipe].get_or_insert_with(|| places.origin_for(&geometries[recipe], anchor));
        }
        let origins: Vec<_> = origins.into_iter().map(Option::unwrap_or_default).collect();
        let moved = |(geometry, &origin)| placements::moved(geometry, origin).map(Arc::new);
        let geometries: Vec<_> = geometries.into_iter().zip(&origins).map(moved).collect::<Result<_>>()?;

        let mut parts = Vec::new();
        for (group, places) in self.groups.iter().zip(placements) {
            let places = std::iter::repeat_n(places, group.primitives.len());
            for ((recipe, materials), places) in
                group.primitives.iter().map(|(recipe, it)| (*recipe, it)).zip(places)
            {
                let mut build =
                    |index| self.materials[&index].material(buffers.document, textures, materials.needs);
                let material = build(materials.usual)?;
                let variants =
                    materials.variants.iter().map(|it| Ok((it.variants.clone(), build(Some(it.material))?)));
                let mut part = Part {
                    geometry: geometries[recipe].clone(),
                    material,
                    variants: variants.collect::<Result<_>>()?,
                    nodes: places.nodes.clone(),
                    placements: places.relative(origins[recipe], anchor),
                    mount: None,
                };
                if part.geometry.attributes.topology != Topology::Triangles
                    && part.geometry.vertices.normals.is_empty()
                {
                    part.materials_mut().for_each(|material| material.shading = Some(Shading::Unlit));
                }
                if part.capture().is_some() {
                    (part.material, part.variants) = (Material::of_captures(), Vec::new());
                }
                parts.push(part);
            }
        }
        Ok(Built { parts, anchor, origins })
    }

    /// The same parts for a rig, each on its nodes.
    pub fn mounted_parts(&self, buffers: &Buffers, nodes: &Nodes, still: &Built) -> Result<Vec<Part>> {
        let deformed: Vec<_> = self
            .geometries(buffers, nodes, Form::Deformable)?
            .into_iter()
            .map(|it| it.map(Arc::new))
            .collect();
        for deformation in
            deformed.iter().flatten().filter_map(|geometry| geometry.attributes.deformation.as_ref())
        {
            let bytes = size_of_val(&deformation.words[..]) as u64;
            at_most(
                bytes,
                limits::DEFORMATION_BYTES as u64,
                "bytes of joints and morph targets in a primitive",
            )?;
        }
        let mut mounts = vec![Placements::default(); self.groups.len()];
        for &(index, _) in &nodes.drawn {
            let Some(group) = self.groups_of_nodes[index] else { continue };
            let places = &mut mounts[group as usize];
            match self.groups[group as usize].pose.skin {
                Some(_) => places.push(DAffine3::IDENTITY)?,
                None => nodes::place(buffers, &buffers.document.nodes[index], DAffine3::IDENTITY, places)?,
            }
            places.assign_to(index);
        }
        let uses = self
            .groups
            .iter()
            .zip(&mounts)
            .flat_map(|(group, mount)| group.primitives.iter().map(move |it| (it.0, &group.pose, mount)));
        let parts = uses.zip(&still.parts).map(|((recipe, pose, places), part)| {
            let (geometry, origin) = deformed[recipe]
                .clone()
                .map_or((part.geometry.clone(), still.origins[recipe]), |it| (it, Vec3::ZERO));
            let mount =
                Mount { skin: pose.skin.map(|skin| skin.value() as u32), weights: pose.weights.clone() };
            let (material, variants) = (part.material.clone(), part.variants.clone());
            Part {
                geometry,
                material,
                variants,
                placements: places.clone().relative(origin, DVec3::ZERO),
                nodes: places.nodes.clone(),
                mount: Some(mount),
            }
        });
        Ok(parts.collect())
    }

    /// One for each recipe, or `None` if it cannot take that `form`.
    fn geometries(&self, buffers: &Buffers, nodes: &Nodes, form: Form) -> Result<Vec<Option<Geometry>>> {
        let build = |(recipe, mesh): &(Recipe<'a>, Index<Mesh>)| {
            let built = (form == Form::Posed || recipe.can_deform())
                .then(|| recipe.build(buffers, nodes, form, self.slack));
            built.transpose().map_err(|error| error.within(format_args!("mesh {mesh}")))
        };
        self.recipes.par_iter().map(build).collect()
    }

    /// One list for each group.
    fn placements(&self, buffers: &Buffers, nodes: &Nodes) -> Result<Vec<Placements>> {
        let of_skin = |group: &Group| group.pose.skinned_placement(buffers.document, nodes);
        let of_skins: Vec<_> = self.groups.iter().map(of_skin).collect::<Result<_>>()?;
        let mut placements = vec![Placements::default(); self.groups.len()];
        nodes.walk(buffers.document, |index, model_from_node| {
            let Some(group) = self.groups_of_nodes[index].map(|group| group as usize) else { return Ok(()) };
            match of_skins[group] {
                Some(model_from_skin) => placements[group].push(model_from_skin),
                None => nodes::place(
                    buffers,
                    &buffers.document.nodes[index],
                    model_from_node,
                    &mut placements[group],
                ),
            }?;
            placements[group].assign_to(index);
            Ok(())
        })?;
        Ok(placements)
    }
}
