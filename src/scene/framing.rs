//! The camera that sees all of a scene.

use glam::{Vec2, Vec3, Vec3A};

use super::mesh::Model;
use super::{Bounds, Camera, Object, Scene};

/// Toward the eye of the default view: to the right of the front, and a little above.
const THREE_QUARTER_VIEW: Vec3 = Vec3::new(0.52, 0.46, 0.75);
/// The most of the picture's width or height that a scene takes up.
const FILL: f32 = 0.86;
/// Every frame is framed anew, so scenes and models past these are framed by their box alone.
const OUTLINED_OBJECTS: usize = 16;
const OUTLINED_VERTICES: usize = 16_000_000;
/// Along each side of a model's box.
const CELLS: usize = 16;

impl Scene {
    /// The camera that a scene without one gets, in a picture `aspect` times as wide as high.
    pub fn framing_camera(&self, aspect: f32) -> Camera {
        self.framed_with(&Camera::default(), aspect)
    }

    /// The default view through the field of view, projection and orbit of `lens`.
    pub(crate) fn framed_with(&self, lens: &Camera, aspect: f32) -> Camera {
        let objects = self.loose_bounds(0.0);
        if objects.is_empty() {
            let unit_box = Bounds { min: Vec3::splat(-0.5), max: Vec3::splat(0.5) };
            let volumes = self
                .fog_volumes
                .iter()
                .map(|volume| unit_box.transformed(&volume.offset_from_volume(glam::DVec3::ZERO)));
            return lens.framing(volumes.fold(Bounds::EMPTY, Bounds::union), THREE_QUARTER_VIEW, aspect);
        }
        let around_box = lens.framing(objects, THREE_QUARTER_VIEW, aspect);
        // What turns needs the room that the empty corners of its box leave.
        let turns = |object: &Object| [object.spin, object.orbit] != [[0.0; 3]; 2];
        let is_still = || lens.orbit == [0.0; 3] && !self.objects.iter().any(turns);
        if self.objects.len() > OUTLINED_OBJECTS || lens.orthographic.is_some() || !is_still() {
            return around_box;
        }
        let boxes = self.objects.iter().flat_map(|object| {
            let (model, world_from_mesh) = (&object.mesh.0, object.offset_from_mesh(0.0, glam::DVec3::ZERO));
            let pieces = model.outline.get_or_init(|| outline(model)).iter();
            pieces.map(move |piece| object.spread(piece.transformed(&world_from_mesh), 0.0))
        });
        closed_in(around_box, boxes.filter(|piece| !piece.is_empty()), aspect)
    }
}

/// Moves `camera`, without turning it, until `boxes` are centred and fill the picture.
fn closed_in(camera: Camera, boxes: impl Iterator<Item = Bounds>, aspect: f32) -> Camera {
    let ((_, axes), target) = (camera.pose(0.0), Vec3A::from(camera.target));
    let slopes = Vec2::new(aspect, 1.0) * FILL * (camera.fov.to_radians() / 2.0).tan();
    // The outward normals of the view's right, left, top and bottom, and the way to the eye.
    let (right, up, back) = (axes.x_axis / slopes.x, axes.y_axis / slopes.y, axes.z_axis);
    let normals = [back + right, back - right, back + up, back - up, back];
    let mut reach = [f32::NEG_INFINITY; 5];
    for piece in boxes {
        let (centre, half) = (Vec3A::from(piece.centre()) - target, Vec3A::from(piece.size()) / 2.0);
        for (reach, normal) in reach.iter_mut().zip(normals) {
            *reach = reach.max(normal.dot(centre) + normal.abs().dot(half));
        }
    }
    let [right, left, top, bottom, nearest] = reach;
    let shift = Vec2::new(right - left, top - bottom) / 2.0 * slopes;
    let clear_of_near_plane = nearest.max(0.0) + 25.0 * camera.near;
    let distance = ((right + left).max(top + bottom) / 2.0).max(clear_of_near_plane);
    let target = target + axes * Vec3A::from(shift.extend(0.0));
    Camera { position: (target + back * distance).into(), target: target.into(), ..camera }
}

/// The box around the vertices in each cell of a coarse grid.
fn outline(model: &Model) -> Vec<Bounds> {
    let placed =
        model.parts.iter().map(|part| part.placements.len() * part.geometry.vertices.positions.len());
    if placed.sum::<usize>() > OUTLINED_VERTICES {
        return vec![model.bounds];
    }
    let cells_a_unit = CELLS as f32 / model.bounds.size().max(Vec3::splat(1e-30));
    let mut cells = vec![Bounds::EMPTY; CELLS.pow(3)];
    for part in &model.parts {
        // Vertices that no index uses may lie anywhere.
        let Bounds { min, max } = part.geometry.bounds;
        for placement in &part.placements {
            for &position in &part.geometry.vertices.positions {
                let point = placement.transform_point3(Vec3::from(position).clamp(min, max));
                let [x, y, z] = ((point - model.bounds.min) * cells_a_unit)
                    .to_array()
                    .map(|at| (at as usize).min(CELLS - 1));
                let cell = &mut cells[(z * CELLS + y) * CELLS + x];
                *cell = cell.union(Bounds { min: point, max: point });
            }
        }
    }
    cells.retain(|cell| !cell.is_empty());
    cells
}
