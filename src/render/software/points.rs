//! Picks the sets of sprites that are cheaper as points than as pairs of triangles.
//! `shaders/quirks/point_sprites.glsl` draws them.

use ash::vk;
use glam::Vec2;

use crate::gpu::Slice;
use crate::render::pipeline::{PipelineKey, Program};
use crate::scene::Sprite;

/// Fewer sprites than this are not worth compiling a pipeline for.
const MIN_SPRITES: usize = 1024;
/// The saving is estimated from every `STRIDE`th sprite.
const STRIDE: usize = 16;
/// Lavapipe's limit, in pixels.
const LARGEST_POINT: f32 = 255.0;

/// The sprites of one view that are drawn as points.
pub struct PointSprites {
    pub primitives: Vec<usize>,
    /// The index of the first vertex of each visible sprite.
    pub indices: Slice,
}

/// The totals over one set's visible sprites.
#[derive(Clone, Copy, Default)]
pub struct PointTally {
    count: usize,
    /// The largest scale at any of the sprites, in pixels per unit of length.
    greatest_scale: f32,
    pixels_saved: f32,
}

impl PointTally {
    /// `scale` is an upper bound on the pixels per unit of length at the sprite.
    #[inline]
    pub fn add(&mut self, sprite: &Sprite, scale: f32) {
        if self.count.is_multiple_of(STRIDE) {
            self.pixels_saved += pixels_saved(Vec2::from(sprite.size).abs() * scale, sprite.angle != 0.0);
        }
        self.count += 1;
        self.greatest_scale = self.greatest_scale.max(scale);
    }

    /// `radius` is that of the set's largest sprite.
    pub fn favours_points(&self, radius: f32) -> bool {
        self.count >= MIN_SPRITES
            && self.pixels_saved > 0.0
            && 2.0 * radius * self.greatest_scale < LARGEST_POINT - 1.0
    }
}

/// Estimates the pixels that a point saves over a quad. The driver shades whole blocks of 4x4 pixels.
fn pixels_saved(size: Vec2, is_rotated: bool) -> f32 {
    /// The cost of three more vertices and a second triangle set-up, in pixels.
    const OF_VERTICES: f32 = 40.0;
    let of_triangles = (size + 3.0).element_product() + 4.0 * size.element_sum() + OF_VERTICES;
    let side = if is_rotated { size.length() } else { size.max_element() };
    of_triangles - (side + 3.0).powi(2)
}

/// Whether any view of a scene with `count` sprites could draw some as points.
pub fn may_be_points(count: usize) -> bool {
    count >= MIN_SPRITES
}

/// The variant of `key` that draws each sprite as one point.
pub fn point_pipeline(key: &PipelineKey) -> PipelineKey {
    let mut key = key.clone();
    if let Program::Graphics { state, .. } = &mut key.program {
        state.topology = vk::PrimitiveTopology::POINT_LIST;
    }
    key.specialization.quirk_point_sprites = 1;
    key
}
