//! Fits each shadow map, or its cascades, to what the view needs of it.

use glam::{DVec3, Mat3A, Vec2, Vec3, Vec3A};

use super::PreparedScene;
use super::culling::{CullVolume, Frustum, Viewpoint};
use crate::gpu::{Capabilities, choose};
use crate::render::pipeline::constants::CASCADES;
use crate::scene::{Bounds, Light, LightKind};

/// One map serves until it would be this many times as wide as the view is high at its focus.
const WIDEST_SINGLE_MAP: f32 = 7.0;

#[derive(Default)]
pub struct ShadowFit {
    /// For each light with shadows: one frustum, or the cascades from coarse to fine.
    pub maps: Vec<Vec<Frustum>>,
    /// Of each map's image, in texels.
    pub side: u32,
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
        if scene.shadowed_lights().is_empty() {
            return Self::default();
        }
        let side = choose::shadow_map_side(device);
        let surfaces = scene.bounds_along(Mat3A::IDENTITY, viewpoint.eye, false);
        let farthest =
            if surfaces.is_empty() { 0.0 } else { surfaces.min.abs().max(surfaces.max.abs()).length() };
        // Shadows on the ground reach beyond the objects.
        let farthest = if scene.ground_level.is_some() { 4.0 * farthest } else { farthest };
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
            .map(|light| LightSpace::new(light, scene, viewpoint.eye))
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
            _ => vec![space.cone(viewpoint.eye)],
        });
        Self { maps: maps.collect(), side, cascaded, reach }
    }
}

/// A light's own right, down and forward, and the casters in those terms.
struct LightSpace<'a> {
    light: &'a Light,
    axes: Mat3A,
    casters: Bounds,
}

impl<'a> LightSpace<'a> {
    fn new(light: &'a Light, scene: &PreparedScene, eye: DVec3) -> Self {
        let forward = light.forward();
        // A level right keeps the edges of walls and floors along the rows of texels.
        let right = forward.cross(Vec3A::Y).normalize_or(Vec3A::X);
        let axes = Mat3A::from_cols(right, forward.cross(right), forward);
        let casters = scene.bounds_along(axes, eye, true);
        Self {
            light,
            axes,
            casters: if casters.is_empty() { Bounds { min: Vec3::ZERO, max: Vec3::ONE } } else { casters },
        }
    }

    /// Across the light, where casters and `view` overlap. Along it, all casters, seen or not, so that cascades share their depths.
    fn shaded_in(&self, view: &Frustum) -> Bounds {
        let seen = Bounds::around(view.corners().map(|corner| self.axes.transpose() * corner));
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
        Frustum {
            origin,
            forward: self.axes.z_axis,
            right: self.axes.x_axis * slope,
            down: self.axes.y_axis * slope,
            near: (0.99 * nearest).clamp(1e-4 * far, 0.5 * far),
            far,
            orthographic: false,
            shift: Vec2::ZERO,
        }
    }
}
