//! The faces of the lattice that surfaces block. A face is a *wall* if an opaque triangle lies between the centres of its two
//! cells, so a room that is closed stays closed, however thin its walls are.

use std::sync::Arc;

use glam::{Affine3A, DVec3, USizeVec3, UVec3, Vec3, Vec3A};
use rustc_hash::FxHashMap;

use super::lattice::Lattice;
use crate::render::snapshot::{PreparedScene, Primitive};
use crate::scene::{Billboard, Bounds, ColorSpace, Cull, Geometry, Object, Shading, decode_srgb};

/// Past this many, further triangles block nothing.
const MAX_TRIANGLES: usize = 4_000_000;
/// Keeps the light between white walls finite.
const MAX_ALBEDO: f32 = 0.9;

pub struct StillObject<'a> {
    object: &'a Object,
    first_primitive: usize,
    offset_from_mesh: Affine3A,
    /// Of all its copies.
    pub bounds: Bounds,
}

/// The opaque objects that do not move by themselves. One that did would make the light flicker as it crossed the cells.
pub fn still_objects<'a>(scene: &'a PreparedScene, origin: DVec3) -> impl Iterator<Item = StillObject<'a>> {
    let objects = scene.source.objects.iter().zip(&scene.first_primitives).filter(|&(object, &first)| {
        let is_still = [object.spin, object.orbit] == [[0.0; 3]; 2]
            && object.animation.is_none()
            && object.billboard == Billboard::None;
        is_still
            && object.grid.copies() > 0
            && scene.primitives[first as usize..][..object.parts().len()].iter().any(blocks)
    });
    objects.map(move |(object, &first)| {
        let offset_from_mesh = object.offset_from_mesh(0.0, origin, scene.source.handedness);
        let bounds = object.spread(object.mesh.0.bounds.transformed(&offset_from_mesh), 0.0);
        StillObject { object, first_primitive: first as usize, offset_from_mesh, bounds }
    })
}

fn blocks(primitive: &Primitive) -> bool {
    primitive.casts_shadows() && primitive.surface.alpha_cutoff.is_none()
}

pub struct Blocker {
    geometry: Arc<Geometry>,
    offset_from_geometry: Affine3A,
    albedo: Vec3A,
    /// Which side of a triangle that winds counter-clockwise can be seen: 1 for its front, -1 for its back, and 0 for both.
    seen_side: f32,
}

impl PartialEq for Blocker {
    fn eq(&self, other: &Self) -> bool {
        let key = |it: &Self| (it.geometry.serial, it.offset_from_geometry, it.albedo, it.seen_side);
        key(self) == key(other)
    }
}

/// Lists the surfaces that are large enough for the lattice to resolve.
pub fn blockers(scene: &PreparedScene, lattice: &Lattice) -> Vec<Blocker> {
    let (mut list, mut triangles, space) = (Vec::new(), 0, scene.source.color_space);
    for StillObject { object, first_primitive, offset_from_mesh, bounds } in
        still_objects(scene, lattice.origin)
    {
        let cells_spanned = lattice.cell_at(bounds.max) - lattice.cell_at(bounds.min);
        if cells_spanned.to_array().into_iter().filter(|&cells| cells >= 2).count() < 2 {
            continue;
        }
        let (counts, step) = (UVec3::from(object.grid.count), Vec3::from(object.grid.step));
        for primitive in
            scene.primitives[first_primitive..][..object.parts().len()].iter().filter(|it| blocks(it))
        {
            let albedo = albedo_of(primitive, space) * Vec3A::from_vec4(object.tint.resolve(space));
            let side = f32::from(primitive.surface.cull == Cull::Back)
                - f32::from(primitive.surface.cull == Cull::Front);
            for copy in 0..object.grid.copies() as u32 {
                let index = UVec3::new(copy, copy / counts.x, copy / counts.x / counts.y) % counts;
                let offset_from_copy =
                    Affine3A::from_translation(index.as_vec3() * step - object.grid.half_span())
                        * offset_from_mesh;
                for placement in &primitive.part.placements {
                    triangles += primitive.part.geometry.triangles().max(100);
                    if triangles > MAX_TRIANGLES {
                        return list;
                    }
                    let offset_from_geometry = offset_from_copy * *placement;
                    let seen_side =
                        side * offset_from_geometry.matrix3.as_dmat3().determinant().signum() as f32;
                    let albedo = albedo.min(Vec3A::splat(MAX_ALBEDO));
                    list.push(Blocker {
                        geometry: primitive.part.geometry.clone(),
                        offset_from_geometry,
                        albedo,
                        seen_side,
                    });
                }
            }
        }
    }
    list
}

