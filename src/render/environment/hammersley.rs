//! A low-discrepancy sequence for numerical integration.

use glam::Vec2;

/// Hammersley's set: `count` points that cover the unit square evenly.
pub fn hammersley_point(index: u32, count: u32) -> Vec2 {
    Vec2::new(
        (index as f32 + 0.5) / count as f32,
        (index.reverse_bits() as f32 + 0.5 * (u32::MAX / count) as f32) / u32::MAX as f32,
    )
}
