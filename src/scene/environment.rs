//! The light that surrounds a scene, and the ground that catches its shadows.

use serde::{Deserialize, Serialize};

use super::EnvironmentMap;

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
#[non_exhaustive]
pub struct Environment {
    /// Default: [`EnvironmentMap::studio`].
    pub map: EnvironmentMap,
    /// Scales its light, but not its picture as a background: 0 makes a skybox that lights nothing. Default 1.
    pub intensity: f32,
    /// Degrees about the up axis, as an object turns. Default 0.
    pub rotation: f32,
    /// Whether it is drawn as the background. Default false.
    pub visible: bool,
    /// Whether the scene blocks its light. Rays are traced for this, so it is for saved pictures
    /// and still views. Default false.
    pub occlusion: bool,
}

impl Default for Environment {
    fn default() -> Self {
        Self {
            map: EnvironmentMap::studio(),
            intensity: 1.0,
            rotation: 0.0,
            visible: false,
            occlusion: false,
        }
    }
}

setters!(Environment {
    with_map => map: (EnvironmentMap),
    with_intensity => intensity: (f32),
    with_rotation => rotation: (f32),
    with_visible => visible: (bool),
    with_occlusion => occlusion: (bool),
});

/// A shadow catcher: a level black plane, whose alpha is `opacity` times the share of its light that is blocked.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Ground {
    /// Its place along the up axis. Default: the lowest point of the objects, in any pose of their animations.
    pub height: Option<f32>,
    /// The alpha of a full shadow, 0 to 1. Default 1.
    pub opacity: f32,
}

impl Default for Ground {
    fn default() -> Self {
        Self { height: None, opacity: 1.0 }
    }
}

setters!(Ground {
    with_height => height: some(f32),
    with_opacity => opacity: (f32),
});
