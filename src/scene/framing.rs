//! The camera that sees all of a scene.

use glam::{DVec3, Vec2, Vec3, Vec3A};

use super::extent::Extent;
use super::limits::MAGNITUDE;
use super::precise::digits;
use super::sweep::{Sweep, Turn};
use super::{Bounds, Camera, Object, Origin, Scene};

/// The largest fraction of the picture's width or height that a framed scene fills.
const FILL: f32 = 0.86;

impl Scene {
    /// The camera that a scene without one gets, in a picture `aspect` times as wide as high.
    pub fn framing_camera(&self, aspect: f32) -> Camera {
        self.framed_with(&Camera::default().with_up(self.camera_up_axis().direction()), aspect)
    }

    /// The default view through the field of view, projection and orbit of `lens`.
    pub(crate) fn framed_with(&self, lens: &Camera, aspect: f32) -> Camera {
        let (view, up) = (self.three_quarter_view(), self.camera_up_axis());
        let is_upright = Vec3::from(lens.up) == up.direction();
        self.framed_from_side(lens, if is_upright { up.world_from_upright() * view } else { view }, aspect)
    }

    /// As [`framed_with`](Self::framed_with), with the eye in the direction `backward` from the target.
    pub(super) fn framed_from_side(&self, lens: &Camera, backward: Vec3, aspect: f32) -> Camera {
        if let Some(all) = self.envelope() {
            return all.framed_from_side(lens, backward, aspect);
        }
        let mut still = self.extent(0.0);
        if still.bounds.is_empty() {
            return lens.clone();
        }
        still.bounds =
            self.sweeps_of_shadow(still.origin).map(|it| it.bounds()).fold(still.bounds, Bounds::union);
        let around_box = around(lens, still, backward, aspect);
        let framed = if lens.orbit != [0.0; 3] || self.objects.iter().any(Object::turns) {
            self.backed_off_for_turns(around_box, still, backward, aspect)
        } else if self.is_crowded() || lens.orthographic.is_some() {
            around_box
        } else {
            self.closed_in(around_box, still.origin, aspect)
        };
        self.in_the_world(framed, still)
    }

    /// `camera`, moved along its line of sight to where it sees the scene at `time`.
    #[cfg(feature = "viewer")]
    pub(crate) fn framed_from(&self, camera: &Camera, aspect: f32, time: f64) -> Camera {
        let (extent, (position, target)) = (self.extent(time), camera.ends());
        if extent.bounds.is_empty() {
            return camera.clone();
        }
        self.in_the_world(around(camera, extent, (position - target).as_vec3(), aspect), extent)
    }

    /// Warnings about the geometry that the default view leaves out.
    pub(crate) fn framing_warnings(&self) -> Vec<String> {
        let objects = self.outlined_objects().iter().enumerate();
        let mut warnings: Vec<_> = objects.filter_map(|(index, object)| of_strays(index, object)).collect();
        warnings.sort();
        warnings.dedup();
        let turning = self.outlined_objects().iter().enumerate().find(|(_, object)| object.turns());
        if let Some((index, object)) = turning.filter(|_| self.extent_of_turns(self.extent(0.0)).is_none()) {
            let (key, pivot) = match object.orbit == [0.0; 3] {
                true => ("spin", "its model's coordinates"),
                false => ("orbit", "the world"),
            };
            warnings.push(format!(
                "`object[{index}].{key}` swings the object out of the picture: it turns about the origin \
                 of {pivot}, which is far from it; to see it from all sides, use `camera.orbit`"
            ));
        }
        warnings
    }

    /// The direction from the target to the default eye: to the right of the front, and a little above.
    fn three_quarter_view(&self) -> Vec3 {
        Vec3::new(0.52, 0.46, 0.75 * self.handedness.sign())
    }

    /// Moves the camera back if spinning or orbiting objects need that. Often the view of the bounding box
    /// already holds them.
    fn backed_off_for_turns(&self, around_box: Camera, still: Extent, backward: Vec3, aspect: f32) -> Camera {
        let distance = around_box.target_distance();
        let [sides @ .., nearest] =
            reaches(&around_box, self.sweeps(still.origin), slopes(&around_box, aspect, 1.0));
        let holds_all = sides.iter().all(|&side| side <= distance) && nearest + around_box.near <= distance;
        // The box around a shadow is much larger than the shadow.
        if holds_all && self.shadow_footprint().is_none() {
            return around_box;
        }
        let Some(turns) = self.extent_of_turns(still) else { return around_box };
        let around_turns = around(&around_box, turns, backward, aspect);
        match around_turns.orthographic {
            Some(_) => around_turns,
            None => self.closed_in(around_turns, still.origin, aspect),
        }
    }

    /// All that the picture must hold, relative to `origin`.
    fn sweeps(&self, origin: DVec3) -> impl Iterator<Item = Sweep> {
        let of_sprites = self.boxes_of_sprites(origin).map(Sweep::of_box);
        self.sweeps_of_objects(origin).chain(of_sprites).chain(self.sweeps_of_shadow(origin))
    }

