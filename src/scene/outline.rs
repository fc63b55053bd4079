//! What framing needs to know of a model's shape.

use std::sync::OnceLock;

use glam::Vec3;

use super::Bounds;
use super::mesh::Model;
use super::strays::{self, Strays};

/// Models with more are framed by their box alone.
const OUTLINED_VERTICES: usize = 16_000_000;
/// Along each side of a model's box.
const CELLS: usize = 16;

pub(crate) struct Outline {
    strays: Option<Strays>,
    boxes: OnceLock<Vec<Bounds>>,
}

impl Model {
    fn outline(&self) -> &Outline {
        self.outline.get_or_init(|| Outline { strays: strays::find(self), boxes: OnceLock::new() })
    }

    pub(super) fn strays(&self) -> Option<&Strays> {
        self.outline().strays.as_ref()
    }

    pub(super) fn bounds_without_strays(&self) -> &Bounds {
        self.strays().map_or(&self.bounds, |strays| &strays.rest)
    }

    /// Small boxes that hold all vertices but the strays.
    pub(super) fn boxes(&self) -> &[Bounds] {
        self.outline().boxes.get_or_init(|| self.boxes_in_cells())
    }

    /// The box around the vertices in each cell of a coarse grid.
    fn boxes_in_cells(&self) -> Vec<Bounds> {
        let (bounds, has_strays) = (*self.bounds_without_strays(), self.strays().is_some());
        let placed =
            self.parts.iter().map(|part| part.placements.len() * part.geometry.vertices.positions.len());
        if placed.sum::<usize>() > OUTLINED_VERTICES {
            return vec![bounds];
        }
        let cells_a_unit = CELLS as f32 / bounds.size().max(Vec3::splat(1e-30));
        let mut cells = vec![Bounds::EMPTY; CELLS.pow(3)];
        for part in &self.parts {
            // Vertices that no index uses may lie anywhere.
            let Bounds { min, max } = part.geometry.bounds;
            for placement in &part.placements {
                for &position in &part.geometry.vertices.positions {
                    let point = placement.transform_point3(Vec3::from(position).clamp(min, max));
                    if has_strays && !bounds.contains(point) {
                        continue;
                    }
                    let [x, y, z] = ((point - bounds.min) * cells_a_unit)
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
}
