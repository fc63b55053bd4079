//! Lists what blocks the environment's light: all of the scene, in view or not.

use std::sync::Arc;

use glam::{Affine3A, Mat3A, Vec2, Vec3, Vec3A, Vec4};
use rustc_hash::FxHashMap;

use super::culling::{CullVolume, Frustum, Viewpoint};
use super::primitive::{Primitive, RenderPhase};
use super::{FrameState, Preparer};
use crate::Result;
use crate::gpu::ImageView;
use crate::render::resources::Trees;
use crate::render::tracing::{Blocker, BlockerMesh, InstanceTree};
use crate::scene::{Blend, ColorSpace, Geometry, Shading};

/// The two levels of trees, on the device.
#[derive(Clone)]
pub struct BlockerTrees {
    pub instances: Arc<ImageView>,
    pub meshes: Arc<ImageView>,
    pub centre: Vec3,
    pub scale: Vec3,
    pub end: u32,
}

pub struct ListedBlocker {
    pub primitive: usize,
    /// The primitive's, in this instance's pose.
    pub geometry: Arc<Geometry>,
    pub blocker: Blocker,
}

impl Primitive<'_> {
    /// Sprites, lines and glows do not.
    pub fn blocks_light(&self) -> bool {
        let covers = matches!(self.surface.blend, Blend::Opaque | Blend::Alpha | Blend::Premultiplied);
        covers && self.sprites.is_none() && self.part.geometry.triangles() > 0
    }

    /// `geometry` is its own, or that in some pose.
    fn blocker_mesh(&self, geometry: Arc<Geometry>) -> BlockerMesh {
        let map =
            self.surface.texture.and_then(|map| Some((map.pixels()?.clone(), map.uv_set, map.uv_transform)));
        let has_holes = self.surface.blend != Blend::Opaque || self.surface.alpha_cutoff.is_some();
        BlockerMesh { geometry, has_holes: has_holes && map.is_some(), map }
    }

    /// The light that passes one of its faces. A solid's two share its tint.
    fn clearness(&self, space: ColorSpace, offset_from_mesh: &Affine3A) -> Vec3 {
        let surface = &self.surface;
        if !surface.transmits {
            return Vec3::ZERO;
        }
        // With a map, the factor only scales it, and glass is seldom metal.
        let metallic = if surface.metallic_roughness_map.is_some() { 0.0 } else { surface.metallic };
        let tint = surface.color.resolve(space).truncate() * surface.transmission * (1.0 - metallic);
        let passing = match surface.is_solid() {
            true if self.part.geometry.is_closed() => tint.sqrt(),
            true => {
                tint * (-surface.thickness
                    * offset_from_mesh.matrix3.determinant().abs().cbrt()
                    * surface.absorption(space))
                .exp()
            }
            false => tint,
        };
        passing * (1.0 - ((surface.ior - 1.0) / (surface.ior + 1.0)).powi(2))
    }
}

