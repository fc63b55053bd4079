//! The frusta of one light's map, fitted to the casters that can shade what the camera sees.

use glam::{DVec3, Mat3A, Vec2, Vec3, Vec3A};

use super::bodies::Body;
use super::hexahedron::{Hexahedron, distance};
use super::receivers::{Receivers, bounds_along};
use crate::render::frustum::{Frustum, Viewpoint};
use crate::render::pipeline::constants::CUBE_FACE_SLOPE;
use crate::render::snapshot::PreparedScene;
use crate::scene::{Bounds, Light, LightKind};

/// This many of the largest casters are tested for whether they shadow anything at all.
const MAX_TESTED_CASTERS: usize = 8;

pub struct LightSpace<'a> {
    pub light: &'a Light,
    /// The light's own right, down and forward. All boxes here lie along them.
    axes: Mat3A,
    /// The camera-relative position of a point or spot light.
    origin: Vec3A,
    casters: Vec<&'a Body>,
    skipped_primitives: Vec<usize>,
    /// The bounds of the parts of the casters that lie between the light and the receivers.
    bounds: Bounds,
    /// The anchor of the largest such caster. See [`Body::anchor`].
    anchor: (DVec3, f64),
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

impl<'a> LightSpace<'a> {
    pub(super) fn new(
        scene: &PreparedScene,
        viewpoint: &Viewpoint,
        light: &'a Light,
        receivers: &Receivers<'a>,
        casts: fn(&Body) -> bool,
    ) -> Self {
        let up = scene.source.up_axis().direction().into();
        let axes =
            if light.kind == LightKind::Point { Mat3A::IDENTITY } else { axes_along(light.forward(), up) };
        let (origin, bodies) = (light.offset_from(viewpoint.eye), receivers.bodies);
        let (mut casters, mut idle) = (Vec::new(), Vec::new());
        for (rank, (index, body)) in
            bodies.list.iter().enumerate().filter(|(_, body)| casts(body)).enumerate()
        {
            let is_idle =
                rank < MAX_TESTED_CASTERS && lies_behind_all(light, origin.as_dvec3(), receivers, index);
            if is_idle { idle.push(body) } else { casters.push(body) }
        }
        let is_needed = |primitive: &usize| {
            bodies.is_shared[*primitive] || casters.iter().any(|body| body.primitives.contains(primitive))
        };
        let skipped_primitives =
            idle.iter().flat_map(|body| body.primitives.clone()).filter(|it| !is_needed(it)).collect();

        // Without casters, any small map will do.
        let small = 1e-3 * viewpoint.focus;
        let (bounds, anchor) =
            (Bounds { min: Vec3::ZERO, max: Vec3::splat(small) }, (DVec3::ZERO, small.into()));
        let mut space = Self { light, axes, origin, casters, skipped_primitives, bounds, anchor };
        if let Some((bounds, largest)) = space.casters_for(&receivers.points) {
            (space.bounds, space.anchor) = (bounds, (largest.0, largest.1.max(1e-15)));
        }
        space
    }

    /// The box around what can shade `receivers`, and the anchor of the largest such caster.
    fn casters_for(&self, receivers: &[DVec3]) -> Option<(Bounds, (DVec3, f64))> {
        let seen = Some(bounds_along(self.axes.as_dmat3(), receivers)).filter(|seen| !seen.is_empty())?;
        let margin = 1e-3 * seen.longest_side();
        if self.light.kind != LightKind::Directional {
            let lamp = Bounds::around([(self.axes.transpose() * self.origin).into()]);
            return self.casters_in(seen.union(lamp).grown(Vec3::splat(self.light.radius + margin)));
        }
        let nearest =
            self.casters.iter().map(|body| bounds_along(self.axes.as_dmat3(), &body.hull.corners).min.z);
        let toward_light = Bounds { min: seen.min.with_z(nearest.fold(seen.min.z, f32::min)), ..seen };
        let widened = |by: f32| self.casters_in(toward_light.grown(Vec3::new(by, by, 0.0) + margin));
        if self.light.radius == 0.0 {
            return widened(0.0);
        }
        // A penumbra reaches in from casters beside the view, and further the longer their shadows are.
        let widest = seen.longest_side();
        let longest_shadow = seen.max.z - widened(widest)?.0.min.z;
        widened((self.light.radius.to_radians().tan() * longest_shadow).clamp(0.0, widest))
    }