    fn closed_in(&self, camera: Camera, origin: DVec3, aspect: f32) -> Camera {
        let slopes = slopes(&camera, aspect, FILL);
        closed_in(camera, self.sweeps(origin), slopes)
    }

    /// Converts a camera that is relative to the extent's origin into world coordinates.
    fn in_the_world(&self, camera: Camera, extent: Extent) -> Camera {
        let (position, target) = camera.ends();
        let eye = extent.origin + position;
        let far = camera.far.max(self.reach_of_strays(eye) * 1.1).min(MAGNITUDE);
        Camera { near: camera.near.max(1.0 / MAGNITUDE), far, ..camera }
            .with_ends(eye, extent.origin + target)
    }
}

fn of_strays(index: usize, object: &Object) -> Option<String> {
    let model = &object.mesh.0;
    let strays = object.strays().filter(|strays| strays.vertices > 0)?;
    let name = match &model.origin {
        Origin::File(path) => path.file_name().unwrap_or_default().display().to_string(),
        _ => format!("`object[{index}].mesh`"),
    };
    let distance = strays.farthest.distance(strays.rest.centre());
    let place = (model.anchor + strays.farthest.as_dvec3()).to_array().map(|at| digits(at, distance));
    let vertices = if strays.vertices == 1 { "vertex" } else { "vertices" };
    Some(format!(
        "{name}: stray geometry lies far from the rest, and is left out of the frame: {} {vertices}, as far \
         out as {place:?}; delete it from the model, or give `camera.position` and `camera.target`",
        strays.vertices
    ))
}

/// Places `lens` so that it sees the whole box from the direction `backward`. The result is relative to the
/// extent's origin.
fn around(lens: &Camera, extent: Extent, backward: Vec3, aspect: f32) -> Camera {
    const MARGIN: f32 = 1.08;
    let (centre, radius, axes) = (extent.bounds.centre(), extent.radius(), lens.axes(backward.into()));
    let slope = lens.slope();
    let needed = extent.bounds.corners().map(|corner| {
        let seen = axes.transpose() * (corner - centre);
        seen.z + MARGIN * seen.y.abs().max(seen.x.abs() / aspect) / slope
    });
    let distance = needed.into_iter().fold(radius * MARGIN, f32::max);
    let far = (distance + radius * 100.0).max(Camera::default().far);
    let position = centre + Vec3::from(axes.z_axis) * distance;
    Camera { near: radius / 100.0, far, ..lens.clone() }.with_ends(position.as_dvec3(), centre.as_dvec3())
}

/// Moves `camera`, without turning it, until `sweeps` are centred and fill the picture.
fn closed_in(camera: Camera, sweeps: impl Iterator<Item = Sweep>, slopes: Vec2) -> Camera {
    let (_, axes) = camera.pose(0.0);
    let [right, left, top, bottom, nearest] = reaches(&camera, sweeps, slopes);
    if nearest == f32::NEG_INFINITY {
        return camera;
    }
    let (shift, distance) = match Turn::orbit(camera.orbit) {
        Turn::Still => {
            (Vec2::new(right - left, top - bottom) / 2.0 * slopes, (right + left).max(top + bottom) / 2.0)
        }
        // An orbiting camera keeps its target, because moving that would change the orbit.
        _ => (Vec2::ZERO, right.max(left).max(top).max(bottom)),
    };
    let clear_of_near_plane = nearest.max(0.0) + 25.0 * camera.near;
    let target = Vec3A::from(camera.target) + axes * Vec3A::from(shift.extend(0.0));
    let position = target + axes.z_axis * distance.max(clear_of_near_plane);
    camera.with_ends(position.as_dvec3(), target.as_dvec3())
}

/// The tangents of half the horizontal and vertical fields of view, scaled by `fill`.
fn slopes(camera: &Camera, aspect: f32, fill: f32) -> Vec2 {
    Vec2::new(aspect, 1.0) * fill * camera.slope()
}

/// How far from its target `camera` must be for `sweeps` to stay inside its right, left, top and
/// bottom, and before the eye, all along its orbit.
fn reaches(camera: &Camera, sweeps: impl Iterator<Item = Sweep>, slopes: Vec2) -> [f32; 5] {
    let ((_, axes), target, orbit) =
        (camera.pose(0.0), Vec3A::from(camera.target), Turn::orbit(camera.orbit));
    let (right, up, back) = (axes.x_axis / slopes.x, axes.y_axis / slopes.y, axes.z_axis);
    let normals = [back + right, back - right, back + up, back - up, back];
    sweeps.map(|sweep| sweep.turned(orbit, target)).fold([f32::NEG_INFINITY; 5], |max, sweep| {
        std::array::from_fn(|side| max[side].max(sweep.reach(normals[side], target)))
    })
}
