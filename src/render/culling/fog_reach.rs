//! Fog culling: finds the distance beyond which fog hides everything.

use glam::Vec4;

use super::volume::CullVolume;
use crate::render::frustum::Frustum;
use crate::render::snapshot::{PreparedScene, Primitive};
use crate::scene::{FogDistance, FogMode, FogStage, Transparency};

/// A third of the darkest step of an sRGB byte.
const MIN_VISIBLE_LIGHT: f32 = 1e-4;
/// The assumed peak brightness of highlights and of surfaces close to a point light.
const ASSUMED_PEAK: f32 = 1e6;

/// The part of `frustum` outside which nothing can change the picture. `background` is `None` if fog cannot match it.
pub fn seen_volume(scene: &PreparedScene, frustum: Frustum, background: Option<Vec4>) -> CullVolume {
    let Some(hidden_from) = background.and_then(|background| hidden_from(scene, background)) else {
        return CullVolume::new(frustum, f32::INFINITY);
    };
    // Soft particles read the depth up to `soft` behind them, and a depth bias changes what occludes what.
    let margin = |Primitive { surface, .. }: &Primitive| surface.soft + 2.0 * surface.depth_bias.abs();
    let slant = frustum.slant();
    let hidden_from = hidden_from + slant * scene.primitives.iter().map(margin).fold(0.0, f32::max);
    let by_depth = frustum.orthographic
        || scene.source.world_fog().is_some_and(|fog| fog.distance == FogDistance::Depth);
    let up_to_depth = |depth| CullVolume::new(frustum.up_to(depth), f32::INFINITY);

    let any_blended = scene.primitives.iter().any(|primitive| !primitive.surface.is_opaque());
    match if any_blended { scene.transparency } else { Transparency::Exact } {
        Transparency::Exact if by_depth => up_to_depth(hidden_from),
        Transparency::Exact => CullVolume::new(frustum, hidden_from),
        // A fully fogged object that sorts after a visible one paints fog over it, so it must not be culled.
        Transparency::Sorted if !frustum.orthographic => {
            CullVolume::new(frustum, hidden_from * if by_depth { slant } else { 1.0 } + scene.widest_blended)
        }
        // In these modes, a fully fogged layer tints nearer layers from any distance.
        _ => CullVolume::new(frustum, f32::INFINITY),
    }
}

/// The distance from which every surface looks like the background, if there is one.
fn hidden_from(scene: &PreparedScene, background: Vec4) -> Option<f32> {
    let PreparedScene { source, primitives, lights, .. } = scene;
    // Per-vertex fog leaves the far end of a long triangle partly clear.
    let fog = source.world_fog().filter(|fog| fog.stage == FogStage::Pixel && !source.has_atmosphere())?;
    // A hidden surface still covers a skybox, a backdrop and the ground.
    let is_plain = !source.shows_environment() && !scene.has_backdrop() && source.ground.is_none();
    let blends_in = is_plain && fog.color.opaque().resolve(source.color_space) == background;
    if !blends_in
        || !primitives.iter().all(|primitive| primitive.blending.vanishes && primitive.uses_depth_as_usual())
    {
        return None;
    }
    let optical_depth = || {
        // Additive layers sum, so they can show even if each alone is too faint.
        let layers = |primitive: &Primitive| {
            if primitive.surface.is_opaque() { 1.0 } else { scene.sprite_count().max(1000) as f32 }
        };
        let peaks = primitives
            .iter()
            .map(|primitive| primitive.peak(source, lights).unwrap_or(ASSUMED_PEAK) * layers(primitive));
        (peaks.fold(background.max_element(), f32::max) / MIN_VISIBLE_LIGHT).ln()
    };
    let density = fog.density_in_effect() * fog.medium().extinction.min_element();
    match fog.mode {
        FogMode::Linear => (fog.start <= fog.end).then_some(fog.end.max(0.0)),
        FogMode::Exp => Some(optical_depth() / density),
        FogMode::Exp2 => Some(optical_depth().sqrt() / density),
        FogMode::Height | FogMode::None => None,
    }
}
