//! Lists all that rays can meet, in view or not, and builds the BVH over it.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use bytemuck::Zeroable;
use glam::{Affine3A, Mat3A, Vec2, Vec3A, Vec4};
use rustc_hash::{FxHashMap, FxHasher};

use crate::gpu::ImageView;
use crate::render::bvh::{InstanceTexels, Optics, TracedInstance};
use crate::render::culling::CullVolume;
use crate::render::frustum::{Frustum, Viewpoint};
use crate::render::resources::{DeviceMeshBvhs, upload_bvh};
use crate::render::snapshot::{Primitive, RenderPhase};
use crate::render::view::{FrameContext, cull};
use crate::scene::{Geometry, Serial};
use crate::{Error, Result};

/// The two levels of the BVH, on the device.
#[derive(Clone)]
pub struct SceneBvh {
    pub instances: Arc<ImageView>,
    pub meshes: Arc<ImageView>,
}

struct ListedInstance {
    primitive: usize,
    /// The primitive's geometry, in this instance's pose.
    geometry: Arc<Geometry>,
    offset_from_mesh: Affine3A,
    tint: Vec4,
    rank: u32,
}

/// The scene as one view's rays see it. The view keeps it from frame to frame, and it is rebuilt only if it changes.
#[derive(Default)]
pub struct TracedScene {
    /// In the order of their primitives, so that the meshes' BVHs stay cached as the camera moves.
    instances: Vec<ListedInstance>,
    /// The `TRACE_*` bits and the optics of each of the scene's primitives. They are zero if it has no instance.
    primitives: Vec<(u32, Optics)>,
    /// Deformed meshes with their poses applied, by their geometry and a hash of the pose.
    posed: FxHashMap<(Serial, u64), Arc<Geometry>>,
    fingerprint: u64,
    is_current: bool,
    bvh: Option<SceneBvh>,
}

impl TracedScene {
    /// Call this once in each frame, before the other methods.
    pub fn begin_frame(&mut self, frame: &FrameContext) {
        self.is_current &= frame.scene.repeats_view();
    }

    /// A hash of all that the BVH is built from.
    pub fn fingerprint(&mut self, frame: &mut FrameContext, viewpoint: &Viewpoint) -> Result<u64> {
        if !self.is_current {
            self.list(frame, viewpoint)?;
            let fingerprint = self.hash(frame);
            self.bvh.take_if(|_| fingerprint != self.fingerprint);
            (self.fingerprint, self.is_current) = (fingerprint, true);
        }
        Ok(self.fingerprint)
    }

    pub fn bvh(&mut self, frame: &mut FrameContext, viewpoint: &Viewpoint) -> Result<SceneBvh> {
        self.fingerprint(frame, viewpoint)?;
        let bvh = self.bvh.take().map_or_else(|| self.build(frame), Ok)?;
        Ok(self.bvh.insert(bvh).clone())
    }

    /// The primitive of each instance, and its `TRACE_*` bits.
    pub fn instances(&self) -> impl Iterator<Item = (usize, u32)> {
        self.instances.iter().map(|instance| (instance.primitive, self.primitives[instance.primitive].0))
    }

    fn list(&mut self, frame: &mut FrameContext, viewpoint: &Viewpoint) -> Result<()> {
        let scene = frame.scene;
        let phase = |it: &Primitive| (it.blocks_light() || it.is_traceable()).then_some(RenderPhase::Opaque);
        let all = cull(frame, viewpoint, &everything(frame, viewpoint), phase)?;
        let mut posed_before = std::mem::take(&mut self.posed);
        self.instances.clear();
        self.primitives = vec![(0, Optics::zeroed()); scene.primitives.len()];
        for batch in all.batches.all() {
            let primitive = &scene.primitives[batch.primitive];
            for number in batch.instances.clone() {
                let (instance, mut geometry) =
                    (all.instance_list.instance(number), primitive.part.geometry.clone());
                if geometry.attributes.deformation.is_some() {
                    let key = (geometry.serial, scene.poses.fingerprint(instance.pose_start));
                    let known = self.posed.get(&key).cloned().or_else(|| posed_before.remove(&key));
                    geometry = known.map_or_else(
                        || scene.poses.baked(&geometry, instance.pose_start).map(Arc::new),
                        Ok,
                    )?;
                    self.posed.insert(key, geometry.clone());
                }
                self.instances.push(ListedInstance {
                    primitive: batch.primitive,
                    geometry,
                    offset_from_mesh: Affine3A::from_mat4(all.instance_list.offset_from_mesh(number)),
                    tint: instance.tint.into(),
                    rank: instance.rank,
                });
            }
        }
        self.instances.sort_by_key(|instance| (instance.primitive, instance.rank));
        for same in self.instances.chunk_by(|a, b| a.primitive == b.primitive) {
            let primitive = &scene.primitives[same[0].primitive];
            self.primitives[same[0].primitive] =
                (primitive.trace_flags(), primitive.optics(scene, &same[0].offset_from_mesh));
        }
        Ok(())
    }

