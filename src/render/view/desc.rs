//! The description of a view, before anything is culled.

use std::sync::Arc;

use glam::{UVec2, Vec2, Vec4};

use crate::gpu::ImageView;
use crate::render::frustum::Viewpoint;
use crate::render::snapshot::{ExternalImages, ExtraOutputs, PreparedScene};
use crate::scene::Camera;

/// From this `quality` on, the subframes alone antialias the picture, and MSAA would only add time.
const QUALITY_WITHOUT_MSAA: u32 = 16;

/// Identifies a view from frame to frame.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct ViewId {
    /// The index of a render target in the scene, or `None` for the picture.
    pub target: Option<usize>,
    pub is_behind_glass: bool,
}

/// Describes one view: the picture, a render target, or the refraction view behind the glass in either.
pub struct ViewDesc {
    pub id: ViewId,
    /// For debuggers and logs.
    pub name: String,
    pub size: [u32; 2],
    pub camera: Camera,
    /// The subframe's offset in the pixel, in pixels.
    pub jitter: Vec2,
    /// The subframe's point on the lens, in scene units.
    pub on_lens: Vec2,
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
    /// Only a refraction view has this. It reads the light of the view whose glass it lies behind.
    pub behind: Option<LightImages>,
}

/// What the occlusion, shadow and fog passes of a view write.
#[derive(Clone, Default)]
pub struct LightImages {
    pub occlusion: Option<Arc<ImageView>>,
    pub shadow_maps: Vec<Arc<ImageView>>,
    pub froxels: Option<Arc<ImageView>>,
    pub fine_fog: Option<Arc<ImageView>>,
    pub fog_shadows: Option<Arc<ImageView>>,
    pub tints: Option<Arc<ImageView>>,
}

impl ViewDesc {
    pub fn picture(scene: &PreparedScene) -> Self {
        let PreparedScene { source, size, camera, subframe, extras, external, .. } = scene;
        let samples = match external.map(ExternalImages::samples) {
            Some(samples @ 2..) => samples,
            None if source.subframes() >= QUALITY_WITHOUT_MSAA => 1,
            _ => source.samples,
        };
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
            samples,
            // Each of a pixel's MSAA samples wanders over its own part of the pixel.
            jitter: subframe.in_pixel() / (samples as f32).sqrt(),
            on_lens: camera.lens_radius() * subframe.on_lens(),
            is_target: false,
            shows_environment: source.shows_environment() && !scene.has_backdrop(),
            shows_backdrop: scene.has_backdrop(),
            extras: *extras,
            behind: None,
        }
    }

    pub fn viewpoint(&self, scene: &PreparedScene) -> Viewpoint {
        let centred = Viewpoint::new(scene.source, &self.camera, self.size, scene.time);
        let focus = self.camera.focus.unwrap_or(centred.focus);
        centred
            .through_lens(self.on_lens, focus)
            .shifted(2.0 * self.jitter / UVec2::from(self.size).as_vec2())
    }

    /// The background colour with straight alpha, or opaque black if an environment or a backdrop fills the view.
    pub fn plain_background(&self) -> Vec4 {
        if self.shows_environment || self.shows_backdrop { Vec4::W } else { self.background }
    }

    /// If the glass is traced, the view holds only what rays cannot meet, over nothing but the backdrop.
    pub fn refraction_view(&self, scene: &PreparedScene, light: LightImages) -> Self {
        let view = Self {
            id: ViewId { is_behind_glass: true, ..self.id },
            name: format!("{}, behind glass", self.name),
            camera: self.camera.clone(),
            samples: 1,
            is_target: true,
            behind: Some(light),
            extras: ExtraOutputs::default(),
            ..*self
        };
        match scene.tracing.glass {
            true => Self { background: Vec4::ZERO, skips_tone_map: false, shows_environment: false, ..view },
            false => view,
        }
    }

    pub fn target(prepared: &PreparedScene, index: usize) -> Self {
        let scene = prepared.source;
        let target = &scene.targets[index];
        Self {
            id: ViewId { target: Some(index), is_behind_glass: false },
            name: format!("target `{}`", target.name),
            size: target.size,
            camera: prepared.camera_of(target),
            jitter: Vec2::ZERO,
            on_lens: Vec2::ZERO,
            background: target.background.unwrap_or(scene.background_or_default()).resolve(scene.color_space),
            skips_tone_map: false,
            samples: target.samples.unwrap_or(scene.samples),
            is_target: true,
            shows_environment: scene.shows_environment() && target.background.is_none(),
            shows_backdrop: false,
            extras: ExtraOutputs::default(),
            behind: None,
        }
    }
}
