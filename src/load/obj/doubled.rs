//! Moves faces that lie back to back into batches of their own, and tells their two sides apart.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::shapes::{Batch, Corner, Kind, Shapes, Side};
use crate::load::doubled::{Outline, twins};

/// A face's batch, and its corners in that batch.
type Place = (usize, Range<usize>);

pub(super) fn separate(shapes: &mut Shapes) {
    let Shapes { positions, batches, .. } = shapes;
    let position = |corner: &Corner| positions[corner.position as usize];
    let faces = batches.iter().flat_map(Batch::corners_of_faces);
    let twins = twins(&faces.map(|corners| Outline::of(corners, position)).collect::<Vec<_>>());
    if twins.is_empty() {
        return;
    }

    let places = places(batches);
    let corners_of = |face: usize| &batches[places[face].0].corners[places[face].1.clone()];
    let mut sides = sides(&twins, places.len(), corners_of).into_iter();
    // Twins that start at the same corner are cut along the same diagonal.
    for &(face, twin) in twins.iter().filter(|(face, twin)| twin < face) {
        let first = position(&batches[places[twin].0].corners[places[twin].1.start]);
        let corners = &mut batches[places[face].0].corners[places[face].1.clone()];
        let start = corners.iter().position(|corner| position(corner) == first);
        corners.rotate_left(start.unwrap_or(0));
    }

    for batch in std::mem::take(batches) {
        if batch.faces.is_empty() {
            batches.push(batch);
            continue;
        }
        let mut split =
            [Side::Both, Side::Front, Side::Back].map(|side| Batch::new(Kind { side, ..batch.kind }));
        for ((&face, corners), side) in batch.faces.iter().zip(batch.corners_of_faces()).zip(&mut sides) {
            split[side as usize].corners.extend(corners);
            split[side as usize].faces.push(face);
        }
        batches.extend(split.into_iter().filter(|batch| !batch.faces.is_empty()));
    }
}

fn places(batches: &[Batch]) -> Vec<Place> {
    let mut places = Vec::new();
    for (index, batch) in batches.iter().enumerate() {
        let mut end = 0;
        places.extend(batch.faces.iter().map(|face| {
            end += face.corners as usize;
            (index, end - face.corners as usize..end)
        }));
    }
    places
}

/// Calls one of each two twins the back, such that the fronts form one surface with each other and
/// with the faces that have no twin, in whatever order the file has them.
fn sides<'a>(
    twins: &[(usize, usize)],
    count: usize,
    corners_of: impl Fn(usize) -> &'a [Corner],
) -> Vec<Side> {
    let edges = |face: usize| {
        let corners = corners_of(face);
        corners.iter().zip(corners.iter().cycle().skip(1)).map(|(from, to)| (from.position, to.position))
    };
    let (mut twin_of, mut along) = (vec![None; count], FxHashMap::<_, Vec<usize>>::default());
    for &(face, twin) in twins {
        twin_of[face] = Some(twin);
        edges(face).for_each(|edge| along.entry(edge).or_default().push(face));
    }
    let mut sides = vec![Side::Both; count];
    let mut fronts: Vec<usize> = (0..count).filter(|&face| twin_of[face].is_none()).collect();
    let mut seeds = twins.iter().map(|&(face, _)| face);
    loop {
        let neighbours: Vec<usize> = match fronts.pop() {
            Some(front) => {
                edges(front).filter_map(|(from, to)| along.remove(&(to, from))).flatten().collect()
            }
            None => match seeds.next() {
                Some(seed) => vec![seed],
                None => return sides,
            },
        };
        for face in neighbours {
            let Some(twin) = twin_of[face].filter(|_| sides[face] == Side::Both) else { continue };
            if sides[twin] == Side::Front {
                sides[face] = Side::Back;
            } else {
                (sides[face], sides[twin]) = (Side::Front, Side::Back);
                fronts.push(face);
            }
        }
    }
}
