//! Fits each shadow map and each tint map, or its cascades, to what the view needs of it.

use ash::vk;
use glam::{DVec3, Mat3A, Vec2, Vec3, Vec3A};

use super::PreparedScene;
use super::culling::{CullVolume, Frustum, Viewpoint};
use super::primitive::Primitive;
use crate::gpu::{Capabilities, choose};
use crate::render::pipeline::constants::{CASCADES, CUBE_FACE_SLOPE};
use crate::scene::{Bounds, FogVolume, Light, LightKind};

/// One map serves until it would be this many times as wide as the view is high at its focus.
const WIDEST_SINGLE_MAP: f32 = 7.0;

#[derive(Default)]
pub struct ShadowFit {
    /// For each light with shadows: one frustum, the cascades from coarse to fine, or the faces of a cube.
    pub maps: Vec<Vec<Frustum>>,
    /// The same around the blended surfaces, without cascades. Empty for a light that nothing tints.
    pub tints: Vec<Vec<Frustum>>,
    /// Of each shadow map's image and of each tint map's, in texels.
    pub side: u32,
    pub tint_side: u32,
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
    ) -> Self {
        let is_marched = scene.air.is_marched(scene.scatter() > 0.0);
        if scene.shadowed_lights().is_empty() && !is_marched {
            return Self::default();
        }
        let (side, tint_side) = (choose::shadow_map_side(device), choose::tint_map_side(device));
        let surfaces = scene.bounds_along(Mat3A::IDENTITY, viewpoint.eye, |_| true);
        let farthest =
            if surfaces.is_empty() { 0.0 } else { surfaces.min.abs().max(surfaces.max.abs()).length() };
        // Shadows on the ground reach beyond the objects.
        let farthest = if scene.ground_level.is_some() { 4.0 * farthest } else { farthest };
        let deepest = scene.source.backdrop.as_ref().map_or(0.0, |backdrop| backdrop.deepest());
        // Only the device knows how far the caller's surfaces lie.
        let deepest = if scene.lent_depth().is_some() { 200.0 * viewpoint.focus } else { deepest };
        let farthest = farthest.max(deepest * seen.frustum.slant());
        let reach = farthest.min(seen.frustum.far).max(seen.frustum.near).max(1e-15);
        // Shafts go on where there are no surfaces.
        let view = if scene.scatter() > 0.0 {
            Frustum { near: seen.frustum.near.min(0.0), ..seen.frustum }
        } else {
            seen.frustum.up_to(reach)
        };

        let spaces: Vec<_> = scene
            .shadowed_lights()
            .iter()
            .map(|light| LightSpace::new(light, scene, viewpoint.eye, |it| it.casts_shadows()))
            .collect();
        let view_height = 2.0 * view.down.length() * if view.orthographic { 1.0 } else { viewpoint.focus };
        let too_wide = |space: &LightSpace| {
            space.shaded_in(&view).size().truncate().max_element() > WIDEST_SINGLE_MAP * view_height
        };
        let cascaded =
            spaces.iter().any(|space| space.light.kind == LightKind::Directional && too_wide(space));

        let finest = (1.5 * viewpoint.focus).min(reach / 8.0);
        let cascade_end = |index| {
            if index == 0 {
                view.far
            } else {
                reach * (finest / reach).powf(index as f32 / (CASCADES - 1) as f32)
            }
        };
        let maps = spaces.iter().map(|space| match space.light.kind {
            LightKind::Directional if cascaded => {
                (0..CASCADES).map(|index| space.parallel(&view.up_to(cascade_end(index)), side / 2)).collect()
            }
            LightKind::Directional => vec![space.parallel(&view, side)],
            LightKind::Spot => vec![space.cone(viewpoint.eye)],
            LightKind::Point => space.cube_faces(viewpoint.eye, 1e-4),
        });
        let tints = scene.shadowed_lights().iter().enumerate().map(|(index, light)| {
            if scene.air.tinted_lights >> index & 1 == 0 {
                return Vec::new();
            }
            let space = LightSpace::new(light, scene, viewpoint.eye, |it| it.tints_light());
            match (light.kind, space.aimed(viewpoint.eye)) {
                (LightKind::Directional, _) => vec![space.parallel(&view, tint_side)],
                (LightKind::Point, None) => space.cube_faces(viewpoint.eye, 1e-3),
                (LightKind::Point, Some(aimed)) => vec![aimed],
                (LightKind::Spot, aimed) => {
                    let cone = space.cone(viewpoint.eye);
                    vec![aimed.filter(|aimed| aimed.right.length() < cone.right.length()).unwrap_or(cone)]
                }
            }
        });
        // In the picture's corners, a surface may be further away than `far`.
        let longest_ray = seen.frustum.corners().into_iter().map(Vec3::length).fold(0.0, f32::max);
        // So may the ground, in the shadow of a volume.
        let of_volume = |volume: &FogVolume| {
            4.0 * (volume.place().distance(viewpoint.eye) as f32 + Vec3::from(volume.scale).length())
        };
        let volumes = scene.source.fog_volumes.iter().filter(|_| scene.ground_level.is_some());
        let farthest = volumes.map(of_volume).fold(farthest, f32::max);
        let marched_reach = (1.01 * farthest).min(longest_ray).max(1e-3 * viewpoint.focus);
        let (maps, tints) = (maps.collect(), tints.collect());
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

/// A light's own right, down and forward, and the casters in those terms.
struct LightSpace<'a> {
    light: &'a Light,
    axes: Mat3A,
    casters: Bounds,
}

