//! Writes the fitted maps into a view's uniform block.

use bytemuck::Zeroable;
use glam::{Mat4, Vec3A, Vec4};

use super::fit::{FittedMap, ShadowFit, area_of};
use crate::render::pipeline::constants::{CASCADES, MAX_SHADOWS};
use crate::render::view::{ShadowBlock, ViewBlock};
use crate::scene::Light;

impl ViewBlock {
    /// `lights` are those with shadows.
    pub fn set_shadows(&mut self, lights: &[Light], fit: &ShadowFit) {
        self.froxel_reach = fit.reach;
        for (index, light) in lights.iter().enumerate() {
            self.shadows[index] = ShadowBlock::new(light, &fit.maps[index], fit.side);
            if !fit.tints[index].frusta.is_empty() {
                self.shadows[MAX_SHADOWS as usize + index] =
                    ShadowBlock::new(light, &fit.tints[index], fit.tint_side);
            }
        }
    }
}

impl ShadowBlock {
    fn new(light: &Light, FittedMap { frusta: cascades, nearest_depths, .. }: &FittedMap, side: u32) -> Self {
        let (widest, is_cube) = (&cascades[0], cascades.len() == 6);
        let texels = area_of(0, cascades.len(), side).extent.width;
        let mut block = Self {
            map_from_offset: if is_cube {
                Mat4::from_translation((-widest.origin).into())
            } else {
                widest.clip_from_offset()
            },
            texel: 2.0 * widest.right.length().max(widest.down.length()) / texels as f32,
            nearest_depths: std::array::from_fn(|index| nearest_depths.get(index).copied().unwrap_or(1.0)),
            inverse_side: 1.0 / side as f32,
            is_cascaded: (cascades.len() == CASCADES as usize).into(),
            is_cube: is_cube.into(),
            depth_range: [widest.near, widest.far],
            radius: if widest.orthographic { light.radius.to_radians().tan() } else { light.radius },
            ..Self::zeroed()
        };
        for (slot, cascade) in block.cascades.iter_mut().zip(cascades) {
            let across = |vector: Vec3A, axis: Vec3A| vector.dot(axis) / axis.length_squared();
            let shift = widest.origin - cascade.origin;
            let (right, down) = (cascade.right, cascade.down);
            *slot = Vec4::new(
                across(widest.right, right),
                across(widest.down, down),
                across(shift, right),
                across(shift, down),
            );
        }
        block
    }
}
