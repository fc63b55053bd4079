//! The description of a view, before anything is culled.

use std::sync::Arc;

use glam::Vec4;

use crate::gpu::ImageView;
use crate::render::snapshot::{ExternalImages, ExtraOutputs, PreparedScene};
use crate::scene::Camera;

/// Identifies a view from frame to frame.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct ViewId {
    /// The index of a render target in the scene, or `None` for the picture.
    pub target: Option<usize>,
    /// How many layers of refracting glass the view lies behind.
    pub glass_depth: u32,
}

/// Describes one view: the picture, a render target, or the refraction view behind the glass in either.
pub struct ViewDesc {
    pub id: ViewId,
    /// For debuggers and logs.
    pub name: String,
    pub size: [u32; 2],
    pub camera: Camera,
    /// The background colour, with straight alpha.
    pub background: Vec4,
    /// `background` bypasses the exposure and the tone map.
    pub skips_tone_map: bool,
    pub samples: u32,
    /// The view's result is a texture for other views.
    pub is_target: bool,
    pub shows_environment: bool,
    pub shows_backdrop: bool,
    /// Only the picture has extra outputs.
    pub extras: ExtraOutputs,
    /// How many more layers of glass may refract.
    pub glass_layers: u32,
    pub behind: Option<BehindGlass>,
}

/// What a refraction view takes from the view whose glass it lies behind.
#[derive(Clone, Default)]
pub struct BehindGlass {
    /// The parent view's glass depth, if the parent is a refraction view too.
    pub glass_depth: Option<Arc<ImageView>>,
    pub occlusion: Option<Arc<ImageView>>,
    pub light: LightImages,
}

/// What the shadow and fog passes of a view write.
#[derive(Clone, Default)]
pub struct LightImages {
    pub shadow_maps: Vec<Arc<ImageView>>,
    pub froxels: Option<Arc<ImageView>>,
    pub fog_shadows: Option<Arc<ImageView>>,
    pub tints: Option<Arc<ImageView>>,
}

impl ViewDesc {
    pub fn picture(scene: &PreparedScene) -> Self {
        let PreparedScene { source, size, camera, glass_layers, extras, external, .. } = scene;
        Self {
            id: ViewId::default(),
            name: "the picture".into(),
            size: *size,
            camera: camera.clone(),
            background: source.background_or_default().resolve(source.color_space),
            skips_tone_map: !source.background_tone_mapped
                && source.background.is_some()
                && (source.tone_map != crate::ToneMap::None || source.exposure != 1.0)
                && !(source.shows_environment() || scene.has_backdrop()),
            samples: external
                .map(ExternalImages::samples)
                .filter(|&samples| samples > 1)
                .unwrap_or(source.samples),
            is_target: false,
            shows_environment: source.shows_environment() && !scene.has_backdrop(),
            shows_backdrop: scene.has_backdrop(),
            extras: *extras,
            glass_layers: *glass_layers,
            behind: None,
        }
    }

    /// The background colour with straight alpha, or opaque black if an environment or a backdrop fills the view.
    pub fn plain_background(&self) -> Vec4 {
        if self.shows_environment || self.shows_backdrop { Vec4::W } else { self.background }
    }

    pub fn refraction_view(&self, glass_layers: u32, behind: BehindGlass) -> Self {
        Self {
            id: ViewId { glass_depth: self.id.glass_depth + 1, ..self.id },
            name: format!("{}, behind glass", self.name),
            camera: self.camera.clone(),
            samples: 1,
            is_target: true,
            glass_layers,
            behind: Some(behind),
            extras: ExtraOutputs::default(),
            ..*self
        }
    }

    pub fn target(prepared: &PreparedScene, index: usize) -> Self {
        let (scene, glass_layers) = (prepared.source, prepared.glass_layers);
        let target = &scene.targets[index];
        Self {
            id: ViewId { target: Some(index), glass_depth: 0 },
            name: format!("target `{}`", target.name),
            size: target.size,
            camera: prepared.camera_of(target),
            background: target.background.unwrap_or(scene.background_or_default()).resolve(scene.color_space),
            skips_tone_map: false,
            samples: target.samples.unwrap_or(scene.samples),
            is_target: true,
            shows_environment: scene.shows_environment() && target.background.is_none(),
            shows_backdrop: false,
            extras: ExtraOutputs::default(),
            glass_layers,
            behind: None,
        }
    }
}
