//! Defaults that follow the size of what is shown, for a model opened by itself.

use super::limits::MAGNITUDE;
use super::{Camera, Fog, FogMode, Scene};

impl Scene {
    /// Aims `camera` at the scene, if the world's origin is nowhere near it.
    pub(crate) fn aimed(&self, camera: Camera) -> Camera {
        let (extent, (position, _)) = (self.lasting_extent(), camera.ends());
        let is_elsewhere = extent.centre().length() > 8.0 * f64::from(extent.radius());
        if !extent.bounds.is_empty() && is_elsewhere && position != extent.centre() {
            return camera.with_ends(position, extent.centre());
        }
        camera
    }

    /// A `near` and a `far` that cut nothing off, from wherever `camera` is.
    pub(crate) fn fitting_depths(&self, camera: &Camera) -> [f32; 2] {
        let (extent, (position, target)) = (self.lasting_extent(), camera.ends());
        if extent.bounds.is_empty() {
            return [camera.near, camera.far];
        }
        // The eye's distance from the centre stays between the difference and the sum of these two distances.
        let [first, second] = match camera.orbit == [0.0; 3] {
            true => [position.distance(extent.centre()) as f32, 0.0],
            false => [position, extent.centre()].map(|end| end.distance(target) as f32),
        };
        let radius = extent.radius();
        let gap = (first - second).abs() - radius;
        let near = (gap / 10.0).min(radius / 100.0).max(radius * 1e-5);
        let far = (first + second + radius * 100.0).max(self.reach_of_strays(position) * 1.1);
        // An orthographic view can see what lies behind its eye.
        let sees_behind = camera.orthographic.is_some() && gap < 0.0;
        [
            if sees_behind { (gap * 1.01).max(-MAGNITUDE) } else { near.max(1.0 / MAGNITUDE) },
            far.min(MAGNITUDE),
        ]
    }

    /// Returns `fog` with its distances and density chosen so that it hides about a third of the scene's light.
    pub(crate) fn fitting_fog(&self, fog: &Fog) -> Fog {
        let extent = self.lasting_extent();
        if extent.bounds.is_empty() {
            return fog.clone();
        }
        let (eye, _) = self.camera_in_effect(1.0, 0.0).ends();
        let radius = extent.radius();
        let distance = (eye.distance(extent.centre()) as f32).max(radius);
        let per = |amount: f32, length: f32| (amount / length).min(MAGNITUDE);
        let fog = fog.clone();
        match fog.mode {
            FogMode::Linear => {
                Fog { start: (distance - radius) / 2.0, end: (2.0 * distance + radius).min(MAGNITUDE), ..fog }
            }
            FogMode::Exp => Fog { density: per(0.45, distance), ..fog },
            FogMode::Exp2 => Fog { density: per(0.65, distance), ..fog },
            FogMode::Height => {
                let up = self.up_axis();
                let tallness = up.height_of(extent.bounds.size()).abs();
                let falloff = per(2.0, (tallness as f32).max(radius / 2.0));
                // An eye below the scene would look through ever thicker fog.
                let floor = (up.height_of(extent.centre()) - tallness / 2.0).min(up.height_of(eye));
                Fog { density: per(1.5, distance), falloff, ..fog }.with_level(floor)
            }
            FogMode::None => fog,
        }
    }
}
