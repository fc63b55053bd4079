//! Moves faces that lie back to back into batches of their own, and tells their two sides apart.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::shapes::{Batch, Corner, Kind, Shapes};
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
    let is_back = backs(&twins, places.len(), corners_of);
    // Twins that start at the same corner are cut along the same diagonal.
    for &(face, twin) in twins.iter().filter(|(face, twin)| twin < face) {
        let first = position(&batches[places[twin].0].corners[places[twin].1.start]);
        let corners = &mut batches[places[face].0].corners[places[face].1.clone()];
        let start = corners.iter().position(|corner| position(corner) == first);
        corners.rotate_left(start.unwrap_or(0));
    }

    let (mut doubled, mut number) = (twins.iter().map(|&(face, _)| face).peekable(), 0);
    for batch in std::mem::take(batches) {
        if batch.faces.is_empty() {
            batches.push(batch);
            continue;
        }
        let mut halves = [false, true].map(|is_doubled| Batch::new(Kind { is_doubled, ..batch.kind }));
        for (&face, corners) in batch.faces.iter().zip(batch.corners_of_faces()) {
            let half = &mut halves[usize::from(doubled.next_if_eq(&number).is_some())];
            half.corners.extend(corners);
            half.faces.push(if is_back[number] { face.as_back() } else { face });
            number += 1;
        }
        batches.extend(halves.into_iter().filter(|half| !half.faces.is_empty()));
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
fn backs<'a>(
    twins: &[(usize, usize)],
    count: usize,
    corners_of: impl Fn(usize) -> &'a [Corner],
) -> Vec<bool> {
    let edges = |face: usize| {
        let corners = corners_of(face);
        corners.iter().zip(corners.iter().cycle().skip(1)).map(|(from, to)| (from.position, to.position))
    };
    let (mut twin_of, mut along) = (vec![None; count], FxHashMap::<_, Vec<usize>>::default());
    for &(face, twin) in twins {
        twin_of[face] = Some(twin);
        edges(face).for_each(|edge| along.entry(edge).or_default().push(face));
    }
    let mut is_back: Vec<Option<bool>> = twin_of.iter().map(|twin| twin.is_none().then_some(false)).collect();
    let mut fronts: Vec<usize> = (0..count).filter(|&face| twin_of[face].is_none()).collect();
    let mut seeds = twins.iter().map(|&(face, _)| face);
    loop {
        let neighbours: Vec<usize> = match fronts.pop() {
            Some(front) => {
                edges(front).filter_map(|(from, to)| along.remove(&(to, from))).flatten().collect()
            }
            None => match seeds.next() {
                Some(seed) => vec![seed],
                None => return is_back.into_iter().map(|is_back| is_back == Some(true)).collect(),
            },
        };
        for face in neighbours {
            let Some(twin) = twin_of[face].filter(|_| is_back[face].is_none()) else { continue };
            let is_front = *is_back[twin].get_or_insert(true);
            is_back[face] = Some(!is_front);
            fronts.extend(is_front.then_some(face));
        }
    }
}