    fn casters_in(&self, volume: Bounds) -> Option<(Bounds, (DVec3, f64))> {
        let volume = Hexahedron::of_box(volume, self.axes.as_dmat3(), DVec3::ZERO);
        let (mut points, mut largest) = (Vec::new(), None);
        for body in &self.casters {
            body.hull.intersect(&volume, &mut points);
            largest = largest.or((!points.is_empty()).then_some(body.anchor));
        }
        Some((bounds_along(self.axes.as_dmat3(), &points), largest?))
    }

    /// The width of a single map, perpendicular to the light.
    pub fn width(&self) -> f32 {
        self.bounds.size().truncate().max_element()
    }

    /// For a directional light: a map for all receivers, and then a cascade for each of the `nearer` sets of them.
    pub fn cascades(
        self,
        nearer: impl IntoIterator<Item = Vec<DVec3>>,
        texels: u32,
        min_texel: f32,
    ) -> FittedMap {
        let nearer = nearer.into_iter().map(|receivers| {
            let within = self.casters_for(&receivers).map(|(bounds, _)| bounds.intersection(self.bounds));
            within.filter(|it| !it.is_empty()).unwrap_or(Bounds { max: self.bounds.min, ..self.bounds })
        });
        let boxes: Vec<_> = [self.bounds].into_iter().chain(nearer).collect();
        let frusta: Vec<_> = boxes.iter().map(|&casters| self.parallel(casters, texels, min_texel)).collect();
        let nearest_depths =
            boxes.iter().map(|it| 1.0 - (it.min.z - self.bounds.min.z) / frusta[0].far).collect();
        FittedMap { frusta, nearest_depths, skipped_primitives: self.skipped_primitives }
    }

    /// An orthographic frustum around `casters`. Its depth range spans all casters, so that cascades share it.
    fn parallel(&self, casters: Bounds, texels: u32, min_texel: f32) -> Frustum {
        let (all, (anchor, unit)) = (self.bounds, self.anchor);
        let min_size = 1e-4 * all.min.abs().max(all.max.abs()).max_element() + 1e-16;
        let room_for_filters = (1.0 + 36.0 / texels as f32).max(1.06);
        // Quantise the width and snap to whole texels, so that edges do not shimmer as the camera moves.
        let anchor = self.axes.as_dmat3().transpose() * anchor;
        let [(x, width), (y, height)] = [0, 1].map(|axis| {
            let needed = f64::from(
                (room_for_filters * casters.size()[axis].max(min_size)).max(min_texel * texels as f32),
            );
            let width = unit * (((needed / unit).log2() * 4.0).ceil() / 4.0).exp2();
            let texel = width / f64::from(texels);
            let centre =
                anchor[axis] + ((f64::from(casters.centre()[axis]) - anchor[axis]) / texel).round() * texel;
            (centre as f32, width as f32)
        });
        let margin = 0.01 * all.size().z.max(0.1 * all.longest_side()) + min_size;
        Frustum {
            origin: self.axes * Vec3A::new(x, y, all.min.z - margin),
            forward: self.axes.z_axis,
            right: self.axes.x_axis * width / 2.0,
            down: self.axes.y_axis * height / 2.0,
            near: 0.0,
            far: all.size().z + 2.0 * margin,
            orthographic: true,
            shift: Vec2::ZERO,
        }
    }

    /// For a point or spot light. A tint map has few texels, so it is aimed at its casters where that helps.
    pub fn for_punctual_light(self, is_tint_map: bool) -> FittedMap {
        let frusta = match (self.light.kind, self.aimed().filter(|_| is_tint_map)) {
            (LightKind::Spot, aimed) => {
                let cone = self.cone();
                vec![aimed.filter(|aimed| aimed.right.length() < cone.right.length()).unwrap_or(cone)]
            }
            (_, Some(aimed)) => vec![aimed],
            (_, None) => self.cube_faces(if is_tint_map { 1e-3 } else { 1e-4 }),
        };
        FittedMap { frusta, nearest_depths: Vec::new(), skipped_primitives: self.skipped_primitives }
    }

