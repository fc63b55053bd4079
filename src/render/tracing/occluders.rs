//! Lists the occluders of the environment's light, in view or not.

use std::sync::Arc;

use glam::{Affine3A, Mat3A, Vec2, Vec3, Vec3A, Vec4};
use rustc_hash::FxHashMap;

use crate::Result;
use crate::gpu::ImageView;
use crate::render::bvh::{InstanceBvh, Occluder, OccluderMesh};
use crate::render::culling::CullVolume;
use crate::render::frustum::{Frustum, Viewpoint};
use crate::render::resources::Bvhs;
use crate::render::snapshot::{Primitive, RenderPhase};
use crate::render::view::{FrameContext, cull};
use crate::scene::{Blend, ColorSpace, Geometry, Serial, Shading};

/// The top-level and bottom-level BVHs, on the device.
#[derive(Clone)]
pub struct OccluderBvhs {
    pub instances: Arc<ImageView>,
    pub meshes: Arc<ImageView>,
    pub centre: Vec3,
    pub scale: Vec3,
    pub end: u32,
}

/// Deformed meshes with their poses applied, by their geometry and a hash of the pose.
pub type PosedMeshes = FxHashMap<(Serial, u64), Arc<Geometry>>;

pub struct ListedOccluder {
    pub primitive: usize,
    /// The primitive's geometry, in this instance's pose.
    pub geometry: Arc<Geometry>,
    pub occluder: Occluder,
}

impl Primitive<'_> {
    /// Whether the primitive is an occluder. Sprites, lines and additive surfaces are not.
    pub fn blocks_light(&self) -> bool {
        let covers = matches!(self.surface.blend, Blend::Opaque | Blend::Alpha | Blend::Premultiplied);
        covers && self.sprites.is_none() && self.part.geometry.triangles() > 0
    }

    /// `geometry` is the primitive's own, or a posed copy of it.
    fn occluder_mesh(&self, geometry: Arc<Geometry>) -> OccluderMesh {
        let map =
            self.surface.texture.and_then(|map| Some((map.pixels()?.clone(), map.uv_set, map.uv_transform)));
        let has_holes = self.surface.blend != Blend::Opaque || self.surface.alpha_cutoff.is_some();
        OccluderMesh { geometry, has_holes: has_holes && map.is_some(), map }
    }

    /// The transmittance of one face. A closed solid's tint is split between its entry and exit faces.
    fn transmittance(&self, space: ColorSpace, offset_from_mesh: &Affine3A) -> Vec3 {
        let surface = &self.surface;
        if !surface.transmits {
            return Vec3::ZERO;
        }
        // With a metallic map the factor says little, so assume that the glass is not metal.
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

/// Lists every occluder in the scene. [`occluder_bvhs`] fills in their `places`.
pub fn list_occluders(
    frame: &mut FrameContext,
    viewpoint: &Viewpoint,
    baked: &mut PosedMeshes,
) -> Result<Vec<ListedOccluder>> {
    let (scene, space) = (frame.scene, frame.scene.source.color_space);
    let bounds = scene.bounds_along(Mat3A::IDENTITY, viewpoint.eye, |_| true);
    let reach = 2.0
        * if bounds.is_empty() { 1.0 } else { bounds.min.abs().max(bounds.max.abs()).max_element() + 1e-15 };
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
    let all = cull(frame, viewpoint, &CullVolume::new(everything, f32::INFINITY), phase)?;
    let occluders = all.batches.all().flat_map(|batch| {
        let primitive = &scene.primitives[batch.primitive];
        let (surface, geometry, instances) =
            (&primitive.surface, &primitive.part.geometry, &all.instance_list);
        // A few of the vertices give their mean colour well enough.
        let colors = geometry.vertices.colors.iter().step_by(geometry.vertices.colors.len() / 64 + 1);
        let mean = match colors.len() {
            0 => Vec4::ONE,
            count => colors.map(|&color| Vec4::from(color)).sum::<Vec4>() / count as f32,
        };
        batch.instances.clone().map(move |number| {
            let offset_from_mesh = Affine3A::from_mat4(instances.offset_from_mesh(number));
            let occluder = Occluder {
                offset_from_mesh,
                bounds: geometry.bounds,
                places: [0; 4],
                color: surface.color.resolve(space) * mean * Vec4::from(instances.instance(number).tint),
                clear: primitive.transmittance(space, &offset_from_mesh),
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
            (batch.primitive, instances.instance(number).pose_start, occluder)
        })
    });
    // Rays need the posed triangles. They are cached while the pose holds, so that a paused view is refined.
    let mut last = std::mem::take(baked);
    let listed = occluders.map(|(primitive, pose_start, occluder)| {
        let mut geometry = scene.primitives[primitive].part.geometry.clone();
        if geometry.attributes.deformation.is_some() {
            let key = (geometry.serial, scene.poses.fingerprint(pose_start));
            let known = baked.get(&key).cloned().or_else(|| last.remove(&key));
            geometry = known.map_or_else(|| scene.poses.baked(&geometry, pose_start).map(Arc::new), Ok)?;
            baked.insert(key, geometry.clone());
        }
        Ok(ListedOccluder { primitive, occluder: Occluder { bounds: geometry.bounds, ..occluder }, geometry })
    });
    listed.collect()
}

/// Builds and uploads both levels of BVHs. Returns `None` if either is too large for the device.
pub fn occluder_bvhs(
    frame: &mut FrameContext,
    occluders: Vec<ListedOccluder>,
) -> Result<Option<OccluderBvhs>> {
    let (mut meshes, mut known) = (Vec::new(), FxHashMap::default());
    let mut place_of = |mesh: OccluderMesh| {
        *known.entry(mesh.identity()).or_insert_with(|| {
            meshes.push(mesh);
            meshes.len() - 1
        })
    };
    let mesh_of = |it: &ListedOccluder| {
        place_of(frame.scene.primitives[it.primitive].occluder_mesh(it.geometry.clone()))
    };
    let mut order: Vec<_> = (0..occluders.len()).collect();
    // Keep the meshes in a fixed order as the camera moves, so that their BVHs stay cached.
    order.sort_by_key(|&index| occluders[index].primitive);
    let mut places = vec![0; occluders.len()];
    order
        .iter()
        .zip(order.iter().map(|&index| &occluders[index]).map(mesh_of))
        .for_each(|(&index, place)| places[index] = place);

    let (device, uploads) = (&frame.resources.device, &mut frame.resources.uploads);
    let Some(lower) = frame.resources.bvhs.of_occluders(device, uploads, meshes)? else { return Ok(None) };
    let placed = |(listed, place): (ListedOccluder, usize)| Occluder {
        places: lower.places[place],
        ..listed.occluder
    };
    let occluders: Vec<_> = occluders.into_iter().zip(places).map(placed).collect();
    let Some(InstanceBvh { texels, centre, scale }) = InstanceBvh::new(&occluders, Bvhs::max_texels(device))
    else {
        return Ok(None);
    };
    let (end, meshes) = (texels.len() as u32, lower.image.clone());
    Ok(Some(OccluderBvhs {
        instances: Bvhs::upload(device, uploads, texels, true)?,
        meshes,
        centre,
        scale,
        end,
    }))
}
