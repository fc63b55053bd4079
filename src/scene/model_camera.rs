//! The cameras of a glTF model, and the other ways in which a camera's place follows from the scene.

use glam::{DVec3, Quat, Vec3};

use super::matrix::{linear_part, translation};
use super::{Camera, Choice, Matrix, Mesh, ModelCamera, Object, Scene};

/// The angles of the default view, in degrees.
const AZIMUTH: f32 = 35.0;
const ELEVATION: f32 = 27.0;

impl Mesh {
    /// Each of a glTF model's cameras: its name if it has one, and a [`Camera`] that has its lens and follows it.
    pub fn cameras(&self) -> impl Iterator<Item = (Option<&str>, Camera)> {
        self.0
            .cameras
            .iter()
            .enumerate()
            .map(|(number, camera)| (camera.name.as_deref(), camera.lens.clone().with_model(number)))
    }
}

impl Scene {
    /// The first object whose model has that camera.
    pub(crate) fn find_camera(&self, choice: &Choice) -> Option<(&Object, &ModelCamera)> {
        self.objects.iter().find_map(|object| {
            let cameras = &object.mesh.0.cameras;
            Some((object, &cameras[choice.find(cameras.iter().map(|camera| camera.name.as_deref()))?]))
        })
    }

    /// Resolves the `model`, the matrix or the angles of `camera` into a `position` and a `target`, for a picture with this
    /// aspect ratio.
    pub(crate) fn placed(&self, camera: &Camera, aspect: f32, time: f64) -> Camera {
        let plain =
            Camera { model: None, world_from_camera: None, azimuth: None, elevation: None, ..camera.clone() };
        if let Some((object, own)) = camera.model.as_ref().and_then(|choice| self.find_camera(choice)) {
            return self.carried_by(object, own, plain, time);
        }
        if let Some(pose) = &camera.world_from_camera {
            return self.posed_by(pose, plain, time);
        }
        if !camera.has_angles() {
            return plain;
        }
        let [azimuth, elevation] =
            [camera.azimuth.unwrap_or(AZIMUTH), camera.elevation.unwrap_or(ELEVATION)].map(f32::to_radians);
        let upright = Quat::from_rotation_arc(Vec3::Y, Vec3::from(camera.up).normalize_or(Vec3::Y));
        let turn = upright * Quat::from_rotation_y(azimuth) * Quat::from_rotation_x(-elevation);
        // From straight above, `up` is parallel to the view, so the azimuth sets the roll.
        let up = if elevation.cos() < 1e-3 { (turn * Vec3::Y).into() } else { plain.up };
        let framed = self.framed_from_side(&Camera { up, ..plain }, turn * Vec3::Z, aspect);
        let (usual, chosen) = (Camera::default(), [camera.near, camera.far]);
        let [near, far] = if chosen == [usual.near, usual.far] { [framed.near, framed.far] } else { chosen };
        Camera { near, far, ..framed }
    }

    /// The target sets where precision is needed, and what is in focus. So it lies at the depth of the scene's middle.
    fn posed_by(&self, pose: &Matrix, lens: Camera, time: f64) -> Camera {
        let (axes, eye, extent) = (linear_part(pose).as_dmat3(), translation(pose), self.extent(time));
        let of_objects = (!extent.bounds.is_empty()).then(|| {
            (extent.centre() - eye)
                .dot(axes.z_axis)
                .max(extent.radius().min(extent.centre().distance(eye) as f32).into())
        });
        let of_backdrop = self.backdrop.as_ref().and_then(|backdrop| backdrop.median_depth()).map(f64::from);
        let depth = of_backdrop.or(of_objects).filter(|depth| depth.is_normal()).unwrap_or(1.0);
        Camera { up: (-axes.y_axis).as_vec3().into(), ..lens }.with_ends(eye, eye + depth * axes.z_axis)
    }

    fn carried_by(&self, object: &Object, own: &ModelCamera, lens: Camera, time: f64) -> Camera {
        let posed = own.node.and_then(|node| Some(object.pose(time)?.model_from_node(node)));
        let origin = object.offset_from_mesh(time, DVec3::ZERO, self.handedness).translation.as_dvec3();
        let offset_from_model = object.offset_from_mesh(time, origin, self.handedness);
        let place = offset_from_model * posed.unwrap_or(own.model_from_camera);
        let forward = place.transform_vector3(Vec3::NEG_Z).normalize_or(Vec3::NEG_Z);
        // The target does not affect the picture. It sets where precision is needed, and what the viewer orbits.
        let model = object.lasting_bounds().transformed(&offset_from_model);
        let depth =
            (model.centre() - Vec3::from(place.translation)).dot(forward).max(model.longest_side() / 4.0);
        let (eye, depth) = (
            origin + place.translation.as_dvec3(),
            if depth.is_normal() && depth > 0.0 { depth } else { 1.0 },
        );
        Camera { up: place.transform_vector3(Vec3::Y).normalize_or(Vec3::Y).into(), ..lens }
            .with_ends(eye, eye + (forward * depth).as_dvec3())
    }
}

impl Camera {
    pub(crate) fn has_angles(&self) -> bool {
        self.azimuth.is_some() || self.elevation.is_some()
    }
}