impl<'a> LightSpace<'a> {
    fn new(light: &'a Light, scene: &PreparedScene, eye: DVec3, casts: impl Fn(&Primitive) -> bool) -> Self {
        let axes = if light.kind == LightKind::Point { Mat3A::IDENTITY } else { axes_along(light.forward()) };
        let casters = scene.bounds_along(axes, eye, casts);
        Self {
            light,
            axes,
            casters: if casters.is_empty() { Bounds { min: Vec3::ZERO, max: Vec3::ONE } } else { casters },
        }
    }

    /// Across the light, where casters and `view` overlap. Along it, all casters, seen or not, so that cascades share their depths.
    fn shaded_in(&self, view: &Frustum) -> Bounds {
        let seen = Bounds::around(view.corners().map(|corner| self.axes.transpose() * corner));
        // A penumbra reaches in from casters beside the view.
        let longest_shadow = (seen.max.z - self.casters.min.z).max(0.0);
        let seen = seen.grown(Vec3::splat(self.light.radius.to_radians().tan() * longest_shadow));
        let both = self
            .casters
            .intersection(Bounds { min: seen.min.with_z(f32::MIN), max: seen.max.with_z(f32::MAX) });
        Bounds { max: both.max.max(both.min), ..both }
    }

    fn parallel(&self, view: &Frustum, texels: u32) -> Frustum {
        let shaded = self.shaded_in(view);
        let (size, least) =
            (shaded.size(), 1e-4 * self.casters.min.abs().max(self.casters.max.abs()).max_element() + 1e-16);
        // Sizes in steps, and whole texels from the casters' corner, keep edges still as the eye moves.
        let [(x, width), (y, height)] = [0, 1].map(|axis| {
            let width = (((1.06 * size[axis].max(least)).log2() * 4.0).ceil() / 4.0).exp2();
            let (texel, anchor) = (width / texels as f32, self.casters.min[axis]);
            (anchor + ((shaded.centre()[axis] - anchor) / texel).round() * texel, width)
        });
        let margin = 0.01 * size.z.max(self.casters.size().max_element() * 0.1) + least;
        Frustum {
            origin: self.axes * Vec3A::new(x, y, shaded.min.z - margin),
            forward: self.axes.z_axis,
            right: self.axes.x_axis * width / 2.0,
            down: self.axes.y_axis * height / 2.0,
            near: 0.0,
            far: size.z + 2.0 * margin,
            orthographic: true,
            shift: Vec2::ZERO,
        }
    }

    fn cone(&self, eye: DVec3) -> Frustum {
        let origin = self.light.offset_from(eye);
        let [nearest, farthest] =
            [self.casters.min.z, self.casters.max.z].map(|z| z - origin.dot(self.axes.z_axis));
        let far = (1.01 * farthest).min(self.light.range.unwrap_or(f32::MAX)).max(1e-15);
        let slope = 1.02 * self.light.outer_angle.clamp(0.01, 85.0).to_radians().tan();
        perspective(origin, self.axes, slope, (0.99 * nearest).clamp(1e-4 * far, 0.5 * far), far)
    }

    /// Around all the casters, if a lamp sees them within a cone that suits one map.
    fn aimed(&self, eye: DVec3) -> Option<Frustum> {
        let origin = self.light.offset_from(eye);
        let corners = self.casters.corners().map(|corner| self.axes * Vec3A::from(corner) - origin);
        let axes = axes_along(
            corners.iter().map(|corner| corner.normalize_or_zero()).sum::<Vec3A>().try_normalize()?,
        );
        let seen = corners.map(|corner| Vec3::from(axes.transpose() * corner));
        let Bounds { min, max } = Bounds::around(seen.map(|it| (it.abs() / it.z).with_z(it.z)));
        let slope = 1.04 * max.x.max(max.y).max(1e-4);
        let (near, far) = (0.98 * min.z, 1.02 * max.z);
        (near > 1e-3 * far && slope < 3.0).then(|| perspective(origin, axes, slope, near, far))
    }

    /// +X, +Y, +Z, -X, -Y and -Z. Matches `cube_face` in shaders/lib/light_space.glsl. `near` is at least that share of `far`.
    fn cube_faces(&self, eye: DVec3, least_near: f32) -> Vec<Frustum> {
        let origin = self.light.offset_from(eye);
        let (min, max) = (self.casters.min - Vec3::from(origin), self.casters.max - Vec3::from(origin));
        let far = (1.01 * min.abs().max(max.abs()).max_element())
            .min(self.light.range.unwrap_or(f32::MAX))
            .max(1e-15);
        let near = (0.9 * min.max(-max).max_element()).clamp(least_near * far, 0.5 * far);
        let face = |index: usize| {
            let [forward, right, down] = [0, 1, 2].map(|turn| Vec3A::AXES[(index + turn) % 3]);
            let axes = Mat3A::from_cols(right, down, if index < 3 { forward } else { -forward });
            perspective(origin, axes, CUBE_FACE_SLOPE as f32 / 100.0, near, far)
        };
        (0..6).map(face).collect()
    }
}

/// Right, down and forward. A level right keeps the edges of walls and floors along the rows of texels.
fn axes_along(forward: Vec3A) -> Mat3A {
    let right = forward.cross(Vec3A::Y).normalize_or(Vec3A::X);
    Mat3A::from_cols(right, forward.cross(right), forward)
}

fn perspective(origin: Vec3A, axes: Mat3A, slope: f32, near: f32, far: f32) -> Frustum {
    let (right, down, forward) = (axes.x_axis * slope, axes.y_axis * slope, axes.z_axis);
    Frustum { origin, forward, right, down, near, far, orthographic: false, shift: Vec2::ZERO }
}
