//! What a view is asked for, before anything is known of what it sees.

use std::sync::Arc;

use glam::Vec4;

use super::PreparedScene;
use super::inspect::Extras;
use super::lent::Lent;
use super::view_set::LightImages;
use crate::gpu::ImageView;
use crate::scene::{Camera, Target};

/// What one view is asked for: the picture, a target, or what lies behind the glass in either.
pub struct ViewDesc {
    pub name: String,
    pub size: [u32; 2],
    pub camera: Camera,
    /// Straight alpha.
    pub background: Vec4,
    /// `background` passes the exposure and the tone map unchanged.
    pub skips_tone_map: bool,
    pub samples: u32,
    /// Its result is a texture for other views.
    pub is_target: bool,
    /// The environment is its background.
    pub shows_environment: bool,
    pub shows_backdrop: bool,
    /// Only the picture has any.
    pub extras: Extras,
    /// How many more layers of glass may refract.
    pub glass_layers: u32,
    pub behind: Option<BehindGlass>,
}

/// What a refraction view takes from the view whose glass it lies behind.
pub struct BehindGlass {
    /// That view's own, if it is a refraction view too.
    pub glass_depth: Option<Arc<ImageView>>,
    pub occlusion: Option<Arc<ImageView>>,
    pub light: LightImages,
}

impl ViewDesc {
    /// Ends the name of a refraction view.
    pub const BEHIND_GLASS: &str = ", behind glass";

    pub fn picture(scene: &PreparedScene) -> Self {
        let PreparedScene { source, size, camera, glass_layers, extras, lent, .. } = scene;
        Self {
            name: "the picture".into(),
            size: *size,
            camera: camera.clone(),
            background: source.background_or_default().resolve(source.color_space),
            skips_tone_map: !source.background_tone_mapped
                && source.background.is_some()
                && (source.tone_map != crate::ToneMap::None || source.exposure != 1.0)
                && !(source.shows_environment() || scene.has_backdrop()),
            samples: lent.map(Lent::samples).filter(|&samples| samples > 1).unwrap_or(source.samples),
            is_target: false,
            shows_environment: source.shows_environment() && !scene.has_backdrop(),
            shows_backdrop: scene.has_backdrop(),
            extras: *extras,
            glass_layers: *glass_layers,
            behind: None,
        }
    }

    /// Straight alpha. An environment or a backdrop fills the view.
    pub fn plain_background(&self) -> Vec4 {
        if self.shows_environment || self.shows_backdrop { Vec4::W } else { self.background }
    }

    pub fn name_of(target: &Target) -> String {
        format!("target `{}`", target.name)
    }

    pub fn refraction_view(&self, glass_layers: u32, behind: BehindGlass) -> Self {
        Self {
            name: format!("{}{}", self.name, Self::BEHIND_GLASS),
            camera: self.camera.clone(),
            samples: 1,
            is_target: true,
            glass_layers,
            behind: Some(behind),
            extras: Extras::default(),
            ..*self
        }
    }

    pub fn target(
        &PreparedScene { source: scene, glass_layers, size, time, ref camera, lent, .. }: &PreparedScene,
        index: usize,
    ) -> Self {
        let target = &scene.targets[index];
        let is_given = scene.camera.is_some() || lent.is_some_and(|lent| lent.camera.is_some());
        let the_pictures = || is_given.then(|| camera.clone().resized(size, target.size));
        let aspect = target.size[0] as f32 / target.size[1] as f32;
        let own = target.camera.as_ref().map(|camera| scene.placed(camera, aspect, time));
        Self {
            name: Self::name_of(target),
            size: target.size,
            camera: own.or_else(the_pictures).unwrap_or_else(|| scene.framing_camera(aspect)),
            background: target.background.unwrap_or(scene.background_or_default()).resolve(scene.color_space),
            skips_tone_map: false,
            samples: target.samples.unwrap_or(scene.samples),
            is_target: true,
            shows_environment: scene.shows_environment() && target.background.is_none(),
            shows_backdrop: false,
            extras: Extras::default(),
            glass_layers,
            behind: None,
        }
    }
}
