//! Moves the triangles that lie back to back out of double-sided parts, into single-sided ones.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::load::doubled::{Outline, twins};
use crate::load::normals::facing_front;
use crate::load::vertices::picked;
use crate::scene::{Geometry, Mount, Part};
use crate::{Cull, Result};

/// The triangles without a twin, if any, and those with one.
type Halves = (Option<Arc<Geometry>>, Arc<Geometry>);

pub(super) fn separate(parts: Vec<Part>) -> Result<Vec<Part>> {
    if !parts.iter().any(is_double_sided) {
        return Ok(parts);
    }
    let mut halves = FxHashMap::default();
    for neighbours in placed_alike(&parts) {
        let outlines = neighbours.iter().flat_map(|geometry| {
            let position = |&index: &u32| geometry.vertices.positions[index as usize];
            geometry
                .vertices
                .indices
                .as_chunks::<3>()
                .0
                .iter()
                .map(move |corners| Outline::of(corners, position))
        });
        let outlines: Vec<Outline> = outlines.collect();
        let mut has_twin = vec![false; outlines.len()];
        twins(&outlines).into_iter().for_each(|(triangle, _)| has_twin[triangle] = true);
        let mut rest = &has_twin[..];
        for geometry in neighbours {
            let has_twin;
            (has_twin, rest) = rest.split_at(geometry.triangles());
            if has_twin.contains(&true) {
                halves.insert(Arc::as_ptr(geometry), split(geometry, has_twin)?);
            }
        }
    }
    let mut separated = Vec::with_capacity(parts.len());
    for part in parts {
        let Some((single, doubled)) =
            halves.get(&Arc::as_ptr(&part.geometry)).filter(|_| is_double_sided(&part))
        else {
            separated.push(part);
            continue;
        };
        separated.extend(single.clone().map(|geometry| Part { geometry, ..part.clone() }));
        let mut one_sided = Part { geometry: doubled.clone(), ..part };
        one_sided.materials_mut().for_each(|material| material.cull = Some(Cull::Back));
        separated.push(one_sided);
    }
    Ok(separated)
}

fn is_double_sided(part: &Part) -> bool {
    part.material.cull == Some(Cull::None) && part.geometry.triangles() > 0
}

/// The geometries that are always drawn at the same places, in groups that have a double-sided one.
fn placed_alike(parts: &[Part]) -> Vec<Vec<&Arc<Geometry>>> {
    #[derive(PartialEq, Eq, Hash)]
    enum Where<'a> {
        Bits(Vec<[u32; 12]>, Option<(&'a Mount, &'a [u32])>),
        /// Its parts differ, so it stands alone.
        Mixed(*const Geometry),
    }
    let mut users = FxHashMap::<_, Vec<&Part>>::default();
    for part in parts.iter().filter(|part| part.geometry.triangles() > 0) {
        users.entry(Arc::as_ptr(&part.geometry)).or_default().push(part);
    }
    let mut groups = FxHashMap::<_, (Vec<_>, bool)>::default();
    for (address, users) in users {
        let (placements, mount) = (&users[0].placements, mounting(users[0]));
        let key = if users.iter().all(|part| part.placements == *placements && mounting(part) == mount) {
            Where::Bits(
                placements.iter().map(|at| at.to_cols_array().map(|it| (it + 0.0).to_bits())).collect(),
                mount,
            )
        } else {
            Where::Mixed(address)
        };
        let (geometries, has_double_sided) = groups.entry(key).or_default();
        geometries.push(&users[0].geometry);
        *has_double_sided |= users.into_iter().any(is_double_sided);
    }
    groups.into_values().filter_map(|(geometries, is_wanted)| is_wanted.then_some(geometries)).collect()
}

/// In a rig, parts move together only if they are on the same nodes.
fn mounting(part: &Part) -> Option<(&Mount, &[u32])> {
    Some((part.mount.as_ref()?, &part.nodes))
}

fn split(geometry: &Geometry, has_twin: &[bool]) -> Result<Halves> {
    let Geometry { vertices, attributes, .. } = geometry;
    let [single, doubled] = [false, true].map(|wanted| {
        let triangles = vertices.indices.as_chunks::<3>().0.iter().zip(has_twin);
        triangles.filter(|(_, has)| **has == wanted).flat_map(|(corners, _)| *corners).collect::<Vec<u32>>()
    });
    let all: Vec<u32> = (0..vertices.positions.len() as u32).collect();
    let built = |(vertices, attributes)| Geometry::new(vertices, attributes).map(Arc::new);
    let single = (!single.is_empty()).then(|| built(picked(vertices, attributes, &all, single)));
    Ok((single.transpose()?, built(facing_front(vertices, attributes, &doubled))?))
}
