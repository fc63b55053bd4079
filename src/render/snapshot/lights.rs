//! Lists the lights of a scene and of its models, and decides which of them get shadow maps.

use glam::{Affine3A, DVec3, Vec3};

use super::scene::PreparedScene;
use crate::scene::{Color, Light, LightKind, ModelLights, limits};

impl PreparedScene<'_> {
    pub(super) fn add_lights_of(&mut self, index: usize) {
        let object = &self.source.objects[index];
        let posed = object.model_lights().iter().map(|(light, node)| {
            let light = self.poses.of(index).map_or(light.clone(), |posed| posed.pose.light(light, *node));
            light.with_shadows(object.lights == ModelLights::Shadows)
        });
        let lights: Vec<_> = posed.collect();
        let (view, handedness) = (self.camera.pose(self.time).1, self.source.handedness);
        let placed = |origin| object.offset_in_view(&view, self.time, origin, handedness);
        let origin = placed(DVec3::ZERO).translation.as_dvec3();
        let (middle, orbit, grid) = (placed(origin), object.orbit_at(self.time), object.grid);
        let [_, rows, columns] = grid.count.map(u64::from);
        let copies = (0..grid.copies()).map(|copy| {
            let index =
                [copy / (rows * columns), copy / columns % rows, copy % columns].map(|index| index as f32);
            Affine3A::from_translation(orbit * (Vec3::from(index) * Vec3::from(grid.step) - grid.half_span()))
                * middle
        });
        let carried = copies.flat_map(|copy| lights.iter().map(move |light| light.carried(&copy, origin)));
        // Take one more than the limit, so that `settle_lights` can warn about the excess.
        self.lights.extend(carried.take((limits::LIGHTS + 1).saturating_sub(self.lights.len())));
    }

    pub(super) fn settle_lights(&mut self) {
        let fires = self.volumes.array_windows().filter(|[_, fire]| fire.is_fire);
        self.lights
            .extend(fires.flat_map(|[smoke, fire]| fire.fire_lights(smoke, self.source.has_self_shadow())));
        if self.lights.len() > limits::LIGHTS {
            let cause =
                if self.volumes.iter().any(|volume| volume.is_fire) { "fires and models" } else { "models" };
            self.warnings
                .push(format!("the {cause} bring too many lights; the first {} shine", limits::LIGHTS));
            self.lights.truncate(limits::LIGHTS);
        }
        if self.lights.is_empty() && self.source.environment.is_none() {
            // The default light. With the default ambient light, a white surface that faces it is exactly white.
            let over_the_shoulder =
                self.camera.pose(self.time).1 * Vec3::new(0.14 * self.source.handedness.sign(), -0.45, -0.88);
            self.lights.push(Light::default().with_direction(over_the_shoulder).with_color(Color::grey(0.8)));
        }
        let of_models = self.lights.iter().skip(self.source.lights.len()).any(Light::casts_shadows);
        let casting = self.lights.iter().filter(|light| light.casts_shadows()).count();
        if of_models && casting > limits::SHADOWED_LIGHTS {
            self.warnings.push(format!(
                "with `lights = \"shadows\"`, {casting} lights would cast shadows; the limit is {}, and point lights come last",
                limits::SHADOWED_LIGHTS
            ));
        }
        // Point lights get what shadow maps the others leave.
        self.lights.sort_by_key(|light| {
            (!light.casts_shadows(), light.casts_shadows() && light.kind == LightKind::Point)
        });
        for light in self.lights.iter_mut().skip(limits::SHADOWED_LIGHTS) {
            (light.shadows, light.tinted_shadows) = (false, false);
        }
    }
}
