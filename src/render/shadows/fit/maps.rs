//! Decides what each map covers, and whether it has cascades.

use ash::vk;
use glam::{Vec2, Vec3};

use super::bodies::Bodies;
use super::light_space::{FittedMap, LightSpace};
use super::receivers::Receivers;
use crate::gpu::{Capabilities, choose};
use crate::render::culling::CullVolume;
use crate::render::frustum::{Frustum, Viewpoint};
use crate::render::pipeline::constants::CASCADES;
use crate::render::snapshot::PreparedScene;
use crate::scene::LightKind;

/// One map serves until it would be this many times as wide as the view is high at its focus.
const WIDEST_SINGLE_MAP: f32 = 7.0;

/// Even a small picture gets a map with this many texels to its height, if the map's size allows.
const MIN_TEXELS_ACROSS_VIEW: f32 = 1024.0;

#[derive(Default)]
pub struct ShadowFit {
    /// A shadow map for each light with shadows.
    pub maps: Vec<FittedMap>,
    /// A tint map for each of those lights. It has no frusta if nothing tints the light.
    pub tints: Vec<FittedMap>,
    /// The sides of a shadow map's image and of a tint map's, in texels.
    pub side: u32,
    pub tint_side: u32,
    /// Some map has cascades.
    pub cascaded: bool,
    /// The distance to the farthest surface that can be seen.
    pub reach: f32,
}

impl ShadowFit {
    pub fn new(
        device: &Capabilities,
        scene: &PreparedScene,
        viewpoint: &Viewpoint,
        seen: &CullVolume,
        [_, rows]: [u32; 2],
    ) -> Self {
        let is_marched = scene.volumetrics.is_marched(scene.scatter() > 0.0);
        if scene.shadowed_lights().is_empty() && !is_marched {
            return Self::default();
        }
        let (side, tint_side) = (choose::shadow_map_side(device), choose::tint_map_side(device));
        let bodies = Bodies::new(scene, viewpoint.eye, &seen.frustum);
        let receivers = Receivers::new(scene, viewpoint.eye, &bodies, seen.frustum);
        let farthest = receivers.farthest_surface(scene, viewpoint);
        let reach = farthest.min(seen.frustum.far).max(seen.frustum.near).max(1e-15);

        let view = &seen.frustum;
        let view_height = 2.0 * view.down.length() * if view.orthographic { 1.0 } else { viewpoint.focus };
        // The first cascade holds the whole view, and the others end at depths in a geometric series.
        let finest = (1.5 * viewpoint.focus).min(reach / 8.0);
        let ends =
            (1..CASCADES).map(|index| reach * (finest / reach).powf(index as f32 / (CASCADES - 1) as f32));
        // PCF antialiases a shadow's edge only if its texels are not much smaller than the pixels.
        let nearest = if view.orthographic { 1.0 } else { receivers.nearest_surface(scene, viewpoint) };
        let min_texel = 2.0 * view.down.length() * nearest / (1.5 * rows as f32).max(MIN_TEXELS_ACROSS_VIEW);
        let fit = |space: LightSpace, texels: u32, is_tint_map: bool| match space.light.kind {
            LightKind::Directional if space.width() > WIDEST_SINGLE_MAP * view_height => {
                space.cascades(ends.clone().map(|end| receivers.points_up_to(end)), texels / 2, min_texel)
            }
            LightKind::Directional => space.cascades([], texels, min_texel),
            LightKind::Point | LightKind::Spot => space.for_punctual_light(is_tint_map),
        };
        let (mut maps, mut tints) = (Vec::new(), Vec::new());
        for (index, light) in scene.shadowed_lights().iter().enumerate() {
            let space = |casts| LightSpace::new(scene, viewpoint, light, &receivers, casts);
            maps.push(fit(space(|body| body.casts_shadows), side, false));
            let is_tinted = scene.volumetrics.tinted_lights >> index & 1 != 0;
            tints.push(if is_tinted {
                fit(space(|body| body.tints_light), tint_side, true)
            } else {
                FittedMap::default()
            });
        }
        for (maps, side) in [(&mut maps, side), (&mut tints, tint_side)] {
            maps.iter_mut().for_each(|map| jitter(&mut map.frusta, side, scene.subframe.in_shadow_texel()));
        }
        let cascaded = maps.iter().chain(&tints).any(|map| map.frusta.len() == CASCADES as usize);

        // In the picture's corners, a surface may be further away than `far`.
        let longest_ray = view.corners().into_iter().map(Vec3::length).fold(0.0, f32::max);
        let marched_reach = (1.01 * farthest).min(longest_ray).max(1e-3 * viewpoint.focus);
        Self { maps, tints, side, tint_side, cascaded, reach: if is_marched { marched_reach } else { reach } }
    }
}

/// Moves a map's grid by `offset` texels, so that the subframes average its steps away. A cube's faces cannot move.
fn jitter(frusta: &mut [Frustum], side: u32, offset: Vec2) {
    let count = frusta.len();
    for frustum in frusta.iter_mut().filter(|_| count != 6) {
        let shift = 2.0 * offset / area_of(0, count, side).extent.width as f32;
        match frustum.orthographic {
            true => frustum.origin += shift.x * frustum.right + shift.y * frustum.down,
            false => frustum.shift += shift,
        }
    }
}

/// The viewport of frustum `index` out of `count`, in an atlas of `side` texels.
pub fn area_of(index: u32, count: usize, side: u32) -> vk::Rect2D {
    let across = (count as u32 - 1).isqrt() + 1;
    let side = side / across;
    let [x, y] = [index % across, index / across].map(|place| (place * side) as i32);
    vk::Rect2D { offset: vk::Offset2D { x, y }, extent: vk::Extent2D { width: side, height: side } }
}