/// The surface's mean colour. An unlit one reflects nothing.
fn albedo_of(Primitive { surface, .. }: &Primitive, space: ColorSpace) -> Vec3A {
    let decode = if space == ColorSpace::Linear { decode_srgb } else { std::convert::identity };
    let texels = surface.texture.and_then(|texture| texture.pixels()).map(|pixels| pixels.on_grid(8));
    let color = |[red, green, blue, _]: [u8; 4]| {
        Vec3A::from([red, green, blue].map(|byte| decode(f32::from(byte) / 255.0)))
    };
    let texel = texels.map_or(Vec3A::ONE, |texels| texels.map(color).sum::<Vec3A>() / 64.0);
    texel * Vec3A::from_vec4(surface.color.resolve(space)) * f32::from(surface.shading != Shading::Unlit)
}

/// One side of a wall, as its cell sees it.
#[derive(Clone, Copy, PartialEq)]
pub struct Wall {
    pub cell: usize,
    /// Twice the axis, plus 1 for the face on the cell's positive side.
    pub face: usize,
    pub albedo: Vec3A,
    /// The cell lies behind a surface that has only one side, as it does under a floor or inside a solid.
    pub is_buried: bool,
}

impl Wall {
    /// The unit vector from the cell toward the wall.
    pub fn outward(&self) -> Vec3 {
        Vec3::AXES[self.face / 2] * if self.face % 2 == 1 { 1.0 } else { -1.0 }
    }
}

#[derive(PartialEq)]
pub struct Walls {
    /// In the order of their cells and faces.
    pub list: Vec<Wall>,
    /// For each cell, a bit for each face that is a wall, and the index of the first.
    of_cells: Vec<(u8, u32)>,
}

impl Walls {
    pub fn new(lattice: &Lattice, blockers: &[Blocker]) -> Self {
        // For each side of a wall, the triangle that is nearest to its cell.
        let mut nearest = FxHashMap::<_, (f32, Wall)>::default();
        for blocker in blockers {
            let corners = Vec::from_iter(
                blocker.geometry.corners().map(|it| blocker.offset_from_geometry.transform_point3(it)),
            );
            for (triangle, axis) in
                corners.as_chunks::<3>().0.iter().flat_map(|it| [0, 1, 2].map(|axis| (it, axis)))
            {
                crossings(lattice, triangle, axis, |before, place, normal| {
                    for (index, side) in [(before, 1), (before + lattice.strides()[axis], 0)] {
                        let distance = (place - lattice.centre(lattice.cell(index))[axis]).abs();
                        let is_buried = blocker.seen_side * normal * (side as f32 - 0.5) > 0.0;
                        let wall =
                            Wall { cell: index, face: 2 * axis + side, albedo: blocker.albedo, is_buried };
                        let known = nearest.entry((index, wall.face)).or_insert((distance, wall));
                        if distance < known.0 {
                            *known = (distance, wall);
                        }
                    }
                });
            }
        }
        let mut list = Vec::from_iter(nearest.into_values().map(|(_, wall)| wall));
        list.sort_by_key(|wall| (wall.cell, wall.face));
        let mut of_cells = vec![(0, 0); lattice.count()];
        for (index, wall) in list.iter().enumerate().rev() {
            of_cells[wall.cell] = (of_cells[wall.cell].0 | 1 << wall.face, index as u32);
        }
        Self { list, of_cells }
    }

    /// The index in `list` of the wall at that face of a cell, if there is one.
    #[inline]
    pub fn at(&self, cell: usize, face: usize) -> Option<usize> {
        let (faces, first) = self.of_cells[cell];
        (faces >> face & 1 != 0).then(|| (first + (faces & ((1 << face) - 1)).count_ones()) as usize)
    }
}

/// Finds where the lines through the cells' centres along `axis` cross a triangle. `found` gets the index of the cell before
/// the crossing, the place along the axis, and the sign of the triangle's normal along it.
fn crossings(lattice: &Lattice, triangle: &[Vec3; 3], axis: usize, mut found: impl FnMut(usize, f32, f32)) {
    let (bounds, [u, v]) = (Bounds::around(*triangle), [(axis + 1) % 3, (axis + 2) % 3]);
    let [columns, rows] =
        [u, v].map(|other| lattice.centres_within(other, bounds.min[other], bounds.max[other]));
    for (column, row) in rows.flat_map(|row| columns.clone().map(move |column| (column, row))) {
        let line = glam::dvec2(lattice.axes[u].centres[column].into(), lattice.axes[v].centres[row].into());
        let [a, b, c] = triangle.map(|corner| glam::dvec2(corner[u].into(), corner[v].into()) - line);
        let weights = DVec3::new(b.perp_dot(c), c.perp_dot(a), a.perp_dot(b));
        let area = weights.element_sum();
        if area != 0.0 && (weights / area).min_element() >= -1e-9 {
            let place = (weights.dot(triangle.map(|corner| f64::from(corner[axis])).into()) / area) as f32;
            let after = lattice.centres_within(axis, place, place).start;
            if (1..lattice.size()[axis]).contains(&after) {
                let mut cell = USizeVec3::ZERO;
                (cell[axis], cell[u], cell[v]) = (after - 1, column, row);
                found(cell.dot(lattice.strides()), place, area.signum() as f32);
            }
        }
    }
}