    fn cone(&self) -> Frustum {
        let [nearest, farthest] =
            [self.bounds.min.z, self.bounds.max.z].map(|z| z - self.origin.dot(self.axes.z_axis));
        let far = (1.01 * farthest).min(self.light.range.unwrap_or(f32::MAX)).max(1e-15);
        let slope = 1.02 * self.light.outer_angle.clamp(0.01, 85.0).to_radians().tan();
        perspective(self.origin, self.axes, slope, (0.99 * nearest).clamp(1e-4 * far, 0.5 * far), far)
    }

    /// A frustum aimed at the casters, if the light sees them all within a cone that suits one map.
    fn aimed(&self) -> Option<Frustum> {
        let corners = self.bounds.corners().map(|corner| self.axes * Vec3A::from(corner) - self.origin);
        let middle =
            corners.iter().map(|corner| corner.normalize_or_zero()).sum::<Vec3A>().try_normalize()?;
        let axes = axes_along(middle, Vec3A::Y);
        let seen = corners.map(|corner| Vec3::from(axes.transpose() * corner));
        let Bounds { min, max } = Bounds::around(seen.map(|it| (it.abs() / it.z).with_z(it.z)));
        let slope = 1.04 * max.x.max(max.y).max(1e-4);
        let (near, far) = (0.98 * min.z, 1.02 * max.z);
        (near > 1e-3 * far && slope < 3.0).then(|| perspective(self.origin, axes, slope, near, far))
    }

    /// +X, +Y, +Z, -X, -Y and -Z, as `cube_face` in `light_space.glsl` has them. `near` is at least
    /// `min_near` times `far`.
    fn cube_faces(&self, min_near: f32) -> Vec<Frustum> {
        let (min, max) =
            (self.bounds.min - Vec3::from(self.origin), self.bounds.max - Vec3::from(self.origin));
        let far = (1.01 * min.abs().max(max.abs()).max_element())
            .min(self.light.range.unwrap_or(f32::MAX))
            .max(1e-15);
        let near = (0.9 * min.max(-max).max_element()).clamp(min_near * far, 0.5 * far);
        let face = |index: usize| {
            let [forward, right, down] = [0, 1, 2].map(|step| Vec3A::AXES[(index + step) % 3]);
            let axes = Mat3A::from_cols(right, down, if index < 3 { forward } else { -forward });
            perspective(self.origin, axes, CUBE_FACE_SLOPE as f32 / 100.0, near, far)
        };
        (0..6).map(face).collect()
    }
}

/// Whether the light and all receivers are on the outer side of one face of the body `index`, as they are above a
/// floor. Such a body shades nothing, and would only spread the map's texels.
fn lies_behind_all(light: &Light, lamp: DVec3, receivers: &Receivers, index: usize) -> bool {
    let (body, points, starts) = (&receivers.bodies.list[index], &receivers.points, &receivers.starts);
    let is_seen_from_outside = body.hull.planes.iter().any(|&plane| distance(plane, DVec3::ZERO) > 0.0);
    let own =
        if body.is_solid_box() && is_seen_from_outside { starts[index]..starts[index + 1] } else { 0..0 };
    let rounding = 1e-6 * body.hull.diagonal();
    body.hull.planes.iter().any(|&plane| {
        let faces_light = match light.kind {
            LightKind::Directional => plane.truncate().dot(light.forward().as_dvec3()) < 0.0,
            LightKind::Point | LightKind::Spot => distance(plane, lamp) > 0.0,
        };
        let mut others = points[..own.start].iter().chain(&points[own.end..]);
        faces_light && others.all(|&point| distance(plane, point) >= -rounding)
    })
}

/// Right, down and forward. A horizontal right axis aligns the edges of walls and floors with the texel rows.
fn axes_along(forward: Vec3A, up: Vec3A) -> Mat3A {
    let right = forward.cross(up).normalize_or(if up.x == 0.0 { Vec3A::X } else { Vec3A::Y });
    Mat3A::from_cols(right, forward.cross(right), forward)
}

fn perspective(origin: Vec3A, axes: Mat3A, slope: f32, near: f32, far: f32) -> Frustum {
    let (right, down, forward) = (axes.x_axis * slope, axes.y_axis * slope, axes.z_axis);
    Frustum { origin, forward, right, down, near, far, orthographic: false, shift: Vec2::ZERO }
}
