//! Finds the scraps that exporters and scanners leave far from a model.

use glam::{Affine3A, Vec3};

use super::{Bounds, Geometry, Part, Topology};

/// The largest fraction of a model's surface that can count as stray.
const STRAY_SHARE: f64 = 0.05;
/// For each of the two vertex weights, the factor by which strays must lengthen the model to count as strays.
const STRETCHES: [f32; 2] = [10.0, 40.0];
/// Models with more vertices or triangles are not searched.
const MAX_SEARCHED: usize = 8_000_000;
/// Past this many vertices, a sample says whether a search is worth it.
const ALWAYS_SEARCHED: usize = 20_000;
/// Up to this many vertices of points and lines are ignored in a model that has triangles.
const LOOSE_ENDS: usize = 8;

pub(crate) struct Strays {
    /// The bounds of the model without the strays.
    pub rest: Bounds,
    pub vertices: usize,
    pub farthest: Vec3,
}

#[derive(Clone, Copy)]
struct Vertex {
    place: Vec3,
    /// The area around it, and the same with long thin triangles cut short. By the first, a pole
    /// is part of its lamp; by the second, a spike to one wild vertex weighs little.
    weights: [f64; 2],
}

/// Every capture has stray splats, so they are not counted, and give no warning.
pub(super) fn of_captures(parts: &[Part]) -> Strays {
    let cores = placed(parts)
        .filter_map(|(geometry, place)| Some(geometry.attributes.capture.as_ref()?.core.transformed(place)));
    Strays { rest: cores.fold(Bounds::EMPTY, Bounds::union), vertices: 0, farthest: Vec3::ZERO }
}

pub(super) fn find(parts: &[Part], bounds: Bounds) -> Option<Strays> {
    let length = bounds.longest_side();
    let sizes =
        placed(parts).map(|(geometry, _)| geometry.vertices.positions.len().max(geometry.triangles()));
    let count: usize = sizes.sum();
    if count > MAX_SEARCHED || count > ALWAYS_SEARCHED && middle_half(parts, count) > length / STRETCHES[0] {
        return None;
    }
    let mut vertices = weighed(parts);
    let totals = [0, 1].map(|kind| vertices.iter().map(|vertex| vertex.weights[kind]).sum::<f64>());
    let mut cores = [Bounds::EMPTY; 2];
    for axis in 0..3 {
        radsort::sort_by_key(&mut vertices, |vertex| vertex.place[axis]);
        for (kind, core) in cores.iter_mut().enumerate() {
            let skipped = totals[kind] * STRAY_SHARE;
            core.min[axis] = past(skipped, kind, vertices.iter())?[axis];
            core.max[axis] = past(skipped, kind, vertices.iter().rev())?[axis];
        }
    }
    cores.into_iter().enumerate().find_map(|(kind, core)| {
        let rest = with_neighbours(core, &vertices, length / STRETCHES[kind])?;
        let strays = || vertices.iter().filter(|vertex| !rest.contains(vertex.place));
        let weight: f64 = strays().map(|vertex| vertex.weights[kind]).sum();
        let distance = |place: &Vec3| place.distance(rest.centre());
        let farthest =
            strays().map(|vertex| vertex.place).max_by(|a, b| distance(a).total_cmp(&distance(b)))?;
        (weight <= totals[kind] * STRAY_SHARE).then(|| Strays { rest, vertices: strays().count(), farthest })
    })
}

fn placed(parts: &[Part]) -> impl Iterator<Item = (&Geometry, &Affine3A)> {
    parts.iter().flat_map(|part| part.placements.iter().map(|placement| (&*part.geometry, placement)))
}

/// The largest interquartile range of the vertices along any axis, estimated from a sample.
fn middle_half(parts: &[Part], count: usize) -> f32 {
    let all = placed(parts)
        .flat_map(|(geometry, to_model)| geometry.vertices.positions.iter().map(move |at| (to_model, at)));
    let mut sample: Vec<_> =
        all.step_by(count / 1000).map(|(to_model, &at)| to_model.transform_point3(at.into())).collect();
    let spreads = [0, 1, 2].map(|axis| {
        radsort::sort_by_key(&mut sample, |place| place[axis]);
        sample[sample.len() * 3 / 4][axis] - sample[sample.len() / 4][axis]
    });
    Vec3::from(spreads).max_element()
}

/// Every vertex that is drawn, with its weights. A vertex of a point or a line gets the mean weight of the others.
fn weighed(parts: &[Part]) -> Vec<Vertex> {
    let (mut of_faces, mut loose) = (Vec::new(), Vec::new());
    for (geometry, to_model) in placed(parts) {
        let place = |index: usize| to_model.transform_point3(geometry.vertices.positions[index].into());
        let mut weights = vec![None; geometry.vertices.positions.len()];
        for corners in geometry.vertices.indices.chunks(geometry.attributes.topology.corners()) {
            let own = match *corners {
                [a, b, c] => weights_of_triangle([a, b, c].map(|index| place(index as usize))),
                _ => [0.0; 2],
            };
            for &index in corners {
                let [area, cut_short] = weights[index as usize].unwrap_or([0.0; 2]);
                weights[index as usize] = Some([area + own[0], cut_short + own[1]]);
            }
        }
        let list =
            if geometry.attributes.topology == Topology::Triangles { &mut of_faces } else { &mut loose };
        let used = weights.into_iter().enumerate();
        list.extend(
            used.filter_map(|(index, weights)| Some(Vertex { weights: weights?, place: place(index) })),
        );
    }
    let mean = |kind: usize| match (of_faces.len(), loose.len()) {
        (0, _) => 1.0,
        (_, ..=LOOSE_ENDS) => 0.0,
        (count, _) => of_faces.iter().map(|vertex| vertex.weights[kind]).sum::<f64>() / count as f64,
    };
    let weights = [mean(0), mean(1)];
    of_faces.extend(loose.into_iter().map(|vertex| Vertex { weights, ..vertex }));
    of_faces
}

fn weights_of_triangle(corners: [Vec3; 3]) -> [f64; 2] {
    const MAX_ASPECT_RATIO: f64 = 4.0;
    let [a, b, c] = corners.map(Vec3::as_dvec3);
    let twice_area = (b - a).cross(c - a).length();
    let width = twice_area / a.distance(b).max(b.distance(c)).max(c.distance(a));
    [twice_area, twice_area.min(MAX_ASPECT_RATIO * width * width)]
}

/// The position of the first vertex at which the cumulative weight exceeds `weight`.
fn past<'a>(mut weight: f64, kind: usize, mut vertices: impl Iterator<Item = &'a Vertex>) -> Option<Vec3> {
    vertices.find_map(|vertex| {
        weight -= vertex.weights[kind];
        (weight < 0.0).then_some(vertex.place)
    })
}

/// Grows `core` until a gap of its own length surrounds it. Returns `None` if it gets longer than `max`.
fn with_neighbours(mut core: Bounds, vertices: &[Vertex], max: f32) -> Option<Bounds> {
    while core.longest_side() > 0.0 && core.longest_side() <= max {
        let reach = core.grown(Vec3::splat(core.longest_side()));
        let near = vertices.iter().map(|vertex| vertex.place).filter(|place| reach.contains(*place));
        let grown = core.union(Bounds::around(near));
        if grown == core {
            return Some(core);
        }
        core = grown;
    }
    None
}
