//! Fits each shadow map and each tint map to the receivers that the camera sees.
//!
//! A map covers only the casters that can throw a shadow on those receivers. So its resolution and its
//! depth range depend neither on what lies out of view nor on the scene's unit.
//!
//! 1. [`bodies`] reduces the scene to boxes.
//! 2. [`Receivers`] clips those to the view. Lit fog and the ground are receivers too.
//! 3. [`light_space`] clips the casters to the space between the receivers and the light, and fits frusta to them.

mod bodies;
mod hexahedron;
mod light_space;

use ash::vk;
use glam::{DMat3, DVec3, Vec3};

use self::bodies::{Bodies, Body};
use self::hexahedron::Hexahedron;
use self::light_space::LightSpace;
use super::PreparedScene;
use super::culling::{CullVolume, Frustum, Viewpoint};
use crate::gpu::{Capabilities, choose};
use crate::render::pipeline::constants::CASCADES;
use crate::scene::{Bounds, LightKind};

/// One map serves until it would be this many times as wide as the view is high at its focus.
const WIDEST_SINGLE_MAP: f32 = 7.0;

#[derive(Default)]
pub struct ShadowFit {
    /// For each light with shadows.
    pub maps: Vec<FittedMap>,
    /// The same for the blended surfaces. It has no frusta for a light that nothing tints.
    pub tints: Vec<FittedMap>,
    /// Of each shadow map's image and of each tint map's, in texels.
    pub side: u32,
    pub tint_side: u32,
    /// Some map has cascades.
    pub cascaded: bool,
    /// The distance to the farthest surface that can be seen.
    pub reach: f32,
}

#[derive(Default)]
pub struct FittedMap {
    /// One frustum, the cascades from coarse to fine, or the faces of a cube.
    pub frusta: Vec<Frustum>,
    /// For each cascade, the depth in the map of the caster that is nearest the light. It bounds a penumbra's width.
    pub nearest_depths: Vec<f32>,
    /// The primitives that are not drawn into the map, because they can shade no receiver. A floor is often one.
    pub skipped_primitives: Vec<usize>,
}

impl ShadowFit {
    pub fn new(
        device: &Capabilities,
        scene: &PreparedScene,
        viewpoint: &Viewpoint,
        seen: &CullVolume,
    ) -> Self {
        let is_marched = scene.air.is_marched(scene.scatter() > 0.0);
        if scene.shadowed_lights().is_empty() && !is_marched {
            return Self::default();
        }
        let (side, tint_side) = (choose::shadow_map_side(device), choose::tint_map_side(device));
        let bodies = Bodies::new(scene, viewpoint.eye, &Hexahedron::of_frustum(&seen.frustum));
        let receivers = Receivers::new(scene, viewpoint.eye, &bodies, seen.frustum);
        let farthest = receivers.farthest_surface(scene, viewpoint);
        let reach = farthest.min(seen.frustum.far).max(seen.frustum.near).max(1e-15);

        let view = &seen.frustum;
        let view_height = 2.0 * view.down.length() * if view.orthographic { 1.0 } else { viewpoint.focus };
        // The first cascade holds the whole view, and the others end at depths in a geometric series.
        let finest = (1.5 * viewpoint.focus).min(reach / 8.0);
        let ends =
            (1..CASCADES).map(|index| reach * (finest / reach).powf(index as f32 / (CASCADES - 1) as f32));
        let fit = |space: LightSpace, texels: u32, is_tint_map: bool| match space.light.kind {
            LightKind::Directional if space.width() > WIDEST_SINGLE_MAP * view_height => {
                space.cascades(ends.clone().map(|end| receivers.points_up_to(end)), texels / 2)
            }
            LightKind::Directional => space.cascades([], texels),
            LightKind::Point | LightKind::Spot => space.around_lamp(is_tint_map),
        };
        let (mut maps, mut tints) = (Vec::new(), Vec::new());
        for (index, light) in scene.shadowed_lights().iter().enumerate() {
            let space = |casts| LightSpace::new(scene, viewpoint, light, &receivers, casts);
            maps.push(fit(space(|body| body.casts_shadows), side, false));
            let is_tinted = scene.air.tinted_lights >> index & 1 != 0;
            tints.push(if is_tinted {
                fit(space(|body| body.tints_light), tint_side, true)
            } else {
                FittedMap::default()
            });
        }
        let cascaded = maps.iter().chain(&tints).any(|map| map.frusta.len() == CASCADES as usize);

        // In the picture's corners, a surface may be further away than `far`.
        let longest_ray = view.corners().into_iter().map(Vec3::length).fold(0.0, f32::max);
        let marched_reach = (1.01 * farthest).min(longest_ray).max(1e-3 * viewpoint.focus);
        Self { maps, tints, side, tint_side, cascaded, reach: if is_marched { marched_reach } else { reach } }
    }
}