    fn hash(&self, frame: &FrameContext) -> u64 {
        let mut hasher = FxHasher::default();
        for ((flags, optics), primitive) in self.primitives.iter().zip(&frame.scene.primitives) {
            let thumbnails = primitive.thumbnails().map(|it| it.map(|it| it.key()));
            (flags, bytemuck::bytes_of(optics), thumbnails).hash(&mut hasher);
        }
        for ListedInstance { primitive, geometry, offset_from_mesh, tint, rank } in &self.instances {
            let (transform, tint) = (offset_from_mesh.to_cols_array(), tint.to_array());
            (primitive, geometry.serial, transform.map(f32::to_bits), tint.map(f32::to_bits), rank)
                .hash(&mut hasher);
        }
        hasher.finish()
    }

    fn build(&self, frame: &mut FrameContext) -> Result<SceneBvh> {
        let (scene, resources) = (frame.scene, &mut *frame.resources);
        let geometries = self.instances.iter().map(|instance| Some(instance.geometry.clone()));
        let (geometries, geometry_of) = distinct(geometries, |geometry| geometry.serial);
        let thumbnails = scene
            .primitives
            .iter()
            .zip(&self.primitives)
            .flat_map(|(it, (flags, _))| it.thumbnails().map(|it| it.filter(|_| *flags != 0)));
        let (thumbnails, thumbnail_of) = distinct(thumbnails, |thumbnail| thumbnail.key());
        let last = resources.mesh_bvhs.take();
        let meshes =
            DeviceMeshBvhs::of(&geometries, &thumbnails, last, &resources.device, &mut resources.uploads)?;
        let too_many =
            || Error::input("the scene has too many textures or poses to be traced on this device");
        let meshes = resources.mesh_bvhs.insert(meshes.ok_or_else(too_many)?);

        let mut optics: Vec<_> = self.primitives.iter().map(|(_, optics)| *optics).collect();
        for (place, index) in optics.iter_mut().flat_map(|it| &mut it.thumbnails).zip(thumbnail_of) {
            if let Some(index) = index {
                (place.start, place.side) = (meshes.thumbnail_starts[index], thumbnails[index].side as u16);
            }
        }
        // Of coplanar surfaces, the blended ones lie over glass and glass over the opaque ones. A later one is on top.
        let is_blended = |it: &ListedInstance| {
            !(scene.primitives[it.primitive].surface.is_opaque() || scene.primitives[it.primitive].refracts())
        };
        let mut ranks: Vec<_> = self.instances.iter().filter(|it| is_blended(it)).map(|it| it.rank).collect();
        ranks.sort_unstable();
        let priority = |instance: &ListedInstance| match ranks.binary_search(&instance.rank) {
            Ok(place) => 0.25 + 0.75 * (place + 1) as f32 / ranks.len() as f32,
            Err(_) => 0.2 * f32::from(scene.primitives[instance.primitive].refracts()),
        };
        let instances =
            self.instances.iter().zip(geometry_of.into_iter().flatten()).map(|(instance, mesh)| {
                TracedInstance {
                    offset_from_mesh: instance.offset_from_mesh,
                    bounds: instance.geometry.bounds,
                    mesh: meshes.meshes[mesh],
                    primitive: instance.primitive as u32,
                    flags: self.primitives[instance.primitive].0,
                    tint: instance.tint,
                    priority: priority(instance),
                }
            });
        let InstanceTexels(texels) = InstanceTexels::new(&instances.collect::<Vec<_>>(), &optics);
        Ok(SceneBvh {
            meshes: meshes.image.clone(),
            instances: upload_bvh(&resources.device, &mut resources.uploads, texels, true)?,
        })
    }
}

/// Returns the items that differ in their `key`, and for each given item its place among those.
fn distinct<T, K: Eq + Hash>(
    items: impl Iterator<Item = Option<T>>,
    key: impl Fn(&T) -> K,
) -> (Vec<T>, Vec<Option<usize>>) {
    let (mut kept, mut places) = (Vec::new(), FxHashMap::default());
    let mut place_of = |item: T| {
        *places.entry(key(&item)).or_insert_with(|| {
            kept.push(item);
            kept.len() - 1
        })
    };
    let places = items.map(|item| item.map(&mut place_of)).collect();
    (kept, places)
}

/// A volume that culls nothing.
fn everything(frame: &FrameContext, viewpoint: &Viewpoint) -> CullVolume {
    let bounds = frame.scene.bounds_along(Mat3A::IDENTITY, viewpoint.eye, |_| true);
    let reach = 2.0
        * if bounds.is_empty() { 1.0 } else { bounds.min.abs().max(bounds.max.abs()).max_element() + 1e-15 };
    let frustum = Frustum {
        origin: Vec3A::ZERO,
        forward: Vec3A::Z,
        right: reach * Vec3A::X,
        down: reach * Vec3A::Y,
        near: -reach,
        far: reach,
        orthographic: true,
        shift: Vec2::ZERO,
    };
    CullVolume::new(frustum, f32::INFINITY)
}
