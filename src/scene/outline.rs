//! What framing needs to know of a model's shape.

use glam::Vec3;

use super::Bounds;
use super::mesh::Model;
use super::strays::{self, Strays};

/// A model with more vertices than this is framed by its bounding box alone.
const OUTLINED_VERTICES: usize = 16_000_000;
/// The number of cells along each side of a model's bounding box.
const CELLS: usize = 16;

impl Model {
    pub(super) fn strays(&self) -> Option<&Strays> {
        let find = || match self.has_only_splats() {
            true => Some(strays::of_captures(&self.parts)),
            false => strays::find(&self.parts, self.bounds),
        };
        self.strays.get_or_init(find).as_ref()
    }

    pub(super) fn bounds_without_strays(&self) -> &Bounds {
        self.strays().map_or(&self.bounds, |strays| &strays.rest)
    }

    /// Small boxes that hold all vertices but the strays.
    pub(super) fn boxes(&self) -> &[Bounds] {
        self.boxes.get_or_init(|| self.boxes_in_cells())
    }

    /// The box around the vertices in each cell of a coarse grid.
    fn boxes_in_cells(&self) -> Vec<Bounds> {
        let (bounds, has_strays) = (*self.bounds_without_strays(), self.strays().is_some());
        let placed =
            self.parts.iter().map(|part| part.placements.len() * part.geometry.vertices.positions.len());
        if placed.sum::<usize>() > OUTLINED_VERTICES {
            return vec![bounds];
        }
        let mut cells = Cells::within(bounds);
        for part in &self.parts {
            // Vertices that no index uses may lie anywhere.
            let Bounds { min, max } = part.geometry.bounds;
            for placement in &part.placements {
                for &position in &part.geometry.vertices.positions {
                    let point = placement.transform_point3(Vec3::from(position).clamp(min, max));
                    if !has_strays || bounds.contains(point) {
                        cells.add(point);
                    }
                }
            }
        }
        cells.into_boxes()
    }
}

/// A coarse grid, with the box around the points in each cell.
pub(super) struct Cells {
    pub bounds: Bounds,
    cells_a_unit: Vec3,
    boxes: Vec<Bounds>,
}

impl Cells {
    pub fn within(bounds: Bounds) -> Self {
        Self {
            bounds,
            cells_a_unit: CELLS as f32 / bounds.size().max(Vec3::splat(1e-30)),
            boxes: vec![Bounds::EMPTY; CELLS.pow(3)],
        }
    }

    pub fn add(&mut self, point: Vec3) {
        let [x, y, z] =
            ((point - self.bounds.min) * self.cells_a_unit).to_array().map(|at| (at as usize).min(CELLS - 1));
        let cell = &mut self.boxes[(z * CELLS + y) * CELLS + x];
        *cell = cell.union(Bounds { min: point, max: point });
    }

    pub fn into_boxes(mut self) -> Vec<Bounds> {
        self.boxes.retain(|cell| !cell.is_empty());
        self.boxes
    }
}