/// The square of an image of `side` texels that the frustum `index` of `count` is drawn to.
pub fn area_of(index: u32, count: usize, side: u32) -> vk::Rect2D {
    let across = (count as u32 - 1).isqrt() + 1;
    let side = side / across;
    let [x, y] = [index % across, index / across].map(|place| (place * side) as i32);
    vk::Rect2D { offset: vk::Offset2D { x, y }, extent: vk::Extent2D { width: side, height: side } }
}

/// All that the camera sees of what a shadow can fall on, as the vertices of convex hulls.
struct Receivers<'a> {
    bodies: &'a Bodies,
    frustum: Frustum,
    /// The ground, and then the lit fog.
    others: Vec<Hexahedron>,
    /// Those of each body in turn, and then of each of the others.
    points: Vec<DVec3>,
    /// Where the points of each of those begin, and where the last one's end.
    starts: Vec<usize>,
}

impl<'a> Receivers<'a> {
    fn new(scene: &PreparedScene, eye: DVec3, bodies: &'a Bodies, frustum: Frustum) -> Self {
        let (source, mut others) = (scene.source, Vec::new());
        // Fog begins at the eye, and not at the near plane.
        let frustum =
            if scene.scatter() > 0.0 { Frustum { near: frustum.near.min(0.0), ..frustum } } else { frustum };
        let view = bodies.unoccluded(&frustum);
        if let Some(level) = scene.ground_level {
            let (up, reach) =
                (source.up_axis(), view.corners.iter().map(|it| it.length()).fold(0.0, f64::max) as f32);
            let square = Bounds { min: Vec3::new(-reach, 0.0, -reach), max: Vec3::new(reach, 0.0, reach) };
            let below_eye = up.direction().as_dvec3() * (level - up.height_of(eye));
            others.push(Hexahedron::of_box(square, up.world_from_upright().as_dmat3(), below_eye));
        }
        if scene.scatter() > 0.0 && source.world_fog().is_some_and(|fog| fog.is_medium()) {
            others.push(view.clone());
        } else if scene.scatter() > 0.0 {
            others.extend(source.fog_volumes.iter().map(|volume| {
                let (unit, placed) = (
                    Bounds { min: Vec3::splat(-0.5), max: Vec3::splat(0.5) },
                    volume.offset_from_volume(eye),
                );
                Hexahedron::of_box(unit, placed.matrix3.as_dmat3(), placed.translation.as_dvec3())
            }));
        }
        let mut receivers = Self { bodies, frustum, others, points: Vec::new(), starts: Vec::new() };
        (receivers.points, receivers.starts) = receivers.within(&view);
        receivers
    }

    fn within(&self, view: &Hexahedron) -> (Vec<DVec3>, Vec<usize>) {
        let (mut points, mut starts) = (Vec::new(), vec![0]);
        let of_bodies = self.bodies.list.iter().map(|body: &Body| body.is_receiver.then_some(&body.hull));
        for hull in of_bodies.chain(self.others.iter().map(Some)) {
            hull.inspect(|hull| hull.intersect(view, &mut points));
            starts.push(points.len());
        }
        (points, starts)
    }

    fn points_up_to(&self, depth: f32) -> Vec<DVec3> {
        self.within(&Hexahedron::of_frustum(&self.frustum.up_to(depth))).0
    }

    /// The distance to the farthest surface in view. Lit fog gets most of its froxels before that.
    fn farthest_surface(&self, scene: &PreparedScene, viewpoint: &Viewpoint) -> f32 {
        let farthest_of =
            |points: &[DVec3]| points.iter().map(|point| point.length()).fold(0.0, f64::max) as f32;
        let count = self.bodies.list.len();
        let mut farthest = farthest_of(&self.points[..self.starts[count]]).max(2.0 * viewpoint.focus);
        if scene.ground_level.is_some() {
            // The ground has no end, but the shadows on it stay near what casts them.
            let of_volumes = scene.source.fog_volumes.iter().map(|volume| {
                volume.place().distance(viewpoint.eye) as f32 + Vec3::from(volume.scale).length()
            });
            let of_bodies = self.bodies.list.iter().map(|body| farthest_of(&body.hull.corners));
            let shadows = 4.0 * of_volumes.chain(of_bodies).fold(0.0, f32::max);
            farthest = farthest
                .max(farthest_of(&self.points[self.starts[count]..self.starts[count + 1]]).min(shadows));
        }
        let deepest = scene.source.backdrop.as_ref().map_or(0.0, |backdrop| backdrop.deepest());
        // Only the device knows how far the caller's surfaces lie.
        let deepest = if scene.lent_depth().is_some() { 200.0 * viewpoint.focus } else { deepest };
        farthest.max(deepest * self.frustum.slant())
    }
}

/// The box along `axes` around `points`.
fn bounds_along(axes: DMat3, points: &[DVec3]) -> Bounds {
    Bounds::around(points.iter().map(|&point| (axes.transpose() * point).as_vec3()))
}
