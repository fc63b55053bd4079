//! `Quirks::interpolates_unclipped`: clips large triangles that extend behind the eye, on the host.

use bytemuck::Pod;
use glam::{DMat4, DVec3, DVec4, Mat4, Vec4};

use super::trim::{TrimBatch, TrimmedMesh, TrimmedMeshes, is_worth_trimming};
use crate::Result;
use crate::gpu::{Arena, Slice};
use crate::render::resources::{DeviceMesh, Instance};
use crate::scene::Geometry;

/// The inward-facing planes of a guard-band frustum, twice as wide as the view's and half as near.
const PLANES: [DVec4; 5] = [
    DVec4::new(1.0, 0.0, 0.0, 2.0),
    DVec4::new(-1.0, 0.0, 0.0, 2.0),
    DVec4::new(0.0, 1.0, 0.0, 2.0),
    DVec4::new(0.0, -1.0, 0.0, 2.0),
    DVec4::new(0.0, 0.0, -1.0, 2.0),
];

/// A new vertex: a triangle of the mesh, and barycentric coordinates in it.
type Blend = ([u32; 3], DVec3);

/// Clips the primitives of few triangles and few instances, which are the ones with large triangles.
pub fn clip(
    arena: &mut Arena,
    clip_from_offset: Mat4,
    mut batches: Vec<TrimBatch>,
    instance: impl Fn(u32) -> Instance,
) -> Result<TrimmedMeshes> {
    batches.sort_by_key(|batch| batch.primitive);
    let mut clipped = TrimmedMeshes::default();
    for batches in batches.chunk_by(|a, b| a.primitive == b.primitive) {
        let TrimBatch { primitive, geometry, back_faces_first, .. } = batches[0];
        let copies = batches.iter().map(|batch| batch.instances.len()).sum();
        if geometry.triangles() == 0 || is_worth_trimming(geometry, copies) {
            continue;
        }
        let placed = batches.iter().flat_map(|batch| batch.instances.clone()).map(|number| {
            let [x, y, z] = instance(number).offset_from_mesh.map(Vec4::from);
            (number, clip_from_offset.as_dmat4() * Mat4::from_cols(x, y, z, Vec4::W).transpose().as_dmat4())
        });
        let reaches_behind = |(_, clip_from_mesh): (u32, DMat4)| {
            geometry
                .bounds
                .corners()
                .iter()
                .any(|corner| (clip_from_mesh * corner.as_dvec3().extend(1.0)).w <= 0.0)
        };
        if placed.clone().any(reaches_behind) {
            clipped.insert(primitive, clip_instances(arena, geometry, back_faces_first, placed)?);
        }
    }
    Ok(clipped)
}

fn clip_instances(
    arena: &mut Arena,
    geometry: &Geometry,
    in_two_passes: bool,
    placed: impl Iterator<Item = (u32, DMat4)>,
) -> Result<TrimmedMesh> {
    let Geometry { vertices, attributes, .. } = geometry;
    let (mut blends, mut spans) = (Vec::<Blend>::new(), Vec::new());
    for (number, clip_from_mesh) in placed {
        let start = blends.len();
        for &triangle in vertices.indices.as_chunks().0 {
            let position = |index: u32| DVec3::from(vertices.positions[index as usize].map(f64::from));
            let polygon = inside_of(triangle.map(|index| clip_from_mesh * position(index).extend(1.0)));
            let fan = (2..polygon.len()).flat_map(|last| [0, last - 1, last]);
            blends.extend(fan.map(|corner| (triangle, polygon[corner])));
        }
        let last_pass = if in_two_passes { blends.len() } else { start };
        blends.extend_from_within(start..last_pass);
        spans.push((number, [start, last_pass, blends.len()].map(|at| at as u32)));
    }
    let streams = [
        write_blends(arena, &blends, &vertices.positions)?,
        write_blends(arena, &blends, &vertices.normals)?,
        write_blends(arena, &blends, &vertices.uvs)?,
        write_blends(arena, &blends, &vertices.uvs1)?,
        write_blends(arena, &blends, &vertices.colors)?,
        write_blends(arena, &blends, &attributes.tangents)?,
    ];
    let indices = arena.write_each(blends.len(), 0..blends.len() as u32)?;
    Ok(TrimmedMesh {
        mesh: DeviceMesh { streams, indices, deformation: None },
        merged_instances: None,
        spans,
    })
}

/// Sutherland-Hodgman clipping. Returns the barycentric coordinates of the polygon's vertices.
fn inside_of(corners: [DVec4; 3]) -> Vec<DVec3> {
    PLANES.iter().fold(DVec3::AXES.to_vec(), |polygon, plane| {
        let distances = DVec3::from(corners.map(|corner| corner.dot(*plane)));
        let edges = polygon.iter().zip(polygon.iter().cycle().skip(1));
        let kept = edges.flat_map(|(&from, &to)| {
            let (here, there) = (from.dot(distances), to.dot(distances));
            let crossing = ((here < 0.0) != (there < 0.0)).then(|| from.lerp(to, here / (here - there)));
            [(here >= 0.0).then_some(from), crossing]
        });
        kept.flatten().collect()
    })
}

/// One attribute of the new vertices, if the mesh has it.
fn write_blends<const N: usize>(
    arena: &mut Arena,
    blends: &[Blend],
    values: &[[f32; N]],
) -> Result<Option<Slice>>
where
    [f32; N]: Pod,
{
    let blended = blends.iter().map(|(triangle, weights)| {
        let of_channel =
            |channel| DVec3::from(triangle.map(|index| f64::from(values[index as usize][channel])));
        std::array::from_fn::<_, N, _>(|channel| of_channel(channel).dot(*weights) as f32)
    });
    (!values.is_empty()).then(|| arena.write_each(blends.len(), blended)).transpose()
}
