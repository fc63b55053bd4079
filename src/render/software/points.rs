//! Picks the sets of sprites that are cheaper as points than as pairs of triangles.
//! `shaders/quirks/point_sprites.glsl` draws them.

use ash::vk;
use glam::Vec2;

use crate::gpu::Slice;
use crate::render::pipeline::{PipelineKey, Program};
use crate::scene::Sprite;

/// Fewer are not worth compiling a pipeline for.
const CROWD: usize = 1024;
/// One sprite in so many stands for the others.
const STRIDE: usize = 16;
/// Lavapipe's limit, in pixels.
const LARGEST_POINT: f32 = 255.0;

/// The sprites of one view that are drawn as points.
pub struct PointSprites {
    pub primitives: Vec<usize>,
    /// The first corner of each of the view's sprites.
    pub indices: Slice,
}

/// What the sprites in view of one set come to.
#[derive(Clone, Copy, Default)]
pub struct PointTally {
    count: usize,
    /// The most pixels that one unit of length covers at any of them.
    greatest_scale: f32,
    pixels_saved: f32,
}

impl PointTally {
    /// One unit of length covers at most `scale` pixels at the sprite.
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
        self.count >= CROWD
            && self.pixels_saved > 0.0
            && 2.0 * radius * self.greatest_scale < LARGEST_POINT - 1.0
    }
}

/// The driver shades every square of 4 by 4 pixels that a shape touches.
fn pixels_saved(size: Vec2, is_turned: bool) -> f32 {
    /// What three more vertices and a second set-up take, in pixels.
    const OF_VERTICES: f32 = 40.0;
    let of_triangles = (size + 3.0).element_product() + 4.0 * size.element_sum() + OF_VERTICES;
    let side = if is_turned { size.length() } else { size.max_element() };
    of_triangles - (side + 3.0).powi(2)
}

/// Whether some view of a scene with so many sprites could draw any as points.
pub fn may_be_points(count: usize) -> bool {
    count >= CROWD
}

/// `key`, but for one vertex of each sprite.
pub fn point_pipeline(key: &PipelineKey) -> PipelineKey {
    let mut key = key.clone();
    if let Program::Graphics { state, .. } = &mut key.program {
        state.topology = vk::PrimitiveTopology::POINT_LIST;
    }
    key.specialization.quirk_point_sprites = 1;
    key
}
