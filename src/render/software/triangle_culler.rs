//! Culls the triangles of an instance that cover no sample. The test is conservative, so the picture does not change.

use glam::{Mat4, Vec2, Vec3, Vec4, Vec4Swizzles};

use crate::gpu::Capabilities;
use crate::render::resources::{AttachmentsDesc, Instance};
use crate::scene::{Cull, Geometry, rounded};

// Flags that classify a triangle. A triangle that covers no sample has none.
const FRONT: u8 = 1;
const BACK: u8 = 2;
/// The facing is uncertain, because the driver snaps the vertices.
const UNCERTAIN: u8 = 4;

/// The flags of the triangles to keep, for each of one or two passes.
#[derive(Clone, Copy)]
pub struct Faces(&'static [u8]);

impl Faces {
    pub const BACK_THEN_FRONT: Self = Self(&[BACK | UNCERTAIN, FRONT | UNCERTAIN]);

    pub fn left_by(cull: Cull) -> Self {
        Self(match cull {
            Cull::Back => &[FRONT | UNCERTAIN],
            Cull::Front => &[BACK | UNCERTAIN],
            Cull::None => &[FRONT | BACK],
        })
    }
}

/// The grid of samples that a view draws to.
#[derive(Clone, Copy)]
pub struct SampleGrid {
    pixel_from_offset: Mat4,
    size: Vec2,
    multisampled: bool,
    /// The driver snaps vertices to this fraction of a pixel.
    sub_pixel: f32,
}

impl SampleGrid {
    pub fn new(clip_from_offset: Mat4, view: &AttachmentsDesc, device: &Capabilities) -> Self {
        let size = Vec2::from(view.size.map(|side| side as f32));
        let half = (size / 2.0).extend(0.0);
        Self {
            pixel_from_offset: Mat4::from_translation(half) * Mat4::from_scale(half) * clip_from_offset,
            size,
            multisampled: view.samples > 1,
            sub_pixel: 0.5_f32.powi(device.sub_pixel_bits as i32),
        }
    }
}

/// A vertex in screen space.
#[derive(Clone, Copy)]
struct Corner {
    /// The position in pixels.
    place: Vec2,
    /// A bound on the driver's rounding error in that position.
    slack: f32,
    /// The furthest gap between pixel centres that it may lie in, toward +x, +y, -x and -y.
    gaps: Vec4,
}

/// Scratch buffers, reused from frame to frame.
#[derive(Default)]
pub struct TriangleCuller {
    corners: Vec<Corner>,
    marks: Vec<u8>,
}

impl TriangleCuller {
    /// Appends to `kept` the triangles that may be visible in `instance`, in one run, or in two where `faces`
    /// asks for the back faces first. Returns where the last run starts.
    pub fn cull(
        &mut self,
        grid: &SampleGrid,
        geometry: &Geometry,
        instance: &Instance,
        (faces, mirrored): (Faces, bool),
        kept: &mut Vec<[u32; 3]>,
    ) -> usize {
        self.project(grid, geometry, instance);
        let (triangles, corners) = (geometry.vertices.indices.as_chunks::<3>().0, &self.corners[..]);
        self.marks.clear();
        self.marks
            .extend(triangles.iter().map(|indices| mark(indices.map(|at| &corners[at as usize]), mirrored)));

        // Branchless compaction: write every triangle, and advance only past those that are kept.
        let mut start = 0;
        for wanted in faces.0 {
            start = kept.len();
            let mut end = start;
            kept.resize(start + triangles.len(), [0; 3]);
            for (triangle, mark) in triangles.iter().zip(&self.marks) {
                kept[end] = *triangle;
                end += usize::from(mark & wanted != 0);
            }
            kept.truncate(end);
        }
        start
    }

    fn project(&mut self, grid: &SampleGrid, geometry: &Geometry, instance: &Instance) {
        let SampleGrid { pixel_from_offset, size, .. } = *grid;
        let [x, y, z] = instance.offset_from_mesh.map(Vec4::from);
        let offset_from_mesh = Mat4::from_cols(x, y, z, Vec4::W).transpose();
        let pixel_from_mesh = pixel_from_offset * offset_from_mesh;

        // The vertex shader computes the same position in another order, with other rounding errors.
        let largest = geometry.bounds.min.abs().max(geometry.bounds.max.abs()).extend(1.0);
        let terms = pixel_from_offset.abs() * (offset_from_mesh.abs() * largest);
        let noise = 8.0 * f32::EPSILON * terms.max_element();

        let (min, max) = (Vec4::new(0.0, 0.0, -size.x, -size.y), Vec4::new(size.x, size.y, 0.0, 0.0));
        // With multisampling, the samples may lie anywhere in a pixel.
        let spread = if grid.multisampled { 1.0 } else { 0.0 };
        self.corners.clear();
        self.corners.extend(geometry.vertices.positions.iter().map(|&position| {
            let pixel = pixel_from_mesh * Vec3::from(position).extend(1.0);
            let inverse = pixel.w.recip();
            let place = pixel.xyxy() * Vec4::new(1.0, 1.0, -1.0, -1.0) * inverse;
            let slack = grid.sub_pixel + noise * inverse;
            if pixel.w > 1e-20 {
                let gaps = rounded((place + (slack + spread)).min(max).max(min));
                Corner { place: place.xy(), slack, gaps }
            } else {
                Corner { place: place.xy(), slack: f32::INFINITY, gaps: max }
            }
        }));
    }
}

#[inline]
fn mark([a, b, c]: [&Corner; 3], mirrored: bool) -> u8 {
    let gaps = a.gaps.max(b.gaps).max(c.gaps);
    let spans_a_centre = (gaps + gaps.zwxy()).cmpgt(Vec4::ZERO).all();

    let (ab, ac, slack) = (b.place - a.place, c.place - a.place, a.slack + b.slack + c.slack);
    let area = ab.perp_dot(ac);
    let is_sure = area.abs() > slack * (ab.abs() + ac.abs() + slack).element_sum();
    // Y runs down the picture, so counter-clockwise is negative.
    let facing = if (area < 0.0) != mirrored { FRONT } else { BACK };
    u8::from(spans_a_centre) * (facing | (u8::from(!is_sure) * UNCERTAIN))
}
