//! Builds a binary BVH with the binned surface area heuristic (Wald 2007).
//!
//! The nodes are laid out depth first, each in one texel:
//!
//! | x, y, z | w |
//! | --- | --- |
//! | min and max on that axis, as 16-bit integers of a [`Grid`] | the texels to its subtree's end, and [`LEAF`] |
//!
//! A leaf holds one triangle or instance, whose texels follow the node. `shaders/tracing/bvh.glsl` traverses the BVH.

use glam::{Affine3A, Vec3, Vec3A};

use crate::scene::{Bounds, Geometry};

pub type Texel = [u32; 4];

const LEAF: u32 = 1 << 31;
const BINS: usize = 12;
/// Deeper nodes are split at the median whatever the cost, so that no input can overflow the stack.
const MAX_SAH_DEPTH: u32 = 48;
const TRIANGLE_TEXELS: usize = 3;

/// The 16-bit grid to which a BVH's bounding boxes are quantised.
#[derive(Clone, Copy)]
pub struct Grid {
    pub centre: Vec3,
    pub scale: Vec3,
}

impl Grid {
    pub fn around(bounds: Bounds) -> Self {
        let size = bounds.size();
        Self {
            centre: bounds.centre(),
            scale: 65000.0 / size.max(Vec3::splat(1e-3 * size.max_element() + 1e-25)),
        }
    }

    pub fn transform(&self) -> Affine3A {
        Affine3A::from_scale(self.scale) * Affine3A::from_translation(-self.centre)
    }

    fn place(&self, point: Vec3) -> Vec3 {
        (point - self.centre) * self.scale
    }
}

#[derive(Clone, Copy)]
struct Item {
    min: Vec3A,
    max: Vec3A,
    index: u32,
}

impl Item {
    const NONE: Self = Self { min: Vec3A::INFINITY, max: Vec3A::NEG_INFINITY, index: 0 };

    fn with(self, other: &Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max), index: 0 }
    }

    /// Twice the centre.
    fn middle(&self) -> Vec3A {
        self.min + self.max
    }
}

pub fn texels_of_bvh(leaves: usize, leaf_texels: usize) -> usize {
    (leaves * (2 + leaf_texels)).saturating_sub(1)
}

pub fn texels_of_triangles(geometry: &Geometry) -> usize {
    texels_of_bvh(geometry.triangles(), TRIANGLE_TEXELS)
}

/// Builds a BVH over `boxes`. `leaf` returns the payload texels for the box with a given index.
pub fn bvh<const N: usize>(
    boxes: impl Iterator<Item = Bounds>,
    grid: Grid,
    leaf: impl Fn(usize) -> [Texel; N] + Sync,
) -> Vec<Texel> {
    let mut items: Vec<_> =
        boxes.zip(0..).map(|(it, index)| Item { min: it.min.into(), max: it.max.into(), index }).collect();
    let mut texels = vec![[0; 4]; texels_of_bvh(items.len(), N)];
    if !items.is_empty() {
        build(&mut items, &mut texels, 0, grid, &leaf);
    }
    texels
}

/// Builds a triangle BVH. A leaf has a vertex and two edges, with the vertices' indices in their `w`s.
pub fn of_triangles(geometry: &Geometry) -> Vec<Texel> {
    let (triangles, grid) = (geometry.vertices.indices.as_chunks::<3>().0, Grid::around(geometry.bounds));
    let corners =
        |triangle: &[u32; 3]| triangle.map(|vertex| Vec3::from(geometry.vertices.positions[vertex as usize]));
    bvh(triangles.iter().map(|triangle| Bounds::around(corners(triangle))), grid, |index| {
        let ([a, b, c], words) =
            (corners(&triangles[index]).map(|corner| grid.place(corner)), triangles[index]);
        std::array::from_fn::<_, TRIANGLE_TEXELS, _>(|which| texel([a, b - a, c - a][which], words[which]))
    })
}

pub fn texel(vector: Vec3, word: u32) -> Texel {
    [vector.x.to_bits(), vector.y.to_bits(), vector.z.to_bits(), word]
}

fn build<const N: usize>(
    items: &mut [Item],
    texels: &mut [Texel],
    depth: u32,
    grid: Grid,
    leaf: &(impl Fn(usize) -> [Texel; N] + Sync),
) {
    let all = items.iter().fold(Item::NONE, Item::with);
    let (low, high) = ((grid.place(all.min.into()) - 0.5).floor(), (grid.place(all.max.into()) + 0.5).ceil());
    let ends = |axis: usize| {
        u32::from((low[axis] as i16).cast_unsigned()) | u32::from((high[axis] as i16).cast_unsigned()) << 16
    };
    texels[0] = [ends(0), ends(1), ends(2), texels.len() as u32 | if items.len() == 1 { LEAF } else { 0 }];
    if let [only] = items {
        return texels[1..].copy_from_slice(&leaf(only.index as usize));
    }

    let (count, is_large) = (partition(items, depth), items.len() > 4096);
    let ((left, right), (left_texels, right_texels)) =
        (items.split_at_mut(count), texels[1..].split_at_mut(texels_of_bvh(count, N)));
    let mut left = || build(left, left_texels, depth + 1, grid, leaf);
    let mut right = || build(right, right_texels, depth + 1, grid, leaf);
    _ = if is_large { rayon::join(left, right) } else { (left(), right()) };
}

/// Moves the left child's items to the front, and returns their count.
fn partition(items: &mut [Item], depth: u32) -> usize {
    let middles = items
        .iter()
        .fold(Item::NONE, |all, it| all.with(&Item { min: it.middle(), max: it.middle(), index: 0 }));
    let spread = middles.max - middles.min;
    let axis = spread.max_position();
    if items.len() <= 4 || depth >= MAX_SAH_DEPTH || !spread[axis].is_normal() {
        let half = items.len() / 2;
        items.select_nth_unstable_by(half, |a, b| a.middle()[axis].total_cmp(&b.middle()[axis]));
        return half;
    }
    let bin = |item: &Item| {
        (((item.middle()[axis] - middles.min[axis]) / spread[axis] * BINS as f32) as usize).min(BINS - 1)
    };
    let mut bins = [(Item::NONE, 0); BINS];
    for item in &*items {
        let (bounds, count) = &mut bins[bin(item)];
        (*bounds, *count) = (bounds.with(item), *count + 1);
    }
    // The first bin and the last are never empty.
    let cost = |bins: &[(Item, u32)]| {
        let (bounds, count) =
            bins.iter().fold((Item::NONE, 0), |(all, sum), (it, count)| (all.with(it), sum + count));
        let size = (bounds.max - bounds.min) / spread[axis];
        count as f32 * (size.x * size.y + size.y * size.z + size.z * size.x)
    };
    let costs = (1..BINS).map(|cut| (cost(&bins[..cut]) + cost(&bins[cut..]), cut));
    let cut = costs.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(1, |(_, cut)| cut);
    let mut count = 0;
    for index in 0..items.len() {
        if bin(&items[index]) < cut {
            items.swap(count, index);
            count += 1;
        }
    }
    count
}
