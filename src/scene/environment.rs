//! The light that surrounds a scene, and the ground that catches its shadows.

use serde::{Deserialize, Serialize};

use super::EnvironmentMap;
use super::keys::is_default;

keys! {
    /// Image-based lighting: light from all round, as a picture gives it.
    ///
    /// A scene with one gets no default light. [`Scene::ambient`](crate::Scene::ambient) still counts, so
    /// you will usually set that to black.
    ///
    /// ```
    /// use fogbank::{Environment, EnvironmentMap, Scene, ToneMap};
    ///
    /// let outdoors = Environment::default().with_map(EnvironmentMap::sky()).with_visible(true);
    /// let scene = Scene::default().with_environment(outdoors).with_ambient([0.0; 3]).with_tone_map(ToneMap::Aces);
    /// ```
    #[derive(Clone, Debug, PartialEq)]
    pub struct Environment {
        /// The picture that gives the light. Default: [`EnvironmentMap::studio`].
        pub map: EnvironmentMap = EnvironmentMap::studio() => with_map(EnvironmentMap),
    }
    keys {
        /// Scales its light, but not its picture as a background. At 0 it is a skybox that lights nothing.
        /// Default 1.
        intensity: f32 = 1.0 => with_intensity(f32), range(NotNegative), log_slider(10.0);
        /// Turns the map by this many degrees about the up axis. Default 0.
        rotation: f32 = 0.0 => with_rotation(f32), unit(Degrees), slider(-180.0, 180.0);
        /// Degrees a second by which `rotation` grows. Default 0.
        spin: f32 = 0.0 => with_spin(f32), unit(DegreesPerSecond);
        /// Whether it is drawn as the background. Default false.
        visible: bool = false => with_visible(bool);
        /// Scales its picture as a background, but not its light. Default 1.
        background_intensity: f32 = 1.0 => with_background_intensity(f32),
            range(NotNegative), log_slider(10.0), label("as background");
        /// Whether the scene blocks its light. Rays are traced for this, so it is for saved pictures
        /// and still views. Default false.
        occlusion: bool = false => with_occlusion(bool);
    }
    listed by environment_keys;
}

keys! {
    /// A shadow catcher: a level black plane, whose alpha is `opacity` times the share of its light that is blocked.
    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
    #[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
    #[serde(default, deny_unknown_fields)]
    pub struct Ground {}
    keys {
        /// The ground's place along the up axis. Default: the lowest point of the objects, in any pose of their
        /// animations.
        height: Option<f32> = None => with_height(f32), unit(Length);
        /// The alpha of a full shadow, 0 to 1. Default 1.
        opacity: f32 = 1.0 => with_opacity(f32), range(Fraction);
        /// Above 0, the shadow has faded to nothing this far from the objects' footprint. Default 0.
        #[serde(skip_serializing_if = "is_default")]
        fade: f32 = 0.0 => with_fade(f32), range(NotNegative), unit(Length), log_slider(2.0);
    }
}

impl Environment {
    /// Its rotation in degrees, with its spin.
    pub(crate) fn rotation_at(&self, time: f64) -> f32 {
        ((f64::from(self.rotation) + f64::from(self.spin) * time) % 360.0) as f32
    }
}