impl Preparer {
    /// They lack their `places`.
    pub(super) fn list_blockers(
        &mut self,
        frame: &mut FrameState,
        viewpoint: &Viewpoint,
    ) -> Result<Vec<ListedBlocker>> {
        let (scene, space) = (frame.scene, frame.scene.source.color_space);
        let bounds = scene.bounds_along(Mat3A::IDENTITY, viewpoint.eye, |_| true);
        let reach = 2.0
            * if bounds.is_empty() {
                1.0
            } else {
                bounds.min.abs().max(bounds.max.abs()).max_element() + 1e-15
            };
        let everything = Frustum {
            origin: Vec3A::ZERO,
            forward: Vec3A::Z,
            right: reach * Vec3A::X,
            down: reach * Vec3A::Y,
            near: -reach,
            far: reach,
            orthographic: true,
            shift: Vec2::ZERO,
        };
        let phase = |primitive: &Primitive| primitive.blocks_light().then_some(RenderPhase::Opaque);
        let all = self.cull(frame, viewpoint, &CullVolume::new(everything, f32::INFINITY), phase)?;
        let blockers = all.batches.all().flat_map(|batch| {
            let primitive = &scene.primitives[batch.primitive];
            let (surface, geometry, instances) =
                (&primitive.surface, &primitive.part.geometry, &self.instance_list);
            // A few of the vertices give their mean colour well enough.
            let colors = geometry.vertices.colors.iter().step_by(geometry.vertices.colors.len() / 64 + 1);
            let mean = match colors.len() {
                0 => Vec4::ONE,
                count => colors.map(|&color| Vec4::from(color)).sum::<Vec4>() / count as f32,
            };
            batch.instances.clone().map(move |number| {
                let offset_from_mesh = Affine3A::from_mat4(instances.offset_from_mesh(number));
                let blocker = Blocker {
                    offset_from_mesh,
                    bounds: geometry.bounds,
                    places: [0; 4],
                    color: surface.color.resolve(space) * mean * Vec4::from(instances.instance(number).tint),
                    clear: primitive.clearness(space, &offset_from_mesh),
                    absorption: if surface.is_solid() && geometry.is_closed() {
                        surface.absorption(space)
                    } else {
                        Vec3::ZERO
                    },
                    metal: (surface.shading == Shading::Pbr
                        && surface.metallic > 0.5
                        && surface.metallic_roughness_map.is_none())
                    .then_some(surface.roughness),
                    cutoff: (surface.blend == Blend::Opaque).then_some(surface.alpha_cutoff.unwrap_or(0.0)),
                };
                (batch.primitive, instances.instance(number).pose_start, blocker)
            })
        });
        // Rays need the posed triangles. Those are kept while the pose holds, so that a paused view is refined.
        let (mut last, baked) = (std::mem::take(&mut self.baked), &mut self.baked);
        let listed = blockers.map(|(primitive, pose_start, blocker)| {
            let mut geometry = scene.primitives[primitive].part.geometry.clone();
            if geometry.attributes.deformation.is_some() {
                let key = (geometry.serial, scene.poses.fingerprint(pose_start));
                let known = baked.get(&key).cloned().or_else(|| last.remove(&key));
                geometry =
                    known.map_or_else(|| scene.poses.baked(&geometry, pose_start).map(Arc::new), Ok)?;
                baked.insert(key, geometry.clone());
            }
            Ok(ListedBlocker { primitive, blocker: Blocker { bounds: geometry.bounds, ..blocker }, geometry })
        });
        listed.collect()
    }

    /// `None` if they are too many.
    pub(super) fn blocker_trees(
        &mut self,
        frame: &FrameState,
        blockers: Vec<ListedBlocker>,
    ) -> Result<Option<BlockerTrees>> {
        let (mut meshes, mut known) = (Vec::new(), FxHashMap::default());
        let mut place_of = |mesh: BlockerMesh| {
            *known.entry(mesh.identity()).or_insert_with(|| {
                meshes.push(mesh);
                meshes.len() - 1
            })
        };
        let mesh_of = |it: &ListedBlocker| {
            place_of(frame.scene.primitives[it.primitive].blocker_mesh(it.geometry.clone()))
        };
        let mut order: Vec<_> = (0..blockers.len()).collect();
        // The meshes keep their order as the camera moves, and so their trees.
        order.sort_by_key(|&index| blockers[index].primitive);
        let mut places = vec![0; blockers.len()];
        order
            .iter()
            .zip(order.iter().map(|&index| &blockers[index]).map(mesh_of))
            .for_each(|(&index, place)| places[index] = place);

        let (device, uploads) = (&self.resources.device, &mut self.resources.uploads);
        let Some(lower) = self.resources.trees.of_blockers(device, uploads, meshes)? else { return Ok(None) };
        let placed = |(listed, place): (ListedBlocker, usize)| Blocker {
            places: lower.places[place],
            ..listed.blocker
        };
        let blockers: Vec<_> = blockers.into_iter().zip(places).map(placed).collect();
        let Some(InstanceTree { texels, centre, scale }) =
            InstanceTree::new(&blockers, Trees::most_texels(device))
        else {
            return Ok(None);
        };
        let (end, meshes) = (texels.len() as u32, lower.image.clone());
        Ok(Some(BlockerTrees {
            instances: Trees::upload(device, uploads, texels, true)?,
            meshes,
            centre,
            scale,
            end,
        }))
    }
}
