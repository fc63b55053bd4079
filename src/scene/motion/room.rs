//! The space that a whole animation takes, found by trying poses.

use super::rig::{Clip, Room};
use crate::scene::outline::Cells;
use crate::scene::{Bounds, Object};

/// The number of poses that are sampled at even times. As many again are sampled at keyframes.
const MAX_POSES: usize = 64;
/// The budgets for all sampled poses together: one for nodes and placements, and one for vertices.
const MAX_NODES: usize = 2_000_000;
const MAX_VERTICES: usize = 400_000;

impl<'a> Clip<'a> {
    pub fn room(self) -> &'a Room {
        self.animation.room.get_or_init(|| {
            let vertices: usize =
                self.parts_by_placement().map(|(_, part)| part.geometry.vertices.positions.len()).sum();
            let times = self.telling_times();
            let stride = (vertices * times.len()).div_ceil(MAX_VERTICES).max(1);
            let mut points = Vec::new();
            for (turn, &time) in times.iter().enumerate() {
                let pose = self.pose(time);
                // Each pose samples different vertices, and the stride carries over from one placement to the next.
                let mut next = ((turn as f64 * std::f64::consts::SQRT_2).fract() * stride as f64) as usize;
                for ((_, part), placed) in self.parts_by_placement().zip(&pose.placed) {
                    let (geometry, count) = (&part.geometry, part.geometry.vertices.positions.len());
                    // Vertices that no index uses may lie anywhere.
                    let used = (next..count)
                        .step_by(stride)
                        .filter(|&index| geometry.bounds.contains(geometry.vertices.positions[index].into()));
                    points.extend(used.map(|index| {
                        placed.model_from_mesh.transform_point3(pose.vertex(geometry, placed, index))
                    }));
                    next = (next + count.div_ceil(stride) * stride - count) % stride;
                    // A part with few vertices, such as a floor, may be large. If it is rigid, add the corners
                    // of its box.
                    if stride > 1
                        && geometry.attributes.deformation.is_none()
                        && count < stride * 64
                        && pose.placed.len() < 1024
                    {
                        points.extend(
                            placed
                                .bounds
                                .corners()
                                .map(|corner| placed.model_from_mesh.transform_point3(corner)),
                        );
                    }
                }
            }
            points.retain(|point| point.is_finite());
            let mut cells = Cells::within(Bounds::around(points.iter().copied()));
            points.into_iter().for_each(|point| cells.add(point));
            Room { bounds: cells.bounds, boxes: cells.into_boxes() }
        })
    }

    /// The times to sample: even steps, some keyframes, and the keyframes at which the model reaches furthest each way.
    fn telling_times(self) -> Vec<f32> {
        let affordable = (MAX_NODES / (self.rig.nodes.len() + self.parts_by_placement().count() + 1)).max(2);
        let tracks = self.animation.tracks.iter();
        let curves = tracks.flat_map(|it| [&it.translation, &it.rotation, &it.scale, &it.weights]).flatten();
        let mut keys: Vec<_> = curves.flat_map(|curve| curve.times.iter().copied()).collect();
        keys.sort_unstable_by(f32::total_cmp);
        keys.dedup();
        let some_keys = |count: usize| keys.iter().copied().step_by(keys.len().div_ceil(count).max(1));

        // Conservative bounds need no vertices, so many more keyframes can be searched for a brief extreme.
        let searched: Vec<_> = some_keys(affordable).map(|time| (time, self.pose(time).bounds)).collect();
        let extremes = (0..6).filter_map(|side| {
            let reach = |bounds: &Bounds| if side < 3 { bounds.max[side] } else { -bounds.min[side - 3] };
            Some(searched.iter().max_by(|a, b| reach(&a.1).total_cmp(&reach(&b.1)))?.0)
        });

        let count = affordable.min(MAX_POSES);
        let even = (0..count).map(|turn| self.animation.duration * turn as f32 / (count - 1) as f32);
        even.chain(some_keys(count)).chain(extremes).collect()
    }
}

impl Object {
    /// The bounds of the object's mesh over its whole animation, in the model's space.
    #[inline]
    pub(crate) fn lasting_bounds(&self) -> &Bounds {
        self.clip().map_or(&self.mesh.0.bounds, |clip| &clip.room().bounds)
    }
}
